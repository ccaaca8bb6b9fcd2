"""The power of common tests, and the size or effect at which it reaches a goal."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from samplestats.core.errors import InputError

LARGEST_N = 10**9
_CERTAIN = 1e4
"""A noncentrality, in standard errors, past which the distribution functions fail and the power is 0 or 1."""


@dataclass(frozen=True)
class PlannedTest:
    test: str
    alpha: float
    alternative: str
    groups: int

    @property
    def smallest_n(self) -> int:
        return 1 if self.test == "two_proportions" else 2

    def power(self, effect: float, n: float) -> float:
        from scipy import stats

        shift = effect * math.sqrt(n * self.groups if self.test == "anova" else n / self.groups)
        shift = max(min(-shift if self.alternative == "less" else shift, _CERTAIN), -_CERTAIN)
        df, both_tails = self.groups * (n - 1), self.alternative == "two_sided"
        if abs(shift) < 1e-12:
            return self.alpha
        if self.test == "two_proportions":
            critical = stats.norm.isf(self.alpha / 2 if both_tails else self.alpha)
            return float(stats.norm.sf(critical - shift) + both_tails * stats.norm.sf(critical + shift))
        if not both_tails:
            return float(stats.nct.sf(stats.t.isf(self.alpha, df), df, shift))
        # The square of a two-sided t is an F with one degree of freedom above.
        above = self.groups - 1 if self.test == "anova" else 1
        return float(stats.ncf.sf(stats.f.isf(self.alpha, above, df), above, df, shift**2))

    def size_for(self, effect: float, power: float) -> float:
        if effect == 0 or (self.alternative == "less" and effect > 0) or (self.alternative == "greater" and effect < 0):
            raise InputError(None, "No sample size finds an effect of 0, or one against the direction tested.")
        if self.power(effect, self.smallest_n) >= power:
            return self.smallest_n
        n = _crossing(lambda n: self.power(effect, n) - power, self.smallest_n, LARGEST_N)
        if n is None:
            raise InputError(None, f"The effect is too small to find with up to {LARGEST_N:,} in each group.")
        return n

    def effect_for(self, n: int, power: float) -> float:
        sign = -1 if self.alternative == "less" else 1
        largest = math.pi if self.test == "two_proportions" else _CERTAIN
        effect = _crossing(lambda effect: self.power(sign * effect, n) - power, 0, largest)
        if effect is None:
            raise InputError("n", f"is {n:,}, too few to reach that power for any effect.")
        return sign * effect


def _crossing(rising: Callable[[float], float], low: float, limit: float) -> float | None:
    """Where a function that is negative at `low` reaches 0, if it does by `limit`."""
    from scipy.optimize import brentq

    high = max(2 * low, 1e-4)
    while rising(high) < 0:
        if high >= limit:
            return None
        low, high = high, min(4 * high, limit)
    return float(brentq(rising, low, high, xtol=1e-15, rtol=1e-13))
