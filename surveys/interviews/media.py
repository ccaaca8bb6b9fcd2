"""Showing a questionnaire's pictures, sounds and films to respondents, who do not sign in."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from surveys.logic.document import MediaKind
from surveys.questionnaire.media import MEDIA_TYPES
from surveys.questionnaire.models import MediaFile

_HEADERS = {
    # An SVG can hold scripts. Opened by its address it is saved and not shown, and where shown it can run nothing.
    "Content-Disposition": "attachment",
    "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, max-age=86400",
    "Accept-Ranges": "bytes",
}
_RANGE = re.compile(r"bytes=([0-9]{1,15})-([0-9]{0,15})")
_CHUNK_BYTES = 2**16


@dataclass
class Gallery:
    """A version's uploaded files. The database is asked only if a page names one."""

    version_id: int

    def addresses(self, media: Mapping[MediaKind, str]) -> dict[str, str]:
        """Of the `image`, `audio` and `video` that have been uploaded."""
        found = {kind: file for kind, name in media.items() if (file := self._files.get(name))}
        if big := found.pop("big-image", None):
            found.setdefault("image", big)
        return {kind: reverse("surveys:shown_media", args=[file.pk, _secret(file)]) for kind, file in found.items()}

    @cached_property
    def _files(self) -> dict[str, MediaFile]:
        return {each.name: each for each in MediaFile.objects.filter(survey__versions=self.version_id).order_by("pk")}


def _secret(media: MediaFile) -> str:
    return salted_hmac("media", f"{media.pk} {media.file.name}", algorithm="sha256").hexdigest()[:40]


@login_not_required
def show(request: HttpRequest, file_id: int, secret: str) -> StreamingHttpResponse:
    """In part if the browser asks so: Safari plays nothing otherwise, and no browser could skip ahead."""
    media = MediaFile.objects.filter(pk=file_id).first()
    if not (media and constant_time_compare(secret, _secret(media))):
        raise Http404
    size, asked = media.file.size, _RANGE.fullmatch(request.headers.get("Range", ""))
    start, end = (int(asked[1]), min(int(asked[2] or size) + 1, size)) if asked else (0, 0)
    part = {"Content-Range": f"bytes {start}-{end - 1}/{size}"} if start < end else {}
    start, end = (start, end) if part else (0, size)
    return StreamingHttpResponse(
        _chunks(media, start, end),
        status=206 if part else 200,
        # A file of any other name is bare bytes, so none can be loaded as a script or a style sheet of this site.
        content_type=MEDIA_TYPES.get(PurePath(media.name).suffix.lower(), "application/octet-stream"),
        headers=_HEADERS | part | {"Content-Length": str(end - start)},
    )


def _chunks(media: MediaFile, start: int, end: int) -> Iterator[bytes]:
    with media.file.open("rb") as file:
        file.seek(start)
        for at in range(start, end, _CHUNK_BYTES):
            yield file.read(min(_CHUNK_BYTES, end - at))
