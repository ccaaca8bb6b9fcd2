"""The pictures, sounds and films that an XLSForm names but does not hold."""

import hashlib
from collections.abc import Sequence

from django.core.files import File
from django.db import transaction

from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from surveys.attachments.services import FILE_BYTES
from surveys.openrosa.models import DeviceForm, MediaFile
from surveys.openrosa.xforms import form_for_devices
from surveys.waves.access import wave_for


def media_of(form: DeviceForm, survey_id: int) -> dict[str, MediaFile | None]:
    """By the names that the form gives. None for one that nobody has uploaded yet."""
    stored = {each.name: each for each in MediaFile.objects.filter(survey=survey_id).order_by("pk")}
    return {name: stored.get(name) for name in form.media}


def add_media(*, wave_id: int, by: User, files: Sequence["File[bytes]"]) -> None:
    """All or none. They serve the survey's later waves too."""
    wave = wave_for(by, wave_id, EDITORS)
    names = {name.casefold(): name for name in form_for_devices(wave.version_id).media}
    for file in files:
        if str(file.name).casefold() not in names:
            raise InputError("files", f'has "{file.name}", which the questionnaire does not name. Check its spelling.')
        if file.size > FILE_BYTES:
            raise InputError("files", f'has "{file.name}", which is over {FILE_BYTES // 2**20} MB. Make it smaller.')
    added = []
    for file in files:
        md5 = hashlib.md5(file.read(), usedforsecurity=False).hexdigest()
        added.append(media := MediaFile(survey=wave.survey, name=names[str(file.name).casefold()], md5=md5))
        media.file.save("media", file, save=False)
    with transaction.atomic():
        MediaFile.objects.bulk_create(added)
        trail.record("media.uploaded", wave, by=by, team=wave.survey.team_id, files=len(added))
