"""Maximum likelihood for the Gumbel, generalised extreme value and generalised Pareto families.

With the data scaled to z in [0, 1], the bent values y = log(1 + (e^v - 1) z) / v lie in [0, 1] too. For the right
bend v they are Gumbel where the data are generalised extreme value, and exponential where they are generalised
Pareto. Every v keeps all the data inside the support, and all but one other parameter follow in closed form.
"""

import numpy as np

from samplestats.core.columns import Codes, Floats
from samplestats.distributions.family import Real
from samplestats.distributions.positive import Gpd
from samplestats.distributions.unbounded import Gev, Gumbel
from samplestats.inference.fitting.newton import Derivatives, best_of, minimise, negated
from samplestats.inference.fitting.sample import Sample

_SPIKE = 28.0
"""A bend beyond this puts an end of the support on a value, to within rounding."""


def gumbel(sample: Sample, values: Floats) -> Gumbel:
    """The fit to `values`, which stand in for the sample's own and may be sorted either way."""
    first, last = values[:, :1], values[:, -1:]
    low, width = np.minimum(first, last), np.abs(last - first)
    z = (values - low) / width
    mean = sample.mean(z)

    def objective(point: Floats, rows: Codes) -> Derivatives:
        k, y = np.exp(point), z[rows]
        tilt = np.exp(-k * y)
        total, tilted = sample.mean(tilt), tilt * y
        centre = sample.mean(tilted) / total
        slope = k * (centre - mean[rows])
        bend = slope - k**2 * (sample.mean(tilted, y) / total - centre**2)
        return negated(point - k * mean[rows] - np.log(total), [1 + slope], [[bend]])

    start = np.log(np.pi**2 / 6 / (sample.mean(z, z) - mean**2)) / 2
    k = np.exp(minimise(objective, start, sample)[0])
    return Gumbel(low - width * np.log(sample.mean(np.exp(-k * z))) / k, width / k)


def gev(sample: Sample) -> Gev:
    width = sample.largest - sample.smallest
    z = (sample.values - sample.smallest) / width

    def objective(point: Floats, rows: Codes) -> Derivatives:
        v, k = _off_straight(point[:, :1]), np.exp(point[:, 1:])
        y, y1, y2 = _bent(z[rows] if sample.simulated else z, v)
        mean, mean1, mean2 = sample.mean(y), sample.mean(y1), sample.mean(y2)
        tilt = np.exp(-k * y)
        total, tilted, tilted1 = sample.mean(tilt), tilt * y, tilt * y1
        e, e1, e2 = sample.mean(tilted) / total, sample.mean(tilted1) / total, sample.mean(tilt, y2) / total
        variance, variance1 = sample.mean(tilted, y) / total - e**2, sample.mean(tilted1, y1) / total - e1**2
        cross = k * (e1 - mean1 - k * (sample.mean(tilted, y1) / total - e * e1))
        j, j1, j2 = _log_jacobian(v, mean, mean1, mean2)
        return negated(
            point[:, 1:] - k * mean - np.log(total) + j,
            [k * (e1 - mean1) + j1, 1 + k * (e - mean)],
            [[k * (e2 - mean2) - k**2 * variance1 + j2, cross], [cross, k * (e - mean) - k**2 * variance]],
        )

    low, high = -np.log(-np.log(np.array([0.5, sample.n - 0.5]) / sample.n))
    bends, furthest = _starts(z, sample, np.exp(-np.exp(-(low + high) / 2)))
    start = np.hstack([bends, np.full_like(bends, np.log(high - low))])
    limits = [-_SPIKE, -np.inf], np.hstack([furthest, np.full_like(furthest, np.inf)])
    points, values = minimise(objective, start, sample, limits)
    point = best_of(points, values, sample)
    v, k = _off_straight(point[:, :1]), np.exp(point[:, 1:])
    centre = -np.log(sample.mean(np.exp(-k * np.log1p(np.expm1(v) * z) / v))) / k
    stretch = width / np.expm1(v)
    return Gev(sample.smallest + stretch * np.expm1(v * centre), stretch * np.exp(v * centre) * v / k, v / k)


def gpd(sample: Sample) -> Gpd:
    z = sample.values / sample.largest

    def objective(point: Floats, rows: Codes) -> Derivatives:
        v = _off_straight(point)
        mean, mean1, mean2 = map(sample.mean, _bent(z[rows] if sample.simulated else z, v))
        j, j1, j2 = _log_jacobian(v, mean, mean1, mean2)
        return negated(j - np.log(mean), [j1 - mean1 / mean], [[j2 - mean2 / mean + (mean1 / mean) ** 2]])

    bends, furthest = _starts(z, sample, 1 - np.sqrt(0.5 / sample.n))
    v = _off_straight(best_of(*minimise(objective, bends, sample, (-_SPIKE, furthest)), sample))
    shape = sample.mean(np.log1p(np.expm1(v) * z))
    return Gpd(sample.largest * shape / np.expm1(v), shape)


def _starts(z: Floats, sample: Sample, halfway: float) -> tuple[Floats, Floats]:
    """The bend that takes the quantile `halfway` to 1/2, with more starts for the data; and the largest bend."""
    middle = np.clip(z[:, sample.column_at(halfway)], 1e-100, 1 - 1e-4)
    bend = 2 * np.log(1 / middle - 1)
    furthest = _SPIKE - np.log(np.where(z > 0, z, 1).min(axis=1, keepdims=True))
    bend = np.minimum(bend, furthest - _SPIKE / 2)
    return (bend if sample.simulated else np.vstack([bend, 0 * bend, np.abs(bend) + 2])), furthest


def _off_straight(v: Floats) -> Floats:
    """A bend far enough from 0 for its derivatives to keep their digits, and near enough to make no difference."""
    return np.where(np.abs(v) < 1e-6, 1e-6, v)


def _bent(z: Floats, v: Floats) -> tuple[Real, Real, Real]:
    """The bent values and their first two derivatives by the bend."""
    stretched = np.expm1(v) * z
    y = np.log1p(stretched) / v
    pull = (z + stretched) / (1 + stretched)
    y1 = (pull - y) / v
    return y, y1, (pull - pull**2 - 2 * y1) / v


def _log_jacobian(v: Floats, mean: Real, mean1: Real, mean2: Real) -> tuple[Real, Real, Real]:
    """The mean of log(dy/dz) and its first two derivatives by the bend, from those of the mean of y."""
    inverse = 1 / np.expm1(v)
    return (
        -np.log(v * inverse) - v * mean,
        1 + inverse - 1 / v - mean - v * mean1,
        1 / v**2 - inverse - inverse**2 - 2 * mean1 - v * mean2,
    )
