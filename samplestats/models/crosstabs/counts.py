"""Rows counted by stratum, group and level."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.columns import Codes, Floats, filled, level_text, levels, numbers
from samplestats.core.errors import InputError

_MOST_LEVELS, _MOST_CELLS, _MOST_COUNTED = 200, 5_000_000, 10_000_000_000


@dataclass(frozen=True)
class Counts:
    column: str
    by: str
    within: str | None
    strata: list[Any]
    groups: list[Any]
    levels: list[Any]
    layers: Floats
    """Strata by groups by levels. Without strata there is one layer."""
    rows: Codes
    n_dropped: int

    @cached_property
    def pooled(self) -> Floats:
        table: Floats = self.layers.sum(axis=0)
        return table

    @cached_property
    def expected(self) -> Floats:
        return expected_counts(self.pooled)

    @cached_property
    def residuals(self) -> Floats:
        """Adjusted, so that each is standard normal when the columns are independent."""
        shares = self.pooled / self.pooled.sum()
        variance = self.expected * np.outer(1 - shares.sum(axis=1), 1 - shares.sum(axis=0))
        residuals: Floats = (self.pooled - self.expected) / np.sqrt(variance)
        return residuals

    @property
    def two_by_two(self) -> bool:
        return self.pooled.shape == (2, 2)

    @property
    def names(self) -> tuple[list[str], list[str]]:
        return [*map(level_text, self.groups)], [*map(level_text, self.levels)]


def expected_counts(table: Floats) -> Floats:
    expected: Floats = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return expected


def read_counts(data: pd.DataFrame, column: str, by: str, strata: str | None, count: str | None) -> Counts:
    named = [name for name in (strata, by, column, count) if name is not None]
    if len(set(named)) < len(named):
        raise InputError(None, "One column is chosen twice. The outcome, groups, strata and counts need one each.")
    complete = filled(data, named)
    weights = None if count is None else _frequencies(data, count)
    used = complete if weights is None else complete & (weights > 0)
    coded = {name: levels(data[name], used) for name in named if name != count}
    for parameter, name in (("by", by), ("column", column)):
        if not 2 <= (found := len(coded[name][1])) <= _MOST_LEVELS:
            raise InputError(parameter, f'needs 2 to {_MOST_LEVELS} levels, but "{name}" has {found:,} in use.')
    shape = [len(found) for _, found in coded.values()]
    if math.prod(shape) > _MOST_CELLS:
        raise InputError("strata", f"makes a table of more than {_MOST_CELLS:,} cells. Merge some levels.")
    cells = np.ravel_multi_index([codes for codes, _ in coded.values()], shape)
    layers = np.bincount(cells, None if weights is None else weights[used], math.prod(shape)).astype(float)
    return Counts(
        column=column,
        by=by,
        within=strata,
        strata=[] if strata is None else coded[strata][1],
        groups=coded[by][1],
        levels=coded[column][1],
        layers=layers.reshape(-1, *shape[-2:]),
        rows=np.flatnonzero(used),
        n_dropped=int(np.count_nonzero(~complete)),
    )


def _frequencies(data: pd.DataFrame, count: str) -> Floats:
    values = np.nan_to_num(numbers(data, count, "count"))
    if (wrong := (values < 0) | (values != values.round())).any():
        raise InputError(
            "count",
            f"must hold whole numbers from 0 up, but row {wrong.argmax() + 1} has {values[wrong][0]:g}. "
            "For survey weights, use survey_crosstab.",
        )
    if values.sum() > _MOST_COUNTED:
        raise InputError("count", f"adds up to more than {_MOST_COUNTED:,}. Check that it holds counts.")
    return values
