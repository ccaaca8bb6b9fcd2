"""The members whose moments, or L-moments, equal a sample's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import special

from samplestats.core.columns import Floats
from samplestats.distributions import counts, positive
from samplestats.distributions.accurate import beta_peak, off_zero
from samplestats.distributions.bounded import Beta, Uniform
from samplestats.distributions.family import Family, Real
from samplestats.distributions.unbounded import Gev, Gumbel, Normal, StudentT
from samplestats.inference.fitting.coordinates import ENDLESS
from samplestats.inference.fitting.sample import Sample
from samplestats.inference.fitting.search import descend


@dataclass(frozen=True)
class Measures:
    """A way to measure centre, spread, lopsidedness and tail weight, in a sample and in a distribution."""

    of_sample: Callable[[Sample], tuple[Real, Real, Real, Real]]
    spread: Callable[[Family], Real]
    gev_lopsidedness: Callable[[Real], Real]
    largest_gev_shape: float
    student_df: Callable[[Real], Real]


_BY_MEAN: dict[type[Family], Callable[[Real], Family]] = {
    positive.Exponential: lambda mean: positive.Exponential(1 / mean),
    positive.Rayleigh: lambda mean: positive.Rayleigh(mean / np.sqrt(np.pi / 2)),
    positive.ChiSquare: positive.ChiSquare,
    counts.Poisson: counts.Poisson,
    counts.Geometric: lambda mean: counts.Geometric(1 / (1 + mean)),
}

_BY_MEAN_AND_WIDTH: dict[type[Family], Callable[[Real, Real], Family]] = {
    positive.Lognormal: lambda mean, w: positive.Lognormal(np.log(mean) - w / 2, np.sqrt(w)),
    positive.Gamma: lambda mean, w: positive.Gamma(1 / w, 1 / (w * mean)),
    positive.InverseGamma: lambda mean, w: positive.InverseGamma(1 + 1 / w, mean / w),
    positive.Weibull: lambda mean, w: positive.Weibull(1 / w, mean / special.gamma(1 + w)),
    positive.F: lambda mean, w: positive.F(1 / w, 2 * mean / (mean - 1)),
    positive.Gpd: lambda mean, w: positive.Gpd(mean / w, 1 - 1 / w),
    positive.Pareto: lambda mean, w: positive.Pareto(mean / (1 + w), 1 + 1 / w),
    Beta: lambda mean, w: Beta(mean / w, (1 - mean) / w),
    counts.NegativeBinomial: lambda mean, w: counts.NegativeBinomial(mean / w, 1 / (1 + w)),
}
"""The members with a given mean, whose spread grows with w > 0."""


def matched(family: type[Family], sample: Sample, measures: Measures) -> Family:
    """NaN where no member matches."""
    mean, spread, lopsidedness, tail_weight = measures.of_sample(sample)
    if family in _BY_MEAN:
        return _BY_MEAN[family](mean)
    if family in _BY_MEAN_AND_WIDTH:
        # Spreads are compared near a mean of 1 where the family allows, so that no unit overflows.
        member = _BY_MEAN_AND_WIDTH[family]
        unit = 1.0 if family in (positive.F, Beta, counts.NegativeBinomial) else mean
        width = _root(lambda w: measures.spread(member(mean / unit, np.exp(w))), spread / unit, -70, 30)
        return member(mean, np.exp(width))
    shape = []
    if family is Gev:
        shape = [_root(measures.gev_lopsidedness, lopsidedness, -20, measures.largest_gev_shape)]
    elif family is StudentT:
        shape = [measures.student_df(tail_weight)]
    standard = family.of(0.0, 1.0, *shape)
    scale = spread / measures.spread(standard)
    location = mean - scale * standard.moments()[0]
    return family.of(location, location + scale if family is Uniform else scale, *shape)


def matched_in_part(start: Family, free: Sequence[str], sample: Sample, measures: Measures) -> Family:
    """With some parameters fixed: match one measure for each that is free, leaving out the mean if it is settled."""
    settled = int(isinstance(start, Normal | StudentT) and not {"mean", "location"} & set(free))

    def mismatch(member: Family, sample: Sample) -> Real:
        mean, spread, _, tail_weight = measures.of_sample(sample)
        gaps = [np.arcsinh((member.moments()[0] - mean) / spread), np.log(measures.spread(member) / spread)]
        if isinstance(member, StudentT):
            gaps.append(1 / member.df - 1 / measures.student_df(tail_weight))
        return np.sum(np.square(np.broadcast_arrays(*gaps[settled : settled + len(free)])), axis=0)[..., 0]

    found = descend(mismatch, start, free, sample)
    met = mismatch(found, sample)[:, None] < 1e-6
    return found.of(*(np.where(met, value, np.nan) for value in found.values().values()))


def _root(rising: Callable[[Real], Real], target: Real, low: Real, high: Real) -> Real:
    """Where a rising function reaches the target, or NaN. NaN from the function counts as too high."""
    for _ in range(52):
        middle = (low + high) / 2
        short = rising(middle) < target
        low, high = np.where(short, middle, low), np.where(short, high, middle)
    return np.where(np.isclose(rising(low), target, rtol=1e-5, atol=0), low, np.nan)


def _sample_moments(sample: Sample) -> tuple[Real, Real, Real, Real]:
    mean, sd = sample.mean_and_sd(sample.values)
    z = (sample.values - mean) / sd
    squares = z**2
    return mean, sd, sample.mean(squares, z), sample.mean(squares, squares)


def _gev_skewness(shape: Real) -> Real:
    first, second, third = (special.gammaln(1 - order * shape) for order in (1, 2, 3))
    variance = np.expm1(second - 2 * first)
    skewness = np.sign(shape) * (np.expm1(third - 3 * first) - 3 * variance) / variance**1.5
    # Near the Gumbel distribution the terms cancel, and the tangent takes over.
    return np.where(np.abs(shape) < 5e-4, 1.1395471 + 5.9666 * shape, skewness)


def _sample_l_moments(sample: Sample) -> tuple[Real, Real, Real, Real]:
    """The unbiased L-moments, as sums over the gaps between neighbours, which ties and offsets do not upset."""
    n, gaps = float(sample.n), np.diff(sample.values)
    below = np.cumsum(sample.counts)[:-1]
    above = n - below
    pairs = gaps * (below * above / (n * (n - 1)))
    spread = pairs.sum(axis=1, keepdims=True)
    third = (pairs * ((below - above) / (n - 2))).sum(axis=1, keepdims=True)
    inner = (pairs * ((below - 1) * (above - 1) / ((n - 2) * (n - 3)))).sum(axis=1, keepdims=True)
    return sample.mean(sample.values), spread, third / spread, 1 - 5 * inner / spread


def _l_scale(member: Family) -> Real:
    """Half the mean distance between two values."""
    mean, variance = member.moments()
    match member:
        case Normal(sd=sd):
            return sd / np.sqrt(np.pi)
        case Uniform(min=low, max=high):
            return (high - low) / 6
        case Gumbel(scale=scale):
            return scale * np.log(2)
        case Gev(scale=scale, shape=shape):
            return scale * special.gamma(1 - shape) * np.log(2) * special.exprel(shape * np.log(2))
        case StudentT(scale=scale, df=df):
            ratios = special.poch(df / 2, 0.5) ** 2 / special.poch(df - 0.5, 0.5)
            return 2 * scale * np.sqrt(df / np.pi) / (df - 1) * ratios
        case positive.Lognormal(log_sd=sd):
            return mean * special.erf(sd / 2)
        case positive.Gamma(shape=shape):
            return mean / (np.sqrt(np.pi) * special.poch(shape + 0.5, 0.5))
        case positive.InverseGamma(shape=shape):
            return mean / (np.sqrt(np.pi) * special.poch(shape - 0.5, 0.5))
        case positive.Weibull(shape=shape):
            return -mean * np.expm1(-np.log(2) / shape)
        case positive.Gpd(shape=shape):
            return mean / (2 - shape)
        case positive.Pareto(shape=shape):
            return mean / (2 * shape - 1)
        case Beta(alpha=a, beta=b):
            return mean * _beta_gini(a, b)
        case positive.F(df1=df1, df2=df2):
            return mean * _beta_gini(df1 / 2, df2 / 2) * (df1 + df2 - 1) / (df2 - 1)
        case counts.NegativeBinomial(size=size, p=p):
            return variance * _mean_distance_ratio(size, p)
    return np.nan * mean


def _beta_gini(a: Real, b: Real) -> Real:
    """2 B(2a, 2b) / (a B(a, b)^2)."""
    return 2 / a * np.exp(2 * beta_peak(a, b) - beta_peak(2 * a, 2 * b))


def _mean_distance_ratio(size: Real, p: Real) -> Real:
    """2F1(size + 1, 1/2; 2; -4 (1 - p) / p^2), by Euler's integral, since `hyp2f1` overflows for a large size."""
    logits = np.linspace(-120, 30, 601)
    t = special.expit(logits)
    terms = np.exp(-(size + 1)[..., None] * np.log1p((4 * (1 - p) / p**2)[..., None] * t))
    return 2 / np.pi * np.trapezoid(terms * np.sqrt(t) * (1 - t) ** 1.5, logits)


