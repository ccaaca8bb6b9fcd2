"""Reads a column of text as numbers, with every decimal mark that fits all of it."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samplewise.tables.grid import blanked, packed, replaced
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


def read_fitting(text: pa.Array) -> dict[str, pa.Array]:
    """The column under each decimal mark, blank where a cell is no number. 007 is 7, but a long id is none."""
    text = replaced(text, _LOOKALIKES)
    short = pc.invert(pc.match_substring_regex(text, rf"^[-+]?\d{{{MAX_DIGITS + 1},}}$"))
    fits = {mark: pc.and_(pc.match_substring_regex(text, rule), short) for mark, rule in _GRAMMARS.items()}
    return {mark: _convert(blanked(text, pc.invert(fit)), mark) for mark, fit in fits.items()}


def holds_codes(text: pa.Array) -> bool:
    return bool(pc.match_substring_regex(text, _CODE).true_count)


def _all_match(text: pa.Array, pattern: str) -> bool:
    return not pc.match_substring_regex(text, pattern).false_count


def _read_plain(text: pa.Array) -> dict[str, pa.Array]:
    """The usual column of digits, minus signs and one kind of mark, read without matching each cell."""
    characters, offsets = packed(text)
    if characters.min() < ord(",") or characters.max() > ord("9"):
        return {}
    has_point, has_comma = ord(".") in characters, ord(",") in characters
    mark, other = ("comma", "point") if has_comma else ("point", "comma") if has_point else ("", "")
    if (has_point and has_comma) or (mark and _all_match(text.slice(0, 100), _GRAMMARS[other])):
        return {}
    if _has_leading_zero(characters, offsets):
        return {}
    if has_comma:
        points = characters + np.uint8(ord(".") - ord(",")) * (characters == ord(","))
        valid = text.is_valid().buffers()[1]
        text = pa.StringArray.from_buffers(len(text), pa.py_buffer(offsets), pa.py_buffer(points), valid)
    try:
        text.slice(0, 100).cast(pa.float64())  # A cast that fails is slow, so let it fail on few.
        values = text.cast(pa.float64() if mark else pa.int64())
    except pa.ArrowInvalid:
        return {}
    lowest, highest = pc.min_max(values).as_py().values()
    return {mark: values} if max(-lowest, highest) < 10**MAX_DIGITS else {}


def _has_leading_zero(characters: NDArray[np.uint8], offsets: NDArray[np.int32]) -> bool:
    starts = offsets[:-1]
    if ord("-") in characters:
        starts = starts + (characters.take(starts, mode="clip") == ord("-"))
    zeros = np.flatnonzero(characters.take(starts, mode="clip") == ord("0"))
    seconds = starts[zeros] + 1
    return bool((characters[seconds[seconds < offsets[zeros + 1]]] >= ord("0")).any())


def _read_spellings(text: pa.Array) -> Numbers:
    text = replaced(text, _LOOKALIKES)
    marks, unit = _fitting_marks(text), ""
    if not marks and (undressed := _undress(text)):
        text, unit = undressed
        marks = _fitting_marks(text)
    if not marks or holds_codes(text):
        return Numbers()
    readings = {mark: _convert(text, mark) for mark in marks}
    if not _all_match(text.filter(pc.is_inf(readings[marks[0]])), "(?i)inf"):
        return Numbers()  # A code such as 12E456.
    if len(readings) == 2 and readings["point"].equals(readings["comma"]):
        return Numbers({"": readings["point"]}, unit)
    return Numbers(readings, unit)


def _fitting_marks(text: pa.Array) -> list[str]:
    return [mark for mark, rule in _GRAMMARS.items() if _all_match(text.slice(0, 100), rule) and _all_match(text, rule)]


def _convert(text: pa.Array, mark: str) -> pa.Array:
    decimal, thousands = _MARKS[mark]
    return replaced(text, {thousands: "", " ": "", "'": "", decimal: "."}).cast(pa.float64())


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
