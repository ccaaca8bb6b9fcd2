"""Parquet: uploads in that format, and the stored form of every data set."""

from collections.abc import Sequence
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel

from samplewise.tables.frames import to_frame
from samplewise.tables.table import Code, Table

_KEY = b"samplewise"


class _Codebook(BaseModel):
    """Stored as JSON in the file's metadata. Later releases must read it, so fields may only be added."""

    labels: dict[str, str] = {}
    value_labels: dict[str, list[tuple[Code, str]]] = {}  # Pairs, since JSON would turn a key 1 into "1".
    missing_codes: dict[str, list[Code]] = {}


def write(table: Table) -> bytes:
    codebook = _Codebook(
        labels=table.labels,
        value_labels={name: list(labels.items()) for name, labels in table.value_labels.items()},
        missing_codes=table.missing_codes,
    )
    stored = pa.Table.from_pandas(table.frame, preserve_index=False)
    sink = pa.BufferOutputStream()
    pq.write_table(stored.replace_schema_metadata({_KEY: codebook.model_dump_json()}), sink, compression="zstd")
    return bytes(sink.getvalue())


def read_stored(source: bytes | Path | IO[bytes], columns: Sequence[str] | None) -> Table:
    with pq.ParquetFile(pa.BufferReader(source) if isinstance(source, bytes) else source) as file:
        names = file.schema_arrow.names if columns is None else list(dict.fromkeys(columns))
        stored = file.read(names)
        codebook = _Codebook.model_validate_json((file.schema_arrow.metadata or {}).get(_KEY, b"{}"))
    return Table(
        frame=to_frame({name: stored[name] for name in names}),
        labels={name: label for name, label in codebook.labels.items() if name in names},
        value_labels={name: dict(pairs) for name, pairs in codebook.value_labels.items() if name in names},
        missing_codes={name: codes for name, codes in codebook.missing_codes.items() if name in names},
    )
