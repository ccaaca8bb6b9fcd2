"""What is resampled: units (rows or whole clusters), each within its stratum."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from samplestats.core.columns import Codes, Floats, level_text
from samplestats.core.errors import InputError


@dataclass(frozen=True)
class Labels:
    """A column that sorts rows into levels."""

    column: str
    codes: Codes
    levels: Sequence[Any]

    def name(self, row: int) -> str:
        return f'"{level_text(self.levels[self.codes[row]])}" of "{self.column}"'


@dataclass(frozen=True)
class Design:
    unit: Codes
    """Each row's unit. Units are numbered stratum by stratum."""
    sizes: Codes
    """The number of units in each stratum."""
    clustered: bool = False

    @property
    def units(self) -> int:
        return int(self.sizes.sum())

    @property
    def noun(self) -> str:
        return "clusters" if self.clustered else "rows"

    @property
    def df(self) -> int:
        return self.units - len(self.sizes)

    @property
    def starts(self) -> Codes:
        return np.cumsum(self.sizes) - self.sizes

    def each_unit(self, by_stratum: Floats) -> Floats:
        return by_stratum if len(self.sizes) == 1 else np.repeat(by_stratum, self.sizes, axis=-1)

    def totals(self, features: Sequence[Floats]) -> Floats:
        """Each feature of the rows, added up within each unit."""
        return np.stack([np.bincount(self.unit, feature) for feature in features])

    def centred(self, by_unit: Floats) -> Floats:
        """Departures from the stratum's mean, which are exactly 0 where a stratum is constant."""
        shifted = by_unit - self.each_unit(by_unit[..., self.starts])
        shifted -= self.each_unit(np.add.reduceat(shifted, self.starts, axis=-1) / self.sizes)
        return shifted


def design_of(rows: int, *, strata: Labels | None, clusters: Labels | None, groups: Labels | None) -> Design:
    """Cluster labels count within their stratum. Groups are resampled apart, unless a cluster has rows in both."""
    stratum = np.zeros(rows, dtype=np.intp) if strata is None else strata.codes
    unit, first = np.arange(rows), np.arange(rows)
    if clusters is not None:
        _, first, unit = np.unique(stratum * len(clusters.levels) + clusters.codes, True, True)
    if groups is not None:
        _check_groups(groups, unit, "row" if clusters is None else "cluster")
        if (groups.codes[first][unit] == groups.codes).all():
            stratum = stratum * 2 + groups.codes
        else:
            groups = None
    sizes = np.bincount(stratum[first])
    if (sizes == 1).any():
        row = int(np.argmax(sizes[stratum] == 1))
        raise _lone_unit(row, strata=strata, clusters=clusters, groups=groups)
    if len(sizes) > 1:
        place = np.empty_like(first)
        place[np.argsort(stratum[first], kind="stable")] = np.arange(len(first))
        unit = place[unit]
    return Design(unit, sizes[sizes > 0], clustered=clusters is not None)


def _check_groups(groups: Labels, unit: Codes, noun: str) -> None:
    for code in (0, 1):
        if not np.ptp(unit[member := groups.codes == code]):
            name = groups.name(int(member.argmax()))
            raise InputError("groups", f"has only one {noun} in {name}. Each group needs at least two.")


def _lone_unit(row: int, *, strata: Labels | None, clusters: Labels | None, groups: Labels | None) -> InputError:
    noun = "row" if clusters is None else "cluster"
    if strata is None:
        return InputError(
            "data" if clusters is None else "clusters", f"has only one {noun}. Resampling needs at least two."
        )
    where = strata.name(row) + ("" if groups is None else f" within {groups.name(row)}")
    return InputError(
        "strata", f"has only one {noun} in {where}, which shows no variation. Merge it with a similar stratum."
    )
