"""Histograms whose edges are round numbers, which read well and do not give away the smallest or largest value."""

import math

import numpy as np
import pandas as pd

from samplestats.core.charts import ACCENT, Spec, layer, number
from samplestats.core.columns import Floats

MOST_BARS = 60
# Decimals such as 0.3 have no exact binary form, so a value typed on an edge can land this far to either side of it.
ROUNDING = 4 * np.finfo(float).eps


def round_edges(low: float, high: float, bins: int) -> Floats:
    """About `bins` equal bins from `low` to past `high`, each 1, 2 or 5 times a power of ten wide."""
    wanted = max(high / bins - low / bins, 1e3 * math.ulp(max(abs(low), abs(high))), 1e-300)
    if low == high:
        wanted = abs(low) / 10 or 1
    steps = np.array([1, 2, 5, 10]) * 10.0 ** math.floor(math.log10(wanted))
    step = steps[np.abs(np.log(steps / wanted)).argmin()]
    return np.asarray(step * np.arange(math.floor(low / step + 1e-9), math.floor(high / step + 1e-9) + 2))


def counts_between(ordered: Floats, edges: Floats) -> pd.DataFrame:
    """`lower`, `upper` and `count` of sorted values, in equal bins closed on the left and the last on both sides."""
    slack = min(ROUNDING * max(abs(edges[0]), abs(edges[-1])), (edges[1] - edges[0]) / 1000)
    counts = np.diff(np.searchsorted(ordered, edges[1:-1] - slack), prepend=0, append=len(ordered))
    return pd.DataFrame({"lower": edges[:-1], "upper": edges[1:], "count": counts})


def histogram(ordered: Floats) -> pd.DataFrame:
    """The bars for sorted values. A short run of whole numbers gets one for each."""
    low, high = ordered[0], ordered[-1]
    if high - low < MOST_BARS and abs(low) < 1e15 and (ordered % 1 == 0).all():
        return counts_between(ordered, np.arange(low - 0.5, high + 1))
    return counts_between(ordered, round_edges(low, high, min(max(math.isqrt(len(ordered)), 5), MOST_BARS * 2 // 3)))


def bars(ordered: Floats, *, title: str, counted: str) -> Spec:
    """A histogram layer of sorted values."""
    return layer(
        {"type": "rect", "opacity": 0.6, "stroke": ACCENT, "strokeWidth": 0.5},
        data=histogram(ordered),
        x=number("lower", title, scale={"zero": False}),
        x2=number("upper", "Up to"),
        y=number("count", counted, axis={"tickMinStep": 1}),
        y2={"datum": 0},
    )
