"""Which cells of a table of counts to withhold, so that no small one follows from the rest and the margins."""

import numpy as np
from numpy.typing import NDArray

from samplestats.core.columns import Codes

Mask = NDArray[np.bool_]


def hidden_parts(counts: Codes, fewest: int) -> Mask:
    """Of parts whose total is known: the small ones and, while those are too few together, the next smallest."""
    hidden = (counts > 0) & (counts < fewest)
    _cover(counts, hidden, fewest)
    return hidden


def hidden_cells(table: Codes, fewest: int) -> Mask:
    """Of a table whose rows' and columns' totals are known, but for those that `hidden_parts` withholds.

    A cell cannot be solved for if it is a corner of a rectangle of withheld cells, since any amount could be moved
    round the rectangle without changing a total. An empty cell is no cover: nothing can be taken from it.
    """
    filled = table > 0
    if not (small := filled & (table < fewest)).any():
        return small
    totals = hidden_parts(table.sum(axis=1), fewest)[:, None] | hidden_parts(table.sum(axis=0), fewest)
    hidden = small | (totals & filled)
    # Rows or columns that are withheld whole cover each other: only what they add up to can be worked out.
    exposed = small & ~totals
    ones = hidden.astype(np.float64)
    rectangles = np.linalg.multi_dot([ones, ones.T, ones]) - ones.sum(axis=1)[:, None] - ones.sum(axis=0) + 1
    for row, column in np.argwhere(exposed & (rectangles == 0)):
        _close_rectangle(table, hidden, row, column)
    for row in np.flatnonzero(exposed.any(axis=1) & ((table * hidden).sum(axis=1) < fewest)):
        _cover(table[row], hidden[row], fewest)
    for column in np.flatnonzero(exposed.any(axis=0)):
        _cover(table[:, column], hidden[:, column], fewest)
    return hidden


def hidden_rows(counts: Codes, sizes: Codes, fewest: int, large: int) -> Mask:
    """For `counts` that any figure of their row gives away, and that point to nobody in a `large` row.

    The rows with a small count and, while those together would be such a row, the next smallest.
    """

    def telling(counts: Codes, sizes: Codes) -> Mask:
        return np.asarray(((counts > 0) & (counts < fewest)).any(axis=-1) & (sizes < large))

    hidden = telling(counts, sizes)
    while telling(counts[hidden].sum(axis=0), sizes[hidden].sum()) and (free := ~hidden & (sizes > 0)).any():
        hidden[np.where(free, sizes, np.inf).argmin()] = True
    return hidden


def _cover(counts: Codes, hidden: Mask, fewest: int) -> None:
    if 0 < counts[hidden].sum() < fewest and (free := ~hidden & (counts > 0)).any():
        hidden[np.where(free, counts, np.inf).argmin()] = True


def _close_rectangle(table: Codes, hidden: Mask, row: int, column: int) -> None:
    """The one that withholds the fewest further respondents."""
    price = np.where(table > 0, table * ~hidden, np.inf)
    prices = price + price[row] + price[:, [column]]
    prices[row], prices[:, column] = np.inf, np.inf
    other_row, other_column = np.unravel_index(prices.argmin(), prices.shape)
    if np.isfinite(prices[other_row, other_column]):
        hidden[np.ix_([row, int(other_row)], [column, int(other_column)])] = True
