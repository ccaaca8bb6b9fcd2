"""An event log as waiting times or as counts per period. Time that was not observed is a gap, never a zero."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

import numpy as np
import pandas as pd

from samplestats.core.errors import InputError
from samplestats.preparing.observed import HOUR, Hours, Moments, Spans

Unit = Literal["seconds", "minutes", "hours", "days"]
Period = Literal["minute", "quarter hour", "hour", "day", "week", "month"]

_UNITS = {"seconds": HOUR // 3600, "minutes": HOUR // 60, "hours": HOUR, "days": 24 * HOUR}
_BY_THE_CLOCK = {"minute": HOUR // 60, "quarter hour": HOUR // 4, "hour": HOUR}
_BY_THE_CALENDAR = {"day": "D", "week": "W", "month": "M"}
_MOST_PERIODS = 2_000_000


@dataclass(frozen=True)
class _Log:
    rows: np.typing.NDArray[np.intp]
    """Those in observed time, earliest first."""
    moments: Moments
    observed: Spans
    notes: list[str]


def waiting_times(data: pd.DataFrame, column: str, unit: Unit, hours: Hours) -> tuple[pd.DataFrame, list[str]]:
    """The events in order, each with the time since the one before: blank if a gap lies between. Also gives notes."""
    if (name := f"wait_{unit}") in data:
        raise InputError("unit", f'would make a second column "{name}". Choose another unit.')
    log = _read(data, column, hours, "day")
    unbroken = np.diff(log.observed.holding(log.moments)) == 0
    waits = np.append(np.nan, np.where(unbroken, np.diff(log.moments) / _UNITS[unit], np.nan))
    if spanning := int((~unbroken).sum()):
        log.notes.append(
            f"Waits that would span a gap are blank: {spanning:,}. Long waits are the likeliest to meet one, so the "
            "rest run short unless the observed stretches are much longer than a wait."
        )
    return data.iloc[log.rows].reset_index(drop=True).assign(**{name: waits}), log.notes


def counts_per_period(data: pd.DataFrame, column: str, period: Period, hours: Hours) -> tuple[pd.DataFrame, list[str]]:
    """A row for each period. Its `count` is blank unless it was observed in full, or for all its opening hours."""
    log = _read(data, column, hours, period if period in _BY_THE_CLOCK else "day")
    edges = _edges(int(log.observed.starts[0]), int(log.observed.ends[-1]) - 1, period, hours)
    seen, watched = np.diff(np.searchsorted(log.moments, edges)), log.observed.time_between(edges)
    due = np.diff(edges) if period in _BY_THE_CLOCK else hours.open_between(edges[0], edges[-1]).time_between(edges)
    whole = (watched == due) & (watched > 0)
    table = pd.DataFrame(
        {
            "period": hours.clock(edges[:-1]) if period in _BY_THE_CLOCK else hours.clock(edges[:-1]).tz_localize(None),
            "count": pd.Series(seen, dtype="Int64").where(whole),
            "events_seen": pd.Series(seen, dtype="Int64").where(watched > 0),
            "hours_observed": watched / HOUR,
        }
    )
    if unseen := int((watched == 0).sum()):
        log.notes.append(f"Periods that were not observed have a blank count: {unseen:,}.")
    if partial := int((~whole).sum()) - unseen:
        log.notes.append(f"Periods observed only in part have a blank count, and keep their events_seen: {partial:,}.")
    return table, log.notes


def _read(data: pd.DataFrame, column: str, hours: Hours, grain: Period) -> _Log:
    """Unless told otherwise, observation runs from the `grain` of the first event through that of the last."""
    if data[column].dtype.kind != "M":
        raise InputError("column", f'"{column}" does not hold dates and times. Correct its type first.')
    if not len(rows := np.flatnonzero(data[column].notna())):
        raise InputError("column", f'"{column}" is blank throughout.')
    moments, unsure = hours.placed(data[column].iloc[rows])
    start = hours.moments([hours.start])[0] if hours.start else _edges(moments.min(), moments.min(), grain, hours)[0]
    end = hours.moments([hours.end])[0] if hours.end else _edges(moments.max(), moments.max(), grain, hours)[-1]
    never = np.iinfo(np.int64).max
    observed = hours.open_between(start, end).without(
        np.concatenate([[-never, end], unsure.starts, *(hours.moments([gap[0]]) for gap in hours.gaps)]),
        np.concatenate([[start, never], unsure.ends, *(hours.moments([gap[1]], late=True) for gap in hours.gaps)]),
    )
    if not (inside := observed.holding(moments) >= 0).any():
        raise InputError("column", f'"{column}" has no event in the hours observed. Check them, and the time zone.')
    first, last = hours.clock(np.array([observed.starts[0], observed.ends[-1]]))
    notes = [f"Taken as observed from {first:%Y-%m-%d %H:%M} until {last:%Y-%m-%d %H:%M}."]
    left_out = {"Rows without a time": len(data) - len(rows), "Events outside the hours observed": (~inside).sum()}
    notes += [f"{what} were left out: {count:,}." for what, count in left_out.items() if count]
    notes += [
        f"The clocks went back on {day:%Y-%m-%d} and the log does not say which of the repeated times is meant, so "
        "they count as a gap."
        for day in hours.clock(unsure.starts)
    ]
    order = np.argsort(moments[inside], kind="stable")
    return _Log(rows[inside][order], moments[inside][order], observed, notes)


def _edges(first: int, last: int, period: Period, hours: Hours) -> Moments:
    """From the start of the period that holds `first` to the end of that which holds `last`."""
    early, late = hours.clock(np.array([first, last])).tz_localize(None)
    if period in _BY_THE_CALENDAR:
        kind = _BY_THE_CALENDAR[period]
        return hours.moments(pd.period_range(early.to_period(kind), late.to_period(kind) + 1).to_timestamp())
    step = _BY_THE_CLOCK[period]
    if (last - first) // step > _MOST_PERIODS:
        raise InputError("period", f"would give more than {_MOST_PERIODS:,} rows. Choose a longer one.")
    into = (early - early.normalize()) // timedelta(microseconds=1) % step
    return np.arange(first - into, last + step + 1, step)
