"""Reads what a person typed, or a program sent, into the value that is stored. Nothing is guessed or dropped."""

import math
import re
import unicodedata
from collections.abc import Callable
from datetime import date, datetime, time
from decimal import Decimal
from numbers import Integral, Real

from surveys.logic import limits
from surveys.logic.expressions.values import stored_text, string
from surveys.logic.form.nodes import Node

Answer = str | int | float | list[str] | None

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_SIGNS = str.maketrans({"٫": ".", "٬": " ", "،": ",", "−": "-", "'": " ", "’": " "})
_PLAIN_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_GROUPED_NUMBER = re.compile(r"([+-]?[1-9][0-9]{0,2}([ .,])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)[.,]([0-9]+))?")
_CLOCK = re.compile(
    r"([0-9]{1,2})[:.]([0-9]{2})(?::([0-9]{2})(\.[0-9]+)?)? ?([AP]M)? ?(Z|[+-][0-9]{2}(?::?[0-9]{2})?)?"
)


class Unreadable(ValueError):
    """The message tells the person what to type."""


def read_answer(node: Node, given: object) -> Answer:
    """The stored form of an answer to this question. Blank is None."""
    if node.kind in ("select_multiple", "rank"):
        pieces = given if isinstance(given, list | tuple) else [given]
        return list(dict.fromkeys(_code(node, code) for piece in pieces for code in _text(piece).split())) or None
    if isinstance(given, bool) and node.kind == "acknowledge":
        return "OK" if given else None
    if not (text := _text(given)):
        return None
    match node.kind:
        case "text" if isinstance(given, str):
            return given
        case "integer":
            return _integer(plain_digits(text))
        case "decimal":
            return _decimal(plain_digits(text))
        case "select_one":
            return _code(node, text)
        case "date":
            return read_day(text, node.item.appearance).isoformat()
    return reader(plain_digits(text)) if (reader := _READERS.get(node.kind)) else text


def read_day(text: str, appearance: str = "") -> date:
    return _day(_complete_day(plain_digits(text), appearance.split()))


def plain_digits(text: str) -> str:
    """The text with the digits and number signs of any script in ASCII, and without direction marks."""
    if not text.isascii():
        letters = (letter for letter in text if unicodedata.category(letter) != "Cf")
        text = "".join(str(unicodedata.decimal(letter, " " if letter.isspace() else letter)) for letter in letters)
    return text.translate(_SIGNS).strip()


def _text(given: object) -> str:
    if isinstance(given, str):
        if len(given) > limits.TEXT_LENGTH:
            raise Unreadable(f"This is over {limits.TEXT_LENGTH:,} characters long. Shorten it.")
        if _UNSTORABLE.search(given):
            raise Unreadable("This holds a character that cannot be stored, such as NUL. Type it again.")
        return given.strip()
    if given is None:
        return ""
    if isinstance(given, date | time):
        return given.isoformat()
    if isinstance(given, bool) or not isinstance(given, Real | Decimal):
        raise Unreadable("Give one value, as text or a number.")
    if isinstance(given, Integral) and abs(int(given)) < 10**300:
        return str(int(given))
    if isinstance(given, Integral) or not math.isfinite(given):
        raise Unreadable("Give a number of ordinary size.")
    return string(float(given)) if float(given).is_integer() else repr(float(given))


def _code(node: Node, text: str) -> str:
    source = node.source
    if text.isascii() or not (source and source.table) or source.table.where(source.code_column, text):
        return text
    return plain if source.table.where(source.code_column, plain := plain_digits(text)) else text


def _decimal(text: str) -> float:
    if not _PLAIN_NUMBER.fullmatch(text):
        grouped = _GROUPED_NUMBER.fullmatch(text)
        if grouped and text.count(",") == 1 and grouped[2] == "," and not grouped[3]:
            raise Unreadable(
                f"This can be read in two ways. Write {text.replace(',', '')} or {text.replace(',', '.')}."
            )
        text = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}" if grouped else text.replace(",", ".")
    if not (_PLAIN_NUMBER.fullmatch(text) and math.isfinite(float(text))):
        raise Unreadable("Enter a number, such as 12 or 12.5.")
    return float(text)


