"""Intervals for whatever follows from a fit, such as a quantile or the probability of exceeding a value."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from scipy import special

from samplestats.core import progress
from samplestats.core.columns import Floats
from samplestats.distributions.bounded import Uniform
from samplestats.distributions.family import Family, Real
from samplestats.distributions.positive import Pareto
from samplestats.inference.fitting.coordinates import moved
from samplestats.inference.fitting.fitted import Fitted

Figures = Callable[[Family], Real]
"""Gives a row of figures for each row of a member's parameters."""

SPREADS = (0.4, 0.3, 0.2, 0.1, 0.05, 0.025)
_FURTHEST_STEP = 30.0
_PIVOT_DRAWS = 40_000
_BLOCK = 400_000


def limits(
    fitted: Fitted, figures: Figures, confidence: float, refits: Family | None, rng: np.random.Generator
) -> Floats:
    """The lower limits and the upper limits of the figures, as two rows: NaN where they cannot be had."""
    model = fitted.model
    if model.estimator != "mle":
        plausible = refits
    elif model.ends:
        plausible = None if model.fixed or fitted.sample.censored else _pivoted(fitted, rng)
    elif fitted.axes is not None:
        return profile_limits(fitted, figures, _small_sample_deviance(len(fitted.axes), fitted.sample.n, confidence))
    else:
        plausible = None
    if plausible is None:
        return np.full((2, figures(fitted.member).size), np.nan)
    tails = [(1 - confidence) / 2, (1 + confidence) / 2]
    return np.asarray(np.quantile(figures(plausible), tails, axis=0, method="inverted_cdf"))


def _pivoted(fitted: Fitted, rng: np.random.Generator) -> Family:
    """Members whose quantiles give exact intervals: the gaps beyond the extreme values are exponential spacings."""
    member, n = fitted.member, fitted.sample.n
    below, above = rng.standard_exponential((2, _PIVOT_DRAWS, 1))
    inside = rng.standard_gamma(n - 1, (_PIVOT_DRAWS, 1))
    if isinstance(member, Uniform):
        spacing = (member.max - member.min) / inside
        return Uniform(member.min - below * spacing, member.max + above * spacing)
    assert isinstance(member, Pareto)
    shape = member.shape * inside / n
    return Pareto(member.scale * np.exp(-below / (n * shape)), shape)


def _small_sample_deviance(k: int, n: int, confidence: float) -> float:
    """For the mean of a normal sample this gives Student's interval exactly, where chi-square's is too short."""
    df = max(n - max(k - 1, 1), 1)
    return float(n * np.log1p(special.stdtrit(df, (1 + confidence) / 2) ** 2 / df))


def profile_limits(fitted: Fitted, figures: Figures, deviance: float, spreads: Sequence[float] = SPREADS) -> Floats:
    """Each figure's extremes over the members within `deviance` of the fit, which must have `axes`.

    The direction of each extreme is refined by nudges of each size in `spreads`.
    """
    axes = fitted.axes
    assert axes is not None
    k = len(axes)
    directions = np.array([each for each in product((-1.0, 0.0, 1.0), repeat=k) if any(each)])
    nudges = np.vstack([np.zeros(k), np.eye(k), -np.eye(k)])
    for spread in (*spreads, 0) if k > 1 else (0,):
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        reached = figures(_boundary(fitted, directions @ axes, np.sqrt(deviance)))
        lowest, highest = np.fmin(reached, np.inf), np.fmax(reached, -np.inf)
        best = np.unique([lowest.argmin(axis=0), highest.argmax(axis=0)])
        directions = (directions[best, None] + spread * nudges).reshape(-1, k)
    return np.array([lowest.min(axis=0), highest.max(axis=0)])


def _boundary(fitted: Fitted, steps: Floats, distance: float) -> Family:
    """The member along each step where the root of the deviance reaches `distance`."""
    sample, free = fitted.model.smooth(fitted.sample), fitted.model.inner
    top, width = sample.log_likelihood(fitted.member), sum(map(len, sample.all_counts))
    inside, outside = np.zeros(len(steps)), _FURTHEST_STEP / np.abs(steps).max(axis=1)
    length, rows = np.minimum(distance, outside / 2), np.arange(len(steps))
    with np.errstate(all="ignore"):
        for attempt in range(40):
            progress.report(0)  # This lets a long search be cancelled.
            tried = length[rows]
            blocks = np.array_split(tried[:, None] * steps[rows], 1 + len(rows) * width // _BLOCK)
            lost = top - np.concatenate([sample.log_likelihood(moved(fitted.member, free, each)) for each in blocks])
            ratio = distance / np.sqrt(2 * np.maximum(lost, 1e-12))
            inside[rows] = np.where(ratio > 1, tried, inside[rows])
            outside[rows] = np.where(ratio > 1, outside[rows], tried)
            # The root of the deviance is nearly proportional to the length. Where it is not, bisection takes over.
            guess, middle = tried * np.minimum(ratio, 2), (inside[rows] + outside[rows]) / 2
            trusted = (guess > inside[rows]) & (guess < outside[rows]) & (attempt < 5)
            length[rows] = np.where(trusted | (np.abs(ratio - 1) < 1e-5), guess, middle)
            if not (rows := rows[np.abs(length[rows] / tried - 1) > 1e-4]).size:
                break
        return moved(fitted.member, free, length[:, None] * steps)
