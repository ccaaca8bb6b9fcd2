"""Logistic, Poisson and negative binomial likelihoods, maximised by Newton's method."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.core.progress import report

_SINGULAR = 1e-14
_BLOCK_FIGURES = 50_000
_SAMPLE_ROWS = 8_000
_POISSON_LIKE = 1e6
"""A theta this many times the mean count adds nothing that could be measured to the variance."""


@dataclass(frozen=True)
class Point:
    """A likelihood at one linear predictor."""

    kernel: float
    """The log-likelihood, but for a constant."""
    mean: Floats
    slope: Floats
    curvature: Floats


class Likelihood(Protocol):
    def at(self, predictor: Floats) -> Point: ...

    def infinite(self) -> InputError: ...


@dataclass(frozen=True)
class Logistic:
    y: Floats

    def at(self, predictor: Floats) -> Point:
        small = np.exp(-np.abs(predictor))
        rarer = small / (1 + small)
        mean = 0.5 + np.copysign(0.5 - rarer, predictor)
        kernel = self.y @ predictor - np.maximum(predictor, 0).sum() - np.log1p(small).sum()
        return Point(float(kernel), mean, self.y - mean, rarer * (1 - rarer))

    def infinite(self) -> InputError:
        return InputError(
            "formula",
            "shows separation: a term predicts the outcome perfectly in some or all rows, so its effect has no finite "
            "estimate. Merge levels that have only one of the two outcomes, or drop the term.",
        )


@dataclass(frozen=True)
class Counts:
    """Negative binomial, or Poisson where `theta` is infinite."""

    y: Floats
    theta: float = np.inf

    def at(self, predictor: Floats) -> Point:
        y, theta, mean = self.y, self.theta, np.exp(np.minimum(predictor, 300))
        if theta == np.inf:
            return Point(float(y @ predictor - mean.sum()), mean, y - mean, mean)
        excess = 1 + mean / theta
        kernel = y @ predictor - (y + theta) @ np.log1p(mean / theta)
        return Point(float(kernel), mean, (y - mean) / excess, mean * (1 + y / theta) / excess**2)

    def infinite(self) -> InputError:
        return InputError(
            "formula",
            "shows separation: a term picks out rows whose counts are all 0, so its effect has no finite estimate. "
            "Merge such a level with another, or drop the term.",
        )

    @cached_property
    def tally(self) -> tuple[Floats, Floats]:
        """The distinct counts and how often each occurs, which spares most calls of the gamma functions."""
        counts, times = np.unique(self.y, return_counts=True)
        return counts, times.astype(np.float64)

    def constant(self) -> float:
        """What `Point.kernel` lacks."""
        from scipy.special import betaln, gammaln

        (counts, times), theta = self.tally, self.theta
        if theta == np.inf:
            return float(-times @ gammaln(counts + 1))
        return float(-times @ (betaln(theta, counts + 1) + np.log(theta + counts) + counts * np.log(theta)))

    def deviance(self, mean: Floats) -> float:
        y, theta = self.y, self.theta
        rest = y - mean if theta == np.inf else (y + theta) * np.log1p((y - mean) / (mean + theta))
        return max(2 * float(y @ np.log((y + (y == 0)) / np.maximum(mean, 1e-300)) - rest.sum()), 0)


def information(q: Floats, weights: Floats) -> Floats:
    """Summed over blocks of rows that stay in the processor's cache."""
    products, step = np.zeros((q.shape[1], q.shape[1])), max(_BLOCK_FIGURES // q.shape[1], 512)
    for first in range(0, len(q), step):
        block = q[first : first + step]
        products += (block.T * weights[first : first + step]) @ block
    return products


def maximise_from_sample(
    family: Callable[[Floats], Likelihood], y: Floats, q: Floats, offset: Floats, start: Floats
) -> tuple[Floats, Point]:
    """With many rows, the first and longest steps are taken on a sample of them."""
    if (every := len(y) // max(_SAMPLE_ROWS, 100 * len(start))) >= 4:
        with suppress(InputError):  # A sample may show separation where the whole does not.
            sample = family(y[::every].copy()), np.asfortranarray(q[::every]), offset[::every].copy()
            return maximise(family(y), q, offset, maximise(*sample, start)[0])
    return maximise(family(y), q, offset, start)


def maximise(likelihood: Likelihood, q: Floats, offset: Floats | float, start: Floats) -> tuple[Floats, Point]:
    """The coefficients of the orthonormal `q`. Where one is infinite, the information about it dies away."""
    beta, predictor = start, q @ start + offset
    point, change = likelihood.at(predictor), np.inf
    for iteration in range(200):
        report(iteration / (iteration + 4), "Fitting the model")
        if change > 0.01:  # After a shorter step the curvature is as good as the same.
            sizes, axes = np.linalg.eigh(information(q, point.curvature))
        if sizes[0] <= _SINGULAR * max(sizes[-1], 0.25):
            break
        step = axes @ (point.slope @ q @ axes / sizes)
        move = q @ step
        change = np.abs(move).max()
        settled = change < 1e-5 or (iteration > 8 and (np.abs(move) <= 1e-7 * (1 + np.abs(predictor))).all())
        while (trial := likelihood.at(predictor + move)).kernel < point.kernel - 1e-10 * (abs(point.kernel) + len(q)):
            step, move = step / 2, move / 2
        beta, predictor, point = beta + step, predictor + move, trial
        if settled:
            return beta, point
    raise likelihood.infinite()


def maximise_with_theta(
    poisson: Counts, q: Floats, offset: Floats | float, beta: Floats, point: Point
) -> tuple[Counts, Floats, Point]:
    """The negative binomial fit, from the Poisson one. That is kept where the counts vary no more than it says."""
    excess = float(((poisson.y - point.mean) ** 2 - poisson.y).sum())
    theta = float(point.mean @ point.mean) / excess if excess > 0 else 1.0
    at_poisson = poisson, beta, point
    for _ in range(100):
        before, theta = theta, _best_theta(poisson, point.mean, theta)
        # A few large counts, fitted closely, can make the Poisson a local peak; so a finite theta is tried anyway.
        if theta == np.inf and point is at_poisson[2]:
            theta = before
        if theta == np.inf:
            return at_poisson
        counts = Counts(poisson.y, theta)
        settled = point is not at_poisson[2] and abs(np.log(theta / before)) < 1e-6
        beta, point = maximise(counts, q, offset, beta)
        if settled:
            break
    better = point.kernel + counts.constant() > at_poisson[2].kernel + poisson.constant()
    return (counts, beta, point) if better else at_poisson


def _best_theta(poisson: Counts, mean: Floats, start: float) -> float:
    from scipy.optimize import brentq
    from scipy.special import digamma

    (counts, times), shortfall = poisson.tally, mean - poisson.y

    def slope(log_theta: float) -> float:
        theta = np.exp(log_theta)
        gammas = times @ (digamma(counts + theta) - digamma(theta))
        return float(gammas - np.log1p(mean / theta).sum() + (shortfall / (mean + theta)).sum())

    near = float(np.log(start))
    step = 0.1 if slope(near) > 0 else -0.1
    while slope(near + step) * step > 0:
        near, step = near + step, step * 2
        if near > np.log(_POISSON_LIKE * max(float(mean.mean()), 1)):
            return np.inf
    return float(np.exp(brentq(slope, near, near + step, xtol=1e-9)))