def _gev_l_skewness(shape: Real) -> Real:
    return 2 * np.expm1(off_zero(shape) * np.log(3)) / np.expm1(off_zero(shape) * np.log(2)) - 3


@cache
def _student_l_kurtoses() -> tuple[Floats, Floats]:
    """The L-kurtosis at a range of 1 / df: 1 - 5 ∫ (F (1 - F))^2 dx over the L-scale."""
    heaviness, u = np.linspace(1 / ENDLESS, 0.9999, 400), np.linspace(0, 20, 201)
    member = StudentT(0.0, 1.0, 1 / heaviness[:, None])
    tail = member.survival(np.sinh(u))
    integral = 2 * np.trapezoid((tail * (1 - tail)) ** 2 * np.cosh(u), u)
    return 1 - 5 * integral / _l_scale(member)[:, 0], heaviness


MOMENTS = Measures(
    _sample_moments,
    lambda member: np.sqrt(member.moments()[1]),
    _gev_skewness,
    1 / 3,
    lambda kurtosis: 4 + 6 / np.maximum(kurtosis - 3, 6 / ENDLESS),
)
L_MOMENTS = Measures(
    _sample_l_moments,
    _l_scale,
    _gev_l_skewness,
    1.0,
    lambda kurtosis: 1 / np.interp(kurtosis, *_student_l_kurtoses(), right=np.nan),
)
