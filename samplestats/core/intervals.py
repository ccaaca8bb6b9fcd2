"""Limits and tests from an estimate, its standard error and its degrees of freedom."""

import numpy as np
from numpy.typing import ArrayLike

from samplestats.core.arrays import divide
from samplestats.core.columns import Floats


def z_for(confidence: float) -> float:
    from scipy.special import ndtri

    return float(-ndtri((1 - confidence) / 2))


def t_multiplier(df: ArrayLike, confidence: float) -> Floats:
    """NaN where there are no degrees of freedom."""
    from scipy.special import stdtrit

    distinct, at = np.unique(df, return_inverse=True)
    multipliers: Floats = -stdtrit(np.where(distinct > 0, distinct, np.nan), (1 - confidence) / 2)
    return multipliers[at]


def wald(estimate: Floats, se: Floats, df: ArrayLike, confidence: float) -> dict[str, Floats]:
    margin = t_multiplier(df, confidence) * se
    return {"lower": estimate - margin, "upper": estimate + margin}


def t_test(estimate: Floats, se: Floats, df: ArrayLike) -> dict[str, Floats]:
    """A two-sided test against 0. There is none without a standard error above 0."""
    from scipy.special import stdtr

    statistic = divide(estimate, se)
    return {"statistic": statistic, "p_value": 2 * stdtr(np.where(np.greater(df, 0), df, np.nan), -np.abs(statistic))}
