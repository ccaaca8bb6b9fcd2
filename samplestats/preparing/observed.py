"""When a log was being kept. Moments are microseconds since 1970 in UTC, so a change of the clocks moves nothing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats.core.errors import InputError

Moments = NDArray[np.int64]

HOUR = 3_600_000_000
_MOST_DAYS = 100_000


@dataclass(frozen=True)
class Spans:
    """Stretches of time in order, none touching the next. Each holds its start and not its end."""

    starts: Moments
    ends: Moments

    @classmethod
    def covering(cls, starts: Moments, ends: Moments) -> "Spans":
        order = np.argsort(starts[starts < ends], kind="stable")
        starts, ends = starts[starts < ends][order], np.maximum.accumulate(ends[starts < ends][order])
        apart = starts[1:] > ends[:-1]
        return cls(np.append(starts[:1], starts[1:][apart]), np.append(ends[:-1][apart], ends[-1:]))

    def without(self, starts: Moments, ends: Moments) -> "Spans":
        gaps = Spans.covering(starts, ends)
        edges = np.unique(np.concatenate([self.starts, self.ends, gaps.starts, gaps.ends]))
        kept = (self.holding(edges[:-1]) >= 0) & (gaps.holding(edges[:-1]) < 0)
        return Spans.covering(edges[:-1][kept], edges[1:][kept])

    def holding(self, moments: Moments) -> NDArray[np.intp]:
        """The position of each moment's span, or -1."""
        at = np.searchsorted(self.starts, moments, side="right") - 1
        return np.where(moments < np.append(self.ends, np.iinfo(np.int64).min)[at], at, -1)

    def time_between(self, edges: Moments) -> Moments:
        """How much of the spans lies between each edge and the next."""
        at = np.searchsorted(self.starts, edges, side="right")
        begun = np.append(0, np.cumsum(self.ends - self.starts))[at]
        still_to_come = np.maximum(np.append(edges[0], self.ends)[at] - edges, 0)
        return np.asarray(np.diff(begun - still_to_come))


@dataclass(frozen=True)
class Hours:
    """What was observed, by the clocks of `zone`."""

    zone: str = "UTC"
    opens: time = time()
    closes: time = time()
    """On the next day, if it is not after `opens`."""
    weekdays: Collection[int] = range(1, 8)
    """The days of opening, from 1 for Monday."""
    gaps: Sequence[tuple[datetime, datetime]] = ()
    start: datetime | None = None
    end: datetime | None = None

    def moments(self, times: Any, *, late: bool = False) -> Moments:
        """Of a time that the clocks show twice, the first, or with `late` the second."""
        index = pd.DatetimeIndex(times).as_unit("us")
        if index.tz:
            return np.asarray(index.astype("int64"))
        both = [
            self.moments(
                index.tz_localize(self.zone, ambiguous=np.full(len(index), summer), nonexistent="shift_forward")
            )
            for summer in (True, False)
        ]
        return np.asarray((np.maximum if late else np.minimum)(*both))

    def clock(self, moments: Moments) -> pd.DatetimeIndex:
        return pd.DatetimeIndex(moments.astype("datetime64[us]"), tz="UTC").tz_convert(self.zone)

    def open_between(self, start: int, end: int) -> Spans:
        if end - start > _MOST_DAYS * 24 * HOUR:
            raise InputError("column", f"spans more than {_MOST_DAYS:,} days. Filter out any mistyped dates first.")
        first, last = self.clock(np.array([start, end])).tz_localize(None).normalize()
        days = pd.date_range(first - timedelta(days=1), last)
        days = days[(days.day_of_week + 1).isin(list(self.weekdays))]
        opens, closes = (pd.Timedelta(each.isoformat()) for each in (self.opens, self.closes))
        closes += timedelta(days=closes <= opens)
        return Spans.covering(self.moments(days + opens), self.moments(days + closes))

    def placed(self, times: "pd.Series[Any]") -> tuple[Moments, Spans]:
        """Each time as a moment, and the stretches in which the log does not say which moment a time is."""
        early, late = self.moments(times), self.moments(times, late=True)
        if times.dt.tz is None:
            self._refuse_skipped(times, early)
        twice = np.flatnonzero(early != late)
        steps = np.diff(np.delete(early, twice))
        in_order = 1 if (steps >= 0).all() else -1 if (steps <= 0).all() else 0
        unsure: list[tuple[int, int]] = []
        years = times.dt.year.to_numpy()[twice]
        for year in np.unique(years):
            rows = twice[years == year][:: in_order or 1]
            # In a log that is in order, the times step back where the clocks did.
            if in_order and len(back := np.flatnonzero(np.diff(early[rows]) < 0)) == 1:
                early[rows[back[0] + 1 :]] = late[rows[back[0] + 1 :]]
            else:
                shift = late[rows[0]] - early[rows[0]]
                minutes = early[rows[0]] // 60_000_000 * 60_000_000 + np.arange(0, shift + 1, 60_000_000)
                walls = self.clock(minutes).tz_localize(None)
                change = minutes[1:][walls[1:] < walls[:-1]][0]
                unsure.append((change - shift, change + shift))
        return early, Spans.covering(*np.array(unsure, dtype=np.int64).reshape(-1, 2).T)

    def _refuse_skipped(self, times: "pd.Series[Any]", moments: Moments) -> None:
        skipped = (self.clock(moments).tz_localize(None) != pd.DatetimeIndex(times)) & (times != times.dt.normalize())
        if skipped.any():
            raise InputError(
                "zone",
                f"is {self.zone}, where the clocks skipped {times[skipped].iloc[0]:%Y-%m-%d %H:%M}, but the log has "
                "that time. If the log's clock ignores daylight saving, choose UTC.",
            )
