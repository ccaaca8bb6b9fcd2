"""Plans for a lot that an existing plan does not fit."""

import math
from dataclasses import replace
from functools import lru_cache

from samplestats.core.errors import InputError
from samplestats.quality.limits import Limits
from samplestats.quality.plans.design import design_sequential
from samplestats.quality.plans.requirement import Requirement
from samplestats.quality.plans.sampling import Sampling
from samplestats.quality.plans.single import single_limits, smallest_single

QUICK_SINGLE_N = 1000
"""Up to a single sample of this size, an optimal plan is found while someone waits."""


@lru_cache(maxsize=256)
def for_exact_lot(wanted: Requirement, size: int, *, sequential: bool) -> tuple[Limits, int] | None:
    """A plan that keeps both risks on a lot of `size`, and its single sample. None if no sample can."""
    try:
        wanted = replace(wanted, sampling=Sampling("hypergeometric", size))
        single_n, accept = smallest_single(wanted)
        if sequential and single_n <= QUICK_SINGLE_N:
            return design_sequential(wanted, "optimal", None).limits, single_n
    except InputError:
        return None
    return single_limits(single_n, accept), single_n


def full_inspection(size: int, tolerated: float) -> Limits:
    """Inspect every item, and accept a lot with no more than `tolerated` defects per item."""
    return single_limits(size, math.floor(tolerated * size + 1e-9))
