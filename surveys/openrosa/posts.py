"""Reading the multipart body that a device posts.

Django's own reader will not do: it takes a chunked body to be empty, stops at 100 files, and holds them all open.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from django.conf import settings
from django.core.files import File
from django.http import HttpRequest
from multipart import MultipartParser, MultipartPart

from samplestats import InputError
from samplewise.files.leftovers import settle
from surveys.attachments.models import Attachment
from surveys.attachments.services import RESPONSE_FILES, digest_of, storable_name, written
from surveys.logic.limits import SUBMISSION_BYTES

XML_PART = "xml_submission_file"


@dataclass
class Post:
    xml: bytes = b""
    files: list[Attachment] = field(default_factory=list)
    """In storage, with their rows unsaved."""


@contextmanager
def read_post(request: HttpRequest, *, wave_id: int) -> Iterator[Post]:
    """When the block ends, each file whose row was not saved is deleted."""
    post = Post()
    try:
        for part in _parts(request):
            with closing(part):
                if part.name == XML_PART:
                    post.xml = part.file.read(SUBMISSION_BYTES + 1)  # Enough for the reader to refuse it.
                elif part.filename:
                    file, name = File(part.file), storable_name(part.filename)
                    post.files.append(written(file, name=name, digest=digest_of(file), wave_id=wave_id))
        if not post.xml:
            raise InputError(None, f"The post has no interview. Send its XML as the part named {XML_PART}.")
        yield post
    finally:
        # A row that was rolled back keeps its id, which another may since have taken.
        saved = Attachment.objects.filter(pk__in=[each.pk for each in post.files if each.pk])
        kept = set(saved.values_list("file", flat=True))
        for each in post.files:
            if each.file.name in kept:
                settle(str(each.file.name))
            else:
                each.file.delete(save=False)


def _parts(request: HttpRequest) -> Iterator[MultipartPart]:
    boundary = (request.content_params or {}).get("boundary")
    if request.content_type != "multipart/form-data" or not boundary:
        raise InputError(None, f"Post multipart/form-data, with the interview's XML as the part named {XML_PART}.")
    body = request if request.META.get("CONTENT_LENGTH") else request.META["wsgi.input"]
    most = settings.MAX_REQUEST_BYTES
    yield from MultipartParser(body, boundary, part_limit=RESPONSE_FILES, memory_limit=most, disk_limit=most)
