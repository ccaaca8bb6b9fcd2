"""A supplier's defect rate and its intervals, from its lots."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from samplestats.core.columns import Floats
from samplestats.core.proportions import exact_limits


class Interval(NamedTuple):
    lower: float
    upper: float


def mean_rate(lots_at: Mapping[float, int]) -> float:
    """The mean of the lots' unbiased estimates, given as the number of lots at each.

    Each lot counts once. Weighing by items inspected would favour good lots, which take longer to decide.
    """
    return sum(rate * lots for rate, lots in lots_at.items()) / sum(lots_at.values())


def pooled_interval(defective: int, items: int, confidence: float = 0.95) -> Interval:
    """Clopper-Pearson limits on all items together. They hold only if every lot has the same quality."""
    return Interval(*map(float, exact_limits(defective, items - defective, confidence)))


def gaffke_interval(lots_at: Mapping[float, int], confidence: float = 0.95) -> Interval:
    """For the mean of independent values from 0 to 1, whatever their distribution.

    Each limit is a quantile of a uniformly random weighting of the values and one more, at that end of the range.
    """
    values, lots = np.array(list(lots_at), float), np.array(list(lots_at.values()), float)
    tail = (1 - confidence) / 2
    return Interval(1 - _upper_limit(1 - values, lots, tail), _upper_limit(values, lots, tail))


def items_saved(single: int, inspected: int) -> float:
    """The share of the single plans' items that was not needed."""
    return 1 - inspected / single


def _upper_limit(values: Floats, lots: Floats, tail: float) -> float:
    from scipy.optimize import brentq

    values, lots = np.append(values, 1), np.append(lots, 1)
    mean = float(lots @ values / lots.sum())
    if mean > 1 - 1e-7:
        return 1.0
    sd = math.sqrt(lots @ (values - mean) ** 2 / (lots.sum() * (lots.sum() + 1)))

    def excess(limit: float) -> float:
        """The chance that the weighted mean passes `limit`, less `tail`.

        That is the chance that a sum of gamma variables is positive, here by Lugannani and Rice's saddlepoint formula.
        """
        scales = (values - limit) / (1 - limit)
        point = brentq(lambda s: lots @ (scales / (1 - s * scales)), 0, 1 - 1e-13, xtol=1e-14)
        w = math.sqrt(2 * lots @ np.log1p(-point * scales))
        u = point * math.sqrt(lots @ (scales / (1 - point * scales)) ** 2)
        return float(ndtr(-w) + math.exp(-w * w / 2) / math.sqrt(2 * math.pi) * (1 / u - 1 / w)) - tail

    top = min(mean + sd / math.sqrt(tail), 1 - (1 - mean) * tail / 10)
    return float(brentq(excess, mean + sd / 10, top, xtol=sd * 1e-5))
