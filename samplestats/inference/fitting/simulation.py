"""The parametric bootstrap: draw samples from a fit, round them as the data were, and refit each one."""

import math
from dataclasses import dataclass, replace

import numpy as np

from samplestats.core import progress
from samplestats.core.columns import Floats
from samplestats.distributions.family import Family, Real
from samplestats.inference.fitting.coordinates import pick
from samplestats.inference.fitting.distances import Distances, anderson_darling, kolmogorov_smirnov
from samplestats.inference.fitting.fitted import Fitted
from samplestats.inference.fitting.model import Model
from samplestats.inference.fitting.rounding import Rounding
from samplestats.inference.fitting.sample import Sample

LARGEST_SIMULATED = 1000
"""Beyond this size the scaled distances have reached their limiting distributions, and smaller samples serve."""

STAND_IN_SIZE = 500
_BLOCK = 32_000
"""Values refitted at a time, so that the working arrays stay in the processor's cache."""


@dataclass(frozen=True)
class Simulated:
    ks_p_value: float = math.nan
    anderson_darling_p_value: float = math.nan
    refits: Family | None = None
    """A row for each sample that could be refitted, scattered as estimates from samples of the data's size are."""


def simulate(
    fitted: Fitted, observed: Distances, rounding: Rounding | None, resamples: int, rng: np.random.Generator
) -> Simulated:
    model, member, n = fitted.model, fitted.member, fitted.sample.n
    size = n if n <= LARGEST_SIMULATED else STAND_IN_SIZE
    statistics = observed.ks, observed.anderson_darling
    if rounding is None or member.discrete:
        parameters, distances = _refit(model, member, size, None, resamples, rng)
        return Simulated(*_p_values(statistics, n, distances, size), _scattered(member, parameters, size / n))
    source = _before_rounding(fitted, rounding)
    if size == n:
        parameters, distances = _refit(model, source, n, rounding, resamples, rng)
    else:
        # Smaller rounded samples cannot stand in for a large one, so the data are unrounded instead.
        ks, darling = _unrounded_distances(fitted.sample, source, rounding, rng)
        statistics = ks, math.nan if math.isnan(observed.anderson_darling) else darling
        parameters, distances = _refit(replace(model, estimator="mle"), source, size, None, resamples, rng)
        if model.estimator != "mle":
            parameters, _ = _refit(model, member, size, None, resamples, rng)
    return Simulated(*_p_values(statistics, n, distances, size), _scattered(member, parameters, size / n))


def _before_rounding(fitted: Fitted, rounding: Rounding) -> Family:
    """The fit to the ranges that the values stand for. The plain fit includes the rounding, and would get it twice."""
    ranges = rounding.ranges(fitted.sample.condensed, fitted.model.family)
    model = replace(fitted.model, estimator="mle")
    member = pick(model.estimate(Sample(np.empty((1, 0)), np.empty(0), (ranges,))), 0)
    return member if member.valid() else fitted.member


def _unrounded_distances(sample: Sample, source: Family, rounding: Rounding, rng: np.random.Generator) -> Real:
    """With each value at a random place in its range. If the family is right, that is an unrounded sample from it."""
    ranges, repeats = rounding.ranges(sample, type(source)), sample.counts.astype(np.intp)
    lower, upper = source.cdf(ranges.lower), source.cdf(ranges.upper)
    spread = Sample.drawn((np.repeat(lower, repeats) + np.repeat(upper - lower, repeats) * rng.random(sample.n))[None])
    return _distances(spread, spread.values)[0]


def _refit(
    model: Model, member: Family, size: int, rounding: Rounding | None, resamples: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The parameters and the two distances of each sample that has an estimate, as the data have."""
    parameters, distances = [], []
    block = max(_BLOCK // size, 1)
    for done in range(0, resamples, block):
        progress.report(done / resamples)
        with np.errstate(all="ignore"):
            draws = member.draw(rng, (min(block, resamples - done), size))
            sample = Sample.drawn(rounding.apply(draws, model.family) if rounding else draws)
        refit = model.estimate(sample)
        found = np.hstack(np.broadcast_arrays(*refit.values().values(), sample.smallest)[:-1])
        kept = np.broadcast_to(refit.valid(), sample.smallest.shape)[:, 0]
        parameters.append(found[kept])
        if not member.discrete:
            distances.append(_distances(sample, refit.cdf(sample.values))[kept])
    return np.concatenate(parameters), np.concatenate(distances or [np.empty((0, 2))])


def _distances(sample: Sample, cdf: Real) -> Floats:
    with np.errstate(all="ignore"):
        darling = anderson_darling(sample, np.log(cdf), np.log(1 - cdf))
    return np.column_stack([kolmogorov_smirnov(sample, cdf), darling])


def _p_values(observed: tuple[float, float], n: int, simulated: Floats, size: int) -> tuple[float, float]:
    def scaled(ks: Real, n: int) -> Real:
        # With Bol'shev's correction, the distribution of this is all but the same at every size.
        return np.sqrt(n) * ks + 1 / (6 * np.sqrt(n))

    def p_value(statistic: float, others: Floats) -> float:
        if math.isnan(statistic) or not len(others):
            return math.nan
        # Rounded samples tie with the data, and a tie is as extreme.
        return float(1 + (others >= statistic * (1 - 1e-9)).sum()) / (1 + len(others))

    return p_value(scaled(observed[0], n), scaled(simulated[:, 0], size)), p_value(observed[1], simulated[:, 1])


def _scattered(member: Family, parameters: Floats, size_ratio: float) -> Family | None:
    if len(parameters) < 2:
        return None
    if size_ratio < 1:
        centre = np.array(list(member.values().values()))
        parameters = centre + (parameters - np.median(parameters, axis=0)) * np.sqrt(size_ratio)
    return member.of(*parameters.T[..., None])