def _integer(text: str) -> int:
    if re.fullmatch(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}", text):
        raise Unreadable("Enter a whole number in digits alone, with no point or comma.")
    try:
        value = _decimal(text)
    except Unreadable:
        value = math.nan
    if not value.is_integer():
        raise Unreadable("Enter a whole number, such as 12.")
    if abs(value) >= 1e15:
        raise Unreadable("Enter a number of at most 15 digits.")
    return int(value)


def _complete_day(text: str, appearance: list[str]) -> str:
    if "year" in appearance and re.fullmatch("[0-9]{4}", text):
        return f"{text}-01-01"
    if "month-year" in appearance and re.fullmatch("[0-9]{4}-[0-9]{1,2}", text):
        return f"{text}-01"
    # A date that comes with a time is the day as written, whatever the offset.
    day, clock = _day_and_clock(text)
    return day if _CLOCK.fullmatch(clock) else text


def _day_and_clock(text: str) -> tuple[str, str]:
    day, _, clock = text.upper().replace("T", " ", 1).partition(" ")
    return day, clock.strip()


def _day(text: str) -> date:
    if found := re.fullmatch(r"([0-9]{4})([-/.])([0-9]{1,2})\2([0-9]{1,2})", text):
        year, month, day = int(found[1]), int(found[3]), int(found[4])
    elif found := re.fullmatch(r"([0-9]{1,2})([-/.])([0-9]{1,2})\2([0-9]{4})", text):
        day, month, year = int(found[1]), int(found[3]), int(found[4])
        if found[2] != "." and day != month and max(day, month) <= 12:
            raise Unreadable(
                f"This can be read in two ways. Write {year}-{month:02}-{day:02} or {year}-{day:02}-{month:02}."
            )
        if found[2] != "." and month > 12:
            day, month = month, day
    else:
        raise Unreadable("Enter a date as year-month-day, such as 2026-03-31.")
    try:
        return date(year, month, day)
    except ValueError:
        raise Unreadable("There is no such day. Enter a date as year-month-day, such as 2026-03-31.") from None


def _clock(text: str) -> time:
    if found := _CLOCK.fullmatch(text.upper()):
        hour, minute, second, fraction, half, offset = found.groups("")
        if half and 1 <= int(hour) <= 12:
            hour = str(int(hour) % 12 + 12 * (half == "PM"))
        try:
            return time.fromisoformat(f"{hour:0>2}:{minute}:{second or '00'}{fraction}{offset}")
        except ValueError:
            pass
    raise Unreadable("Enter a time as hours:minutes, such as 14:30.")


def _date_time(text: str) -> str:
    day, clock = _day_and_clock(text)
    if not clock:
        raise Unreadable("Enter a date and a time, such as 2026-03-31 14:30.")
    return stored_text(datetime.combine(_day(day), _clock(clock)))


def _point(text: str) -> str:
    # "59,9 10,7" has decimal commas, while "59.9, 10.7" has a comma between the numbers.
    decimal_commas = "." not in text and re.search("[0-9],[0-9]+,? +[-0-9]", text)
    pieces = (
        [piece.rstrip(",").replace(",", ".") for piece in text.split()] if decimal_commas else re.split("[ ,]+", text)
    )
    numbers = [float(piece) if _PLAIN_NUMBER.fullmatch(piece) else math.nan for piece in pieces]
    if not (
        2 <= len(numbers) <= 4 and math.isfinite(sum(numbers)) and abs(numbers[0]) <= 90 and abs(numbers[1]) <= 180
    ):
        raise Unreadable("Enter a latitude and a longitude in degrees, such as 59.91 10.75.")
    return " ".join(pieces)


def _points(text: str) -> str:
    return ";".join(_point(point.strip()) for point in text.rstrip(";").split(";"))


def _acknowledgement(text: str) -> str:
    if text.lower() not in ("ok", "yes", "true", "on", "1"):
        raise Unreadable("Give OK to confirm, or leave it blank.")
    return "OK"


_READERS: dict[str, Callable[[str], str]] = {
    "time": lambda text: _clock(text).isoformat("milliseconds").replace("+00:00", "Z"),
    "datetime": _date_time,
    "geopoint": _point,
    "geotrace": _points,
    "geoshape": _points,
    "acknowledge": _acknowledgement,
}
