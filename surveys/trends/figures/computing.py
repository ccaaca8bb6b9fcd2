"""A trend's figures, from the library."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from samplestats.core.plain import plain, records
from samplestats.surveys.waves.contrasts import against_the_rest, association
from samplestats.surveys.waves.series import Pair
from surveys.questionnaire.models import Kind
from surveys.trends.figures.disclosure import withhold
from surveys.trends.figures.rows import Rows, respondents_in
from surveys.trends.figures.selection import Selection, counts_of, select
from surveys.trends.query import Query

Row = dict[str, Any]


class WaveFacts(TypedDict):
    answered: bool
    """Whether anyone in it answered the question, whatever the filters say."""
    asked: int
    answers: int
    choices: dict[str, int]
    """How many answered, and how many made each choice, whatever the filters say."""
    rows: int
    versions: list[int]
    modes: dict[str, int]
    lone_strata: int
    weighted_to: list[str]
    problem: str


class Figures(TypedDict):
    """What is cached. Rows give waves by position, and answers and groups by code."""

    waves: list[WaveFacts]
    estimates: list[Row]
    changes: list[Row]
    """From each wave that has answers to the next, from the first to the last, and between the waves compared."""
    steps: list[int]
    """The waves that have estimates."""
    moves: list[Row]
    """In a panel, the later wave's answers with the earlier one's as their `group`."""
    test: Row | None
    levels: list[str]
    groups: list[str]


def compute(query: Query, rows: Rows, *, smallest_cell: int | None) -> Figures:
    if not (query.by and query.by.kind == Kind.CHOICES and query.by.choices):
        return _compute(query, select(rows.table, query, len(rows.facts)), rows, smallest_cell)
    # The groups of a multiple choice overlap, so each is a split of its own.
    parts = {
        code: _compute(query, select(rows.table, query, len(rows.facts), code), rows, smallest_cell)
        for code in query.by.choices
    }
    figures = next(iter(parts.values())).copy()
    estimates = [row for code, part in parts.items() for row in part["estimates"] if row["group"] == code]
    changes = [row for code, part in parts.items() for row in part["changes"] if row["group"] == code]
    figures["estimates"] = sorted(estimates, key=lambda row: row["wave"])
    figures["changes"] = sorted(changes, key=lambda row: row["wave_to"])
    figures["groups"], figures["test"] = list(parts), None
    return figures


def _compute(query: Query, selection: Selection, rows: Rows, smallest_cell: int | None) -> Figures:
    series = rows.series
    answers = selection.answers
    table = series.estimates(answers)
    estimates = records(table)
    if smallest_cell is not None:
        withhold(estimates, query, selection, rows, smallest_cell)
    steps = sorted(set(table["wave"].tolist()))
    pairs = [*pairwise(steps), *([(steps[0], steps[-1])] if len(steps) > 2 and not query.by else [])]
    compared = query.compare or tuple(steps[-2:])
    if len(compared) == 2 and set(compared) <= set(steps):
        pairs.append(followed := (compared[0], compared[1]))
        moves = _moves(query, selection, rows, followed, smallest_cell) if query.moves else []
    else:
        moves = []
    levels, groups = list(answers.levels or []), [] if answers.groups is None else list(answers.groups.categories)
    changes = records(series.changes(answers, table, list(dict.fromkeys(pairs))))
    return Figures(
        waves=[_facts(query, selection, rows, at) for at in range(len(series.waves))],
        estimates=estimates,
        changes=sorted(changes, key=_order(groups, levels)),
        steps=steps,
        moves=moves,
        test=_contrast(query, selection, rows, estimates) if query.contrasts and query.by and estimates else None,
        levels=levels,
        groups=groups,
    )


def _facts(query: Query, selection: Selection, rows: Rows, at: int) -> WaveFacts:
    facts, span = rows.facts[at], rows.series.spans[at]
    return WaveFacts(
        answered=bool(selection.given[span].any()),
        asked=int(selection.asked[span].sum()),
        answers=int(selection.given[span].sum()),
        choices={} if selection.choices is None else counts_of(selection.choices, query.question, span),
        rows=facts.rows,
        versions=facts.versions,
        modes=facts.modes,
        lone_strata=facts.lone_strata if facts.rows > 1 else 0,
        weighted_to=[margin.name for margin in facts.weighted_to],
        problem=facts.problem,
    )


def _contrast(query: Query, selection: Selection, rows: Rows, estimates: list[Row]) -> Row | None:
    """Of a single wave. Gives each estimate its `difference` from the other groups, and returns the overall test."""
    design, answers = rows.series.waves[0].design, selection.answers
    found = {(row["group"], row.get("level")): row for row in records(against_the_rest(design, answers))}
    for row in estimates:
        other = found.get((row["group"], row.get("level")), {})
        row["difference"], row["p_adjusted"] = other.get("estimate"), other.get("p_adjusted")
    if query.statistic == "mean" or query.question.kind == Kind.CHOICES or not (test := association(design, answers)):
        return None
    return {name: plain(value) for name, value in test.items()}


def _moves(query: Query, selection: Selection, rows: Rows, pair: Pair, smallest_cell: int | None) -> list[Row]:
    """Among those who answered both times, with the later wave's weights."""
    answers, (before, after) = selection.answers, (rows.series.spans[at] for at in pair)
    if query.by or answers.levels is None or query.question.kind == Kind.CHOICES:
        return []
    people = respondents_in(rows.table)
    earlier = pd.Series(answers.values[before], people[before])[selection.given[before] & (people[before] >= 0)]
    found = earlier[~earlier.index.duplicated(keep="last")].reindex(people[after], fill_value=-1).to_numpy()
    levels = {code: members for code, members in answers.levels.items() if code not in query.nets}
    place = np.full(len(next(iter(levels.values()))) + 1, -1)
    place[[members.argmax() for members in levels.values()]] = range(len(levels))
    codes = np.full(len(people), -1)
    codes[after] = place[found]
    groups = pd.Categorical.from_codes(codes, pd.Index(list(levels), dtype=str))
    moved = replace(answers, levels=levels, groups=groups, answered=answers.answered & (codes >= 0))
    moves = records(rows.series.estimates(moved))
    if smallest_cell is not None:
        withhold(moves, replace(query, by=query.question), replace(selection, answers=moved), rows, smallest_cell)
    return [row | {"wave_from": pair[0]} for row in moves]


def _order(groups: list[str], levels: list[str]) -> Callable[[Row], tuple[int, ...]]:
    group_at, level_at = ({code: at for at, code in enumerate(codes)} for codes in (groups, levels))
    return lambda row: (row["wave_to"], group_at.get(row.get("group", ""), 0), level_at.get(row.get("level", ""), 0))
