"""A plan by attributes as a table of acceptance and rejection numbers, and the verdicts that it gives."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

import pandas as pd

from samplestats.core.errors import InputError

Decision = Literal["accept", "reject", "continue"]

MOST_ITEMS = 1_000_000
MOST_DEFECTS = 10_000


class Row(NamedTuple):
    """After item `n`, accept at a count of at most `accept` and reject at `reject` or more. `None` means not yet."""

    n: int
    accept: int | None
    reject: int | None


class Outcome(NamedTuple):
    decision: Decision
    n: int
    defects: int


@dataclass(frozen=True)
class Limits:
    """Rows in order of item number. No decision is taken at an item that has no row."""

    rows: tuple[Row, ...]

    @classmethod
    def from_rows(cls, rows: Iterable[Mapping[str, int | None]]) -> "Limits":
        """A stored or typed table, refused unless it gives every lot exactly one verdict."""
        table = sorted((_read_row(row) for row in rows if any(v is not None for v in row.values())), key=_item)
        if not table:
            raise InputError("limits", "has no rows. Give at least one, with its acceptance and rejection numbers.")
        for row, following in pairwise(table):
            if row.n == following.n:
                raise InputError("limits", f"has two rows for item {row.n}. Count the items from the first sample on.")
        last = table[-1]
        if last.accept is None or last.reject != last.accept + 1:
            raise InputError(
                "limits",
                f"can leave a lot undecided at item {last.n}. In the last row, reject at one more than you accept at.",
            )
        return cls(tuple(table))

    def to_rows(self) -> list[dict[str, int | None]]:
        return [row._asdict() for row in self.rows]

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=list(Row._fields)).astype("Int64")

    @property
    def longest_run(self) -> int:
        """The item at which every lot is decided."""
        return self.rows[-1].n

    def decide(self, n: int, defects: int) -> Decision:
        """The verdict on a lot, undecided so far, that has `defects` in all after `n` items."""
        row = self.rows[self._position(n)]
        if n < row.n:
            return "continue"
        if row.accept is not None and defects <= row.accept:
            return "accept"
        return "reject" if row.reject is not None and defects >= row.reject else "continue"

    def good_items_to_accept(self, n: int, defects: int) -> int | None:
        """How many more good items in a row would accept the lot. `None` if no number of them would."""
        for row in self.rows[self._position(n) :]:
            if row.accept is not None and defects <= row.accept:
                return max(row.n - n, 0)
            if row.reject is not None and defects >= row.reject:
                break
        return None

    def follow(self, counts: Iterable[int]) -> Outcome:
        """Apply the plan to each item's count in turn. Nothing after the verdict is read."""
        n = defects = 0
        for n, count in enumerate(counts, start=1):
            defects += count
            if (decision := self.decide(n, defects)) != "continue":
                return Outcome(decision, n, defects)
        return Outcome("continue", n, defects)

    def _position(self, n: int) -> int:
        return min(bisect_left(self.rows, n, key=_item), len(self.rows) - 1)


def _item(row: Row) -> int:
    return row.n


def _read_row(row: Mapping[str, int | None]) -> Row:
    n, accept, reject = row.get("n"), row.get("accept"), row.get("reject")
    if n is None or not 1 <= n <= MOST_ITEMS:
        raise InputError("limits", f"needs an item number from 1 to {MOST_ITEMS:,} in every row.")
    if accept is not None and accept < 0:
        accept = None
    if reject is not None and reject <= (accept or 0):
        raise InputError("limits", f"rejects at {reject} after item {n}. Give a number above {accept or 0}.")
    if max(accept or 0, reject or 0) > MOST_DEFECTS:
        raise InputError("limits", f"counts past {MOST_DEFECTS:,} at item {n}. Give smaller numbers.")
    return Row(n, accept, reject)
