"""The smallest single sample that keeps both risks."""

from bisect import bisect_left

import numpy as np

from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.quality.limits import MOST_ITEMS, Limits, Row
from samplestats.quality.plans.requirement import Requirement, allowed
from samplestats.quality.plans.sampling import LogChance, Sampling

MOST_ACCEPTED = 5_000


def smallest_single(wanted: Requirement) -> tuple[int, int]:
    """The sample size and its acceptance number.

    The buyer's risk sets the least sample for an acceptance number, and the supplier's risk the least acceptance
    number for a sample. Raising each in turn from zero stops at the first pair that suits both.
    """
    sampling = wanted.sampling
    most = min(sampling.finite_lot or MOST_ITEMS, MOST_ITEMS)
    good, bad = sampling.log_chance(wanted.p1, most), sampling.log_chance(wanted.p2, most)
    n, accept = 1, 0

    def protects_buyer(items: int) -> bool:
        return bool(_at_most(sampling, bad, items, accept)[-1] <= allowed(wanted.beta))

    while accept <= MOST_ACCEPTED:
        reach = 1
        while n + reach <= most and not protects_buyer(n + reach):
            n, reach = n + reach, reach * 4
        n = bisect_left(range(most + 1), True, n, min(n + reach, most + 1), key=protects_buyer)
        if n > most:
            break
        rejected = 1 - _at_most(sampling, good, n, 2 * accept + 10)
        needed = int((rejected > allowed(wanted.alpha)).sum())
        if needed <= accept:
            return n, accept
        accept = needed
    raise InputError(
        "p2",
        f"is too close to the good lot's level: a sample would pass {MOST_ITEMS:,} items or {MOST_ACCEPTED:,} "
        "defects. Move the two levels apart or allow larger risks.",
    )


def single_limits(n: int, accept: int) -> Limits:
    return Limits((Row(n, accept, accept + 1),))


def _at_most(sampling: Sampling, chance: LogChance, n: int, top: int) -> Floats:
    """The distribution function of the count after `n` items, from 0 to `top`."""
    counts = np.arange((top if sampling.counts_defects else min(top, n)) + 1)
    return np.cumsum(np.exp(sampling.log_orders(n, counts) + chance(n, counts)))
