"""Standing in for a million sorted values with a few thousand weighted ones."""

import numpy as np
from scipy import special

from samplestats.core.columns import Codes, Floats

MOST_POINTS = 3600
"""Up to this many different values are used as they are."""

_BINS = 1200
_WIDEST_GAPS = 100


def by_rank(size: int, bins: int) -> Codes:
    """The starts of bins that shrink to single values at either end."""
    inner = (size * special.expit(np.linspace(-1, 1, bins) * np.log(size))).astype(np.intp)
    return np.union1d([0, 1, size - 1], inner)


def bin_starts(values: Floats) -> Codes:
    """Where to cut sorted values into bins, none of which spans a wide gap."""
    size = len(values)
    gaps = np.diff(values) * np.minimum(np.arange(1, size), np.arange(size - 1, 0, -1))
    by_gap = np.argpartition(gaps, -_WIDEST_GAPS)[-_WIDEST_GAPS:] + 1
    return np.union1d(by_rank(size, _BINS), by_gap)


def condense(values: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """Replace each bin by the two weighted points that keep its first three moments: a Gauss rule."""
    if len(values) <= MOST_POINTS:
        return values, counts
    starts = bin_starts(values)
    sizes = np.diff(starts, append=len(values))
    # Positive data may span many magnitudes, and then the densities are smooth in the logarithm only.
    logged = values[0] > 0
    first, last = values[starts], values[starts + sizes - 1]
    offsets = np.log(values / np.repeat(first, sizes)) if logged else values - np.repeat(first, sizes)
    width = np.maximum(offsets[starts + sizes - 1], np.finfo(float).tiny)
    offsets /= np.repeat(width, sizes)
    total = np.add.reduceat(counts, starts)
    mean = np.add.reduceat(counts * offsets, starts) / total
    offsets -= np.repeat(mean, sizes)
    squares = counts * offsets**2
    variance = np.maximum(np.add.reduceat(squares, starts) / total, 1e-300)
    lean = np.add.reduceat(squares * offsets, starts) / total / (2 * variance)
    reach = np.sqrt(variance + lean**2)
    sides = np.array([[-1.0], [1.0]])
    nodes = np.where(sizes > 1, width * (mean + lean + sides * reach), 0)
    points = np.clip(first * np.exp(nodes) if logged else first + nodes, first, last)
    return points.T.ravel(), (total * (1 - sides * lean / reach) / 2).T.ravel()


def condense_counts(values: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """The same in whole numbers: each point's weight is shared between its two neighbours."""
    points, weights = condense(values, counts)
    whole, at = np.unique([np.floor(points), np.ceil(points)], return_inverse=True)
    return whole, np.bincount(at.ravel(), (weights * [1 - points % 1, points % 1]).ravel()).astype(np.float64)
