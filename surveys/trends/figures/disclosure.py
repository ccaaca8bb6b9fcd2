"""Which figures a viewer does not get: those of small cells, and those that would give one away by subtraction.

A cell is the respondents of one wave who are in one group, pass the filters and gave one answer. A figure is judged in
each table that it is a part of: its question by the split, and by each filter's question with the rest in place.
A switch leaves "don't know" and "refused" out of the base, so no other cell can cover them: a few of them in a small
group close the whole group.

That one or two in a large base said "don't know", left a blank or chose a rare point names nobody. But each split would
say which group they are in, and many splits would add up to their record. So no table may place them.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.columns import Codes
from samplestats.core.result import FEW_ROWS
from surveys.questionnaire.codebook import Entry
from surveys.questionnaire.models import Kind
from surveys.trends.figures.rows import Rows
from surveys.trends.figures.selection import Mask, Selection
from surveys.trends.figures.suppression import hidden_cells, hidden_parts, hidden_rows
from surveys.trends.query import Query

_MOST_POINTS = 12
"""A mean of more different values is not searched for what it tells of each."""
_LARGE_BASE = 10
"""In smallest cells. Most scales have a rare end, and among so many people its count points to nobody."""
_MOST_COUNTS = 5_000_000


@dataclass(frozen=True)
class _Table:
    """Counts of the answers to the question, for each answer to `entry`."""

    entry: Entry
    counts: Codes
    unplaced: int
    """How many it leaves out for having no answer to `entry`."""
    group: int | None = None
    wanted: Mask | None = None
    """For a filter: the group within which it counts, and the rows that it keeps."""

    def carry_over(self, own: Mask, by_group: Mask) -> None:
        """Add what it withholds, by its own rows, to what the split withholds."""
        if self.wanted is None:
            by_group |= own
        else:
            by_group[self.group] |= own[self.wanted].any(axis=0)


def withhold(estimates: list[dict[str, Any]], query: Query, selection: Selection, rows: Rows, fewest: int) -> None:
    """Mark each of `estimates`, which are in order of wave, as `withheld` or not."""
    groups = selection.answers.groups
    place = {None: 0} if groups is None else {code: at for at, code in enumerate(groups.categories)}
    for wave, cells in groupby(estimates, lambda row: row["wave"]):
        shown = _shown(query, selection, rows, wave, fewest)
        for cell in cells:
            is_open = shown and shown[cell.get("level")][place[cell.get("group")]]
            cell["withheld"] = not (is_open and cell.get("count", cell["n"]) >= fewest)


def _shown(query: Query, selection: Selection, rows: Rows, wave: int, fewest: int) -> dict[str | None, Mask]:
    """For each level, the groups in which it gives no other cell away. Empty if nothing may be shown."""
    span, levels = rows.series.spans[wave], selection.answers.levels
    weighted = rows.series.waves[wave].design.weights > 0
    counted = selection.given[span] & weighted
    values = selection.answers.values[span]
    codes, width = (values, len(next(iter(levels.values())))) if levels else _points(values)
    if not (tables := list(_tables(query, selection, span, counted, codes, width))):
        return {}
    closed = _judged(tables, np.ones((width, 1), np.intp), query, fewest)[:, 0] | _covering_the_unplaced(tables, fewest)
    marks = selection.non_answers[span]
    blank = marks.max(initial=0) + 1
    if (kinds := np.where(selection.given[span] | (marks > 0), marks, blank)).any():
        if not (by_kind := list(_tables(query, selection, span, weighted, kinds, blank + 1))):
            return {}
        closed |= _telling_non_answers(by_kind, fewest) | _placing_strays(by_kind, fewest)
    if not levels:
        # With the total, a mean would solve for two withheld cells.
        hidden = _judged(tables, np.eye(width, dtype=np.intp), query, fewest).sum(axis=1)
        large = (tables[0].counts.sum(axis=1) >= _LARGE_BASE * fewest) & ~_placing_strays(tables, fewest)
        return {None: ~closed & (large | (hidden == 0) | (hidden > 2))}
    return {level: ~closed & shown for level, shown in _answers_shown(tables, levels, query, fewest).items()}


def _answers_shown(tables: list[_Table], levels: Mapping[str, Mask], query: Query, fewest: int) -> dict[str, Mask]:
    if query.question.kind == Kind.CHOICES:
        sides = {level: np.column_stack([members, ~members]) for level, members in levels.items()}
        return {level: np.asarray(~_judged(tables, each, query, fewest).any(axis=1)) for level, each in sides.items()}
    telling = [code for code in levels if code not in query.nets and "mark" not in query.question.choices.get(code, {})]
    shown = dict.fromkeys(levels, np.ones(len(tables[0].counts), bool))
    if telling:
        parts = np.column_stack([levels[code] for code in telling])
        cells, counts = _judged(tables, parts, query, fewest), tables[0].counts @ parts
        shown |= dict(zip(telling, ~cells.T, strict=True))
        for net, members in query.nets.items():
            shown[net] = _keeps_cover(counts * cells, np.isin(telling, members), fewest)
    return shown


def _points(values: Any) -> tuple[Codes, int]:
    codes, points = pd.factorize(values, sort=True)
    return (codes, len(points)) if len(points) <= _MOST_POINTS else (np.zeros(len(codes), np.intp), 1)


def _tables(query: Query, selection: Selection, span: slice, counted: Mask, codes: Any, width: int) -> Iterator[_Table]:
    """The split's first. None at all if a filter is not for viewers."""
    groups, filters = selection.answers.groups, selection.filters
    size = 1 if groups is None else len(groups.categories)
    if not all(each.for_viewers and size * len(each.wanted) * width <= _MOST_COUNTS for each in filters):
        return
    group = np.zeros(len(codes), np.intp) if groups is None else groups.codes[span].astype(np.intp)

    def counts(lines: Codes, height: int, among: Mask) -> Codes:
        return np.bincount((lines * width + codes)[among], minlength=height * width).reshape(height, width)

    kept = np.logical_and.reduce([counted, *(each.kept[span] for each in filters)])
    yield _Table(query.by or query.question, counts(group, size, kept & (group >= 0)), int((kept & (group < 0)).sum()))
    for each in filters:
        answers, height = each.answers.codes[span], len(each.wanted) + 1  # The first line is for the blanks.
        among = np.logical_and.reduce([counted, group >= 0, *(f.kept[span] for f in filters if f is not each)])
        cube = counts(group * height + answers + 1, size * height, among).reshape(size, height, width)
        yield from (_Table(each.entry, table[1:], table[0].sum(), at, each.wanted) for at, table in enumerate(cube))


