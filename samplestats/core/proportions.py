"""Confidence limits for a proportion."""

import numpy as np
from numpy.typing import ArrayLike

from samplestats.core.columns import Floats


def exact_limits(events: ArrayLike, others: ArrayLike, confidence: float) -> tuple[Floats, Floats]:
    """Clopper and Pearson's two-sided limits. The counts need not be whole, as those of an effective sample are not."""
    from scipy.special import betainccinv, betaincinv

    events, others, tail = np.asarray(events, float), np.asarray(others, float), (1 - confidence) / 2
    return (
        np.where(events == 0, 0, betaincinv(events, others + 1, tail)),
        np.where(others == 0, 1, betainccinv(events + 1, others, tail)),
    )
