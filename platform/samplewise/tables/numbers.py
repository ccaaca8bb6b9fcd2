"""Reads a column of text as numbers, with every decimal mark that fits all of it."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samplewise.tables.grid import blanked, packed
from samplewise.tables.spelling import CURRENCY, UNIT

MAX_DIGITS = 15
"""A longer whole number is an id: a float would change its last digits."""


def _grammar(decimal: str, thousands: str) -> str:
    groups = "|".join(rf"(?:{mark}\d{{3}})+" for mark in (thousands, " ", "'"))
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if thousands == "," else ""
    plain = rf"(?:\d+(?:{decimal}\d*)?|{decimal}\d+)(?:[eE][-+]?\d{{1,3}})?"
    return rf"^[-+]?(?:{plain}|(?:[1-9]\d{{0,2}}(?:{groups}){lakhs})(?:{decimal}\d*)?|(?i:inf|infinity))$"


_GRAMMARS = {"point": _grammar(r"\.", ","), "comma": _grammar(",", r"\.")}
_MARKS = {"point": (".", ","), "comma": (",", ".")}
_CODE = rf"^(?:[-+]?0\d|\+[\d ]{{8,}}$|-?\d{{{MAX_DIGITS + 1},}}$)"  # 007, a telephone number, a long id.
_LOOKALIKES = {"−": "-", "–": "-", "\u202f": " ", "\u2009": " ", "’": "'"} | {
    chr(ord(plain) + 0xFEE0): plain  # Full-width forms, as East Asian keyboards type them.
    for plain in "0123456789.,-+%"
}
_DRESSED = (
    rf"^(?P<open>\(?)(?P<sign>[-+]?)(?P<before>{CURRENCY}|) ?(?P<number>[-+]?[.,]?\d(?:[\d.,' ]*\d)?)"
    rf"(?P<minus>-?) ?(?P<after>{CURRENCY}|{UNIT}|)(?P<close>\)?)$"
)


@dataclass(frozen=True)
class Numbers:
    readings: dict[str, pa.Array] = field(default_factory=dict)
    """The column under each decimal mark that fits, or under the key "" if it has no mark at all."""
    unit: str = ""
    """The sign or unit that was taken off."""


def read_numbers(text: pa.Array) -> Numbers:
    if plain := _read_plain(text):
        return Numbers(plain)
    spellings = text.dictionary_encode()
    found = _read_spellings(spellings.dictionary)
    return Numbers({mark: values.take(spellings.indices) for mark, values in found.readings.items()}, found.unit)


def holds_codes(text: pa.Array) -> bool:
    return bool(pc.match_substring_regex(text, _CODE).true_count)


def _all_match(text: pa.Array, pattern: str) -> bool:
    return not pc.match_substring_regex(text, pattern).false_count


def _read_plain(text: pa.Array) -> dict[str, pa.Array]:
    """The usual column of digits, minus signs and one kind of mark, read without matching each cell."""
    data, offsets = packed(text)
    if data.translate(None, b"0123456789-.,") or (b"." in data and b"," in data):
        return {}
    mark, other = ("comma", "point") if b"," in data else ("point", "comma") if b"." in data else ("", "")
    if mark and _all_match(text.slice(0, 100), _GRAMMARS[other]):
        return {}
    characters, lengths = np.frombuffer(data + b"  ", np.uint8), np.diff(offsets)
    starts = offsets[:-1][lengths > 1]
    starts += characters[starts] == ord("-")
    ends = offsets[1:][lengths > 1]
    zeros = np.flatnonzero(characters[starts] == ord("0"))
    if ((characters[starts[zeros] + 1] >= ord("0")) & (starts[zeros] + 1 < ends[zeros])).any():
        return {}
    if mark == "comma":
        text = pc.replace_substring(text, ",", ".")
    try:
        text.slice(0, 100).cast(pa.float64())  # A cast that fails is slow, so let it fail on few.
        values = text.cast(pa.float64() if mark else pa.int64())
    except pa.ArrowInvalid:
        return {}
    longest = lengths.max() > MAX_DIGITS and pc.max(pc.abs(values)).as_py() >= 10**MAX_DIGITS
    return {} if longest else {mark: values}


def _read_spellings(text: pa.Array) -> Numbers:
    data, _ = packed(text)
    if not data.isascii():
        for lookalike, plain in _LOOKALIKES.items():
            if lookalike.encode() in data:
                text = pc.replace_substring(text, lookalike, plain)
    marks, unit = _fitting_marks(text), ""
    if not marks and (undressed := _undress(text)):
        text, unit = undressed
        marks = _fitting_marks(text)
    if not marks or holds_codes(text):
        return Numbers()
    readings = {mark: _convert(text, mark) for mark in marks}
    if any(pc.is_inf(values).true_count != data.lower().count(b"inf") for values in readings.values()):
        return Numbers()  # A code such as 12E456.
    if len(readings) == 2 and readings["point"].equals(readings["comma"]):
        return Numbers({"": readings["point"]}, unit)
    return Numbers(readings, unit)


def _fitting_marks(text: pa.Array) -> list[str]:
    return [mark for mark, rule in _GRAMMARS.items() if _all_match(text.slice(0, 100), rule) and _all_match(text, rule)]


def _convert(text: pa.Array, mark: str) -> pa.Array:
    decimal, thousands = _MARKS[mark]
    data, _ = packed(text)
    for old, new in [(thousands, ""), (" ", ""), ("'", ""), (decimal, ".")]:
        if old != new and old.encode() in data:
            text = pc.replace_substring(text, old, new)
    return text.cast(pa.float64())


def _undress(text: pa.Array) -> tuple[pa.Array, str] | None:
    """Takes off one sign or unit that the column shares, and turns an accountant's (5) or 5- into -5."""
    if not _all_match(text, _DRESSED):
        return None
    parts = pc.extract_regex(text, _DRESSED)
    bracketed = pc.equal(parts.field("open"), "(")
    if not bracketed.equals(pc.equal(parts.field("close"), ")")) or _all_match(text, r"^\(\d+\)$"):
        return None
    units = pc.binary_join_element_wise(parts.field("before"), parts.field("after"), "")
    units = blanked(units, pc.equal(units, ""))
    found = units.drop_null().unique().to_pylist()
    # Beside 12%, a bare 0.5 may be half a percent or fifty.
    if len(found) > 1 or (found in (["%"], ["‰"]) and units.null_count):
        return None
    signs = [pc.if_else(bracketed, "-", ""), parts.field("minus"), parts.field("sign")]
    return pc.binary_join_element_wise(*signs, parts.field("number"), ""), "".join(found)
