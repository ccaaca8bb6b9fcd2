"""A plan for a mean as a stored table, and the verdicts that it gives."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samplestats.core.charts import Spec
from samplestats.core.columns import Floats
from samplestats.quality.limits import Decision
from samplestats.quality.plans.mean_plan import MeanPlan
from samplestats.quality.plans.normal_walk import Walk
from samplestats.quality.plans.requirement import allowed


@dataclass(frozen=True)
class SumLimits:
    rows: tuple[tuple[int, float, float], ...]
    """Item number and the running sums that accept and reject: a row for every item, or one for the last alone."""
    unit: float
    """Sigma, negative if low readings are the bad ones."""

    @classmethod
    def of(cls, plan: MeanPlan) -> "SumLimits":
        return cls(tuple(plan.table().itertuples(index=False, name=None)), plan.unit)

    @property
    def longest_run(self) -> int:
        return self.rows[-1][0]

    @property
    def slope(self) -> float:
        return self.rows[-1][1] / self.longest_run

    def decide(self, n: int, total: float) -> Decision:
        """The verdict on a lot, undecided so far, whose first `n` readings add up to `total`."""
        at, accept, reject = self.rows[min(n, len(self.rows)) - 1]
        if n < at:
            return "continue"
        if self._accepts(total, accept):
            return "accept"
        return "reject" if (total - reject) / self.unit >= 0 else "continue"

    def follow(self, readings: Iterable[float]) -> tuple[Decision, list[float]]:
        """The verdict, and the readings that it took."""
        used, total = [], 0.0
        for reading in readings:
            used.append(reading)
            total += reading
            if (decision := self.decide(len(used), total)) != "continue":
                return decision, used
        return "continue", used

    def rejections(self, totals: Floats) -> NDArray[np.bool_]:
        """For rows of running sums, where each lies on the rejecting side without having been accepted by then."""
        accept, reject = np.full((2, totals.shape[1]), np.nan)
        for n, *ends in self.rows[: totals.shape[1]]:
            if n <= totals.shape[1]:
                accept[n - 1], reject[n - 1] = ends
        accepted = np.logical_or.accumulate(self._accepts(totals, accept), axis=1)
        return np.asarray(((totals - reject) / self.unit >= 0) & ~accepted)

    def _accepts(self, total: Floats | float, limit: Floats | float) -> NDArray[np.bool_]:
        # A tie accepts, and must survive the rounding in a long sum.
        return np.asarray((total - limit) / self.unit <= 1e-9 + 1e-14 * np.abs(total / self.unit))

    def for_whole_lot(self, size: int) -> "SumLimits":
        """Measure every item, and judge the lot's true mean."""
        return SumLimits(((size, self.slope * size, self.slope * size),), self.unit)

    def cut_short(self, size: int, apart: float, alpha: float, beta: float) -> "tuple[SumLimits, float, float] | None":
        """The early verdicts and then the lot's true mean, with both risks on that lot, for means `apart`.

        None unless both are kept.
        """
        walk, drift = self._plan.walk, abs(apart / self.unit) / 2
        producer, consumer = walk.errs_on_lot(-drift, size), walk.errs_on_lot(drift, size)
        if producer > allowed(alpha) or consumer > allowed(beta):
            return None
        return SumLimits((*self.rows[: size - 1], *self.for_whole_lot(size).rows), self.unit), producer, consumer

    def chart(self, readings: list[float]) -> Spec:
        return self._plan.chart(readings)

    @cached_property
    def _plan(self) -> MeanPlan:
        n, accept, reject = self.rows[0]
        middle = self.slope * n
        walk = Walk(abs((middle - accept) / self.unit), abs((reject - middle) / self.unit), self.longest_run)
        return MeanPlan(walk, self.slope, self.unit)
