"""The member of a family that leaves a given probability below one value and the same above another."""

from collections.abc import Callable

import numpy as np
from scipy import special

from samplestats.distributions.bounded import Beta
from samplestats.distributions.family import Family
from samplestats.distributions.positive import Gamma, InverseGamma, Lognormal
from samplestats.distributions.unbounded import Normal

_FURTHEST_LOG = 36


def _normal(lower: float, upper: float, tail: float) -> Normal:
    return Normal(lower / 2 + upper / 2, (lower / 2 - upper / 2) / special.ndtri(tail))


def _lognormal(lower: float, upper: float, tail: float) -> Lognormal:
    logs = _normal(np.log(lower), np.log(upper), tail)
    return Lognormal(logs.mean, logs.sd)


def _gamma(lower: float, upper: float, tail: float) -> Gamma:
    """The ratio of the limits fixes the shape, and either limit then fixes the rate."""
    shape = _root(lambda shape: special.gammainc(shape, special.gammainccinv(shape, tail) * (lower / upper)) - tail)
    return Gamma(shape, special.gammainccinv(shape, tail) / upper)


def _inverse_gamma(lower: float, upper: float, tail: float) -> InverseGamma:
    reciprocal = _gamma(1 / upper, 1 / lower, tail)
    return InverseGamma(reciprocal.shape, reciprocal.rate)


def _beta(lower: float, upper: float, tail: float) -> Beta:
    """Each alpha has one beta that meets the upper limit, and of those pairs one meets the lower."""

    def beta_for(alpha: float) -> float:
        return _root(lambda beta: special.betaincc(alpha, beta, upper) - tail)

    alpha = _root(lambda alpha: special.betainc(alpha, beta_for(alpha), lower) - tail)
    return Beta(alpha, beta_for(alpha))


def _root(excess: Callable[[float], float]) -> float:
    """Where a falling function of a positive number crosses 0, searching outward from 1. NaN if it never does."""
    from scipy.optimize import brentq

    step = 1 if excess(1) > 0 else -1
    for log in range(0, step * _FURTHEST_LOG, step):
        if excess(np.exp(log + step)) * step <= 0:
            return float(np.exp(brentq(lambda at: excess(np.exp(at)), log, log + step, xtol=1e-14)))
    return np.nan


MATCHERS: dict[str, Callable[[float, float, float], Family]] = {
    "normal": _normal,
    "lognormal": _lognormal,
    "gamma": _gamma,
    "inverse_gamma": _inverse_gamma,
    "beta": _beta,
}
"""Each takes `lower`, `upper` and the tail probability. Of a range that no member has, it gives NaN or a near miss."""
