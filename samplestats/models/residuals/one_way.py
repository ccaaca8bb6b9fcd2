"""How much of the residuals' variation lies between groups of rows."""

from dataclasses import dataclass

import numpy as np

from samplestats.core.arrays import divide
from samplestats.core.columns import Codes, Floats

LEVEL = 0.005
"""Of each check, so that all of them together seldom raise a false alarm."""
MOST_COLUMNS = 40


@dataclass(frozen=True)
class OneWay:
    """An analysis of variance by groups, of which some may be empty."""

    means: Floats
    p_value: float = 1
    share: float = 0
    """Of the variance, that lies between the groups: the intraclass correlation."""

    @classmethod
    def of(cls, values: Floats, codes: Codes) -> "OneWay":
        from scipy.special import fdtrc

        sizes = np.bincount(codes)
        means, n, groups = np.bincount(codes, values) / np.maximum(sizes, 1), len(values), np.count_nonzero(sizes)
        if groups < 2 or n - groups < 4:
            return cls(means)
        between = sizes @ (means - values.mean()) ** 2 / (groups - 1)
        left = values - means[codes]
        within = max(left @ left / (n - groups), 1e-20)
        size = (n - sizes @ sizes / n) / (groups - 1)
        share = (between - within) / (between + (size - 1) * within)
        return cls(means, fdtrc(groups - 1, n - groups, between / within), share)


def rough_shares(values: Floats, keys: Floats) -> tuple[Codes, Floats, Floats]:
    """For each line of `keys` at once: its number of groups, their share, and its standard error if they are alike.

    The share is a mean product of two values in one group, so their mean must be 0 and their variance 1.
    An infinite key is a blank.
    """
    ordered, starts = np.sort(keys, axis=1), np.ones(keys.shape, dtype=bool)
    starts[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    edges, values = np.flatnonzero(starts), values[np.argsort(keys, axis=1)].ravel()
    sizes = np.diff(edges, append=keys.size) * np.isfinite(ordered.ravel()[edges])
    products = np.add.reduceat(values, edges) ** 2 - np.add.reduceat(values * values, edges)
    lines, weights = np.searchsorted(edges, np.arange(len(keys)) * keys.shape[1]), (sizes > 1) / np.maximum(sizes, 1)
    groups = np.add.reduceat(sizes > 0, lines)
    repeats = np.add.reduceat(sizes, lines) - groups
    noise = np.sqrt(2 * np.add.reduceat(weights * (sizes - 1), lines))
    return groups, divide(np.add.reduceat(products * weights, lines), repeats, 0), divide(noise, repeats, np.inf)
