"""A table in a scratch file, so that each column's type can be chosen from all its values without holding them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from surveys.exports.cells import holds
from surveys.exports.plan import Column, Table
from surveys.questionnaire.models import Kind


class Scratch:
    def __init__(self, table: Table, folder: Path, *, dates: bool) -> None:
        """Without `dates`, they stay text."""
        self.table, self.rows = table, 0
        self._path, self._dates = str(folder / f"{id(table)}.arrow"), dates
        self._schema = pa.schema([(column.name, holds(column)) for column in table.columns])
        self._writer = pa.ipc.new_file(self._path, self._schema)

    def add(self, cells: Sequence[pa.Array]) -> None:
        self._writer.write_table(pa.table(list(cells), self._schema.names).cast(self._schema))
        self.rows += len(cells[0])

    def close(self) -> None:
        self._writer.close()

    @cached_property
    def schema(self) -> pa.Schema:
        """The narrowest types that lose nothing: the code 007 keeps its column text."""
        columns = enumerate(self.table.columns)
        return pa.schema([(column.name, self._narrowest(column, at)) for at, column in columns])

    def parts(self) -> Iterator[pa.Table]:
        """At least one, so that a table without rows still has its header."""
        with pa.OSFile(self._path) as file:
            reader = pa.ipc.open_file(file)
            if not reader.num_record_batches:
                yield self.schema.empty_table()
            for at in range(reader.num_record_batches):
                yield pa.table(reader.get_batch(at)).cast(self.schema)

    def column(self, at: int) -> pa.ChunkedArray:
        return self._read(at).cast(self.schema.types[at])

    def _read(self, at: int) -> pa.ChunkedArray:
        with pa.OSFile(self._path) as file:
            return pa.ipc.open_file(file, options=pa.ipc.IpcReadOptions(included_fields=[at])).read_all().column(0)

    def _narrowest(self, column: Column, at: int) -> pa.DataType:
        with suppress(pa.ArrowInvalid):
            if column.kind == Kind.NUMBER:
                # Beyond this a float's digits are not all real.
                if (pc.max(pc.abs(numbers := self._read(at))).as_py() or 0) < 1e15:
                    return numbers.cast(pa.int64()).type
            elif column.kind == Kind.CHOICE and not column.in_words:
                codes = pa.concat_arrays([self._read(at).unique(), pa.array(list(column.labels), pa.string())])
                if codes.cast(pa.int32()).cast(pa.string()).equals(codes):
                    return pa.int64()
            elif column.kind == Kind.DATE and self._dates:
                days = self._read(at).unique().cast(pa.date32())
                if (pc.min(pc.year(days)).as_py() or 1900) >= 1900:  # Excel has no earlier dates.
                    return pa.date32()
        return holds(column)
