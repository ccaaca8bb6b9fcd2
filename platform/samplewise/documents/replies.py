"""Sending a file."""

import re
from io import BytesIO
from typing import IO

from django.http import FileResponse


def download(content: bytes | IO[bytes], filename: str) -> FileResponse:
    """Always as an attachment, so that nothing a user stored can run as a page of this site."""
    file = BytesIO(content) if isinstance(content, bytes) else content
    return FileResponse(file, as_attachment=True, filename=re.sub(r"[\x00-\x1f\x7f/\\]", " ", filename))
