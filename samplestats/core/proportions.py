"""Confidence limits for a proportion."""

import numpy as np
from numpy.typing import ArrayLike

from samplestats.core.arrays import divide
from samplestats.core.columns import Floats
from samplestats.core.intervals import z_for


def share_limits(hits: Floats, totals: Floats, confidence: float) -> dict[str, Floats]:
    """Wilson's score interval. There is none for a total of 0."""
    z = z_for(confidence)
    share = divide(hits, totals)
    centre, margin = hits + z**2 / 2, z * np.sqrt(hits * (1 - share) + z**2 / 4)
    lower, upper = ((centre + side * margin) / (totals + z**2) for side in (-1, 1))
    return {"estimate": share, "lower": np.where(hits, lower, share), "upper": np.where(share == 1, 1, upper)}


def exact_limits(events: ArrayLike, others: ArrayLike, confidence: float) -> tuple[Floats, Floats]:
    """Clopper and Pearson's two-sided limits. The counts need not be whole, as those of an effective sample are not."""
    from scipy.special import betainccinv, betaincinv

    events, others, tail = np.asarray(events, float), np.asarray(others, float), (1 - confidence) / 2
    return (
        np.where(events == 0, 0, betaincinv(events, others + 1, tail)),
        np.where(others == 0, 1, betainccinv(events + 1, others, tail)),
    )
