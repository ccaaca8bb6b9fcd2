"""A wave's responses that count, as Parquet. Estimates and exports take their rows and weights from here.

`columns` says what a snapshot holds. A released wave is read from the copy that its latest release froze.
"""

from collections.abc import Sequence
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import F
from django.db.models.fields.files import FieldFile
from pydantic import BaseModel, Field

from samplestats import InputError
from surveys.waves.columns import DERIVED, margin_name
from surveys.waves.designs import design_of, table_of
from surveys.waves.gathering import gather_answers
from surveys.waves.models import Release, Snapshot, Wave
from surveys.weighting.applying import scheme_of, weigh
from surveys.weighting.scheme import Margin, Scheme

_DESIGN = {"weight": pa.float64(), "stratum": pa.string(), "cluster": pa.string()}
_FACTS = "samplewise"


class Facts(BaseModel):
    """What a snapshot says of itself. It is stored in the file, so fields may only be added."""

    rows: int
    versions: list[int]
    modes: dict[str, int]
    lone_strata: int
    """How many strata have a single cluster."""
    scheme: Scheme
    targets: dict[str, dict[str, float]] = {}
    """What `weight` was raked to from `base_weight`, by the column that holds the categories."""
    problem: str = ""
    """Why the scheme's targets could not be met. `weight` is then the base weight."""
    file: str = Field(default="", exclude=True)
    """The name of the file that it was read from. No file is ever overwritten, so this stands for its content."""

    @property
    def weighted_to(self) -> list[Margin]:
        return [margin for margin in self.scheme.margins if margin_name(margin.variable) in self.targets]


def new_snapshot(wave: Wave, table: pa.Table, units: pa.Table | None, scheme: Scheme) -> Snapshot:
    """Store the responses' own columns, joined to the design's `units` and weighted, and return the row, unsaved."""
    derived = {name: each for derive in DERIVED for name, each in derive(wave, table).items()}
    table, design = pa.table(dict(zip(table.column_names, table.columns, strict=True)) | derived), pa.table({})
    if units is not None:
        key = units.column_names[0]
        design = units.take(pc.index_in(table[key], units[key].cast(pa.int64())))
    for name, holds in _DESIGN.items():
        column = design[name].cast(holds) if name in design.column_names else pa.nulls(len(table), holds)
        if name == "weight":
            # A response from outside the drawn sample has no weight of its own, and counts as an average one.
            name, column = "base_weight", column.fill_null(pc.mean(column).as_py() or 1)
        table = table.append_column(name, column)
    snapshot = Snapshot(wave_id=wave.pk, revision=wave.revision)
    snapshot.file.save("snapshot", weighted_file(table, scheme), save=False)
    return snapshot


def weighted_file(table: pa.Table, scheme: Scheme) -> "ContentFile[bytes]":
    (facts, table), sink = weighted(table, scheme), pa.BufferOutputStream()
    coded = [each.name for each in table.schema if each.type == pa.string() or each.name in ("version", "revision")]
    pq.write_table(table.replace_schema_metadata({_FACTS: facts.model_dump_json()}), sink, use_dictionary=coded)
    return ContentFile(bytes(sink.getvalue()))


def weighted(table: pa.Table, scheme: Scheme) -> tuple[Facts, pa.Table]:
    """The rows with their `weight`, weighting categories and facts worked out afresh."""
    facts = Facts(
        rows=len(table),
        versions=table["version"].unique().to_pylist(),
        modes={each["values"]: each["counts"] for each in table["mode"].value_counts().to_pylist() if each["values"]},
        lone_strata=_lone_strata(table),
        scheme=scheme,
    )
    columns = dict(zip(table.column_names, table.columns, strict=True)) | {"weight": table["base_weight"]}
    try:
        if weighed := weigh(table, scheme):
            columns["weight"] = pa.array(weighed.result.tables["weights"]["weight"])
            columns |= {margin_name(pk): pa.array(rows).cast(pa.string()) for pk, rows in weighed.categories.items()}
            facts.targets = {margin_name(pk): targets for pk, targets in weighed.targets.items()}
    except InputError as error:
        facts.problem = error.naming(f"The {error.parameter}")
    return facts, pa.table(columns)


def read_snapshots(waves: Sequence[Wave], columns: Sequence[str]) -> list[tuple[Facts, pa.Table]]:
    """Those of `columns` that each wave has, and its weighting categories. Text comes dictionary-encoded."""
    ids = [wave.pk for wave in waves]
    frozen = {each.wave_id: each for each in Release.objects.filter(wave__in=ids, number=F("wave__releases_made"))}
    stored = Snapshot.objects.in_bulk(ids)
    return [
        read_release(frozen[wave.pk], columns) if wave.pk in frozen else read_live(wave, columns, stored.get(wave.pk))
        for wave in waves
    ]


def read_release(release: Release, columns: Sequence[str]) -> tuple[Facts, pa.Table]:
    try:
        return read_file(release.file, columns)
    except FileNotFoundError:  # An erasure has replaced the file since its row was read.
        return read_file(Release.objects.get(pk=release.pk).file, columns)


def read_live(wave: Wave, columns: Sequence[str] | None, snapshot: Snapshot | None = None) -> tuple[Facts, pa.Table]:
    """The wave as it stands now, released or not. A snapshot that is outdated or gone is built first."""
    snapshot = snapshot or Snapshot.objects.filter(wave=wave).first()
    while True:
        if snapshot and snapshot.revision >= wave.revision:
            # Another request may have replaced the file since its row was read.
            with suppress(FileNotFoundError):
                return read_file(snapshot.file, columns)
        snapshot = _rebuild(wave, snapshot)


def read_file(stored: FieldFile, columns: Sequence[str] | None) -> tuple[Facts, pa.Table]:
    """None reads all columns, with text as it is."""
    with stored.storage.open(str(stored.name)) as file:
        parquet = pq.ParquetFile(file)
        schema = parquet.schema_arrow
        facts = Facts.model_validate_json(schema.metadata[_FACTS.encode()])
        facts.file = str(stored.name)
        if columns is None:
            return facts, parquet.read(use_threads=False)
        present = [name for name in dict.fromkeys([*columns, *facts.targets]) if schema.get_field_index(name) >= 0]
        coded = pq.ParquetFile(file, metadata=parquet.metadata, read_dictionary=present)
        return facts, coded.read(present, use_threads=False)


def _rebuild(wave: Wave, outdated: Snapshot | None) -> Snapshot:
    # The revision is read before the rows, so a snapshot is never older than it says.
    wave = Wave.objects.get(pk=wave.pk)
    design, rows = design_of(wave), None
    with suppress(FileNotFoundError):
        rows = read_file(outdated.file, None)[1] if outdated else None
    snapshot = new_snapshot(wave, gather_answers(wave, rows), table_of(design) if design else None, scheme_of(wave))
    with transaction.atomic():
        now = Wave.objects.select_for_update(no_key=True).get(pk=wave.pk)
        earlier = Snapshot.objects.filter(wave=wave).first()
        # A snapshot that was begun before an erasure must not bring the erased rows back.
        if erased_meanwhile := now.purges > wave.purges:
            snapshot.file.delete(save=False)
        else:
            snapshot.save()
    if erased_meanwhile:
        return _rebuild(now, earlier)
    if earlier:
        earlier.file.delete(save=False)
    return snapshot


def _lone_strata(table: pa.Table) -> int:
    unit = "response" if table["cluster"].null_count == len(table) else "cluster"
    counts = table.group_by("stratum", use_threads=False).aggregate([(unit, "count_distinct")])
    return int((counts[f"{unit}_count_distinct"].to_numpy() == 1).sum())
