"""Parquet: uploads in that format, and the stored form of every data set."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel, ValidationError

from samplestats import InputError
from samplestats.core.parameters import suggest
from samplewise.tables import limits
from samplewise.tables.columns import unique_names
from samplewise.tables.frames import to_frame
from samplewise.tables.notes import Notes, shortened
from samplewise.tables.options import ReadOptions
from samplewise.tables.table import Code, Table
from samplewise.tables.typed import conform, with_options, with_text_codes

_KEY = b"samplewise"


class _Codebook(BaseModel):
    """Stored as JSON in the file's metadata. Later releases must read it, so fields may only be added."""

    labels: dict[str, str] = {}
    value_labels: dict[str, list[tuple[Code, str]]] = {}  # Pairs, since JSON would turn a key 1 into "1".
    missing_codes: dict[str, list[Code]] = {}


def codebook_metadata(
    labels: dict[str, str], value_labels: Mapping[str, Mapping[Code, str]], missing_codes: dict[str, list[Code]]
) -> dict[bytes, str]:
    pairs = {name: list(each.items()) for name, each in value_labels.items()}
    return {_KEY: _Codebook(labels=labels, value_labels=pairs, missing_codes=missing_codes).model_dump_json()}


def write(table: Table) -> bytes:
    metadata = codebook_metadata(table.labels, table.value_labels, table.missing_codes)
    stored = pa.Table.from_pandas(table.frame, preserve_index=False)
    sink = pa.BufferOutputStream()
    pq.write_table(stored.replace_schema_metadata(metadata), sink, compression="zstd")
    return bytes(sink.getvalue())


def read_stored(source: bytes | Path | IO[bytes], columns: Sequence[str] | None) -> Table:
    with pq.ParquetFile(pa.BufferReader(source) if isinstance(source, bytes) else source) as file:
        known = file.schema_arrow.names
        names = known if columns is None else list(dict.fromkeys(columns))
        if unknown := set(names).difference(known):
            name = min(unknown)
            raise InputError(None, f'The data have no column "{name}". {suggest(name, known)}')
        stored = file.read(names)
        return _labelled({name: stored[name] for name in names}, file.schema_arrow)


def read_head(source: IO[bytes]) -> Table:
    schema = pq.read_schema(source)
    return _labelled({column.name: pa.array([], column.type) for column in schema}, schema)


def read(data: bytes, options: ReadOptions) -> Table:
    """An upload, which any program may have written."""
    notes = Notes()
    try:
        stored = _load(data)
        # pandas stores the row numbers of a filtered frame under such a name.
        kept = [at for at, name in enumerate(stored.column_names) if not name.startswith("__index_level_")]
        names = unique_names(stored.column_names, kept, notes)
        columns = {name: stored.column(at).combine_chunks() for at, name in names.items()}
        columns = {name: conform(column, name) for name, column in columns.items()}
        table = _labelled(with_options(columns, options), stored.schema)
    except (pa.ArrowException, OSError, UnicodeError, ValidationError) as error:
        raise InputError(None, f"The Parquet file is damaged ({shortened(str(error))}). Save it again.") from None
    return with_text_codes(replace(table, notes=notes.sentences()), options)


def _load(data: bytes) -> pa.Table:
    about = pq.read_metadata(pa.BufferReader(data))
    limits.check_shape(about.num_rows, about.num_columns)
    limits.check_unpacked_size(sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups)))
    # A text that is stored once and repeated counts once in that figure, so count again while unpacking.
    file = pq.ParquetFile(pa.BufferReader(data), metadata=about)
    batches, size = [], 0
    for batch in file.iter_batches(batch_size=16_384):
        batches.append(batch)
        limits.check_unpacked_size(size := size + batch.get_total_buffer_size())
    return pa.Table.from_batches(batches, file.schema_arrow)


def _labelled(columns: Mapping[str, pa.Array], schema: pa.Schema) -> Table:
    codebook = _Codebook.model_validate_json((schema.metadata or {}).get(_KEY, b"{}"))
    return Table(
        frame=to_frame(columns),
        labels={name: label for name, label in codebook.labels.items() if name in columns},
        value_labels={name: dict(pairs) for name, pairs in codebook.value_labels.items() if name in columns},
        missing_codes={name: codes for name, codes in codebook.missing_codes.items() if name in columns},
    )
