"""The files that an export can be. A workbook has a sheet for each table; the rest are a ZIP with a file each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from samplestats.core.progress import report
from samplewise.documents.spreadsheets import check_sheet_size, write_csv, write_xlsx
from samplewise.tables.parquet import codebook_metadata
from surveys.exports import names
from surveys.exports.codebook import codebook
from surveys.exports.labelled import codes_of, write_spss, write_stata
from surveys.exports.scratch import Scratch


@dataclass(frozen=True)
class Format:
    title: str
    description: str
    extension: str
    write_table: Callable[[Scratch, Path], None] | None
    naming: names.Naming = names.ANY

    @property
    def ending(self) -> str:
        return f"{self.extension}.zip" if self.write_table else self.extension

    def write(self, tables: Sequence[Scratch], file: IO[bytes], folder: Path) -> None:
        book = codebook([scratch.table for scratch in tables])
        if not self.write_table:
            check_sheet_size(max(each.rows for each in tables), max(len(each.table.columns) for each in tables))
            write_xlsx({**{each.table.name: _frames(each) for each in tables}, "codebook": book}, file)
            return
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for scratch in tables:
                self.write_table(scratch, path := folder / "table")
                archive.write(path, f"{scratch.table.name}.{self.extension}")
                path.unlink()
            with archive.open("codebook.csv", "w") as member:
                write_csv([book], member)


def _frames(scratch: Scratch) -> Iterator[pd.DataFrame]:
    done = 0
    for part in scratch.parts():
        report(done / (scratch.rows or 1))
        yield part.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get, use_threads=False)
        done += len(part)


def _write_csv(scratch: Scratch, path: Path) -> None:
    with path.open("wb") as file:
        write_csv(_frames(scratch), file)


def _write_parquet(scratch: Scratch, path: Path) -> None:
    columns = scratch.table.columns
    codes = {column.name: codes_of(column, holds) for column, holds in zip(columns, scratch.schema.types, strict=True)}
    metadata = codebook_metadata(
        labels={column.name: column.label for column in columns if column.label},
        value_labels={name: labels for name, (labels, _) in codes.items() if labels},
        missing_codes={name: missing for name, (_, missing) in codes.items() if missing},
    )
    with pq.ParquetWriter(path, scratch.schema.with_metadata(metadata)) as writer:
        for part in scratch.parts():
            writer.write_table(part)


FORMATS = {
    "xlsx": Format("Excel", "One workbook, with a sheet for each table and the codebook.", "xlsx", None),
    "csv": Format("CSV", "Plain text that any program reads, at any size.", "csv", _write_csv),
    "spss": Format("SPSS", "With variable labels, value labels and missing values.", "sav", write_spss, names.SPSS),
    "stata": Format("Stata", "With labels and missing values, for Stata 14 or later.", "dta", write_stata, names.STATA),
    "parquet": Format("Parquet", "Typed and compact, for R and Python.", "parquet", _write_parquet),
}
