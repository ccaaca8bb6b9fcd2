"""Finding the column that says which lifetimes have not ended: by its name and words, or by where its rows lie."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.columns import level_text, levels
from samplestats.inference.fitting import status_words as known
from samplestats.inference.fitting.status_words import words

MOST_STATES = 12
_FIRST_ROWS = 200


@dataclass(frozen=True)
class Status:
    column: str
    levels: Sequence[str]
    marks: Sequence[str] = ()
    """What it holds for those that have not failed. Empty if that is open."""

    def contradicts(self, marks: Sequence[Any] | None) -> bool:
        """Whether these marks, or without any the usual 1, seem to be those of the failures."""
        return bool(self.marks) and (set(map(level_text, marks or ())) or {"1", "True"}).isdisjoint(self.marks)


def statuses(data: pd.DataFrame, column: str) -> list[Status]:
    """The columns that may be the status of `column`, the likeliest first."""
    columns = {name: cells for name, cells in data.items() if isinstance(name, str)}
    numeric = [name for name, cells in columns.items() if cells.dtype.kind in "iuf"]
    states = {name: found for name, cells in columns.items() if name != column and (found := _states(cells))}
    return by_name(numeric, states).get(column) or list(by_rows(data, column, states))


def _states(cells: "pd.Series[Any]") -> list[str]:
    cells = cells.astype(str) if cells.dtype == object else cells
    if cells.head(_FIRST_ROWS).nunique() > MOST_STATES or len(found := cells.dropna().unique()) > MOST_STATES:
        return []
    return sorted(map(level_text, found))


def by_name(
    numeric: Sequence[str], states: Mapping[str, Sequence[str]], *, are_lifetimes: bool = False
) -> dict[str, list[Status]]:
    """The possible statuses of each `numeric` column. `states` has the levels of the columns that have few.

    If some are named like times, a status belongs to those alone. Beside a lifetime, any of two values may be it,
    unless they are plainly groups.
    """
    lives = {name for name in numeric if are_lifetimes or known.LIFE.search(words(name))}
    times = [name for name in numeric if name in lives or known.TIME.search(words(name))]
    named = [each for name, found in states.items() if (each := _read(name, found, timed=bool(times)))]
    named.sort(key=lambda each: not each.marks)
    pairs = [Status(name, found) for name, found in states.items() if len(found) == 2 and not _are_groups(name, found)]
    return {
        name: [each for each in (named or pairs * (name in lives)) if each.column != name] for name in times or numeric
    }


def _are_groups(name: str, pair: Sequence[str]) -> bool:
    """Its values outrank its name, since a "type" may be failure or suspension."""
    spelled = sorted(map(words, pair))
    if known.GROUPS.fullmatch("/".join(spelled)):
        return True
    telling = (known.FAILED, known.CENSORED, known.RUNNING)
    return bool(known.GROUPING.search(words(name))) and not any(
        pattern.fullmatch(level) for pattern in telling for level in spelled
    )


def by_rows(data: pd.DataFrame, column: str, states: Mapping[str, Sequence[str]]) -> Iterator[Status]:
    """In any language: a test that was stopped has all its survivors, and no others, at the highest value."""
    pairs = [name for name, found in states.items() if len(found) == 2]
    if not pairs or data[column].dtype.kind not in "iuf":
        return
    values = data[column].to_numpy(np.float64, na_value=np.nan)
    known_rows = ~np.isnan(values)
    highest = values[known_rows] == values[known_rows].max(initial=0)
    if highest.sum() < 2 or len(np.unique(values[known_rows][~highest][:_FIRST_ROWS])) < 3:
        return
    for name in pairs:
        codes, found = levels(data[name], known_rows)
        if (code := codes[highest.argmax()]) >= 0 and np.array_equal(codes == code, highest):
            yield Status(name, states[name], [level_text(found[code])])


def _read(name: str, found: Sequence[str], *, timed: bool) -> Status | None:
    """Beside a column that is not named like a time, only the plainest words count."""
    title, spelled = words(name), {level: words(level) for level in found}
    is_state = timed and bool(known.STATE.fullmatch(title))

    def those(*patterns: re.Pattern[str]) -> list[str]:
        return [level for level in found if any(pattern.fullmatch(spelled[level]) for pattern in patterns)]

    yes, no = ([level for level in found if spelled[level] in answers] for answers in (known.YES, known.NO))
    is_flag, flag = len(yes + no) == len(found), title.removeprefix("is ")
    if is_flag and yes and known.CENSORED.fullmatch(flag):
        # A concentration that is "censored" is more likely below its limit.
        return Status(name, found, yes * timed)
    runs, ends = known.RUNNING.fullmatch(flag), known.FLAG_OF_AN_END.fullmatch(title)
    if is_flag and timed and yes and no and (runs or ends):
        return Status(name, found, yes if runs else no)
    running, failed = those(known.CENSORED, known.RUNNING, *[known.SOUND] * is_state), those(known.FAILED)
    if running and (failed or those(known.CENSORED)):
        # A third word, such as "removed", may be a failure or not.
        return Status(name, found, running if len(running) + max(len(failed), 1) >= len(found) else ())
    return Status(name, found) if timed and (is_state or runs or ends) and len(found) == 2 else None
