"""A column split into groups, which may be matched by subject."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.arrays import rescaled
from samplestats.core.columns import Codes, Floats, filled, level_text, levels, numbers
from samplestats.core.errors import InputError

_MOST_GROUPS, _FEW_GROUPS = 1_000, 8


@dataclass(frozen=True)
class Group:
    values: Floats
    """In the order of the rows."""

    @property
    def n(self) -> int:
        return len(self.values)

    @cached_property
    def ordered(self) -> Floats:
        return np.sort(self.values)

    @cached_property
    def constant(self) -> bool:
        return bool(self.values[0] == self.values[-1] and self.values.min() == self.values.max())

    @cached_property
    def mean(self) -> float:
        return float(self.values[0] if self.constant else self.values.mean())

    @cached_property
    def median(self) -> float:
        parted = np.partition(self.values, self.n // 2)
        return float(parted[: (self.n + 1) // 2].max() + parted[self.n // 2]) / 2

    @cached_property
    def residuals(self) -> Floats:
        return self.values - self.mean

    @cached_property
    def squares(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def variance(self) -> float:
        return self.squares / (self.n - 1) if self.n > 1 else np.nan


@dataclass(frozen=True)
class Groups:
    """Values are in multiples of `unit`, so that their squares stay in range."""

    column: str
    by: str
    levels: list[Any]
    each: list[Group]
    rows: Codes
    """Where in the data the values are, group after group."""
    unit: float
    differences: Group | None = None
    """For matched groups: each subject's later value less the reference."""

    @property
    def names(self) -> list[str]:
        return [level_text(level) for level in self.levels]


def pooled_variance(groups: Sequence[Group]) -> tuple[float, int]:
    """The variance within the groups, and its degrees of freedom."""
    df = sum(group.n - 1 for group in groups)
    return sum(group.squares for group in groups) / df if df else np.nan, df


def read_groups(data: pd.DataFrame, column: str, by: str, matched_on: str | None) -> Groups:
    if len({column, by, matched_on}) < 3:
        raise InputError(None, "One column is chosen twice. The measurement, groups and subjects each need their own.")
    values = numbers(data, column)
    used = ~np.isnan(values) & filled(data, [by] if matched_on is None else [by, matched_on])
    codes, found = levels(data[by], used)
    if not 2 <= len(found) <= _MOST_GROUPS:
        raise InputError("by", f'needs 2 to {_MOST_GROUPS:,} groups with a value, but "{by}" has {len(found):,}.')
    if matched_on is None:
        members = _members(codes, len(found))
    else:
        members = _pairs(data[matched_on] if used.all() else data[matched_on][used], codes, found)
    rows = np.concatenate(members)
    rows = rows if used.all() else np.flatnonzero(used)[rows]
    scaled, unit = rescaled(values[rows])
    each = [Group(part) for part in np.split(scaled, np.cumsum([len(part) for part in members[:-1]]))]
    differences = None if matched_on is None else Group(each[1].values - each[0].values)
    return Groups(column, by, found, each, rows, unit, differences)


def _members(codes: Codes, count: int) -> list[Codes]:
    """The positions in each group. A pass for each is quicker than sorting, where they are few."""
    small = codes.astype(np.uint16)
    if count <= _FEW_GROUPS:
        return [np.flatnonzero(small == code) for code in range(count)]
    return np.split(np.argsort(small, kind="stable"), np.bincount(codes).cumsum()[:-1])


def _pairs(subjects: "pd.Series[Any]", codes: Codes, found: list[Any]) -> list[Codes]:
    """The rows of the subjects that are in both groups: those of the first group, then their partners."""
    if len(found) > 2:
        raise InputError(
            "by", f"has {len(found):,} groups, and a paired test takes two. Use anova with the subject as a term."
        )
    who, names = pd.factorize(subjects)
    slots = who * 2 + codes
    if (counts := np.bincount(slots)).max() > 1:
        subject, group = divmod(int(counts.argmax()), 2)
        raise InputError(
            "subject",
            f'has "{level_text(names[subject])}" more than once in the group "{level_text(found[group])}". '
            "Give each subject one row in each group, such as their average.",
        )
    places = np.full(2 * len(names), -1)
    places[slots] = np.arange(len(slots))
    first, second = places[::2], places[1::2]
    both = (first >= 0) & (second >= 0)
    if both.sum() < 2:
        raise InputError("subject", "has fewer than two subjects with a value in both groups.")
    return [first[both], second[both]]
