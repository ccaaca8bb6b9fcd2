"""The waves' snapshots, read once, as what the library is given for any number of questions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from samplestats.surveys.waves.sample import WaveSample
from samplestats.surveys.waves.series import Series
from surveys.trends.query import Query
from surveys.waves.columns import asked_name, column_name, labels_in
from surveys.waves.models import Release, Wave
from surveys.waves.snapshots import Facts, read_release, read_snapshots

_MOST_KEPT_ROWS = 1_000_000
_lately: dict[tuple[tuple[str, int], ...], Series] = {}
"""The designs behind the last figures, by their files and samples, since a reader tries one filter after another."""


@dataclass(frozen=True)
class Rows:
    table: pa.Table
    """All the waves, end to end."""
    series: Series
    facts: list[Facts]


def rows_for(queries: Sequence[Query], waves: Sequence[Wave], release: Release | None = None) -> Rows:
    """With a `release`, its one wave as that froze it."""
    columns = ["base_weight", "stratum", "cluster"]
    if any(wave.continues_id for wave in waves):
        columns.append("respondent")
    for query in queries:
        columns += [column_name(entry.variable_id) for entry in query.entries]
        by_version = query.question.marked or any(entry.recoded for entry in query.entries)
        columns += [asked_name(query.question.variable_id), *(["version"] if by_version else [])]
    return joined([read_release(release, columns)] if release else read_snapshots(waves, columns), waves)


def joined(snapshots: Sequence[tuple[Facts, pa.Table]], waves: Sequence[Wave]) -> Rows:
    table = pa.concat_tables([part for _, part in snapshots], promote_options="default")
    facts = [facts for facts, _ in snapshots]
    key = tuple((each.file, wave.sample_id) for each, wave in zip(facts, waves, strict=True))
    if not (series := _lately.get(key)):
        series = _series(table, snapshots, waves)
        if all(each.file for each in facts) and len(table) <= _MOST_KEPT_ROWS:
            _lately.clear()
            _lately[key] = series
    return Rows(table, series, facts)


def _series(table: pa.Table, snapshots: Sequence[tuple[Facts, pa.Table]], waves: Sequence[Wave]) -> Series:
    strata, units = labels_in(table, "stratum").codes + np.intp(1), _units(table)
    samples, start = [], 0
    for wave, (facts, part) in zip(waves, snapshots, strict=True):
        span, start = slice(start, start + len(part)), start + len(part)
        design = {"weight": part["base_weight"].to_numpy(), "stratum": strata[span], "unit": units[span]}
        rows = pd.DataFrame(design | {name: labels_in(part, name) for name in facts.targets}, copy=False)
        clustered = part["cluster"].null_count < len(part)
        targets = {name: dict(numbers.items()) for name, numbers in facts.targets.items()}
        samples.append(WaveSample(rows, wave.sample_id, clustered, targets, facts.scheme.bounds))  # type: ignore[arg-type]
    return Series(samples)


def respondents_in(table: pa.Table) -> NDArray[np.int64]:
    """-1 for an anonymous response."""
    if "respondent" not in table.column_names:
        return np.full(len(table), -1)
    return np.asarray(table["respondent"].fill_null(-1).to_numpy())


def _units(table: pa.Table) -> NDArray[np.int64]:
    """What was drawn first: the cluster, or else the respondent, or else the row."""
    units = labels_in(table, "cluster").codes.astype(np.int64)
    if (alone := units < 0).any():
        respondents = respondents_in(table)
        own = np.where(respondents < 0, np.arange(len(table)), respondents + len(table))
        units = np.where(alone, own + len(table), units)
    return units
