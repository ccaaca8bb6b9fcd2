"""The columns of each XLSForm sheet, under the many headers that people give them."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import get_args

from surveys.logic.document import MediaKind, Missing
from surveys.logic.faults import Fault
from surveys.logic.xlsform.sheets import Grid

MEDIA: tuple[MediaKind, ...] = get_args(MediaKind)
GROUP_TEXTS = ("label", "hint")
QUESTION_TEXTS = (*GROUP_TEXTS, "guidance_hint", "required_message", "constraint_message")
GROUP_CELLS = ("relevant", "read_only", "appearance", "repeat_count")
QUESTION_CELLS = (
    "required", "relevant", "constraint", "calculation", "choice_filter", "default", "trigger", "read_only",
    "appearance",
)  # fmt: skip
MISSING_CODES: dict[str, Missing] = {f"{meaning}_code": meaning for meaning in get_args(Missing)}
SETTINGS = {"form_title": "title", "form_id": "form_id", "version": "version", "default_language": "default_language"}


def _spellings(columns: tuple[str, ...], **others: str) -> dict[str, str]:
    return {name: name for name in columns} | {alias: name for name, text in others.items() for alias in text.split()}


_MEDIA_HEADERS = {header: kind for kind in MEDIA for header in (kind, f"media:{kind}")}
_LIST_HEADERS = _MEDIA_HEADERS | _spellings(
    ("list_name", "name", "label", "missing_as", "exclusive"), name="value", label="caption", list_name="listname"
)
HEADERS: dict[str, Mapping[str, str]] = {
    "survey": _MEDIA_HEADERS
    | _spellings(
        ("type", "name", "parameters", "disabled", *QUESTION_TEXTS, *QUESTION_CELLS, *GROUP_CELLS, *MISSING_CODES),
        type="command",
        name="tag value",
        label="caption",
        relevant="relevance bind:relevant",
        required="bind:required",
        constraint="bind:constraint",
        calculation="calculate bind:calculate",
        read_only="readonly bind:readonly",
        appearance="control:appearance body:appearance",
        repeat_count="count jr:count control:jr:count",
        constraint_message="constraining_message bind:jr:constraintmsg",
        required_message="requiredmsg bind:jr:requiredmsg",
    ),
    "choices": _LIST_HEADERS,
    "external_choices": _LIST_HEADERS,
    "settings": _spellings(
        (*SETTINGS, "name", "style", "instance_name", "public_key", "submission_url", "allow_choice_duplicates"),
        form_title="title set_form_title",
        form_id="id_string set_form_id",
    ),
}
_KEY_COLUMNS = {"survey": {"type"}, "choices": {"list_name", "name"}, "external_choices": {"list_name", "name"}}


@dataclass(frozen=True)
class Records:
    """A sheet's rows by row number, each holding its filled cells under headers such as `label::French`."""

    headers: list[str]
    rows: dict[int, dict[str, str]]


class Languages:
    """Gives each language one spelling, however its letter case and spaces vary between headers."""

    def __init__(self) -> None:
        self._spellings: dict[str, str] = {}

    def spelled(self, name: str) -> str:
        name = unicodedata.normalize("NFKC", name)
        return self._spellings.setdefault("".join(name.casefold().split()), name)

    def in_headers(self, headers: list[str]) -> list[str]:
        respelled = {}
        for header in sorted(headers, key=lambda header: not header.startswith("label::")):
            column, _, language = header.partition("::")
            if language and column in (*QUESTION_TEXTS, *MEDIA):
                respelled[header] = f"{column}::{self.spelled(language)}"
        return [respelled.get(header, header) for header in headers]


def _header(written: str, known: Mapping[str, str]) -> str:
    pieces = [piece.strip() for piece in re.split("::?", written)]
    for length in range(min(len(pieces), 3), 0, -1):
        column = known.get(":".join("_".join(piece.lower().split()) for piece in pieces[:length]))
        if column and length == len(pieces):
            return column
        if column in (*QUESTION_TEXTS, *MEDIA):
            return f"{column}::{':'.join(pieces[length:])}".removesuffix("::")
    return written


def read_records(sheet: str, grid: Grid, languages: Languages, faults: list[Fault]) -> Records:
    """The header is the first row that names the sheet's key columns, so a title may stand above it."""
    known, needed = HEADERS[sheet], _KEY_COLUMNS.get(sheet)
    for at, row in enumerate(grid[:50]):
        headers = [_header(cell, known) for cell in row]
        if needed <= set(headers) if needed else any(header in known for header in headers):
            return _records(sheet, languages.in_headers(headers), grid, at, faults)
    if needed and (grid or sheet == "survey"):
        faults.append(Fault(f"The first row must name the columns, with {' and '.join(sorted(needed))}.", sheet, 1))
    elif grid:
        return _records(sheet, grid[0], grid, 0, faults)
    return Records([], {})


def _records(sheet: str, named: list[str], grid: Grid, header_at: int, faults: list[Fault]) -> Records:
    known = set(HEADERS[sheet].values())
    headers: list[str] = []
    for at, header in enumerate(named + [""] * (max(map(len, grid)) - len(named)), 1):
        repeated = header in headers and header.partition("::")[0] not in known
        headers.append(f"{header or 'column'}_{at}" if repeated or not header else header)
    rows: dict[int, dict[str, str]] = {}
    for number, row in enumerate(grid[header_at + 1 :], header_at + 2):
        for header, cell in zip(headers, row, strict=False):
            if cell and rows.setdefault(number, {}).setdefault(header, cell) != cell and sheet != "settings":
                faults.append(Fault("Two columns mean this, and they differ. Keep one.", sheet, number, header))
    return Records(headers, rows)
