"""Reads what the controls of a page send."""

import hashlib
from collections.abc import Callable, Iterable
from datetime import datetime

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, QueryDict

from samplestats import InputError
from surveys import logic

# These keep the answers' field names apart from the page's own.
ANSWER, RANK, FILE, DROP, SEEN = "answer:", "rank:", "file:", "drop:", "seen:"

Keep = Callable[[UploadedFile], str]
"""Stores a file, and gives the name that answers its question."""


def answers_in(posted: QueryDict) -> dict[str, str]:
    """By path. A question that was drawn and left blank is there too."""
    ranks = {path: _in_order(places) for path, places in _under(RANK, posted).items()}
    given = {path: " ".join(texts).replace("\r\n", "\n") for path, texts in _under(ANSWER, posted).items()}
    return dict.fromkeys(_under(SEEN, posted), "") | ranks | given | dict.fromkeys(_under(DROP, posted), "")


def files_in(request: HttpRequest, fields: Iterable[logic.Field], keep: Keep) -> tuple[dict[str, str], dict[str, str]]:
    """By path: the names of the files that were kept, and why the others were not."""
    names, refusals = {}, {}
    for field in fields:
        if field.kind == "file" and not field.read_only and (upload := request.FILES.get(FILE + field.path)):
            try:
                names[field.path] = keep(upload)
            except InputError as error:
                refusals[field.path] = str(error)
    return names, refusals


def fingerprint(field: logic.Field, saved: str) -> str:
    """Tells whether an answer is the one that a page was drawn with."""
    text = " ".join(sorted(saved.split())) if field.kind == "select_multiple" else saved.replace("\r\n", "\n").strip()
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def device_time_in(posted: QueryDict) -> datetime | None:
    """The browser's clock and offset, which it sends only with JavaScript."""
    try:
        moment = datetime.fromisoformat(posted.get("device_time", ""))
    except ValueError:
        return None
    return moment if moment.tzinfo else None


def _under(prefix: str, posted: QueryDict) -> dict[str, list[str]]:
    return {name.removeprefix(prefix): texts for name, texts in posted.lists() if name.startswith(prefix)}


def _in_order(places: list[str]) -> str:
    """Each is a place and a code, as in `2 jobs`. Of a tie one is left out, so the ranking is refused as partial."""
    codes = {place: code for place, _, code in (each.partition(" ") for each in places) if code}
    return " ".join(codes[place] for place in sorted(codes, key=lambda place: (len(place), place)))
