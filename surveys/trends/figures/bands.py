"""Numbers as a few groups with round limits."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats.core.columns import level_text

MOST_BANDS = 7


def in_bands(values: NDArray[np.float64], chosen: Sequence[float] = ()) -> "pd.Categorical[str]":
    """The outer bands are open, so that an outlier neither stretches the rest nor shows in a label.

    Each of `chosen` starts a band. Without any, round limits are found.
    """
    blank = np.isnan(values)
    found = np.sort(pd.unique(values[~blank]))
    whole = bool((found % 1 == 0).all()) and all(edge % 1 == 0 for edge in chosen)
    if whole and len(found) <= MOST_BANDS and not chosen:
        edges, labels = found[1:], [level_text(value) for value in found.tolist()]
    else:
        edges = np.array(chosen) if chosen else _edges(*np.quantile(values[~blank], [0.05, 0.95]).tolist(), whole=whole)
        labels = band_labels(edges.tolist(), whole=whole)
    codes = np.where(blank, -1, np.searchsorted(edges, values, side="right"))
    return pd.Categorical.from_codes(codes, pd.Index(labels, dtype=str), ordered=True)


def band_labels(edges: Sequence[float], *, whole: bool) -> list[str]:
    starts = [f"{edge:,.12g}" if abs(edge) >= 10_000 else f"{edge:.12g}" for edge in edges]
    inner = [_between(*each, whole) for each in zip(starts, edges[1:], starts[1:], strict=False)]
    return [f"Under {starts[0]}", *inner, f"{starts[-1]} and over"]


def _edges(low: float, high: float, *, whole: bool) -> NDArray[np.float64]:
    span = (high - low) or abs(high) or 1
    power = math.floor(math.log10(span / MOST_BANDS))
    power = max(power, 0) if whole else power
    for step in (size * 10.0**power for size in (1, 2, 5, 10, 20)):
        first, last = math.floor(low / step) + 1, math.floor(high / step)
        if last - first + 2 <= MOST_BANDS:
            break
    # Rounded, so that 0.3 falls in the band that starts at 3 x 0.1.
    return np.array([round(at * step, -power) for at in range(first, max(first, last) + 1)], dtype=np.float64)


def _between(start: str, end: float, next_start: str, whole: bool) -> str:
    if not whole:
        return f"{start} to under {next_start}"
    last = f"{end - 1:,.0f}" if abs(end - 1) >= 10_000 else f"{end - 1:.0f}"
    return start if last == start else f"{start} to {last}"