def _judged(tables: list[_Table], parts: Any, query: Query, fewest: int) -> Mask:
    """By group, which `parts` of the answers any of the tables withholds."""
    hidden = np.zeros((len(tables[0].counts), parts.shape[1]), bool)
    for table in tables:
        counts = table.counts @ parts
        if parts.shape[1] == 1:
            cells = hidden_parts(counts[:, 0], fewest)[:, None]
        elif table.entry.variable_id > query.question.variable_id:
            # Two questions make the same pattern whichever splits the other, so that neither fills the other's gaps.
            cells = hidden_cells(counts.T, fewest).T
        else:
            cells = hidden_cells(counts, fewest)
        table.carry_over(cells, hidden)
    return hidden


def _telling_non_answers(tables: list[_Table], fewest: int) -> Mask:
    """By group. Each table's first column holds the real answers, and its last the blanks."""
    large = _LARGE_BASE * fewest
    return _closed(tables, lambda t: hidden_rows(t.counts[:, 1:-1], t.counts[:, :-1].sum(axis=1), fewest, large))


def _placing_strays(tables: list[_Table], fewest: int) -> Mask:
    """By group: all of a table that has a column of one or two. To close only their rows would point to them."""

    def rows(table: _Table) -> Mask:
        places = np.count_nonzero(table.counts.sum(axis=1)) > 1
        return np.full(len(table.counts), places and _are_strays(table.counts.sum(axis=0), fewest).any())

    return _closed(tables, rows)


def _covering_the_unplaced(tables: list[_Table], fewest: int) -> Mask:
    """By group: the smallest of a table that leaves out one or two, whose answers the total would give."""

    def rows(table: _Table) -> Mask:
        sizes = table.counts.sum(axis=1)
        # Counted as one more row, they are a small one that needs cover.
        strays = table.unplaced * _are_strays(table.unplaced, fewest)
        return hidden_parts(np.append(sizes, strays), fewest)[:-1]

    return _closed(tables, rows)


def _are_strays(counts: Codes | int, fewest: int) -> Mask:
    return np.logical_and(counts > 0, counts < min(FEW_ROWS, fewest))


def _closed(tables: list[_Table], rows: Callable[[_Table], Mask]) -> Mask:
    """By group, whether any table closes its `rows`."""
    closed = np.zeros(len(tables[0].counts), bool)
    for table in tables:
        table.carry_over(rows(table), closed)
    return closed


def _keeps_cover(hidden: Codes, inside: Mask, fewest: int) -> Mask:
    """By group: whether a net leaves the withheld cells together, or enough of them on each side."""
    sides = [hidden[:, inside], hidden[:, ~inside]]
    enough = [(side.sum(axis=1) >= fewest) & (np.count_nonzero(side, axis=1) > 1) for side in sides]
    return np.asarray(~sides[0].any(axis=1) | ~sides[1].any(axis=1) | (enough[0] & enough[1]))
