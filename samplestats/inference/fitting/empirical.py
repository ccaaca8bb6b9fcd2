"""What the data say on their own, without any family."""

import numpy as np
from scipy import special

from samplestats.core.columns import Floats
from samplestats.core.proportions import exact_limits
from samplestats.distributions.counts import Binomial
from samplestats.distributions.family import Real
from samplestats.inference.fitting.sample import Sample

MOST_POINTS = 1000


def order_statistics(sample: Sample, ranks: Real) -> Floats:
    """The values at these ranks, counted from 1: NaN for a rank that the sample does not have."""
    columns = np.searchsorted(sample.through, (np.clip(ranks, 1, sample.n) - 0.5) / sample.n)
    return np.where((ranks >= 1) & (ranks <= sample.n), sample.values[0, columns], np.nan)


def quantiles(sample: Sample, levels: Floats, confidence: float) -> tuple[Floats, Floats, Floats]:
    """Estimates, and limits from the order statistics, which hold whatever the distribution."""
    rank = 1 + (sample.n - 1) * levels
    below, above = order_statistics(sample, np.floor(rank)), order_statistics(sample, np.ceil(rank))
    fewest, most = Binomial(sample.n, levels).quantile([[(1 - confidence) / 2], [(1 + confidence) / 2]])
    return below + (above - below) * (rank % 1), order_statistics(sample, fewest), order_statistics(sample, most + 1)


def exceedances(sample: Sample, thresholds: Floats, confidence: float) -> tuple[Floats, Floats, Floats]:
    """The shares above the thresholds, with Clopper-Pearson limits."""
    above = np.array([sample.counts[sample.values[0] > threshold].sum() for threshold in thresholds])
    return above / sample.n, *exact_limits(above, sample.n - above, confidence)


def plotting_points(sample: Sample) -> tuple[Real, Floats, Floats]:
    """The ranks, values and cumulative probabilities of the points on a Q-Q plot."""
    if not sample.censored:
        ranks = _thinned(sample.n)
        return ranks, order_statistics(sample, ranks), (ranks - 0.5) / sample.n
    part, *others = sample.censored
    exact, repeats = sample.values[0], sample.counts.astype(np.intp)
    if others or not exact.size or (part.lower is not None and part.upper is not None):
        return np.empty(0, np.intp), np.empty(0), np.empty(0)
    values = np.repeat(exact, repeats)
    if part.upper is None:
        levels = _kaplan_meier(values, part.lower, part.counts)
    else:
        levels = 1 - _kaplan_meier(-values[::-1], -part.upper[::-1], part.counts[::-1])[::-1]
    ranks = _thinned(len(values))
    return ranks, values[ranks - 1], levels[ranks - 1]


def _kaplan_meier(exact: Floats, limits: Real, counts: Floats) -> Floats:
    """The middle of the estimate's jump at each exact value, which is (j - 1/2) / n if nothing is censored."""
    still_censored = np.append(np.cumsum(counts[::-1])[::-1], 0)[np.searchsorted(limits, exact)]
    at_risk = np.arange(len(exact), 0, -1) + still_censored
    after = np.cumprod(1 - 1 / at_risk)
    return np.asarray(1 - (after + np.append(1, after[:-1])) / 2)


def _thinned(n: int) -> Real:
    """Ranks that thin out towards the middle, since a fit fails in the tails."""
    if n <= MOST_POINTS:
        return np.arange(1, n + 1)
    spread = special.expit(np.linspace(-1, 1, MOST_POINTS) * np.log(2 * (n - MOST_POINTS) + 1))
    return np.arange(1, MOST_POINTS + 1) + np.rint((n - MOST_POINTS) * spread).astype(np.intp)
