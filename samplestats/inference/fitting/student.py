"""Maximum likelihood for Student's t and the Cauchy distribution.

The coordinates are the location, the log scale and u, where 1 / df = sinh(u)^2, so that the normal limit is the
ordinary point u = 0.
"""

import numpy as np
from scipy import special

from samplestats.core.columns import Codes, Floats
from samplestats.distributions.family import Real
from samplestats.distributions.unbounded import Cauchy, StudentT
from samplestats.inference.fitting.coordinates import ENDLESS
from samplestats.inference.fitting.newton import Derivatives, best_of, minimise, negated
from samplestats.inference.fitting.sample import Sample

_SPIKE = -12.0
"""A log scale this far below the quartiles' is collapsing onto one value."""


def student_t(sample: Sample) -> StudentT:
    centre, spread, z = _standardised(sample)
    mean, sd = sample.mean_and_sd(z)
    # The further the sd exceeds what the quartiles suggest, the heavier the tails.
    heavy = np.clip(0.7 * np.log(sd / 1.48) + 0.08, 0.03, 1)
    start = np.hstack([mean / (1 + sd**4), np.log(np.minimum(1.48 - 0.48 * heavy, sd)), np.arcsinh(np.sqrt(heavy))])
    if not sample.simulated:
        start = np.vstack([start, [0, -0.3, 0.9]])
    points, values = minimise(
        lambda point, rows: _derivatives(sample, z[rows] if sample.simulated else z, point),
        start,
        sample,
        ([-np.inf, _SPIKE, -4], [np.inf, np.inf, 4]),
    )
    # The normal limit is a regular maximum of its own wherever the data's tails are no heavier than its.
    light = sample.mean(np.square(np.square((z - mean) / sd))) <= 3
    limit = np.hstack([mean, np.log(sd), 0 * sd])
    lowest = values[:, None] if sample.simulated else values.min()
    point = np.where(
        light & (np.log(sd) + 0.5 * np.log(2 * np.e) < lowest + 1e-12), limit, best_of(points, values, sample)
    )
    return StudentT(centre + spread * point[:, :1], spread * np.exp(point[:, 1:2]), 1 / _heaviness(point[:, 2:]))


def cauchy(sample: Sample) -> Cauchy:
    centre, spread, z = _standardised(sample)

    def objective(point: Floats, rows: Codes) -> Derivatives:
        value, gradient, hessian = _derivatives(sample, z[rows], np.insert(point, 2, np.arcsinh(1), axis=1))
        return value, gradient[:, :2], hessian[:, :2, :2]

    point, _ = minimise(objective, np.zeros((len(z), 2)), sample, ([-np.inf, _SPIKE], np.inf))
    return Cauchy(centre + spread * point[:, :1], spread * np.exp(point[:, 1:]))


def _standardised(sample: Sample) -> tuple[Floats, Floats, Floats]:
    q1, median, q3 = (sample.values[:, sample.column_at(level)] for level in (0.25, 0.5, 0.75))
    spread = np.where(q3 > q1, (q3 - q1) / 2, sample.mean(np.abs(sample.values - median)))
    return median, spread, (sample.values - median) / spread


def _heaviness(u: Floats) -> Real:
    return np.sinh(u) ** 2 + 1 / ENDLESS


def _derivatives(sample: Sample, values: Floats, point: Floats) -> Derivatives:
    """Of the mean log-likelihood, less its constant -log(pi) / 2."""
    log_scale, u = point[:, 1:2], point[:, 2:]
    precision, eta = np.exp(-log_scale), _heaviness(u)
    z = (values - point[:, :1]) * precision
    stretched = eta * z**2
    d = 1 / (1 + stretched)
    dz = d * z
    dzz = dz * z
    pull, push, y = sample.mean(dz), sample.mean(dzz), sample.mean(np.log1p(stretched)) / eta
    fourth, power = sample.mean(dzz, dzz), 1 + eta
    y1 = (push - y) / eta
    c, c1, c2 = _constant(eta)
    by_eta, by_eta2 = c1 - (y + power * y1) / 2, c2 - y1 + power * (fourth + 2 * y1) / (2 * eta)
    chain = np.sinh(2 * u)
    location_scale = -2 * power * precision * sample.mean(dz, d)
    location_u = chain * precision * (pull - power * sample.mean(dz, dzz))
    scale_u = chain * (push - power * fourth)
    return negated(
        c - log_scale - power * y / 2,
        [power * precision * pull, power * push - 1, chain * by_eta],
        [
            [-power * precision**2 * sample.mean(2 * d - 1, d), location_scale, location_u],
            [location_scale, -2 * power * sample.mean(dz, dz), scale_u],
            [location_u, scale_u, chain**2 * by_eta2 + 2 * np.cosh(2 * u) * by_eta],
        ],
    )


def _constant(eta: Floats) -> tuple[Real, Real, Real]:
    """The log of the density's constant, and its first two derivatives by eta = 1 / df."""
    df = 1 / eta
    half = df / 2
    by_df = (special.psi(half + 0.5) - special.psi(half) - eta) / 2
    by_df2 = (special.zeta(2, half + 0.5) - special.zeta(2, half)) / 4 + eta**2 / 2
    near_normal = eta < 0.01
    return (
        np.where(
            near_normal,
            eta**3 / 24 - eta / 4 - eta**5 / 20 - np.log(2) / 2,
            np.log(special.poch(half, 0.5) / np.sqrt(df)),
        ),
        np.where(near_normal, eta**2 / 8 - 0.25 - eta**4 / 4, -(df**2) * by_df),
        np.where(near_normal, eta / 4 - eta**3, df**3 * (2 * by_df + df * by_df2)),
    )
