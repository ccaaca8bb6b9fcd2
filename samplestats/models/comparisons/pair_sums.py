"""Order statistics of all sums of two sorted arrays, without forming the sums."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samplestats.core.columns import Codes, Floats

_FEW = 100_000
_GRID = 150


@dataclass(frozen=True)
class _Cut:
    """For each row of the matrix of sums, the column at which they pass `value`; and how many come before."""

    value: float
    columns: Codes
    count: int


class PairSums:
    """The sums `falling[i] + rising[j]` with `j` from `first[i]` on.

    Counting the sums below a value takes one binary search a row. The count is nearly linear over a short stretch,
    so interpolation closes in on a rank in a few counts. Where it does not, as with ties, the stretch is halved.
    """

    def __init__(self, falling: Floats, rising: Floats, first: Codes) -> None:
        self.falling, self.rising, self.skipped = falling, rising, int(first.sum())
        self.size = len(falling) * len(rising) - self.skipped
        self.cuts = [
            _Cut(falling[-1] + rising[0], first, 0),
            _Cut(falling[0] + rising[-1], np.full(len(falling), len(rising)), self.size),
        ]

    def at(self, ranks: Sequence[int]) -> list[float]:
        """The sums with these ranks, which count from 0."""
        if self.size > _FEW:
            spaced = (np.arange(_GRID) + 0.5) / _GRID
            rough = np.add.outer(*(side[(spaced * len(side)).astype(int)] for side in (self.falling, self.rising)))
            around = np.clip([min(ranks) / self.size - 0.003, max(ranks) / self.size + 0.003], 0, 1)
            for value in np.quantile(rough, around):
                self._cut(value, self.cuts[0], self.cuts[1])
        found: dict[int, float] = {}
        for rank in ranks:
            if rank not in found:
                found |= self._select(rank)
        return [found[rank] for rank in ranks]

    def _cut(self, value: float, low: _Cut, high: _Cut, slack: Floats | float = 0) -> _Cut:
        limits = value - self.falling + slack
        if abs(value - low.value) < len(limits) * (high.value - low.value) / max(high.count - low.count, 1):
            # Few sums lie between the two cuts, so most rows need no search.
            columns = low.columns.copy()
            moved = np.flatnonzero(self.rising.take(columns, mode="clip") <= limits)
            columns[moved] = np.searchsorted(self.rising, limits[moved], side="right")
        else:
            columns = np.searchsorted(self.rising, limits, side="right")
        columns.clip(low.columns, high.columns, out=columns)
        self.cuts.append(_Cut(value, columns, int(columns.sum()) - self.skipped))
        return self.cuts[-1]

    def _around(self, rank: int) -> tuple[_Cut, _Cut]:
        return (
            max((cut for cut in self.cuts if cut.count <= rank), key=lambda cut: cut.count),
            min((cut for cut in self.cuts if cut.count > rank), key=lambda cut: cut.count),
        )

    def _select(self, rank: int) -> dict[int, float]:
        """The sum with this rank, and the next if it is at hand, as a median needs both."""
        before = np.inf
        while True:
            low, high = self._around(rank)
            between = high.count - low.count
            if between <= _FEW:
                rest = np.partition(self._between(low, high), rank - low.count)[rank - low.count :]
                return {rank: float(rest[0])} | ({rank + 1: float(rest[1:].min())} if len(rest) > 1 else {})
            if between < before / 4:
                last, margin = low, max(_FEW / 10, between / 1_200)
                for aim in (rank - margin, rank + margin):
                    if low.count < aim < high.count:
                        value = low.value + (high.value - low.value) * (aim - low.count) / between
                        last = self._cut(value, last, high)
            else:
                middle = float(np.sort(self._between(low, high, every=between // 200))[100])
                rounding = 4 * np.spacing(np.maximum(np.abs(self.falling), abs(middle)))
                if self._cut(middle, low, high, -rounding).count <= rank < self._cut(middle, low, high, rounding).count:
                    return {rank: middle}
            before = between

    def _between(self, low: _Cut, high: _Cut, every: int = 1) -> Floats:
        crossed = np.flatnonzero(high.columns > low.columns)
        last = high.columns[crossed]
        widths = last - low.columns[crossed]
        ends = widths.cumsum()
        places = np.arange(0, ends[-1], every)
        rows = np.repeat(np.arange(len(ends)), widths) if every == 1 else np.searchsorted(ends, places, side="right")
        sums: Floats = self.falling[crossed][rows] + self.rising[(last - ends)[rows] + places]
        return sums
