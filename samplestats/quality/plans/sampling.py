"""How counts arise as items are drawn.

Under every model, the chance of a count after n items is the number of orders in which it can arise times the chance
of one such order. Only the second factor depends on the lot's quality.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from samplestats.core.columns import Floats
from samplestats.core.errors import InputError

Counts = NDArray[np.int64]
LogChance = Callable[[Counts | int, Counts | int], Floats]

# Stands for the logarithm of zero. It is finite, so that sums and differences of it are never NaN.
_NEVER = -1e4


def _log(values: Floats | float) -> Floats:
    return np.where(np.greater(values, 0), np.log(np.maximum(values, 1e-300)), _NEVER)


@dataclass(frozen=True)
class Sampling:
    model: str
    lot_size: int | None = None

    def __post_init__(self) -> None:
        if self.model == "hypergeometric" and self.lot_size is None:
            raise InputError("lot_size", "is missing. A plan for one exact lot needs the number of items in it.")

    @property
    def counts_defects(self) -> bool:
        """Whether one item can add more than one to the count."""
        return self.model == "poisson"

    @property
    def finite_lot(self) -> int | None:
        """The lot's size, if drawing an item changes what is left."""
        return self.lot_size if self.model == "hypergeometric" else None

    def log_orders(self, n: Counts | int, count: Counts | int) -> Floats:
        """The log of the number of orders, for counts that `n` items can reach."""
        ways = count * _log(np.asarray(n, float)) if self.counts_defects else gammaln(n + 1) - gammaln(n - count + 1)
        return np.asarray(ways - gammaln(count + 1))

    def log_chance(self, p: float, most_items: int) -> LogChance:
        """The log chance of one order at quality `p`, as a function of items and count."""
        log_p = _log(p)
        if self.counts_defects:
            return lambda n, count: count * log_p - n * p
        if (size := self.finite_lot) is None:
            log_q = np.log1p(-p) if p < 1 else _NEVER
            return lambda n, count: count * log_p + (n - count) * log_q
        drawn = np.arange(most_items)
        bad, good, either = (
            np.concatenate([[0.0], np.cumsum(_log((stock - drawn) / size))])
            for stock in (round(p * size), size - round(p * size), size)
        )
        return lambda n, count: np.asarray(bad[count] + good[n - count] - either[n])
