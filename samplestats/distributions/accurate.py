"""Terms of the densities, written so that they keep their digits where the textbook form cancels."""

import numpy as np
from scipy import special

from samplestats.distributions.family import Real

LOG_ROOT_TWO_PI = 0.5 * np.log(2 * np.pi)


def log_power(x: Real, exponent: Real) -> Real:
    """The logarithm of x^exponent, with 0^0 = 1. Several times faster than `xlogy`."""
    term = exponent * np.log(x)
    return np.where(exponent == 0, 0.0, term) if np.any(exponent == 0) else term


def stirling_error(a: Real) -> Real:
    """log Γ(a) less Stirling's approximation to it."""
    square = 1 / (a * a)
    series = (1 / 12 - (1 / 360 - (1 / 1260 - square / 1680) * square) * square) / a
    return np.where(a > 20, series, special.gammaln(a) - (a - 0.5) * np.log(a) + a - LOG_ROOT_TWO_PI)


def unit_gamma_log_density(y: Real, shape: Real) -> Real:
    """The log density of the gamma distribution with mean 1, right even for a shape of 10^12."""
    constant = 0.5 * np.log(shape) - LOG_ROOT_TWO_PI - stirling_error(shape)
    return log_power(y, shape - 1) - shape * (y - 1) + constant


def beta_peak(a: Real, b: Real) -> Real:
    """The logarithm of p^a (1 - p)^b / B(a, b) at p = a / (a + b)."""
    errors = stirling_error(a + b) - stirling_error(a) - stirling_error(b)
    return 0.5 * np.log(a * b / (a + b)) - LOG_ROOT_TWO_PI + errors


def log_beta_kernel(a: Real, b: Real, p: Real) -> Real:
    """The logarithm of p^a (1 - p)^b / B(a, b), right even where a or b is 10^12."""
    excess = p * b - (1 - p) * a
    first = np.where(excess > -a / 2, np.log1p(excess / a), np.log(p * (1 + b / a)))
    second = np.where(excess < b / 2, np.log1p(-excess / b), np.log((1 - p) * (1 + a / b)))
    return a * first + b * second + beta_peak(a, b)


def beta_survival(a: Real, b: Real, x: Real) -> Real:
    """`betaincc`, which is over ten times slower than its mirror image and needed only where 1 - x loses digits."""
    survival = np.asarray(special.betainc(b, a, 1 - x))
    if (tiny := np.broadcast_to(x < 1e-6, survival.shape)).any():
        survival[tiny] = special.betaincc(*(each[tiny] for each in np.broadcast_arrays(a, b, x)))
    return survival


def off_zero(shape: Real) -> Real:
    """A shape so near 0 that log1p(shape z) / shape and expm1(shape z) / shape give their limit, z."""
    return np.where(shape == 0, 1e-100, shape)
