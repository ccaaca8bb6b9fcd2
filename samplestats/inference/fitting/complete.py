"""Maximum likelihood with no value censored and every parameter free, by the shortest way that each family has."""

from collections.abc import Callable

import numpy as np
from scipy import special

from samplestats.distributions.bounded import Beta, Uniform
from samplestats.distributions.counts import Geometric, NegativeBinomial, Poisson
from samplestats.distributions.family import Family, Real
from samplestats.distributions.positive import (
    ChiSquare,
    Exponential,
    F,
    Gamma,
    Gpd,
    InverseGamma,
    Lognormal,
    Pareto,
    Rayleigh,
    Weibull,
)
from samplestats.distributions.unbounded import Cauchy, Gev, Gumbel, Normal, StudentT
from samplestats.inference.fitting import extreme_value, student
from samplestats.inference.fitting.coordinates import ENDLESS
from samplestats.inference.fitting.sample import Sample
from samplestats.inference.fitting.search import descend, unlikelihood


def _trigamma(x: Real) -> Real:
    return special.zeta(2, x)


def _gamma(sample: Sample, values: Real) -> tuple[Real, Real]:
    """The shape and the rate."""
    mean = sample.mean(values)
    ratios = values / mean
    gap = sample.mean(ratios - 1 - np.log(ratios))
    shape = rough = (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
    for _ in range(4):
        shape = 1 / (1 / shape + (np.log(shape) - special.psi(shape) - gap) / (shape - shape**2 * _trigamma(shape)))
    # For a large shape the rough root is right to the last digits, which the equation itself loses.
    shape = np.where(rough > 1e4, rough, shape)
    return shape, shape / mean


def _chi_square(sample: Sample) -> ChiSquare:
    target = sample.mean(np.log(sample.values / 2))
    half = np.where(target > -2.22, np.exp(target) + 0.5, -1 / (target + np.euler_gamma))
    for _ in range(5):
        half = half - (special.psi(half) - target) / _trigamma(half)
    return ChiSquare(2 * half)


def _beta(sample: Sample) -> Family:
    targets = np.array([sample.mean(np.log(sample.values)), sample.mean(np.log1p(-sample.values))])
    mean, sd = sample.mean_and_sd(sample.values)
    shapes = np.array([mean, 1 - mean]) * np.maximum(mean * (1 - mean) / sd**2 - 1, 0.01)
    if (shapes > 1e6).any():  # The digamma functions would cancel.
        return descend(unlikelihood, Beta(*shapes), ["alpha", "beta"], sample.condensed)
    for _ in range(100):
        total = shapes.sum(axis=0)
        slopes, own = targets - special.psi(shapes) + special.psi(total), _trigamma(shapes)
        steps = (slopes + (slopes / own).sum(axis=0) / (1 / _trigamma(total) - (1 / own).sum(axis=0))) / own
        if not ((steps * slopes).sum(axis=0) > 1e-16).any():
            break
        shapes = shapes + steps / np.maximum(1, (-steps / shapes).max(axis=0) / 0.8)
    return Beta(*shapes)


def _weibull(sample: Sample) -> Weibull:
    logs = extreme_value.gumbel(sample, np.log(sample.largest / sample.values))
    return Weibull(1 / logs.scale, sample.largest * np.exp(-logs.location))


def _f(sample: Sample) -> Family:
    # log x is about the difference of two log-gamma variables, with means -1 / df and variances 2 / df + 4 / df^2.
    mean, sd = sample.mean_and_sd(np.log(sample.values))
    both = (np.sqrt(1 + 2 * sd**2) - 1) / 2
    first, second = (np.maximum(both + side * mean, both / 5) / 2 for side in (-1, 1))
    return descend(unlikelihood, F(1 / first, 1 / second), ["df1", "df2"], sample)


def _negative_binomial(sample: Sample) -> Family:
    mean, sd = sample.mean_and_sd(sample.values)
    spread_out = sd**2 > mean
    p = np.where(spread_out, mean / sd**2, 1 / (1 + 1 / ENDLESS))
    start = NegativeBinomial(mean * p / (1 - p), p)
    return descend(unlikelihood, start, ["size", "p"], sample.condensed_counts) if spread_out.any() else start


def _rayleigh(sample: Sample) -> Rayleigh:
    return Rayleigh(sample.largest * np.sqrt(sample.mean((sample.values / sample.largest) ** 2) / 2))


ESTIMATORS: dict[type[Family], Callable[[Sample], Family]] = {
    Normal: lambda sample: Normal(*sample.mean_and_sd(sample.values)),
    Lognormal: lambda sample: Lognormal(*sample.mean_and_sd(np.log(sample.values))),
    Exponential: lambda sample: Exponential(1 / sample.mean(sample.values)),
    Gamma: lambda sample: Gamma(*_gamma(sample, sample.values)),
    InverseGamma: lambda sample: InverseGamma(*_gamma(sample, 1 / sample.values)),
    Weibull: lambda sample: _weibull(sample.condensed),
    Rayleigh: _rayleigh,
    Beta: _beta,
    Uniform: lambda sample: Uniform(sample.smallest, sample.largest),
    StudentT: lambda sample: student.student_t(sample.condensed),
    ChiSquare: _chi_square,
    F: lambda sample: _f(sample.condensed),
    Cauchy: lambda sample: student.cauchy(sample.condensed),
    Gumbel: lambda sample: extreme_value.gumbel(sample.condensed, sample.condensed.values),
    Gev: lambda sample: extreme_value.gev(sample.condensed),
    Gpd: lambda sample: extreme_value.gpd(sample.condensed),
    Pareto: lambda sample: Pareto(sample.smallest, 1 / sample.mean(np.log(sample.values / sample.smallest))),
    Poisson: lambda sample: Poisson(sample.mean(sample.values)),
    Geometric: lambda sample: Geometric(1 / (1 + sample.mean(sample.values))),
    NegativeBinomial: _negative_binomial,
}
"""The binomial is missing because its number of trials is never free."""
