"""Date functions. They read the clock time as it was written, so no result depends on the server's time zone."""

import math
import re
from datetime import UTC, date, datetime, time, timedelta

from surveys.logic.expressions.values import EPOCH, EvaluationError, Scalar, Value, number, scalar, string

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_DAY = re.compile(r"([0-9]{1,4})-([0-9]{1,2})-([0-9]{1,2})(?:T(.+))?")
_MIDNIGHT = datetime.combine(EPOCH, time(), UTC)


def moment(value: Value) -> datetime | None:
    """A date, its ISO text or its number of days since 1970 as a date and time. None if it is blank."""
    value = scalar(value)
    if value == "" or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, date):
        return value if isinstance(value, datetime) else datetime.combine(value, time())
    try:
        if isinstance(value, float):
            return _MIDNIGHT + timedelta(milliseconds=round(value * 86_400_000))
        if found := _DAY.fullmatch(string(value)):
            day = date(int(found[1]), int(found[2]), int(found[3]))
            return datetime.combine(day, time.fromisoformat(found[4] or "00:00"))
    except (ValueError, OverflowError):
        pass
    raise EvaluationError("It needs a date, written as YYYY-MM-DD, and was given something else.")


def to_date(value: Value) -> Scalar:
    """As in JavaRosa, only text keeps its time of day."""
    value = scalar(value)
    found = moment(math.modf(value)[1] if isinstance(value, float) else value)
    return "" if not found else found if isinstance(value, str) and "T" in value else found.date()


def to_date_time(value: Value) -> Scalar:
    return moment(value) or ""


def decimal_date_time(value: Value) -> float:
    if isinstance(scalar(value), float):
        return number(value)
    found = moment(value)
    return (found.replace(tzinfo=found.tzinfo or UTC) - _MIDNIGHT) / timedelta(days=1) if found else math.nan


def decimal_time(value: Value) -> float:
    found = moment(value)
    return (found - found.replace(hour=0, minute=0, second=0, microsecond=0)) / timedelta(days=1) if found else math.nan


def _week(day: date) -> int:
    """Weeks run from Sunday, and the first is the one that holds 1 January."""
    saturday = date.fromordinal(min(day.toordinal() + (5 - day.weekday()) % 7, date.max.toordinal()))
    return (saturday.timetuple().tm_yday + 6) // 7


def format_date_time(value: Value, pattern: Value) -> str:
    at = moment(value)
    if at is None:
        return ""
    fields = {
        "Y": f"{at.year:04}", "y": f"{at.year % 100:02}", "m": f"{at.month:02}", "n": str(at.month),
        "b": _MONTHS[at.month - 1], "d": f"{at.day:02}", "e": str(at.day), "a": _DAYS[at.weekday()],
        "H": f"{at.hour:02}", "h": str(at.hour), "M": f"{at.minute:02}", "S": f"{at.second:02}",
        "3": f"{at.microsecond // 1000:03}", "W": str(_week(at)), "%": "%",
    }  # fmt: skip
    try:
        return re.sub("%(.?)", lambda found: fields[found[1]], string(pattern))
    except KeyError as error:
        raise EvaluationError(f"%{error.args[0]} is not a part of a date. Use %Y, %m, %d, %H, %M or %S.") from None
