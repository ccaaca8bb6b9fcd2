"""A trend's figures, from the library."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, TypedDict

import numpy as np
import pandas as pd

import samplestats
from samplestats.core.plain import records
from surveys.questionnaire.models import Kind
from surveys.trends.query import Query
from surveys.trends.rows import Rows, rows_for
from surveys.waves.models import Wave

Row = dict[str, Any]


class Figures(TypedDict):
    """What is cached. Rows give waves by position, and answers and groups by code."""

    estimates: list[Row]
    changes: list[Row]
    """From each wave that has answers to the next."""
    overall: list[Row]
    """The change from the first to the last, of three or more that are not split."""
    levels: list[str]
    groups: list[str]
    lone_strata: list[int]
    rare: dict[str, list[str]]


def compute(query: Query, waves: Sequence[Wave], *, smallest_cell: int) -> Figures:
    if not waves:
        return Figures(estimates=[], changes=[], overall=[], levels=[], groups=[], lone_strata=[], rare={})
    rows = rows_for(query, waves, smallest_cell=smallest_cell)
    frame = rows.frame
    used = frame["answer"].notna().to_numpy() & (frame["weight"].to_numpy() > 0)
    if query.by:
        used &= frame["group"].notna().to_numpy()
    asked = [at for at, (start, end) in enumerate(pairwise(rows.starts)) if used[start:end].any()]
    levels: list[str] = []
    estimates, changes = [], []
    if asked and query.question.kind == Kind.CHOICES:
        picks = [set(answer.split()) for answer in frame["answer"].cat.categories]
        picked = set[str]().union(*picks)
        levels = [code for code in query.question.choices if code in picked] + sorted(
            picked - {*query.question.choices}
        )
        codes = frame["answer"].cat.codes.to_numpy()
        for level in levels:
            frame["answer"] = pd.Categorical.from_codes(
                np.array([*(int(level in pick) for pick in picks), -1])[codes], pd.Index(["no", "yes"])
            )
            estimates += _yes(_estimates(query, rows), level)
            changes += _yes(_changes(query, rows, waves, asked), level)
    elif asked:
        levels = list(frame["answer"].cat.categories) if query.statistic == "proportion" else []
        estimates, changes = _estimates(query, rows), _changes(query, rows, waves, asked)
    groups = list(frame["group"].cat.categories) if query.by else []
    changes.sort(key=_order("wave_to", groups, levels))
    steps = set(pairwise(asked))
    return Figures(
        estimates=sorted(estimates, key=_order("wave", groups, levels)),
        changes=[row for row in changes if (row["wave_from"], row["wave_to"]) in steps],
        overall=[row for row in changes if (row["wave_from"], row["wave_to"]) not in steps],
        levels=levels,
        groups=groups,
        lone_strata=rows.lone_strata,
        rare=rows.rare,
    )


def _estimates(query: Query, rows: Rows) -> list[Row]:
    # With the wave among the strata, each wave is estimated from its own rows.
    result = samplestats.survey_estimate(
        data=rows.frame,
        column="answer",
        statistic=query.statistic,
        by=["wave", "group"] if query.by else "wave",
        weights="weight",
        strata="wave_stratum",
        clusters="unit" if any(rows.clustered) else None,
        single_cluster="adjust",
    )
    return records(result.tables["estimates"])


def _changes(query: Query, rows: Rows, waves: Sequence[Wave], asked: list[int]) -> list[Row]:
    """Only the rows of its two waves enter a change, so no later wave moves it."""
    changes: list[Row] = []
    for before, after in [*pairwise(asked), *([(asked[0], asked[-1])] if len(asked) > 2 and not query.by else [])]:
        shared = waves[before].sample_id == waves[after].sample_id
        pair = pd.concat([rows.frame.iloc[rows.starts[at] : rows.starts[at + 1]] for at in (before, after)])
        if query.by and not _share_a_group(pair):
            continue
        result = samplestats.survey_change(
            data=pair,
            column="answer",
            statistic=query.statistic,
            wave="wave",
            waves=[before, after],
            by="group" if query.by else None,
            weights="weight",
            strata="stratum" if shared else "wave_stratum",
            clusters="unit" if shared or any(rows.clustered) else None,
            single_cluster="adjust",
        )
        changes += [{"wave_from": before, "wave_to": after} | row for row in records(result.tables["changes"])]
    return [row for row in changes if row["estimate"] is not None]


def _share_a_group(pair: pd.DataFrame) -> bool:
    answered = pair[pair["answer"].notna() & (pair["weight"] > 0)]
    return bool((answered.groupby("group", observed=True)["wave"].nunique() == 2).any())


def _yes(rows: list[Row], level: str) -> list[Row]:
    return [row | {"level": level} for row in rows if row["level"] == "yes"]


def _order(wave: str, groups: list[str], levels: list[str]) -> Callable[[Row], tuple[int, int, int]]:
    group_at, level_at = ({code: at for at, code in enumerate(codes)} for codes in (groups, levels))
    return lambda row: (row[wave], group_at.get(row.get("group", ""), 0), level_at.get(row.get("level", ""), 0))
