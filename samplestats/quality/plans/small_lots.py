"""Plans for a lot that an existing plan does not fit."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, xlog1py

from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.quality.limits import Limits, Row
from samplestats.quality.plans.design import design_sequential
from samplestats.quality.plans.evaluation import Evaluation, quality_accepted
from samplestats.quality.plans.requirement import Requirement, allowed
from samplestats.quality.plans.sampling import Counts, LogChance, Sampling
from samplestats.quality.plans.single import single_limits, smallest_single

QUICK_SINGLE_N = 1000
"""Up to a single sample of this size, an optimal plan is found while someone waits."""


class CutShort(NamedTuple):
    """A plan's early verdicts, closed by the count in the whole lot, and the exact risks on that lot."""

    limits: Limits
    producer_risk: float
    consumer_risk: float


class _DefectsInLot(Sampling):
    """A lot that holds a set number of defects, each as likely to be on one item as on another."""

    def log_chance(self, p: float, most_items: int) -> LogChance:
        size = self.lot_size or most_items
        total = round(p * size)

        def chance(n: Counts | int, count: Counts | int) -> Floats:
            left = np.maximum(total - count, 0)
            log = gammaln(total + 1) - gammaln(left + 1) - count * math.log(size) + xlog1py(left, -n / size)
            return np.where(np.less_equal(count, total), log, -np.inf)

        return chance


@lru_cache(maxsize=256)
def cut_short(limits: Limits, size: int, wanted: Requirement | None, *, counts_defects: bool) -> CutShort | None:
    """For a lot shorter than the longest run. None unless both risks are kept on that lot.

    A plan that names no levels is held to its own risks at those that it accepts 95% and 10% of the time.
    """
    early = tuple(row for row in limits.rows if row.n < size)
    if all(row.accept is None and row.reject is None for row in early):
        return None
    model = "poisson" if counts_defects else "binomial"
    good = wanted.p1 if wanted else quality_accepted(limits, Sampling(model), 0.95)
    bad = wanted.p2 if wanted else quality_accepted(limits, Sampling(model), 0.10)
    if not good or not bad or round(good * size) >= round(bad * size):
        return None
    whole = full_inspection(size, tolerated_by(limits, wanted)).rows[0]
    accept = max(round(good * size), *(row.accept or 0 for row in (*early, whole)))
    cut = Limits((*early, Row(size, accept, accept + 1)))
    on_lot = Evaluation(cut, _DefectsInLot(model, size) if counts_defects else Sampling("hypergeometric", size))
    found = CutShort(cut, max(1 - on_lot.at(good).p_accept, 0), on_lot.at(bad).p_accept)
    if wanted:
        return found if wanted.kept_by(found.producer_risk, found.consumer_risk) else None
    own = Evaluation(limits, Sampling(model))
    alpha, beta = 1 - own.at(good).p_accept, own.at(bad).p_accept
    return found if found.producer_risk <= allowed(alpha) and found.consumer_risk <= allowed(beta) else None


def mean_items(limits: Limits, size: int, wanted: Requirement) -> float:
    """Drawn from a lot of `size`, averaged over a good lot and a bad one, which is what an optimal plan makes least."""
    on_lot = Evaluation(limits, Sampling("hypergeometric", size))
    return (on_lot.at(wanted.p1).asn + on_lot.at(wanted.p2).asn) / 2


def tolerated_by(limits: Limits, wanted: Requirement | None) -> float:
    """The most defects per item with which a lot passes once it has been inspected in full."""
    return wanted.p1 if wanted else (limits.rows[-1].accept or 0) / limits.longest_run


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
