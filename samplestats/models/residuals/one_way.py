"""How much of the residuals' variation lies between groups of rows."""

from dataclasses import dataclass

import numpy as np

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

        sizes, sums = np.bincount(codes), np.bincount(codes, values)
        means, n, groups = sums / np.maximum(sizes, 1), len(values), np.count_nonzero(sizes)
        if groups < 2 or n - groups < 4:
            return cls(means)
        # The values are standardised residuals, so these differences keep enough digits.
        fitted = float(sums @ means)
        between = max(fitted - float(sums.sum()) ** 2 / n, 0) / (groups - 1)
        within = max((float(values @ values) - fitted) / (n - groups), 1e-12)
        size = (n - sizes @ sizes / n) / (groups - 1)
        share = (between - within) / (between + (size - 1) * within)
        return cls(means, fdtrc(groups - 1, n - groups, between / within), share)
