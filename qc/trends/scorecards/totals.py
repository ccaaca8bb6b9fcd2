"""Lots added up, and the figures that follow from the sums."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from samplestats.quality.suppliers.rates import Interval, gaffke_interval, items_saved, mean_rate, pooled_interval

_SUMS = ("lots", "accepted", "items", "defective", "single_items", "compared_items")


@dataclass
class Totals:
    lots: int = 0
    accepted: int = 0
    items: int = 0
    defective: int = 0
    single_items: int = 0
    """What single plans would have taken, for the lots whose plans have such a rival."""
    compared_items: int = 0
    """What those lots did take."""
    rates: Counter[float] = field(default_factory=Counter)
    """The number of lots at each estimate."""
    per_item: Counter[float] = field(default_factory=Counter)
    defects: Counter[str] = field(default_factory=Counter)

    def stored(self) -> dict[str, Any]:
        counters = {name: list(getattr(self, name).items()) for name in ("rates", "per_item", "defects")}
        return {name: getattr(self, name) for name in _SUMS} | counters

    @classmethod
    def of(cls, stored: Iterable[dict[str, Any]]) -> "Totals":
        months = list(stored)
        sums: dict[str, Any] = {name: sum(month[name] for month in months) for name in _SUMS}
        totals = cls(**sums)
        for name in ("rates", "per_item", "defects"):
            counter = getattr(totals, name)
            for month in months:
                for key, number in month[name]:
                    counter[key] = counter.get(key, 0) + number
        return totals

    @property
    def rejected(self) -> int:
        return self.lots - self.accepted

    @property
    def rate(self) -> float | None:
        return mean_rate(self.rates) if self.lots else None

    @property
    def defects_per_item(self) -> float | None:
        return mean_rate(self.per_item) if self.per_item else None

    @cached_property
    def interval(self) -> Interval | None:
        return gaffke_interval(self.rates) if self.lots else None

    @cached_property
    def steady_interval(self) -> Interval | None:
        return pooled_interval(self.defective, self.items) if self.lots else None

    @property
    def items_saved(self) -> int | None:
        return self.single_items - self.compared_items if self.single_items else None

    @property
    def share_saved(self) -> float | None:
        return items_saved(self.single_items, self.compared_items) if self.single_items else None
