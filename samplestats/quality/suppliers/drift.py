"""A CUSUM of lots' log likelihood ratios, which signals when a supplier has slipped from the plan's good level.

A likelihood ratio does not depend on why inspection stopped, but its spread does. So each plan gets its own scale.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from samplestats.core.columns import Floats
from samplestats.quality.limits import Limits
from samplestats.quality.plans.evaluation import quality_accepted
from samplestats.quality.plans.sampling import Counts, Sampling

LOTS_PER_FALSE_ALARM = 370
"""The 0.27% of a three-sigma chart."""
THRESHOLD = 200
"""The sum moves in whole steps and signals at this many, so that its run length can be worked out exactly."""


@dataclass(frozen=True)
class Watch:
    good: float
    slipped: float
    """The level that it is tuned to catch."""
    counts_defects: bool
    scale: float
    """The log likelihood ratio that `THRESHOLD` steps stand for."""

    @classmethod
    def of(cls, limits: Limits, *, counts_defects: bool, good: float | None, bad: float | None) -> "Watch | None":
        """The most sensitive watch whose false alarms are rare enough. `None` if the plan tells too little.

        A plan that names no levels has those that it accepts 95% and 10% of the time.
        """
        sampling = Sampling("poisson" if counts_defects else "binomial")
        good, bad = good or quality_accepted(limits, sampling, 0.95), bad or quality_accepted(limits, sampling, 0.10)
        if not good or not bad or bad <= good:
            return None
        ends = _ends(limits, sampling, good)
        low, watch = 0.0, cls(good, math.sqrt(good * bad), counts_defects, 2 * math.log(LOTS_PER_FALSE_ALARM))
        for _ in range(12):
            trial = replace(watch, scale=(low + watch.scale) / 2)
            if trial._run_length(*ends) >= LOTS_PER_FALSE_ALARM:
                watch = trial
            else:
                low = trial.scale
        return watch if watch._run_length(*ends) >= LOTS_PER_FALSE_ALARM else None

    def steps(self, n: Counts | int, count: Counts | int) -> Counts:
        """What a lot with this count in `n` items adds to the sum."""
        per_defect = math.log(self.slipped / self.good)
        if self.counts_defects:
            ratio = count * per_defect - n * (self.slipped - self.good)
        else:
            ratio = count * per_defect + (n - count) * math.log((1 - self.slipped) / (1 - self.good))
        return np.asarray(np.clip(np.rint(ratio * THRESHOLD / self.scale), -THRESHOLD, THRESHOLD), np.int64)

    def lots_to_signal(self, limits: Limits, quality: float) -> float:
        """On average, from a sum of zero, while every lot has this quality."""
        return self._run_length(*_ends(limits, Sampling("poisson" if self.counts_defects else "binomial"), quality))

    def _run_length(self, n: Counts, count: Counts, chances: Floats) -> float:
        """The sum is a Markov chain, and the run length its time to absorption (Brook and Evans)."""
        move = np.bincount(self.steps(n, count) + THRESHOLD, chances, 2 * THRESHOLD + 1)
        levels = np.arange(THRESHOLD)
        chain = move[levels - levels[:, None] + THRESHOLD]
        chain[:, 0] = np.cumsum(move)[THRESHOLD - levels]
        # The slight leak keeps the system solvable when a signal is out of reach.
        return float(np.linalg.solve(np.eye(THRESHOLD) - chain * (1 - 1e-10), np.ones(THRESHOLD))[0])


def advance(level: int, steps: int) -> int:
    """The sum after one more lot. It signals at `THRESHOLD`, and then starts again from zero."""
    return min(max((0 if level >= THRESHOLD else level) + steps, 0), THRESHOLD)


def has_recovered(steps_since: Iterable[int]) -> bool:
    """Whether the lots since a signal speak as strongly for the good level as a signal does against it."""
    return sum(steps_since) <= -THRESHOLD


def _ends(limits: Limits, sampling: Sampling, quality: float) -> tuple[Counts, Counts, Floats]:
    """Every point (items, count) at which the plan can stop, with its chance."""
    one_order = sampling.log_chance(quality, limits.longest_run)
    going_on, first, drawn, ends = np.ones(1), 0, 0, []
    for row in limits.rows:
        more = row.n - drawn
        most = math.ceil(more * quality + 10 * math.sqrt(more * quality) + 10)
        added = np.arange((most if sampling.counts_defects else min(most, more)) + 1)
        chances = np.convolve(going_on, np.exp(sampling.log_orders(more, added) + one_order(more, added)))
        counts = first + np.arange(len(chances))
        stops = (counts <= (-1 if row.accept is None else row.accept)) | (counts >= (row.reject or math.inf))
        ends.append((np.full(stops.sum(), row.n), counts[stops], chances[stops]))
        if stops.all():
            break
        going_on, first, drawn = chances[~stops], int(counts[~stops][0]), row.n
    n, count, chance = map(np.concatenate, zip(*ends, strict=True))
    return n, count, chance
