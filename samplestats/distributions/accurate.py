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


def off_zero(shape: Real) -> Real:
    """A shape so near 0 that log1p(shape z) / shape and expm1(shape z) / shape give their limit, z."""
    return np.where(shape == 0, 1e-100, shape)
