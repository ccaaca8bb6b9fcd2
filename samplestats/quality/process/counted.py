"""Control charts for defectives and defects."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samplestats.core.columns import Floats, numbers
from samplestats.core.errors import InputError
from samplestats.quality.process.constants import range_moments
from samplestats.quality.process.track import Flags, Track

COUNT_CHARTS = ("p", "np", "laney_p", "c", "u")
SHARE_CHARTS = ("p", "laney_p")


@dataclass(frozen=True)
class Tallies:
    chart: str
    column: str
    counts: Floats
    sizes: Floats

    @classmethod
    def of(cls, data: pd.DataFrame, chart: str, column: str, size: str | None) -> "Tallies":
        counts = numbers(data, column)
        if chart == "c":
            sizes = np.ones(len(counts))
        elif size is None:
            raise InputError("size", "is missing. Name the column that says how much was inspected at each point.")
        else:
            sizes = numbers(data, size, "size")
        _refuse((counts < 0) | (counts % 1 > 0), "column", f'"{column}" must hold whole counts, 0 or more')
        _refuse(sizes <= 0, "size", f'"{size}" must be above 0')
        if chart not in ("c", "u"):
            _refuse(sizes % 1 > 0, "size", f'"{size}" must hold whole numbers of items')
            _refuse(counts > sizes, "column", f'"{column}" cannot count more defective items than were inspected')
        used = ~np.isnan(counts + sizes)
        if not used.any():
            raise InputError("column", f'"{column}" has no counts to use.')
        return cls(chart, column, counts[used], sizes[used])

    def center(self, baseline: int | None) -> float:
        """On the scale of the chart: for an np chart, the count in a sample of the mean size."""
        total = self.counts[:baseline].sum()
        return float(total / (len(self.counts[:baseline]) if self.chart == "np" else self.sizes[:baseline].sum()))

    def track(self, center: float, baseline: int | None) -> Track:
        rate = center / self.sizes[:baseline].mean() if self.chart == "np" else center
        if rate < 0 or (rate > 1 and self.chart not in ("c", "u")):
            raise InputError("center", f"is {center:g}, which this chart cannot reach. Give a share as a fraction.")
        if self.chart in ("c", "u"):
            title = self.column if self.chart == "c" else f"{self.column} per unit"
            return Track(title, self.counts / self.sizes, rate, np.sqrt(rate / self.sizes), floor=0)
        error = np.sqrt(rate * (1 - rate) / self.sizes)
        if self.chart == "np":
            return Track(self.column, self.counts, rate * self.sizes, error * self.sizes, floor=0, ceiling=self.sizes)
        return Track(f"Share {self.column}", self.counts / self.sizes, rate, error, floor=0, ceiling=1)


def sigma_z(track: Track, baseline: int | None) -> float | None:
    """How many times as much the points move as sampling alone explains. `None` where that cannot be told."""
    if len(track.statistic[:baseline]) < 2 or not track.error.all():
        return None
    z = ((track.statistic - track.center) / track.error)[:baseline]
    return float(np.abs(np.diff(z)).mean() / range_moments(2)[0])


def widened(track: Track, factor: float) -> Track:
    return replace(track, error=track.error * factor)


def _refuse(wrong: Flags, parameter: str, rule: str) -> None:
    if wrong.any():
        raise InputError(parameter, f"{rule}. See row {int(wrong.argmax()) + 1}.")
