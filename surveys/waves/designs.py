"""Storing and reading a wave's design."""

from collections.abc import Iterable, Mapping

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from django.core.files.base import ContentFile

from samplewise.accounts.models import User
from surveys.waves.models import Design, Wave


def new_design(wave: Wave, units: pa.Table, sources: Mapping[str, str], *, number: int, by: User) -> Design:
    """Store the file and return its row, unsaved, so that no transaction waits for the file."""
    design = Design(wave=wave, number=number, sources=dict(sources), by=by)
    pq.write_table(units, sink := pa.BufferOutputStream(), compression="zstd")
    design.units.save("units", ContentFile(bytes(sink.getvalue())), save=False)
    return design


def design_of(wave: Wave) -> Design | None:
    return designs_of([wave]).get(wave.pk)


def designs_of(waves: Iterable[Wave]) -> dict[int, Design]:
    """Those in force, by wave id."""
    return {design.wave_id: design for design in Design.objects.filter(wave__in=list(waves)).order_by("number")}


def table_of(design: Design) -> pa.Table:
    with design.units.open("rb") as file:
        return pq.ParquetFile(file).read(use_threads=False)


def units_of(design: Design) -> pd.DataFrame:
    units: pd.DataFrame = table_of(design).to_pandas()
    return units
