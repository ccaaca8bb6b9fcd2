"""The figures that sum up a prior, a posterior or a prediction."""

from collections.abc import Mapping

import numpy as np

from samplestats.core.columns import Floats
from samplestats.core.display import figure, percent
from samplestats.distributions.bounded import Beta
from samplestats.distributions.family import Family
from samplestats.distributions.positive import Gamma, InverseGamma
from samplestats.distributions.unbounded import Normal, StudentT

NOTABLE_MOVE = 0.125
"""A move by this share of an interval's width, or half a standard deviation, shows that a prior matters."""


def figures_of(belief: Family, confidence: float) -> dict[str, float]:
    """`mean`, `sd`, `median`, and the central interval's `lower` and `upper`. A moment need not be finite."""
    mean, variance = belief.moments()
    lower, median, upper = belief.quantile([(1 - confidence) / 2, 0.5, (1 + confidence) / 2])
    sd = belief.sd if isinstance(belief, Normal) else np.sqrt(variance)
    return {"mean": mean, "sd": sd, "median": median, "lower": lower, "upper": upper}


def limits_of(draws: Floats, confidence: float) -> dict[str, Floats]:
    """The `median`, `lower` and `upper` of each column of draws."""
    places = np.rint(np.array([0.5, (1 - confidence) / 2, (1 + confidence) / 2]) * (len(draws) - 1)).astype(np.intp)
    return dict(zip(("median", "lower", "upper"), np.sort(draws, axis=0)[places], strict=True))


def move_between(own: Mapping[str, float], other: Mapping[str, float]) -> float:
    """How far the median or a limit moves, as a share of the first interval's width."""
    gap, width = max(abs(other[each] - own[each]) for each in ("median", "lower", "upper")), own["upper"] - own["lower"]
    return gap / width if width else float(gap > 0)


def mode_of(belief: Family) -> float | None:
    """Where a conjugate posterior's density is highest. A flat or U-shaped beta has no one such place."""
    match belief:
        case Beta(alpha=alpha, beta=beta) if min(alpha, beta) > 1:
            return float((alpha - 1) / (alpha + beta - 2))
        case Beta(alpha=alpha, beta=beta) if max(alpha, beta) >= 1 and alpha != beta:
            return float(alpha > beta)
        case Gamma():
            return float(max(belief.shape - 1, 0) / belief.rate)
        case InverseGamma():
            return float(belief.scale / (belief.shape + 1))
        case Normal() | StudentT():
            return float(belief.quantile(0.5))
    return None


def in_words(figures: dict[str, float], *, share: bool = False) -> tuple[str, str]:
    """The median, and the interval as "a to b", with enough digits to tell them apart."""
    width = figures["upper"] - figures["lower"]
    decimals = int(np.clip(-np.floor(np.log10(width)) - 1, 1, 8)) if share and width > 0 else 1
    median, lower, upper = (
        percent(figures[name], decimals) if share else figure(figures[name], beside=width / 4)
        for name in ("median", "lower", "upper")
    )
    return median, f"{lower} to {upper}"
