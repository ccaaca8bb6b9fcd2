"""Wald's parallel lines, closed at a last item."""

import math
from dataclasses import dataclass

import numpy as np

from samplestats.quality.limits import Limits, Row
from samplestats.quality.plans.requirement import Requirement
from samplestats.quality.plans.sampling import Counts, Sampling


def log_thresholds(alpha: float, beta: float) -> tuple[float, float]:
    """How far the log likelihood ratio must fall to accept, and how far it must rise to reject."""
    return math.log((1 - alpha) / beta), math.log((1 - beta) / alpha)


def item_by_item(accept: Counts, reject: Counts, sampling: Sampling) -> Limits:
    """A table with a row for every item, and blanks for the numbers that no count can reach."""
    pairs = enumerate(zip(accept.tolist(), reject.tolist(), strict=True), start=1)
    unbounded = sampling.counts_defects
    return Limits(tuple(Row(n, a if a >= 0 else None, r if unbounded or r <= n else None) for n, (a, r) in pairs))


@dataclass(frozen=True)
class WaldLines:
    h_accept: float
    h_reject: float
    slope: float

    @classmethod
    def of(cls, wanted: Requirement) -> "WaldLines":
        per_defect = math.log(wanted.p2 / wanted.p1)
        if wanted.sampling.counts_defects:
            per_item = wanted.p2 - wanted.p1
        else:
            per_item = math.log((1 - wanted.p1) / (1 - wanted.p2))
            per_defect += per_item
        fall, rise = log_thresholds(wanted.alpha, wanted.beta)
        return cls(fall / per_defect, rise / per_defect, per_item / per_defect)

    def limits(self, max_items: int, sampling: Sampling) -> Limits:
        # A line that passes exactly through a whole number must not be moved off it by rounding.
        hair = 1e-11
        middle = self.slope * np.arange(1, max_items + 1)
        final = math.floor(middle[-1] + hair)
        accept = np.floor(middle - self.h_accept + hair).astype(np.int64)
        reject = np.minimum(np.ceil(middle + self.h_reject - hair), final + 1).astype(np.int64)
        accept[-1], reject[-1] = final, final + 1
        return item_by_item(accept, reject, sampling)
