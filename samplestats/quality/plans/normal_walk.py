"""Sequential plans for a normal mean, as a walk in units of sigma.

Each reading adds its distance from the midpoint of the two means, counted towards the bad side. The lot is accepted
when the sum falls to `-accept`, rejected when it rises to `reject`, and judged by the sum's sign at the last item.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, roots_legendre

from samplestats.core import progress
from samplestats.core.columns import Floats

# How far an intercept may lie past its risk's log odds. Further out, it changes that risk by under a thousandth.
_MARGIN = 7


class Ending(NamedTuple):
    p_accept: float
    p_reject: float
    asn: float


@lru_cache(maxsize=64)
def _quadrature(size: int) -> tuple[Floats, Floats]:
    nodes, weights = roots_legendre(size)
    return nodes, weights


def _density(z: Floats) -> Floats:
    return np.asarray(np.exp(-0.5 * z * z) / math.sqrt(2 * math.pi))


class Walk:
    """The density of an undecided sum, carried from item to item on Gauss-Legendre nodes.

    Tilting by the drift makes the step symmetric, so one eigendecomposition serves every mean and any number of items.
    """

    def __init__(self, accept: float, reject: float, items: int) -> None:
        self.accept, self.reject, self.items = accept, reject, items
        half = (accept + reject) / 2
        nodes, weights = _quadrature(8 * math.ceil((4.6 * half + 16) / 8))
        self._sums, self._roots = (nodes + 1) * half - accept, np.sqrt(weights * half)
        step = _density(self._sums[:, None] - self._sums) * np.outer(self._roots, self._roots)
        self._rates, self._modes = np.linalg.eigh(step)

    def ending(self, drift: float) -> Ending:
        if self.items == 1:
            return Ending(float(ndtr(-drift)), float(ndtr(drift)), 1.0)
        tilt, after = np.exp(drift * self._sums), self._sums + drift
        start = (_density(self._sums - drift) * self._roots / tilt) @ self._modes
        rates = self._rates * math.exp(-(drift**2) / 2)
        last = rates ** (self.items - 2)
        at_last, before_last = (
            self._modes @ (start * share) * self._roots * tilt for share in (last, (1 - last) / (1 - rates))
        )
        return Ending(
            float(ndtr(-self.accept - drift) + before_last @ ndtr(-self.accept - after) + at_last @ ndtr(-after)),
            float(ndtr(drift - self.reject) + before_last @ ndtr(after - self.reject) + at_last @ ndtr(after)),
            float(1 + before_last.sum() + at_last.sum()),
        )

    def errs_on_lot(self, drift: float, size: int) -> float:
        """The chance of an early verdict against the sign of `drift`, in a lot of `size` whose true mean is `drift`."""
        side, limit = (1, self.reject) if drift < 0 else (-1, -self.accept)
        weights = self._roots**2
        step = weights[:, None] * _density(self._sums[:, None] - self._sums - drift)
        sums, masses, chance = np.zeros(1), np.ones(1), 0.0
        for left in range(size, 1, -1):
            # The lot's total is known, which reweighs each undecided sum and pulls the next reading towards it.
            to_go = size * drift - sums
            given_total = math.sqrt(size / left) * np.exp(-((to_go - left * drift) ** 2) / (2 * left))
            beyond = side * (sums + to_go / left - limit) / math.sqrt(1 - 1 / left)
            chance += float(masses @ (given_total * ndtr(beyond)))
            sums, masses = self._sums, weights * _density(self._sums - drift) if left == size else step @ masses
        return chance


def calibrate(shift: float, alpha: float, beta: float, items: int) -> Walk | None:
    """The narrowest intercepts that keep both risks, for means `shift` sigmas apart, or `None` if there are none.

    Each intercept has a least value that keeps its own risk, and that value rises with the other intercept. The answer
    is the first point at which the two agree, which secant steps from zero approach from below.
    """

    def shortfall(accept: float) -> tuple[float, float] | None:
        reject = _least(lambda h: Walk(accept, h, items).ending(-shift / 2).p_reject, alpha, shift)
        if reject is None:
            return None
        needed = _least(lambda h: Walk(h, reject, items).ending(shift / 2).p_accept, beta, shift)
        return None if needed is None else (needed - accept, reject)

    accept, earlier = 0.0, None
    for done in range(40):
        progress.report(done / 10)
        if (found := shortfall(accept)) is None:
            break
        short, reject = found
        if abs(short) * shift < 1e-7:
            return Walk(accept, reject, items)
        slope = -1.0 if earlier is None else (short - earlier[1]) / (accept - earlier[0])
        # Stepping by the shortfall never passes the answer. A secant is faster, but is trusted only so far.
        step = min(-short / slope, max(short, 0.5 / shift)) if slope < 0 else max(short, 0.1 / shift)
        earlier, accept = (accept, short), max(accept + step, 0)
    return None


def calibrate_with_more_items(shift: float, alpha: float, beta: float, items: int, most_items: int) -> Walk | None:
    """The plan with the fewest items, from `items` to `most_items`, for which there are such intercepts."""
    tried: dict[int, Walk | None] = {}

    def attempt(most: int) -> Walk | None:
        if most not in tried:
            with progress.stage(1 - 0.85 ** len(tried), 1 - 0.85 ** (len(tried) + 1), "Calibrating the limits"):
                tried[most] = calibrate(shift, alpha, beta, most)
        return tried[most]

    low = high = items
    while (walk := attempt(high)) is None:
        if high >= most_items:
            return None
        low, high = high + 1, min(math.ceil(1.25 * high), most_items)
    fewest = bisect_left(range(high), True, low, high, key=lambda most: attempt(most) is not None)
    return attempt(fewest) or walk


def _least(risk_at: Callable[[float], float], risk: float, shift: float) -> float | None:
    """The least intercept, 0 or more, that brings a risk just under what is allowed."""
    from scipy.optimize import brentq

    excess = cache(lambda h: math.log(max(risk_at(h), 1e-300) / risk) + 1e-6)
    low = 0.0
    if excess(low) <= 0:
        return low
    for margin in (0, 2, _MARGIN):
        high = (margin - math.log(risk)) / shift
        if excess(high) <= 0:
            return float(brentq(excess, low, high, xtol=1e-9 / shift))
        low = high
    return None
