"""The generalised extreme value family, in parameters that keep the data inside its support.

In the usual ones the likely members of a short, heavy-tailed record form a crescent, whose tip no straight line from
the estimate reaches. In these they form a lump, so that Newton's steps and searches along rays both work.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samplestats.distributions.accurate import off_zero
from samplestats.distributions.family import Family, Real, parameter, positive
from samplestats.distributions.unbounded import Gev


@dataclass(eq=False)
class Anchored(Family):
    """For values scaled to run from 0 to 1, which are given by their places in a standard Gumbel distribution."""

    first: Real = parameter("Place of 0")
    gap: Real = positive("From there to the place of 1")
    # Beyond either end a short record's likelihood climbs again, to a spike on its first or last value.
    shape: Real = parameter("Shape", at_least=-1, at_most=4)

    @classmethod
    def like(cls, member: Gev, low: float, high: float, *others: Real) -> Family:
        first, last = member.as_gumbel(np.array([low, high]))
        return cls.of(first, last - first, member.shape, *others)

    @cached_property
    def gev(self) -> Gev:
        shape = off_zero(self.shape)
        scale = shape * np.exp(-shape * self.first) / np.expm1(shape * self.gap)
        return Gev(-scale * np.expm1(shape * self.first) / shape, scale, shape)

    def log_likelihood(self, x: Real, counts: Real) -> Real:
        return self._possible(self.gev.log_likelihood(x, counts)[..., None])

    def _log_density(self, x: Real) -> Real:
        return self.gev.log_density(x)

    def _cdf(self, x: Real) -> Real:
        return self.gev.cdf(x)

    def _survival(self, x: Real) -> Real:
        return self.gev.survival(x)

    def _quantile(self, p: Real) -> Real:
        return self.gev.quantile(p)


@dataclass(eq=False)
class MovingAnchored(Anchored):
    slope: Real = parameter("Slope")
