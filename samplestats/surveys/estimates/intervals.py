"""Confidence limits for a share, by the design's degrees of freedom."""

import numpy as np

from samplestats.core.arrays import divide
from samplestats.core.columns import Codes, Floats
from samplestats.core.intervals import t_multiplier, wald
from samplestats.core.proportions import exact_limits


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
