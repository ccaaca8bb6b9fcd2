"""Reads the `type` column, in its present spellings and its older ones."""

import difflib
import re
from typing import NamedTuple, get_args

from surveys.logic.document import QuestionType

_TYPES: dict[str, QuestionType] = {name: name for name in get_args(QuestionType)}
_OLDER: dict[str, QuestionType] = {
    "string": "text", "int": "integer", "date time": "datetime", "photo": "image", "picture": "image",
    "trigger": "acknowledge", "gps": "geopoint", "location": "geopoint", "imei": "deviceid", "device id": "deviceid",
    "start time": "start", "end time": "end", "sim id": "simserial", "subscriber id": "subscriberid",
}  # fmt: skip
_SELECTS: dict[str, QuestionType] = {
    "select one from file": "select_one_from_file", "select multiple from file": "select_multiple_from_file",
    "select one external": "select_one_external", "select one from": "select_one", "select one": "select_one",
    "select1": "select_one", "select all that apply from": "select_multiple",
    "select all that apply": "select_multiple", "select multiple": "select_multiple", "rank": "rank",
}  # fmt: skip
_SELECT = re.compile(
    rf"({'|'.join(_SELECTS).replace(' ', '[ _]')})(?: (\S+))?( or[ _]other| or specify other)?", re.IGNORECASE
)
BOUNDARY = re.compile(r"(begin|end)[ _]?(group|repeat)", re.IGNORECASE)


class ReadType(NamedTuple):
    type: QuestionType
    choices: str = ""
    or_other: bool = False


def read_type(cell: str) -> ReadType | None:
    if found := _SELECT.fullmatch(cell):
        return ReadType(_SELECTS[found[1].lower().replace("_", " ")], found[2] or "", bool(found[3]))
    word = cell.lower().removeprefix("uri:")
    known = _TYPES.get(word) or _OLDER.get(word)
    return ReadType(known) if known else None


def unknown_type(cell: str) -> str:
    if not cell:
        return "The row has no type. Give it one, such as text, or delete it."
    close = difflib.get_close_matches(cell.split()[0].lower(), [*_TYPES, "begin_group", "begin_repeat"], 1, 0.75)
    advice = f"Did you mean {close[0]}?" if close else "Use an XLSForm type such as text, integer or select_one."
    return f"“{cell}” is not a question type. {advice}"
