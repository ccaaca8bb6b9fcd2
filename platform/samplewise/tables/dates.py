"""Reads a column of text as dates, in every order of day and month that fits all of it."""

import re
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from samplewise.tables.calendar import DAY_AND_TIME, ORDERS, is_date, read_day, read_time
from samplewise.tables.options import DateOrder

_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_LOCAL, _UTC = pa.timestamp("us"), pa.timestamp("us", "UTC")


def read_dates(text: pa.Array, first: str, given: DateOrder | None) -> dict[str, pa.Array]:
    """The column under each order that fits, or under the key "" if the order makes no difference."""
    if _ISO.match(first):
        for kind in (_LOCAL, _UTC):
            with suppress(pa.ArrowInvalid):
                text.slice(0, 100).cast(kind)  # A cast that fails is slow, so let it fail on few.
                return {"": text.cast(kind)}
    if not (is_date(first) or given == "ymd"):
        return {}
    spellings = text.dictionary_encode()
    parts = pc.extract_regex(spellings.dictionary, DAY_AND_TIME)
    if parts.null_count:
        return {}
    # A million timestamps have few different days and times of day, and only those reach Python.
    days, times = parts.field("day").dictionary_encode(), parts.field("time").dictionary_encode()
    by_order = _days_by_order(days.dictionary.to_pylist(), given)
    clock = [read_time(time) for time in times.dictionary.to_pylist()] if by_order else []
    zoned = {time[1] if time else None for time in clock}
    if zoned not in ({True}, {False}):
        return {}
    since_midnight = pa.array([time[0] for time in clock if time], pa.duration("us")).take(times.indices)
    kind = _UTC if zoned == {True} else _LOCAL
    return {
        order: pc.add(midnights.take(days.indices), since_midnight).cast(kind).take(spellings.indices)
        for order, midnights in by_order.items()
    }


def _days_by_order(spellings: list[str], given: DateOrder | None) -> dict[str, pa.Array]:
    days, orders = [], list(ORDERS)
    for spelling in spellings:
        days.append(read_day(spelling, given))
        if not (orders := [order for order in orders if order in days[-1]]):
            return {}
    found: dict[str, pa.Array] = {order: pa.array([day[order] for day in days]).cast(_LOCAL) for order in orders}
    first, *others = found.values()
    return {"": first} if others and all(first.equals(other) for other in others) else found
