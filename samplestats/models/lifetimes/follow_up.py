"""The rows of a survival analysis, latest first, so that those at risk at any time come before all others."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats.core.columns import Codes, Floats, filled, levels, numbers
from samplestats.core.errors import InputError
from samplestats.core.model_matrix import DesignMatrix, design_matrix

_MOST_GROUPS = 50
TIED = 1e-10
"""Times this close, for their size, are one time: an end less a start is seldom right in its last digits."""


@dataclass(frozen=True)
class FollowUp:
    """Within one time the censored rows come first, since they outlast its events."""

    time: Floats
    event: NDArray[np.bool_]
    codes: Codes
    groups: list[Any]
    rows: Codes
    terms: list[str]
    x: Floats
    """The formula's columns, if there is one."""


def read_follow_up(
    data: pd.DataFrame, time: str, event: str, by: str | None, formula: str | None, categorical: list[str]
) -> FollowUp:
    times, events = numbers(data, time, "time"), numbers(data, event, "event")
    if (wrong := (events != 0) & (events != 1) & ~np.isnan(events)).any():
        raise InputError(
            "event",
            f"must be 1 where the event happened and 0 where it had not yet, but row {wrong.argmax() + 1} of "
            f'"{event}" has {events[wrong][0]:g}. Recode the column.',
        )
    if (wrong := times < 0).any():
        raise InputError("time", f"cannot be negative, but row {wrong.argmax() + 1} has {times[wrong][0]:g}.")
    used = ~np.isnan(times + events) & filled(data, [] if by is None else [by])
    if not used.any():
        raise InputError("time", "has no row with a value in every column that is used.")
    model = None if formula is None else _design(data, time, formula, categorical, used)
    used = model.used if model else used
    rows = np.flatnonzero(used)
    codes, groups = np.zeros(len(rows), dtype=np.intp), ["All"]
    if by is not None:
        codes, groups = levels(data[by], used)
    if len(groups) > _MOST_GROUPS:
        raise InputError("by", f"has {len(groups):,} groups, and the limit is {_MOST_GROUPS}. Merge some.")
    order, times = _latest_first(times[rows], events[rows] == 1)
    x = model.x[order, 1:] if model else np.empty((len(rows), 0))
    rows = rows[order]
    return FollowUp(times, events[rows] == 1, codes[order], groups, rows, model.names[1:] if model else [], x)


def _latest_first(times: Floats, happened: NDArray[np.bool_]) -> tuple[Codes, Floats]:
    """The order of the rows, and their times in it, made equal where they are `TIED`."""
    # Floats from 0 up sort as their bits do, which leaves the sign's bit free to break ties.
    order = np.argsort(~(times.view(np.uint64) << 1 | ~happened))
    times = times[order]
    starts = np.append(True, times[1:] < times[:-1] * (1 - TIED))
    if np.array_equal(starts[1:], times[1:] < times[:-1]):
        return order, times
    ranks = starts.cumsum() - 1
    return order[np.argsort(2 * ranks + happened[order], kind="stable")], times[starts][ranks]


def _design(
    data: pd.DataFrame, time: str, formula: str, categorical: list[str], among: NDArray[np.bool_]
) -> DesignMatrix:
    """The baseline hazard plays the intercept's part, so the matrix is coded as with one."""
    left, _, right = formula.partition("~") if "~" in formula else ("", "", formula)
    if left.strip(" `") not in ("", time):
        raise InputError("formula", "takes nothing before ~, as the time has its own field. Write it like ~ age + sex.")
    response = time.replace("`", "'")
    model = design_matrix(f"`{response}` ~ {right}", data.rename(columns={time: response}), categorical, among=among)
    if not (model.formula.terms and model.formula.intercept):
        raise InputError("formula", "needs at least one column, and takes no 0 or -1. Write it like ~ age + sex.")
    model.require_full_rank()
    return model


@dataclass(frozen=True)
class RiskSets:
    """One entry for each time with an event, latest first."""

    before: Codes
    """How many rows outlast it."""
    at_risk: Codes

    @classmethod
    def of(cls, time: Floats, event: NDArray[np.bool_]) -> "RiskSets":
        goes_on = event[:-1] & (time[1:] == time[:-1])
        first, last = event & ~np.append(False, goes_on), event & ~np.append(goes_on, False)
        return cls(np.flatnonzero(first), np.flatnonzero(last) + 1)

    @property
    def events(self) -> Codes:
        return self.at_risk - self.before
