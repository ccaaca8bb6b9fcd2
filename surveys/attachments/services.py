"""Storing a response's files. The caller has checked its access to the response, which may be a respondent's link."""

import hashlib
from collections.abc import Iterator, Mapping
from itertools import chain, count
from pathlib import PurePath

from django.core.files import File
from django.db.models import Count, Sum

from samplestats import InputError
from surveys.attachments.models import Attachment
from surveys.interviews.models import Response

FILE_BYTES = 100 * 2**20
RESPONSE_BYTES = 2**30
RESPONSE_FILES = 5_000


def attach(response: Response, upload: "File[bytes]") -> Attachment:
    """Store a file under its own name or, if another of the response's has that, a numbered one. Safe to repeat."""
    if not upload.size:
        raise InputError(None, "That file is empty. Choose it again.")
    if upload.size > FILE_BYTES:
        raise InputError(None, f"A file can be at most {FILE_BYTES // 2**20} MB. Choose a smaller one.")
    held = response.attachments.aggregate(files=Count("pk"), size=Sum("size", default=0))
    if held["files"] >= RESPONSE_FILES or held["size"] + upload.size > RESPONSE_BYTES:
        raise InputError(None, f"An interview holds at most {RESPONSE_FILES:,} files and {RESPONSE_BYTES // 2**20} MB.")
    taken, digest = files_of(response), digest_of(upload)
    own = PurePath(storable_name(upload.name or ""))
    names = (f"{own.stem}{number}{own.suffix}" for number in chain([""], (f"-{each}" for each in count(2))))
    name = next(each for each in names if each not in taken or taken[each].digest == digest)
    if name in taken:
        return taken[name]
    attachment = written(upload, name=name, digest=digest, wave_id=response.wave_id)
    attachment.response = response
    attachment.save()
    return attachment


def files_of(response: Response) -> dict[str, Attachment]:
    """Those in force, by the name that an answer gives."""
    return {attachment.name: attachment for attachment in response.attachments.order_by("pk")}


def drop_unused(response: Response, answers: Mapping[str, object]) -> None:
    """Delete what a draft replaced or took back. Not for a finished response, whose earlier revisions name files."""
    named = set(_texts(answers))
    for attachment in response.attachments.all():
        if attachment.name not in named:
            attachment.delete()


def written(upload: "File[bytes]", *, name: str, digest: str, wave_id: int) -> Attachment:
    """Store the file and return its row, unsaved, so that no transaction need wait for the file."""
    attachment = Attachment(wave_id=wave_id, name=name, size=upload.size, digest=digest)
    attachment.file.save("attachment", upload, save=False)
    return attachment


def digest_of(upload: "File[bytes]") -> str:
    digest = hashlib.sha256()
    for chunk in upload.chunks():
        digest.update(chunk)
    return digest.hexdigest()


def storable_name(name: str) -> str:
    """Printable and short enough to be numbered. A long name keeps its end, which says what kind of file it is."""
    return "".join(filter(str.isprintable, name))[-240:].strip() or "file"


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(inner)
