"""The groups that are estimated separately. Rows outside them stay in the design and score zero."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats.core.columns import Codes, Floats, levels
from samplestats.core.errors import InputError
from samplestats.surveys.design.codes import Mask, cross, sums
from samplestats.surveys.design.sample import Design

T = TypeVar("T", bound=np.generic)

Columns = dict[str, Any]
"""A table that is not yet a data frame, which costs more to make than a small wave's estimates do."""

_MOST_ESTIMATES = 1_000_000


@dataclass(frozen=True)
class Domains:
    used: Mask
    codes: Codes
    """Each used row's domain."""
    size: int
    labels: Mapping[str, "pd.Index[Any]"]
    """Each domain's level of each `by` column."""

    def pick(self, by_row: NDArray[T]) -> NDArray[T]:
        """The values of the used rows."""
        return by_row if len(self.codes) == len(by_row) else by_row[self.used]

    def sums(self, values: Floats) -> Floats:
        return sums(self.codes, values, self.size)

    @cached_property
    def n(self) -> Codes:
        return np.bincount(self.codes, minlength=self.size)

    def require_room(self, estimates_each: int) -> None:
        if self.size * estimates_each > _MOST_ESTIMATES:
            raise InputError("by", f"gives more than {_MOST_ESTIMATES:,} estimates. Split by fewer groups.")

    def columns(self, keys: Mapping[str, Collection[Any]], figures: Mapping[str, NDArray[Any]]) -> Columns:
        """A row for each domain and key. A figure is keys by domains, or has one value for each domain."""
        each = max(map(len, keys.values()), default=1)
        for name in self.labels.keys() & {*keys, *figures}:
            raise InputError("by", f'names "{name}", which is also a column of the result. Rename it in the data.')
        columns: Columns = {name: labels.repeat(each) for name, labels in self.labels.items()}
        columns |= {name: list(values) * self.size for name, values in keys.items()}
        return columns | {
            name: values.T.flatten() if values.ndim > 1 else values.repeat(each) for name, values in figures.items()
        }


def stacked(parts: Mapping[Any, Columns], name: str) -> pd.DataFrame:
    """One table from several, with a first column `name` that says which each row is from."""
    columns = {
        column: np.concatenate([part[column] for part in parts.values()]) for column in next(iter(parts.values()))
    }
    keys = np.repeat(list(parts), [len(part["estimate"]) for part in parts.values()])
    return pd.DataFrame({name: keys} | columns, copy=False)


def read_domains(data: pd.DataFrame, design: Design, by: list[str] | None, answered: Mask) -> Domains:
    """The groups of `by` among the rows that are `answered` and have some weight."""
    split = {column: levels(data[column]) for column in by or []}
    used = answered & (design.weights > 0)
    for codes, _ in split.values():
        used &= codes >= 0
    if not (count := np.count_nonzero(used)):
        raise InputError("data", "has no row with a weight above 0 and an answer in every column used.")
    domain, size = np.zeros(count, dtype=np.intp), 1
    labels: dict[str, pd.Index[Any]] = {}
    for column, (codes, found) in split.items():
        crossing = cross(domain, size, codes if count == len(used) else codes[used], len(found), ordered=True)
        domain, size = crossing.codes, crossing.size
        labels = {name: earlier[crossing.outer] for name, earlier in labels.items()}
        labels[column] = pd.Index(found)[crossing.inner]
    return Domains(used, domain, size, labels)
