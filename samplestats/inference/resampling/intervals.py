"""Confidence limits from replicates, each with its Monte Carlo error."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from samplestats.core.columns import Floats
from samplestats.inference.resampling.statistic import Replicates, Statistic

# Replicates this close to the estimate, in standard errors, differ from it only by the order of additions.
_TIED = 1e-9
# A resample's standard error below this share of the data's is rounding error.
_NO_SPREAD = 1e-6


@dataclass(frozen=True)
class Interval:
    name: str
    limits: Floats
    errors: Floats
    """The standard deviation of each limit over seeds."""
    tail: float | None = None
    """The smallest share of the resamples that lies beyond a limit."""


@dataclass(frozen=True)
class Intervals:
    """Every interval that one set of replicates, all defined, can give. They are in the working scale."""

    statistic: Statistic
    replicates: Replicates
    confidence: float

    @cached_property
    def ordered(self) -> Floats:
        return np.sort(self.replicates.values)

    @cached_property
    def se(self) -> float:
        return float(self.ordered.std(ddof=1))

    def is_usable(self, interval: Interval) -> bool:
        """Whether the limits exist and are apart."""
        lower, upper = interval.limits
        return bool(np.isfinite(interval.limits).all() and upper - lower > self._tolerance)

    def percentile(self) -> Interval:
        return Interval("percentile", *self._read(self.ordered, self._levels), self._levels[0])

    def basic(self) -> Interval:
        plain = self.percentile()
        return Interval("basic", 2 * self.replicates.estimate - plain.limits[::-1], plain.errors[::-1], plain.tail)

    def normal(self) -> Interval:
        margins = special.ndtri(self._levels) * self.se
        squares = ((self.ordered - self.ordered.mean()) / self.se) ** 2
        errors = np.abs(margins) * squares.std() / (2 * np.sqrt(len(squares)))
        return Interval("normal", self.replicates.estimate + margins, errors)

    def studentized(self) -> Interval:
        """A resample with no spread of its own is infinitely many standard errors from the estimate."""
        assert self.replicates.errors is not None
        own, errors = self.replicates.errors
        gaps = self.replicates.values - self.replicates.estimate
        unbounded = np.where(np.abs(gaps) > self._tolerance, np.copysign(np.inf, gaps), 0)
        pivots = np.divide(gaps, errors, out=unbounded, where=errors > _NO_SPREAD * own)
        points, wobble = self._read(np.sort(pivots), self._levels[::-1])
        with np.errstate(invalid="ignore"):
            return Interval("studentized", self.replicates.estimate - points * own, wobble * own, self._levels[0])

    def bca(self, *, widened: bool = False) -> Interval:
        """`widened` puts Student's t in the place of the normal, as a small sample needs."""
        estimate, design = self.replicates.estimate, self.statistic.design
        ends = np.searchsorted(self.ordered, [estimate - self._tolerance, estimate + self._tolerance])
        below = ends.mean() / len(self.ordered)
        if not 0 < below < 1:
            return Interval("bca", np.full(2, np.nan), np.full(2, np.nan))
        bias, z = special.ndtri(below), special.ndtri(self._levels)
        if widened:
            z = special.stdtrit(design.df, self._levels) * np.sqrt(design.units / design.df)
        # Past its pole the correction would jump to the other tail, so it stops at the last replicate.
        stretch = 1 / np.maximum(1 - self.statistic.acceleration() * (bias + z), 1e-3)
        adjusted = bias + (bias + z) * stretch
        levels = special.ndtr(adjusted)
        # The bias term comes from the same replicates, so its error adds to that of reading off a quantile.
        pull = (1 + stretch**2) * np.exp((bias**2 - adjusted**2) / 2)
        shared = np.minimum(levels, below) - levels * below
        variance = levels * (1 - levels) + pull**2 * below * (1 - below) - 2 * pull * shared
        return Interval("bca", *self._read(self.ordered, levels, variance), min(levels[0], 1 - levels[1]))

    @property
    def _levels(self) -> Floats:
        return np.array([(1 - self.confidence) / 2, (1 + self.confidence) / 2])

    @property
    def _tolerance(self) -> float:
        return max(_TIED * self.se, self.statistic.resolution, 4 * math.ulp(self.replicates.estimate))

    @staticmethod
    def _read(ordered: Floats, levels: Floats, variance: Floats | None = None) -> tuple[Floats, Floats]:
        """Quantiles, and their errors from how far they move when each level moves by two of its own."""
        variance = levels * (1 - levels) if variance is None else np.maximum(variance, 0)
        step = 2 * np.maximum(np.sqrt(variance / len(ordered)), 1 / len(ordered))
        moved = np.clip([levels - step, levels, levels + step], 0, 1)
        # The kth of B replicates has k / (B + 1) of their distribution below it, so few cover as often as many.
        place = np.clip(moved * (len(ordered) + 1) - 1, 0, len(ordered) - 1)
        below, above = ordered[np.floor(place).astype(np.intp)], ordered[np.ceil(place).astype(np.intp)]
        with np.errstate(invalid="ignore"):
            low, points, high = below + place % 1 * (above - below)
            return points, (high - low) * step / (2 * (moved[2] - moved[0]))
