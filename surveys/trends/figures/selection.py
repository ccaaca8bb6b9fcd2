"""The answers that a query is about, and the rows that its filters keep."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from samplestats import InputError
from samplestats.core.columns import Codes, Floats
from samplestats.surveys.waves.answers import Answers
from surveys.questionnaire.codebook import Entry
from surveys.questionnaire.models import Kind
from surveys.trends.figures.bands import in_bands
from surveys.trends.query import Query
from surveys.waves.columns import asked_name, codes_in, column_name, labels_in
from surveys.weighting.scheme import read_range

MOST_LEVELS = 300
MOST_CELLS = 50_000

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Filter:
    entry: Entry
    answers: "pd.Categorical[str]"
    wanted: Mask
    """For each of the answers' categories."""
    kept: Mask
    """For each row."""
    for_viewers: bool = True
    """A range of the reader's own choosing is not: it could be moved until it singles someone out."""


@dataclass(frozen=True)
class Selection:
    answers: Answers
    """A row that is filtered out counts as unanswered, and stays in the design."""
    given: Mask
    """The rows with an answer, whatever the filters say."""
    asked: Mask
    filters: list[Filter]
    choices: "pd.Categorical[str] | None"
    """The answers to a question with choices, whatever the statistic and the filters."""
    non_answers: Codes
    """Each row's "don't know" or refusal, numbered from 1 whether or not it is in the base. 0 for the other rows."""


def select(table: pa.Table, query: Query, waves: int, choice: str = "") -> Selection:
    """A split by a multiple choice sets those who made one `choice` against the rest."""
    entry = query.question
    values: Floats | Codes
    found: pd.Categorical[str] | None
    if query.statistic == "mean":
        values, levels = _numbers(table, entry), None
        found = codes_in(table, entry.variable_id, entry.recoded) if entry.choices else None
        given = ~np.isnan(values)
    else:
        found = _categories(table, query, entry, "question")
        values, given = found.codes.astype(np.intp), found.codes >= 0
        levels = _levels(query, list(found.categories))
    non_answers = _non_answers(table, entry)
    if entry.marked and (query.statistic == "mean" or query.without_dont_know):
        given &= non_answers == 0
        if levels and found is not None:
            left = np.bincount(np.asarray(values, dtype=np.intp)[given], minlength=len(found.categories)) > 0
            levels = {code: members for code, members in levels.items() if (members & left).any()}
    groups = _categories(table, query, query.by, "by") if query.by else None
    if query.by and groups is not None and choice:
        groups = _only(groups, query.by, [choice])
    if (cells := waves * len(levels or [0]) * (1 if groups is None else len(groups.categories))) > MOST_CELLS:
        raise InputError("by", f"makes {cells:,} figures, and the limit is {MOST_CELLS:,}. Split by another question.")
    filters = [_filter(table, query, each, codes) for each, codes in query.where]
    kept = np.logical_and.reduce([np.ones(len(table), bool), *(each.kept for each in filters)])
    name = asked_name(entry.variable_id)
    asked = kept & (table[name].fill_null(False).to_numpy() if name in table.column_names else False)
    answers = Answers(values, given & kept & (levels != {}), levels, groups)
    return Selection(answers, given, asked, filters, found if entry.choices else None, non_answers)


def counts_of(choices: "pd.Categorical[str]", entry: Entry, span: slice) -> dict[str, int]:
    """How many in these rows made each choice."""
    counts = Counter[str]()
    given = np.bincount(choices.codes[span].astype(np.intp) + 1, minlength=len(choices.categories) + 1)[1:]
    for pick, count in zip(_picks(entry, list(choices.categories)), given.tolist(), strict=True):
        counts.update(dict.fromkeys(pick & entry.choices.keys(), count))
    return dict(+counts)


def _numbers(table: pa.Table, entry: Entry) -> Floats:
    name = column_name(entry.variable_id)
    if entry.kind == Kind.NUMBER and name in table.column_names:
        return np.asarray(table[name].to_numpy(), dtype=np.float64)
    codes = codes_in(table, entry.variable_id, entry.recoded)
    # A code that the questionnaire does not offer was stored with a flag, and is no point on the scale.
    offered = codes.categories.to_series().where(codes.categories.isin(list(entry.choices)))
    values = pd.to_numeric(offered, errors="coerce").to_numpy(np.float64)
    return np.append(values, np.nan).take(codes.codes)


def _categories(table: pa.Table, query: Query, entry: Entry, parameter: str) -> "pd.Categorical[str]":
    """Codes in the questionnaire's order, or bands."""
    if entry.kind == Kind.NUMBER:
        return in_bands(_numbers(table, entry), query.edges.get(entry.variable_id, []))
    codes = codes_in(table, entry.variable_id, entry.recoded, several=entry.kind == Kind.CHOICES)
    if len(codes.categories) > MOST_LEVELS and entry.kind != Kind.CHOICES and parameter != "where":
        count = len(codes.categories)
        raise InputError(
            parameter, f'"{entry.name}" has {count:,} different answers, and at most {MOST_LEVELS} can be counted.'
        )
    return codes.set_categories(_in_order(set(codes.categories), entry), ordered=True)


def _in_order(found: set[str], entry: Entry) -> list[str]:
    return [*(code for code in entry.choices if code in found), *sorted(found - entry.choices.keys())]


def _picks(entry: Entry, answers: list[str]) -> list[set[str]]:
    return [set(answer.split()) if entry.kind == Kind.CHOICES else {answer} for answer in answers]


def _levels(query: Query, answers: list[str]) -> dict[str, Mask]:
    """Each choice and each net, with the answers that count towards it."""
    picks = _picks(query.question, answers)
    codes = _in_order(set[str]().union(*picks), query.question) if query.question.kind == Kind.CHOICES else answers
    sets = {code: [code] for code in codes[:MOST_LEVELS]} | query.nets
    return {level: np.array([not pick.isdisjoint(members) for pick in picks], bool) for level, members in sets.items()}


def _non_answers(table: pa.Table, entry: Entry) -> Codes:
    numbered = np.zeros(len(table), np.intp)
    if entry.marked:
        answers, versions = labels_in(table, column_name(entry.variable_id)), table["version"].to_numpy()
        marked = np.logical_or.reduce([(versions == pk) & answers.isin(codes) for pk, codes in entry.marked.items()])
        numbered[marked] = pd.factorize(answers.codes[marked])[0] + 1
    return numbered


def _only(answers: "pd.Categorical[str]", entry: Entry, codes: list[str]) -> "pd.Categorical[str]":
    """A multiple choice as if it had offered only these."""
    named = [" ".join(sorted(pick & {*codes})) for pick in _picks(entry, list(answers.categories))]
    merged, labels = pd.factorize(pd.Index(named, dtype=str))
    return pd.Categorical.from_codes(np.append(merged, -1)[answers.codes], labels)


def _filter(table: pa.Table, query: Query, entry: Entry, codes: list[str]) -> Filter:
    answers = _categories(table, query, entry, "where")
    if entry.kind == Kind.NUMBER and not set(codes) <= set(answers.categories):
        values, ranges = _numbers(table, entry), filter(None, map(read_range, codes))
        inside = np.logical_or.reduce([(values >= low) & (values < high) for low, high in ranges])
        return Filter(entry, answers, np.zeros(len(answers.categories), bool), inside, for_viewers=False)
    if entry.kind == Kind.CHOICES:
        answers = _only(answers, entry, codes)
        codes = [*filter(None, answers.categories)]
    wanted = answers.categories.isin(codes)
    return Filter(entry, answers, wanted, np.append(wanted, False)[answers.codes])
