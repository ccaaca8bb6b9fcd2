"""The extremes in a column: one for each year, or the peaks beyond a threshold.

Minima are mirrored into maxima here, so that everything else deals with an upper tail.
"""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.columns import Floats, levels, numbers, with_own_type
from samplestats.core.display import figure
from samplestats.core.errors import InputError
from samplestats.distributions.family import Family, Real

_MOST_WITH_TREND = 10_000
_A_DAY = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d|\d\d?[-/. ]+(\d\d?|[^\W\d]{3,9})[-/. ]+\d\d")


@dataclass(frozen=True, kw_only=True)
class Trend:
    name: str
    times: Floats
    at: float

    @property
    def span(self) -> float:
        return float(np.ptp(self.times))

    @property
    def offsets(self) -> Floats:
        """From `at`, in lengths of the record, so that a slope is as large as a location in any unit of time."""
        return (self.times - self.at) / self.span


@dataclass(frozen=True, kw_only=True)
class Record:
    name: str
    sign: int
    """-1 for minima."""
    values: Floats
    """What the distribution is fitted to: mirrored extremes, or how far the peaks pass the threshold."""
    n_dropped: int
    years: float
    threshold: float | None = None
    trend: Trend | None = None
    short_blocks: int = 0
    clustered: bool = False
    """Whether peaks follow each other far more often than unrelated ones would."""

    @property
    def rate(self) -> float:
        return len(self.values) / self.years

    @property
    def noun(self) -> str:
        if self.threshold is None:
            return "yearly maxima" if self.sign > 0 else "yearly minima"
        return f"{'peaks above' if self.sign > 0 else 'lows below'} {figure(self.threshold, 10)}"

    def in_data_units(self, values: Real) -> Real:
        return (self.threshold or 0.0) + self.sign * values

    def detrended(self, member: Family) -> Floats:
        """The values as they would have been at the time that the levels hold for."""
        return self.values - member.values()["slope"] * self.trend.offsets if self.trend else self.values

    def exceedance(self, periods: Floats) -> Floats:
        """The probability that one extreme passes each period's level."""
        return 1 / (periods * self.rate)

    def within(self, horizon: float, periods: Floats) -> Floats:
        """The probability that each period's level is passed at least once in `horizon` years."""
        return -np.expm1(horizon * (np.log1p(-1 / periods) if self.threshold is None else -1 / periods))


def read_maxima(
    data: pd.DataFrame, column: str, *, sign: int, block: str | None, trend: str | None, at: float | None
) -> Record:
    values = sign * numbers(data, column)
    times = np.zeros(len(data)) if trend is None else _times(data, trend)
    blocks = np.arange(len(data))
    if block is not None:
        years = _with_dates(data[block], "block")
        blocks = levels(years.dt.year if years.dtype.kind == "M" else years)[0]
    used = ~np.isnan(values) & ~np.isnan(times) & (blocks >= 0)
    _require_rows(column, used)
    grouped = pd.DataFrame({"value": values[used], "time": times[used]}).groupby(blocks[used])
    maxima, sizes = grouped["value"].max().to_numpy(), grouped.size().to_numpy()
    return Record(
        name=column,
        sign=sign,
        values=maxima,
        n_dropped=int((~used).sum()),
        years=len(maxima),
        trend=None if trend is None else _trend(trend, grouped["time"].mean().to_numpy(), at),
        short_blocks=int((sizes < 0.75 * np.median(sizes)).sum()),
    )


def read_peaks(
    data: pd.DataFrame, column: str, *, sign: int, threshold: float, years: float, run_length: int | None
) -> Record:
    values = numbers(data, column)
    _require_rows(column, used := ~np.isnan(values))
    excesses = sign * (values[used] - threshold)
    if not len(rows := np.flatnonzero(excesses > 0)):
        side, furthest = "above" if sign > 0 else "below", figure(values[used][excesses.argmax()], 10)
        raise InputError("threshold", f'leaves no value of "{column}" {side} it. The most extreme is {furthest}.')
    gaps, by_chance = np.diff(rows), len(rows) ** 2 / len(excesses)
    firsts = np.flatnonzero(np.append(True, gaps > (run_length or 0)))
    return Record(
        name=column,
        sign=sign,
        values=np.maximum.reduceat(excesses[rows], firsts),
        n_dropped=int((~used).sum()),
        years=years,
        threshold=threshold,
        clustered=not run_length and bool((gaps == 1).sum() > by_chance + 3 * np.sqrt(by_chance) + 2),
    )


def _require_rows(column: str, used: Real) -> None:
    if not used.any():
        raise InputError("column", f'"{column}" has no row without a blank in the columns that are used.')


def _with_dates(cells: "pd.Series[Any]", parameter: str) -> "pd.Series[Any]":
    """Days that are still text, as `read_csv` leaves them, would each pass for a year."""
    cells = with_own_type(cells)
    first = cells.dropna().head(1).tolist()
    if not (first and isinstance(first[0], str) and _A_DAY.match(first[0])):
        return cells
    try:
        return pd.to_datetime(cells, format="ISO8601")
    except ValueError:
        problem = f'"{cells.name}" has dates as text, such as "{first[0][:30]}". Make them dates, or give the years.'
        raise InputError(parameter, problem) from None


def _times(data: pd.DataFrame, column: str) -> Floats:
    """Dates become years with a fraction."""
    if (times := _with_dates(data[column], "trend")).dtype.kind != "M":
        return numbers(data, column, "trend")
    dates = times.dt
    return np.asarray((dates.year + (dates.day_of_year - 1) / 365.25).to_numpy(dtype=np.float64, na_value=np.nan))


def _trend(name: str, times: Floats, at: float | None) -> Trend:
    if len(times) > _MOST_WITH_TREND:
        raise InputError("trend", f"takes at most {_MOST_WITH_TREND:,} extremes. Name the column that gives the year.")
    trend = Trend(name=name, times=times, at=float(times.max()) if at is None else at)
    if not trend.span:
        raise InputError("trend", f'"{name}" is the same for every extreme, so it can show no trend.')
    if np.abs(trend.offsets).min() > 100:
        ends = f"{times.min():g} to {times.max():g}"
        raise InputError("at", f'is {trend.at:g}, far from "{name}", which runs from {ends}. Give a time in its unit.')
    return trend
