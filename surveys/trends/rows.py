"""The waves' snapshots as the one frame that the library is given."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from samplestats import InputError
from surveys.questionnaire.codebook import Entry
from surveys.questionnaire.models import Kind
from surveys.trends.bands import in_bands
from surveys.trends.query import Query
from surveys.waves.models import Wave
from surveys.waves.snapshots import column_name, read_snapshots

MOST_LEVELS = 300
MOST_CELLS = 50_000


@dataclass(frozen=True)
class Rows:
    frame: pd.DataFrame
    """`wave` (its position), `weight`, `stratum`, `wave_stratum` (the two crossed), `unit`, `answer` and any `group`.

    A row that is filtered out has a blank answer and stays in the design.
    """
    starts: NDArray[np.intp]
    """Where each wave's rows start, and then where the last one's end."""
    clustered: list[bool]
    lone_strata: list[int]
    rare: dict[str, list[str]]
    """The answers and groups that too few gave for a viewer to read them."""


def rows_for(query: Query, waves: Sequence[Wave], *, smallest_cell: int) -> Rows:
    design = ["weight", "stratum", "cluster"]
    if any(wave.continues_id for wave in waves):
        design.append("respondent")
    if query.question.marked:
        design.append("version")
    snapshots = read_snapshots(waves, [*design, *(column_name(entry.variable_id) for entry in query.entries)])
    table = pa.concat_tables([part for _, part in snapshots], promote_options="default")
    sizes = [len(part) for _, part in snapshots]
    wave, stratum = np.repeat(np.arange(len(waves)), sizes), _categories(table, "stratum").codes.astype(np.int64) + 1
    frame = pd.DataFrame(
        {
            "wave": wave,
            "weight": table["weight"].fill_null(1).to_numpy(),
            "stratum": stratum,
            "wave_stratum": stratum * len(waves) + wave,
            "unit": _units(table),
        },
        copy=False,
    )
    frame["answer"] = (
        _numbers(table, query.question) if query.statistic == "mean" else _levels(table, query, "question")
    )
    if query.by:
        frame["group"] = _levels(table, query, "by")
    named = {"answer": query.question, "group": query.by}
    shown = {name: entry for name, entry in named.items() if entry and frame[name].dtype == "category"}
    _check_size(len(waves), [frame[name] for name in shown])
    rare = {name: _rare(frame[name], entry, smallest_cell) for name, entry in shown.items()}
    if (dropped := _left_out(table, query)).any():
        frame["answer"] = frame["answer"].mask(dropped)
    return Rows(
        frame=frame,
        starts=np.cumsum([0, *sizes]),
        clustered=[part["cluster"].null_count < len(part) for _, part in snapshots],
        lone_strata=[facts.lone_strata for facts, _ in snapshots],
        rare=rare,
    )


def _categories(table: pa.Table, name: str) -> "pd.Categorical[str]":
    if name not in table.column_names:
        return pd.Categorical.from_codes(np.full(len(table), -1), pd.Index([], dtype=str))
    return pd.Categorical(table[name].to_pandas())


def _units(table: pa.Table) -> NDArray[np.int64]:
    """What was drawn first: the cluster, or else the respondent, or else the row."""
    units = _categories(table, "cluster").codes.astype(np.int64)
    if (alone := units < 0).any():
        own = np.arange(len(table)) + len(table)
        if "respondent" in table.column_names:
            respondents = table["respondent"].fill_null(-1).to_numpy()
            own = np.where(respondents < 0, own, pd.factorize(respondents)[0] + 2 * len(table))
        units = np.where(alone, own, units)
    return units


def _numbers(table: pa.Table, entry: Entry) -> NDArray[np.float64]:
    name = column_name(entry.variable_id)
    if entry.kind == Kind.NUMBER and name in table.column_names:
        return np.asarray(table[name].to_numpy(), dtype=np.float64)
    codes = _categories(table, name)
    # A code that the questionnaire does not offer was stored with a flag, and is no point on the scale.
    offered = codes.categories.to_series().where(codes.categories.isin(list(entry.choices)))
    values = pd.to_numeric(offered, errors="coerce").to_numpy(np.float64)
    return np.append(values, np.nan).take(codes.codes)


def _levels(table: pa.Table, query: Query, parameter: str) -> "pd.Categorical[str]":
    """Codes in the questionnaire's order, or bands."""
    entry: Entry = getattr(query, parameter)
    if entry.kind == Kind.NUMBER:
        return in_bands(_numbers(table, entry))
    codes = _categories(table, column_name(entry.variable_id))
    found = set(codes.categories)
    if len(found) > MOST_LEVELS and entry.kind != Kind.CHOICES:
        raise InputError(
            parameter, f'"{entry.name}" has {len(found):,} different answers, and at most {MOST_LEVELS} can be counted.'
        )
    order = [*(code for code in entry.choices if code in found), *sorted(found - entry.choices.keys())]
    return codes.set_categories(order, ordered=True)


def _left_out(table: pa.Table, query: Query) -> NDArray[np.bool_]:
    out = np.zeros(len(table), bool)
    for entry, codes in query.where:
        out |= ~_categories(table, column_name(entry.variable_id)).isin(codes)
    if query.question.marked and (query.statistic == "mean" or query.without_dont_know):
        answers, versions = _categories(table, column_name(query.question.variable_id)), table["version"].to_numpy()
        for version_id, codes in query.question.marked.items():
            out |= (versions == version_id) & answers.isin(codes)
    return out


def _check_size(waves: int, columns: list["pd.Series[str]"]) -> None:
    cells = waves * int(np.prod([min(len(column.cat.categories), MOST_LEVELS) for column in columns]))
    if cells > MOST_CELLS:
        raise InputError("by", f"makes {cells:,} figures, and the limit is {MOST_CELLS:,}. Split by another question.")


def _rare(column: "pd.Series[str]", entry: Entry, smallest_cell: int) -> list[str]:
    if entry.kind not in (Kind.CHOICE, Kind.CHOICES):
        return []
    counts: Counter[str] = Counter()
    for answer, count in column.value_counts(sort=False).items():
        counts.update(dict.fromkeys(str(answer).split() if entry.kind == Kind.CHOICES else [str(answer)], count))
    return [code for code, count in counts.items() if count < smallest_cell and not entry.is_worded(code)]
