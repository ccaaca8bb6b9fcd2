"""The pictures, sounds and films that a questionnaire names but does not hold."""

import re
from collections.abc import Iterable, Sequence
from hashlib import md5
from itertools import count
from pathlib import PurePath

from django.core.files import File
from django.db import transaction
from django.db.models import Exists, OuterRef

from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.audit import trail
from surveys import logic
from surveys.attachments.services import FILE_BYTES
from surveys.interviews.models import Response
from surveys.logic.document import MediaKind
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.models import MediaFile, Version

MEDIA_TYPES = {
    ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp",
    ".svg": "image/svg+xml", ".mp3": "audio/mpeg", ".m4a": "audio/mp4", ".wav": "audio/wav", ".ogg": "audio/ogg",
    ".mp4": "video/mp4", ".webm": "video/webm",
}  # fmt: skip
_KINDS: dict[str, MediaKind] = {"image": "image", "audio": "audio", "video": "video"}


def kind_of_media(name: str) -> MediaKind:
    if not (found := MEDIA_TYPES.get(PurePath(name).suffix.lower())):
        raise InputError("file", f"is not of a kind that browsers show. Save it as one of {', '.join(MEDIA_TYPES)}.")
    return _KINDS[found.partition("/")[0]]


def names_in(questionnaire: logic.Questionnaire) -> list[str]:
    lists = (questionnaire.external_choice_lists | questionnaire.choice_lists).values()
    parts: list[logic.Question | logic.Group | logic.Choice] = [*logic.walk(questionnaire.items)]
    parts += [choice for choices in lists for choice in choices]
    return sorted({name for part in parts for text in part.media.values() for name in text.values()} - {"", "-"})


def media_of(names: Iterable[str], survey_id: int) -> dict[str, MediaFile | None]:
    """None for one that nobody has uploaded yet."""
    stored = {each.name: each for each in MediaFile.objects.filter(survey=survey_id).order_by("pk")}
    return {name: stored.get(name) for name in names}


def add_media(*, survey_id: int, by: User, files: Sequence["File[bytes]"], named: Sequence[str]) -> None:
    """All or none, each under one of the `named`. They serve every version that names them."""
    survey = survey_to_edit(by, survey_id)
    names = {name.casefold(): name for name in named}
    if not files:
        raise InputError("files", "has no file. Choose at least one.")
    for file in files:
        if str(file.name).casefold() not in names:
            raise InputError("files", f'has "{file.name}", which the questionnaire does not name. Check its spelling.')
        if file.size > FILE_BYTES:
            raise InputError("files", f'has "{file.name}", which is over {FILE_BYTES // 2**20} MB. Make it smaller.')
    added = [MediaFile(survey=survey, name=names[str(file.name).casefold()], md5=_md5(file)) for file in files]
    _refuse_to_change_what_was_seen(added, survey_id)
    for media, file in zip(added, files, strict=True):
        media.file.save("media", file, save=False)
    with transaction.atomic():
        MediaFile.objects.bulk_create(added)
        trail.record("media.uploaded", survey, by=by, team=survey.team_id, files=len(added))


def add_under_free_name(*, survey_id: int, by: User, file: "File[bytes]") -> str:
    """Gives the name. It is never that of another file, so earlier versions and undoing still show theirs."""
    survey_to_edit(by, survey_id)
    kind_of_media(file.name or "")
    path, digest = PurePath(file.name or ""), _md5(file)
    stem = re.sub(r"[^\w-]+", "_", path.stem)[:100]
    stored = MediaFile.objects.filter(survey=survey_id).order_by("pk").values_list("name", "md5")
    digests = {name.casefold(): each for name, each in stored}
    names = (f"{stem}{f'_{number}' * (number > 1)}{path.suffix.lower()}" for number in count(1))
    file.name = name = next(each for each in names if digests.get(each.casefold(), digest) == digest)
    add_media(survey_id=survey_id, by=by, files=[file], named=[name])
    return name


def _md5(file: "File[bytes]") -> str:
    digest = md5(usedforsecurity=False)
    for chunk in file.chunks():
        digest.update(chunk)
    return digest.hexdigest()


def _refuse_to_change_what_was_seen(added: Sequence[MediaFile], survey_id: int) -> None:
    stored = media_of((media.name for media in added), survey_id)
    changed = {media.name for media in added if (old := stored[media.name]) and old.md5 != media.md5}
    answered = Exists(Response.objects.filter(wave__survey=survey_id, version=OuterRef("pk")))
    for version in Version.objects.filter(answered, survey=survey_id).exclude(number=None) if changed else []:
        if seen := changed.intersection(names_in(logic.Questionnaire.model_validate(version.definition))):
            raise InputError(
                "files",
                f'would change "{min(seen)}", which respondents to version {version.number} were shown. '
                "Give the new file another name, in the questionnaire too, and publish that.",
            )
