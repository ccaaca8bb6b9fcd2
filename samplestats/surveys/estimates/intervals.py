"""Confidence limits from an estimate, its standard error and the design's degrees of freedom."""

import numpy as np
from numpy.typing import ArrayLike

from samplestats.core.columns import Codes, Floats
from samplestats.core.proportions import exact_limits
from samplestats.surveys.design.codes import divide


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


def proportion_limits(
    p: Floats, se: Floats, df: Codes, n: Codes, interval: str, confidence: float
) -> dict[str, Floats]:
    if interval == "wald":
        return wald(p, se, df, confidence)
    if interval == "logit":
        from scipy.special import expit, logit

        limits = wald(logit(p), divide(se, p * (1 - p)), df, confidence)
        return {name: expit(limit) for name, limit in limits.items()}
    return _korn_graubard(p, se, df, n, confidence)


def _korn_graubard(p: Floats, se: Floats, df: Codes, n: Codes, confidence: float) -> dict[str, Floats]:
    size = np.where(se == 0, n, divide(p * (1 - p), se**2))
    size *= (t_multiplier(n - 1, confidence) / t_multiplier(df, confidence)) ** 2
    lower, upper = exact_limits(size * p, size * (1 - p), confidence)
    return {"lower": lower, "upper": upper}
