"""A wave's responses that count, as columns. Estimates read these and never the answers themselves.

A snapshot has the ids `response`, `version`, `case` and `respondent`; the design's `weight`, `stratum` and `cluster`;
and a column for each variable that the wave asks. Missing codes are blank, and several choices are joined by spaces.
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import groupby, islice
from operator import itemgetter

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from django.core.files.base import ContentFile
from django.db import transaction

from samplestats.core.columns import level_text
from surveys.interviews.models import Response
from surveys.questionnaire.models import Kind, Question
from surveys.waves.designs import design_of, units_of
from surveys.waves.models import Snapshot, Wave

IDS = ("response", "version", "case", "respondent")
_DESIGN = {"weight": pa.float64(), "stratum": pa.string(), "cluster": pa.string()}
_CHUNK = 5_000


def column_name(variable_id: int) -> str:
    return f"v{variable_id}"


def column_of(answers: Iterable[object], kind: str, missing_codes: Collection[str]) -> pa.Array:
    """Stored answers to one question as a snapshot holds them."""
    given = (None if missing_codes and level_text(answer) in missing_codes else answer for answer in answers)
    if kind == Kind.NUMBER:
        return pa.array([_number(each) for each in given], pa.float64())
    texts = (" ".join(each) if isinstance(each, list) else each for each in given)
    return pa.array([None if each is None else str(each) for each in texts], pa.string())


def _number(answer: object) -> float | None:
    """A calculation's number is stored as text, and can be infinite."""
    with suppress(ValueError):
        if isinstance(answer, int | float | str) and math.isfinite(number := float(answer)):
            return number
    return None


def new_snapshot(wave: Wave, columns: Mapping[str, pa.Array], units: pd.DataFrame | None) -> Snapshot:
    """Store `IDS` and answers, joined to the design's `units`, and return the row, unsaved."""
    table = pa.table(dict(columns))
    design = pd.DataFrame(index=range(len(table)))
    if units is not None:
        key = str(units.columns[0])
        design = units.set_index(key).reindex(table[key].to_numpy())
    for name, holds in _DESIGN.items():
        column = pa.array(design[name], from_pandas=True) if name in design else pa.nulls(len(table))
        table = table.append_column(name, column.cast(holds))
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink)
    snapshot = Snapshot(wave_id=wave.pk, revision=wave.revision, lone_strata=_lone_strata(table))
    snapshot.file.save("snapshot", ContentFile(bytes(sink.getvalue())), save=False)
    return snapshot


def read_snapshots(waves: Sequence[Wave], columns: Sequence[str]) -> list[tuple[Snapshot, pa.Table]]:
    """Those of `columns` that each wave has. A snapshot that is outdated or gone is built first."""
    stored = Snapshot.objects.in_bulk([wave.pk for wave in waves])
    return [_read(wave, stored.get(wave.pk), columns) for wave in waves]


def _read(wave: Wave, snapshot: Snapshot | None, columns: Sequence[str]) -> tuple[Snapshot, pa.Table]:
    while True:
        if snapshot and snapshot.revision >= wave.revision:
            # Another request may have replaced the file since its row was read.
            with suppress(FileNotFoundError), snapshot.file.storage.open(snapshot.file.name) as file:
                stored = pq.ParquetFile(file)
                present = [name for name in dict.fromkeys(columns) if name in stored.schema_arrow.names]
                coded = pq.ParquetFile(file, metadata=stored.metadata, read_dictionary=present)
                return snapshot, coded.read(present, use_threads=False)
        snapshot = _rebuild(wave)


def _rebuild(wave: Wave) -> Snapshot:
    # The revision is read before the rows, so a snapshot is never older than it says.
    wave = Wave.objects.get(pk=wave.pk)
    design = design_of(wave)
    table = pa.concat_tables(_stored_answers(wave), promote_options="default")
    snapshot = new_snapshot(
        wave, dict(zip(table.column_names, table.columns, strict=True)), units_of(design) if design else None
    )
    with transaction.atomic():
        Wave.objects.select_for_update(no_key=True).get(pk=wave.pk)
        earlier = Snapshot.objects.filter(wave=wave).first()
        snapshot.save()
    if earlier:
        earlier.file.delete(save=False)
    return snapshot


def _stored_answers(wave: Wave) -> Iterable[pa.Table]:
    """A few thousand documents at a time, so that memory goes with the columns and not with the documents."""
    yield pa.table({name: pa.array([], pa.int64()) for name in IDS})
    responses = Response.objects.filter(wave=wave).counting().with_answers().order_by("version", "pk")
    rows = responses.values_list("pk", "version", "case", "case__respondent", "answers")  # type: ignore[misc]
    for version_id, group in groupby(rows.iterator(_CHUNK), itemgetter(1)):
        asked = Question.objects.filter(version=version_id, repeat="").exclude(variable__kind=Kind.OTHER)
        questions = list(asked.select_related("variable"))
        while chunk := list(islice(group, _CHUNK)):
            *ids, documents = zip(*chunk, strict=True)
            columns = {name: pa.array(values, pa.int64()) for name, values in zip(IDS, ids, strict=True)}
            for question in questions:
                answers = [document.get(question.name) for document in documents]
                column = column_of(answers, question.variable.kind, question.missing_codes)
                columns[column_name(question.variable_id)] = column
            yield pa.table(columns)


def _lone_strata(table: pa.Table) -> int:
    unit = "response" if table["cluster"].null_count == len(table) else "cluster"
    counts = table.group_by("stratum", use_threads=False).aggregate([(unit, "count_distinct")])
    return int((counts[f"{unit}_count_distinct"].to_numpy() == 1).sum())
