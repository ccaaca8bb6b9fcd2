"""The parametric bootstrap: draw samples from a fit, round them as the data were, and refit each one."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from samplestats.core import progress
from samplestats.core.columns import Floats
from samplestats.distributions.family import Family, Real
from samplestats.inference.fitting.coordinates import pick
from samplestats.inference.fitting.distances import Distances, drawn_distances, ks_at_size, mid_step_distance
from samplestats.inference.fitting.fitted import Fitted
from samplestats.inference.fitting.model import Model
from samplestats.inference.fitting.p_values import p_values
from samplestats.inference.fitting.profiles import TAIL_PARAMETERS
from samplestats.inference.fitting.rounding import Rounding
from samplestats.inference.fitting.sample import Sample
from samplestats.inference.resampling.threads import in_order

LARGEST_SIMULATED = 1000
"""Beyond this size the scaled distances have reached their limiting distributions, and smaller samples serve."""

STAND_IN_SIZE = 500
_BLOCK = 32_000
"""Values refitted at a time, so that the working arrays stay in the processor's cache."""
_DRAWS_A_REFIT = 30
"""Drawing, sorting, refitting and testing a value costs at least as much as resampling this many."""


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
    statistics = [observed.ks, observed.anderson_darling]
    if rounding is None or member.discrete:
        parameters, distances = _refit(model, member, size, None, resamples, rng)
        swaying = [name for name in model.free if name == TAIL_PARAMETERS.get(model.family) and size == n]
    elif size == n:
        parameters, distances = _refit(model, _before_rounding(fitted, rounding), n, rounding, resamples, rng)
        statistics.append(mid_step_distance(fitted.sample, member.cdf(fitted.sample.values)).item())
        swaying = model.free
    else:
        # Smaller rounded samples cannot stand in for a large one, so the data are unrounded instead.
        source, likeliest = _before_rounding(fitted, rounding), replace(model, estimator="mle")
        ks, darling = _unrounded_distances(fitted.sample, likeliest, source, rounding, rng)
        statistics, swaying = [ks, math.nan if math.isnan(observed.anderson_darling) else darling], []
        parameters, distances = _refit(likeliest, source, size, None, resamples, rng)
        if model.estimator != "mle":
            parameters, _ = _refit(model, member, size, None, resamples, rng)
    refits = _scattered(member, parameters, size / n)
    if not len(distances):
        return Simulated(refits=refits)
    distances[:, 0] = ks_at_size(distances[:, 0], size, n)
    names = list(member.parameters())
    estimates = [np.append(member.values()[name], parameters[:, names.index(name)]) for name in swaying]
    return Simulated(*p_values(np.vstack([statistics, distances]), estimates), refits)


def _before_rounding(fitted: Fitted, rounding: Rounding) -> Family:
    """The fit to the ranges that the values stand for. The plain fit includes the rounding, and would get it twice."""
    ranges = rounding.ranges(fitted.sample.condensed, fitted.model.family)
    model = replace(fitted.model, estimator="mle")
    member = pick(model.estimate(Sample(np.empty((1, 0)), np.empty(0), (ranges,))), 0)
    return member if member.valid() else fitted.member


def _unrounded_distances(
    sample: Sample, model: Model, source: Family, rounding: Rounding, rng: np.random.Generator
) -> Real:
    """With each value at a random place in its range. If the family is right, that is an unrounded sample from it."""
    ranges, repeats = rounding.ranges(sample, type(source)), sample.counts.astype(np.intp)
    lower, upper = source.cdf(ranges.lower), source.cdf(ranges.upper)
    levels = np.sort(np.repeat(lower, repeats) + np.repeat(upper - lower, repeats) * rng.random(sample.n))[None]
    spread = Sample.drawn(source.quantile(levels))
    # It is refitted as the simulated ones are, unless a value is so far out that the source cannot place it.
    refit = model.estimate(spread) if levels[0, 0] > 0 and levels[0, -1] < 1 else None
    return drawn_distances(spread, refit.cdf(spread.values) if refit and refit.valid() else levels)[0]


def _refit(
    model: Model, member: Family, size: int, rounding: Rounding | None, resamples: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The parameters and the distances of each sample that has an estimate, as the data have."""

    def refit_some(count: int, own: np.random.Generator) -> tuple[Floats, Floats]:
        with np.errstate(all="ignore"):
            draws = member.draw(own, (count, size))
            sample = Sample.drawn(rounding.apply(draws, model.family) if rounding else draws)
        refit = model.estimate(sample)
        found = np.hstack(np.broadcast_arrays(*refit.values().values(), sample.smallest)[:-1])
        kept = np.broadcast_to(refit.valid(), sample.smallest.shape)[:, 0]
        if member.discrete:
            return found[kept], np.empty((0, 2))
        cdf = refit.cdf(sample.values)
        distances = drawn_distances(sample, cdf)
        if rounding:
            distances = np.column_stack([distances, mid_step_distance(sample, cdf)])
        return found[kept], distances[kept]

    block = max(_BLOCK // size, 1)
    tasks = (partial(refit_some, min(block, resamples - done), rng.spawn(1)[0]) for done in range(0, resamples, block))
    blocks = []
    for done, each in enumerate(in_order(tasks, draws=resamples * size * _DRAWS_A_REFIT), 1):
        blocks.append(each)
        progress.report(min(done * block / resamples, 1))
    parameters, distances = map(np.concatenate, zip(*blocks, strict=True))
    return parameters, distances


def _scattered(member: Family, parameters: Floats, size_ratio: float) -> Family | None:
    if len(parameters) < 2:
        return None
    if size_ratio < 1:
        centre = np.array(list(member.values().values()))
        parameters = centre + (parameters - np.median(parameters, axis=0)) * np.sqrt(size_ratio)
    return member.of(*parameters.T[..., None])
