"""What the bootstrap needs of a statistic."""

from dataclasses import dataclass

import numpy as np

from samplestats.core.columns import Floats
from samplestats.inference.resampling.design import Design


@dataclass(frozen=True)
class Replicates:
    """A statistic in its working scale, on the data and on each resample. NaN marks where it does not exist."""

    estimate: float
    values: Floats
    errors: tuple[float, Floats] | None = None
    """The standard error of the estimate and of each value, or one multiple of them all."""


@dataclass(frozen=True, kw_only=True)
class Statistic:
    """It works in a scale where no unit or offset costs digits, and is reported as `offset + unit * value`."""

    design: Design
    offset: float = 0.0
    unit: float = 1.0
    resolution: float = 0.0
    """Differences up to this size in the working scale are rounding error."""

    def replicate(self, resamples: int, seed: int, *, with_errors: bool) -> Replicates:
        raise NotImplementedError

    def jackknife(self) -> Floats:
        """The statistic without each unit in turn."""
        raise NotImplementedError

    def acceleration(self) -> float:
        """A sixth of the skewness of the statistic's linear part, from the jackknife within each stratum."""
        left_out = self.jackknife()
        if not (defined := np.isfinite(left_out)).all():
            left_out = np.where(defined, left_out, np.median(left_out[defined]) if defined.any() else 0)
        influence = -self.design.centred(left_out) * self.design.each_unit(1 - 1 / self.design.sizes)
        if not (largest := np.abs(influence).max()):
            return 0.0
        influence /= largest
        squares = influence * influence
        return float((squares * influence).sum() / (6 * squares.sum() ** 1.5))
