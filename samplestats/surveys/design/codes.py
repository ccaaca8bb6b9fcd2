"""Groups of rows as integer codes, built without sorting the rows."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats.core.columns import Codes, Floats
from samplestats.core.errors import InputError

Mask = NDArray[np.bool_]


class Crossing(NamedTuple):
    """The combinations of two codes that occur."""

    codes: Codes
    """Each row's combination."""
    outer: Codes
    """Each combination's first code."""
    inner: Codes
    """Each combination's second code."""

    @property
    def size(self) -> int:
        return len(self.outer)


def cross(outer: Codes, outer_size: int, inner: Codes, inner_size: int, *, ordered: bool = False) -> Crossing:
    """Number the pairs that occur; in order of `outer`, then `inner`, if `ordered`."""
    key = inner if outer_size == 1 else outer if inner_size == 1 else outer * inner_size + inner
    codes, found = _renumber(key, outer_size * inner_size, ordered=ordered)
    return Crossing(codes, *np.divmod(found, inner_size))


def _renumber(key: Codes, size: int, *, ordered: bool = False) -> tuple[Codes, Codes]:
    """Codes without gaps, and the key that each stands for."""
    if size > 4 * len(key):
        return pd.factorize(key, sort=ordered)
    seen = np.zeros(size, dtype=np.bool_)
    seen[key] = True
    found = np.flatnonzero(seen)
    return key if len(found) == size else (np.cumsum(seen) - 1)[key], found


def label_codes(series: "pd.Series[Any]") -> tuple[Codes, int]:
    """Codes for labels whose order does not matter (-1 for a blank), and a number above them all."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        return np.asarray(series.cat.codes, dtype=np.intp), len(series.cat.categories)
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "ib":
        values = np.asarray(series, dtype=np.intp)
        if values.min() >= 0 and (top := int(values.max())) < len(values):  # They serve as they are, unhashed.
            return values, top + 1
    codes, found = pd.factorize(series)
    return codes, len(found)


def alike_rows(data: pd.DataFrame, columns: Iterable[str]) -> tuple[Codes, Codes]:
    """A code for each row, shared by those that agree on all `columns`, and one row for each code."""
    key, size = np.zeros(len(data), dtype=np.intp), 1
    for column in columns:
        if size > 2**31:
            key, found = _renumber(key, size)
            size = len(found)
        codes, count = label_codes(data[column])
        key *= count + 1
        key += codes
        key += 1
        size *= count + 1
    key, found = _renumber(key, size)
    member = np.empty(len(found), dtype=np.intp)
    member[key] = np.arange(len(key))
    return key, member


def refuse_blanks(blank: Mask, column: str, parameter: str) -> None:
    if blank.any():
        raise InputError(parameter, f'"{column}" is missing in row {blank.argmax() + 1}. Fill it in or remove the row.')


def sums(codes: Codes, values: Floats, size: int) -> Floats:
    return np.bincount(codes, values, size).astype(np.float64, copy=False)
