"""How people write values, units and the lack of a value."""

import re

from samplewise.tables.calendar import is_date

_NO_VALUE = ["NA", "N/A", "n.a.", "NaN", "NaT", "<NA>", "NULL", "\\N", ".", "..", "-", "--", "–", "—"]
_ERRORS = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV", "#WERT!", "#ZAHL!"]
BLANK_MARKERS = frozenset(marker.lower() for marker in _NO_VALUE + _ERRORS)
"""What stands for a blank among numbers or dates. "None" is not here: as an answer it can mean zero."""

CURRENCY = r"(?:US|R|A|C)?\$|[€£¥₹₩₽₺]|EUR|USD|GBP|CHF|kr\.?|zł|Kč"
# A lone letter needs a space before it, or the codes 4g and 2m would lose theirs.
UNIT = r"%|‰|°[CF]?|[nµμmck]m|[µμmk]g|[mcd][lL]|ms|min|lbs?|oz|ft|[kM]?Pa|bar|psi|k?Hz|kWh?|ppm|\b[gmslLhNVW]"

LIMIT_SIGN = r"(?:[<>]=?|[≤≥]) ?"
_NUMBER = re.compile(
    rf"(?:{LIMIT_SIGN})?[-+−–－＋(]?(?:(?:{CURRENCY})\s?)?[-−]?[.,]?\d(?:[\d.,．，'’]|\s\d)*(?:[eE][-+]?\d+)?"
    rf"\s?(?:{CURRENCY}|{UNIT}|％)?[-)]?"
)
_UNIT_ALONE = re.compile(rf"{CURRENCY}|{UNIT}|units?|pcs|years?|days?|hours?|[(\[].{{1,20}}[)\]]")


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number, a limit or a date. This finds the header; columns are read more strictly."""
    return len(cell) < 60 and (bool(_NUMBER.fullmatch(cell)) or is_date(cell))


def is_word(cell: str) -> bool:
    return bool(cell) and cell.lower() not in BLANK_MARKERS and not is_value(cell)


def is_unit(cell: str) -> bool:
    return bool(_UNIT_ALONE.fullmatch(cell))
