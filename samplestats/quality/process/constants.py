"""The mean and spread of a normal sample's range and standard deviation, in sigmas, for any sample size."""

import math
from functools import lru_cache

import numpy as np
from scipy.special import gammaln, ndtr


@lru_cache(maxsize=1024)
def range_moments(n: int) -> tuple[float, float]:
    """d2 and d3, by integrating the chance that the sample reaches past both ends of an interval."""
    step = 0.08
    low = np.arange(-8, 8, step)
    nodes, weights = np.polynomial.legendre.leggauss(64)
    width, weights = 7 * (nodes + 1), 7 * weights
    below, up_to = ndtr(low), ndtr(low + width[:, None])
    mean = step * float((1 - below**n - (1 - below) ** n).sum())
    spanned = 1 - up_to**n - (1 - below) ** n + (up_to - below) ** n
    return mean, math.sqrt(2 * step * float(weights @ spanned.sum(axis=1)) - mean**2)


def sd_moments(n: int) -> tuple[float, float]:
    """c4, and the standard deviation's own standard deviation."""
    mean = math.sqrt(2 / (n - 1)) * math.exp(gammaln(n / 2) - gammaln((n - 1) / 2))
    return mean, math.sqrt(1 - mean**2)
