"""Measurements as the points of a chart, and the short-term sigma that they show."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd

from samplestats.core.columns import Floats, numbers
from samplestats.core.errors import InputError
from samplestats.core.kinds import Column
from samplestats.quality.process.constants import range_moments, sd_moments

SUBGROUP_HELP = "Readings with the same entry were taken together, such as five in each hour."
_POOLED = (
    "A subgroup's entry comes up again after others, and all its readings count as taken together. If they were not, "
    "as with an hour that comes round each day, a change can be hidden. Give each subgroup an entry of its own."
)
Measured = Annotated[str, Column("Measurement", "The column of readings.", holds="numbers")]


@dataclass(frozen=True)
class Spread:
    """Each point's range or standard deviation, with its mean and standard error in sigmas. NaN where it has none."""

    name: str
    observed: Floats
    expected: Floats
    error: Floats

    def sigma(self, baseline: int | None = None) -> float | None:
        """The plain mean of the points' own estimates, or `None` if no point gives one."""
        estimates = (self.observed / self.expected)[:baseline]
        return None if np.isnan(estimates).all() else float(np.nanmean(estimates))


@dataclass(frozen=True)
class Readings:
    values: Floats
    means: Floats
    sizes: Floats
    spread: Spread
    subgroups: list[Any] | None
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, data: pd.DataFrame, column: str, subgroup: str | None, *, by_sd: bool = False) -> "Readings":
        values = numbers(data, column)
        used = ~np.isnan(values) & (data[subgroup].notna().to_numpy() if subgroup else True)
        values = values[used]
        if not len(values):
            raise InputError("column", f'"{column}" has no readings to use.')
        if subgroup is None:
            moving = np.append(np.nan, np.abs(np.diff(values)))
            expected, error = (np.full(len(values), moment) for moment in range_moments(2))
            return cls(values, values, np.ones(len(values)), Spread("Moving range", moving, expected, error), None)
        codes, names = pd.factorize(data[subgroup][used])
        groups = pd.Series(values).groupby(codes)
        sizes = np.bincount(codes)
        observed = (groups.std() if by_sd else groups.max() - groups.min()).to_numpy()
        distinct, which = np.unique(sizes, return_inverse=True)
        moments_of = sd_moments if by_sd else range_moments
        expected, error = np.array([moments_of(n) if n > 1 else (np.nan, np.nan) for n in distinct.tolist()])[which].T
        name = "Standard deviation" if by_sd else "Range"
        spread = Spread(name, np.where(sizes > 1, observed, np.nan), expected, error)
        means, notes = np.asarray(groups.mean(), np.float64), (_POOLED,) if (np.diff(codes) < 0).any() else ()
        return cls(values, means, sizes.astype(float), spread, names.tolist(), notes)

    def center(self, baseline: int | None = None) -> float:
        first = self.means[0]
        return float(first + np.average(self.means[:baseline] - first, weights=self.sizes[:baseline]))

    def sigma(self, baseline: int | None = None) -> float:
        if (sigma := self.spread.sigma(baseline)) is not None:
            return sigma
        if self.subgroups is None:
            raise InputError("column", "has one reading to estimate from. The spread needs at least two.")
        raise InputError("subgroup", "never groups two readings, so it shows no spread. Treat them as single readings.")
