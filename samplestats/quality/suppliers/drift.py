"""A CUSUM of lots' log likelihood ratios, which signals when a supplier has slipped from the plan's good level.

A likelihood ratio does not depend on why inspection stopped, but its spread does. So each plan gets its own scale.
Lots that differ spread it further. The scale allows for the widest mix that is promised few false alarms: lots that
average the good level, each either flawless or at the tolerated level.
"""

import math
from collections.abc import Iterable, Mapping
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

Ends = tuple[Counts, Counts, Floats]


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
        low, watch = 0.0, cls(good, math.sqrt(good * bad), counts_defects, 8 * math.log(LOTS_PER_FALSE_ALARM))
        share = good / watch.tolerated
        ends = [_mixed_ends(limits, sampling, mix) for mix in ({0: 1 - share, watch.tolerated: share}, {good: 1})]
        for _ in range(14):
            trial = replace(watch, scale=(low + watch.scale) / 2)
            if trial._is_quiet(ends):
                watch = trial
            else:
                low = trial.scale
        return watch if watch._is_quiet(ends) else None

    @property
    def tolerated(self) -> float:
        """The worst that a lot may be for its supplier to count as varying about the good level."""
        return (self.good + self.slipped) / 2

    def covers(self, mix: Mapping[float, float]) -> bool:
        """Whether few false alarms are promised to a supplier whose lots have these qualities, in these shares."""
        return max(mix) <= self.tolerated and sum(p * share for p, share in mix.items()) <= self.good * (1 + 1e-9)

    def steps(self, n: Counts | int, count: Counts | int) -> Counts:
        """What a lot with this count in `n` items adds to the sum."""
        per_defect = math.log(self.slipped / self.good)
        if self.counts_defects:
            ratio = count * per_defect - n * (self.slipped - self.good)
        else:
            ratio = count * per_defect + (n - count) * math.log((1 - self.slipped) / (1 - self.good))
        return np.asarray(np.clip(np.rint(ratio * THRESHOLD / self.scale), -THRESHOLD, THRESHOLD), np.int64)

    def lots_to_signal(self, limits: Limits, mix: Mapping[float, float]) -> float:
        """On average, from a sum of zero, while each lot's quality is drawn afresh from `mix`."""
        return self._run_length(*_mixed_ends(limits, Sampling("poisson" if self.counts_defects else "binomial"), mix))

    def _is_quiet(self, suppliers: Iterable[Ends]) -> bool:
        return all(self._run_length(*ends) >= LOTS_PER_FALSE_ALARM for ends in suppliers)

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
    """Whether the lots since a signal speak half as strongly for the good level as a signal does against it."""
    return sum(steps_since) <= -THRESHOLD / 2


def _mixed_ends(limits: Limits, sampling: Sampling, mix: Mapping[float, float]) -> Ends:
    n, count, chances = zip(*(_ends(limits, sampling, quality) for quality in mix), strict=True)
    shared = [each * share for each, share in zip(chances, mix.values(), strict=True)]
    return np.concatenate(n), np.concatenate(count), np.concatenate(shared)


def _ends(limits: Limits, sampling: Sampling, quality: float) -> Ends:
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
