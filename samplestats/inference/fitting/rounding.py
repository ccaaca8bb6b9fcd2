"""Noticing that data were rounded, and treating simulated values alike."""

from dataclasses import dataclass

import numpy as np

from samplestats.core.columns import Floats
from samplestats.distributions.family import Family
from samplestats.inference.fitting.sample import Censored, Sample


@dataclass(frozen=True)
class Rounding:
    step: float
    smallest: float

    def apply(self, values: Floats, family: type[Family]) -> Floats:
        steps = np.clip(np.rint((values - self.smallest) / self.step), *self._reach(family))
        return np.asarray(self.smallest + self.step * steps)

    def ranges(self, sample: Sample, family: type[Family]) -> Censored:
        """The range of true values that each recorded value stands for."""
        values, (fewest, most) = sample.values[0], self._reach(family)
        steps = np.rint((values - self.smallest) / self.step)
        lower = np.where(steps > fewest, values - self.step / 2, family.domain[0])
        return Censored(lower, np.where(steps < most, values + self.step / 2, family.domain[1]), sample.counts)

    def _reach(self, family: type[Family]) -> tuple[float, float]:
        """The steps from the smallest value that can be recorded. An end of the domain counts only if the data have it.

        Most families cannot hold a 0, so where the data have none, what would round to 0 is recorded as one step.
        """
        low, high = (np.array(family.domain) - self.smallest) / self.step
        return min(np.ceil(low + 1e-6), 0), np.floor(high - 1e-6)


def rounding_of(sample: Sample) -> Rounding | None:
    """The grid that the data lie on, if it is coarse enough to sway a test."""
    if sample.censored or len(sample.counts) < 2 or sample.n < 3:
        return None
    values, tied = sample.values[0], np.count_nonzero(sample.counts > 1)
    finest = sample.mean_and_sd(sample.values)[1].item() * np.sqrt(sample.n / (sample.n - 1)) / 20
    if tied > 1:
        # In a large or skewed sample a finer grid matters too: rounding adds half a step's probability to the
        # largest gap from the distribution, whose sampling error shrinks as the root of n.
        deciles = values[np.searchsorted(sample.through, np.arange(10) / 10 + 1e-9)]
        peak_width = 5 * (deciles[2:] - deciles[:-2]).min()
        finest = min(finest, peak_width * (0.3 if sample.n <= 300 else 0.1) / np.sqrt(sample.n))
    step = _common_step(values, finest=finest, tolerance=5e-3 if tied else 1e-7)
    return None if step is None else Rounding(step, values[0])


def _common_step(values: Floats, *, finest: float, tolerance: float) -> float | None:
    """Euclid's algorithm on the gaps between neighbours. The tolerance allows for a change of unit after rounding."""
    gaps = np.diff(values)
    # Arithmetic leaves values that were equal a last digit apart.
    gaps = gaps[gaps > 8 * np.spacing(np.abs(values[1:]))]
    step = gaps.min() if gaps.size else 0
    while step > finest:
        multiples = np.rint(gaps / step)
        remainders = np.abs(gaps - multiples * step)
        if not (off := remainders > tolerance * multiples * step).any():
            near = multiples < 0.2 / tolerance
            return float(gaps[near].sum() / multiples[near].sum())
        step = remainders[off].min()
    return None
