"""The studentized range, for many pairs at once: SciPy's integrates afresh for each and loses the far tail."""

import math

import numpy as np
from numpy.typing import ArrayLike

from samplestats.core.columns import Floats

_WIDEST = 40.0


class StudentizedRange:
    """Both integrands are smooth and die away at both ends, where sums over even grids converge very fast."""

    def __init__(self, groups: int, df: float) -> None:
        from scipy.interpolate import CubicSpline
        from scipy.special import ndtr

        widths = _WIDEST * np.linspace(0, 1, 400)[:, None] ** 2
        top = widths / 2 + np.linspace(-8, 8, 107)
        below_top = ndtr(top)
        outside = np.minimum(ndtr(top - widths) / below_top, 1 - 1e-16)
        density = np.exp(-(top**2) / 2) * below_top ** (groups - 1) * -np.expm1((groups - 1) * np.log1p(-outside))
        chances = density.sum(axis=1)
        self._log_wider = CubicSpline(widths[:, 0], np.log(chances / chances[0]))
        reach = 9 / math.sqrt(2 * df)
        log_sd = np.linspace(-reach - 40 / df, min(reach, 2.5), 500)
        weights = np.exp(df * (log_sd - np.expm1(2 * log_sd) / 2))
        self._sd, self._weights = np.exp(log_sd), weights / weights.sum()

    def above(self, q: ArrayLike) -> Floats:
        wider = np.exp(self._log_wider(np.minimum(np.multiply.outer(q, self._sd), _WIDEST)))
        chance: Floats = np.minimum(wider @ self._weights, 1)
        return chance

    def quantile(self, probability: float) -> float:
        from scipy.optimize import brentq

        return math.exp(brentq(lambda log_q: self.above(math.exp(log_q)) - (1 - probability), -40, 40))
