"""P-values corrected for the number of tests. They hold however the tests depend on each other."""

from collections.abc import Sequence

import numpy as np

from samplestats.core.columns import Floats


def holm(p_values: Floats) -> Floats:
    """Holm's (1979) step-down adjustment. NaN is no test, and stays NaN."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def by_family(families: Sequence[Sequence[float]]) -> list[list[float]]:
    """Bonferroni's adjustment within each family, such as a question's answers, and Holm's across the families.

    A family with many tests so costs the others no power. Only a family's smallest p-value gains from the steps.
    """
    within = [np.minimum(np.array(family) * len(family), 1) for family in families]
    across = holm(np.array([family.min() for family in within]))
    return [
        np.where(family == family.min(), smallest, np.clip(family * len(within), smallest, 1)).tolist()
        for family, smallest in zip(within, across, strict=True)
    ]
