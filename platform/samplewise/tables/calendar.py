"""The spellings of one day and of one time of day."""

import re
from contextlib import suppress
from datetime import date

from samplewise.tables.options import DateOrder

ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
CENTURY_PIVOT = 50
"""Two-digit years below this are in the 2000s."""

DAY_AND_TIME = r"^(?P<day>[^:]+?)(?:(?:T|,? +|:)(?P<time>\d{1,2}:\d\d.*))?$"

# English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_NAMES = [
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
]
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, 5, None)
    if name[:length] != "jui"  # June or July.
}

_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.] ?|年)(\d\d?)(?:[-/.] ?|月)(\d\d?)[.日]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)")
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_MONTH = r"(?P<month>[^\W\d]{3,10})\.?"
_NAMED = [
    re.compile(rf"{_WEEKDAY}{_DAY}(?: de | of |[-/ ])?{_MONTH}(?: de |, |[-/ ])?(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"{_WEEKDAY}{_MONTH}[-/ ]{_DAY}(?:, ?|[-/ ])(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"(?P<year>\d{{4}})[-/ ]{_MONTH}[-/ ]{_DAY}"),
]
_TIME = re.compile(
    r"(\d\d?):([0-5]\d)(?::([0-5]\d)(?:[.,](\d+))?)?\s?(?:([ap])\.?m\.?)?\s?(z|utc|gmt|([+-])(\d\d):?(\d\d)?)?"
)


def read_day(text: str, given: DateOrder | None = None) -> dict[DateOrder, date]:
    """The day that a text names, under each order in which it names one. Most spellings mean the same in all."""
    days = {}
    for order, (year, month, day) in _parts(text.lower(), given).items():
        century = 0 if len(year) == 4 else 2000 if int(year) < CENTURY_PIVOT else 1900
        with suppress(ValueError):
            days[order] = date(century + int(year), int(month), int(day))
    return days


def _parts(text: str, given: DateOrder | None) -> dict[DateOrder, tuple[str, str, str]]:
    if match := _YEAR_FIRST.fullmatch(text):
        return dict.fromkeys(ORDERS, (match[1], match[2], match[3]))
    if match := _YEAR_LAST.fullmatch(text):
        first, mark, second, last = match.groups()
        if mark == "." and len(last) == 2 and len(text) < 8:
            return {}  # A version or a clause, such as 1.2.10.
        parts: dict[DateOrder, tuple[str, str, str]] = {"dmy": (last, second, first), "mdy": (last, first, second)}
        if len(first) == len(last) == 2 and (mark == "-" or given == "ymd"):
            parts["ymd"] = (first, second, last)
        return parts
    for pattern in _NAMED:
        if (match := pattern.fullmatch(text)) and match["month"] in _MONTHS:
            return dict.fromkeys(ORDERS, (match["year"], str(_MONTHS[match["month"]]), match["day"]))
    return {}


def read_time(text: str) -> tuple[int, bool] | None:
    """Microseconds since midnight, and whether the time has a zone, in which case midnight is UTC's."""
    if not text:
        return 0, False
    if not (match := _TIME.fullmatch(text.lower())):
        return None
    hour, minute, second, fraction, half, zone, sign, zone_hours, zone_minutes = match.groups("")
    if int(hour) > (12 if half else 23):
        return None
    minutes = 60 * (int(hour) % 12 + 12 * (half == "p") if half else int(hour)) + int(minute)
    if sign:
        minutes -= int(f"{sign}1") * (60 * int(zone_hours) + int(zone_minutes or 0))
    return (60 * minutes + int(second or 0)) * 10**6 + int(fraction[:6].ljust(6, "0")), bool(zone)


def is_date(text: str) -> bool:
    match = re.match(DAY_AND_TIME, text)
    return bool(match and read_day(match["day"]) and read_time(match["time"] or ""))
