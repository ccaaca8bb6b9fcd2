"""A model's residuals, with what they are checked against."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samplestats.core.columns import Codes, Floats
from samplestats.core.model_matrix import Values


@dataclass(frozen=True)
class Residuals:
    outcome: str
    rows: Codes
    """Positions in the data, from 0."""
    y: Floats
    fitted: Floats
    standard: Floats
    """The residuals, scaled to a standard deviation of about 1."""
    predictors: Values

    @cached_property
    def _drawn(self) -> Codes:
        n = len(self.rows)
        return np.random.default_rng(0).choice(n, min(n, 10_000), replace=False)

    def sample(self, most: int) -> Codes:
        """Up to 10,000 positions, the same each time. So many show any fault that is large enough to matter."""
        return np.sort(self._drawn[:most])


def standardised(residuals: Floats, leverage: Floats | float = 0) -> Floats:
    """Allowing for how far each row pulls the fit towards itself. A row fitted exactly gets 0."""
    free = 1 - np.asarray(leverage)
    scaled: Floats = residuals * (free > 1e-8) / np.sqrt(np.maximum(free, 1e-8))
    return scaled
