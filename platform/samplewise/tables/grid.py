"""A text file's or a sheet's cells, before the header is found and the columns get their types."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Positions = NDArray[np.int64]
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

SAMPLE_ROWS = 200
"""How many rows are looked at to find the separator and the header."""


@dataclass(frozen=True)
class Row:
    line: int
    cells: Sequence[str]

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Grid:
    text: list[pa.Array]
    """Each column's cells, trimmed, with null for a blank."""
    lines: Positions
    """Where each row starts in the file, from 1."""
    unit: Literal["line", "row"]
    numbers: dict[int, pa.Array] = field(default_factory=dict)
    """By column, the cells that a sheet holds as numbers, whose spelling is thus not in doubt."""
    widths: Positions | None = None
    """How many cells each line of a text file has, if that varies."""

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def take(self, rows: Positions) -> "Grid":
        """The rows at these positions, which ascend."""
        unbroken = len(rows) and rows[-1] - rows[0] == len(rows) - 1

        def pick(column: pa.Array) -> pa.Array:
            return column.slice(rows[0], len(rows)) if unbroken else column.take(rows)

        return replace(
            self,
            text=[pick(column) for column in self.text],
            lines=self.lines[rows],
            numbers={at: pick(column) for at, column in self.numbers.items()},
            widths=None if self.widths is None else self.widths[rows],
        )

    def rows(self, positions: Positions) -> list[Row]:
        part = self.take(positions)
        cells = zip(*([cell or "" for cell in column.to_pylist()] for column in part.text), strict=True)
        return [Row(line, row) for line, row in zip(part.lines.tolist(), cells, strict=True)]

    def filled_rows(self) -> Positions:
        filled = np.zeros(len(self), dtype=bool)
        for column in self.text:
            filled |= flags(column.is_valid())
            if filled.all():
                break
        return np.flatnonzero(filled)


def flags(mask: pa.Array) -> NDArray[np.bool_]:
    return np.asarray(mask.fill_null(False))


def packed(text: pa.Array) -> tuple[bytes, NDArray[np.int32]]:
    """A text column's bytes end to end, and each cell's offset. Searching these beats any kernel run cell by cell."""
    _, offset_buffer, data = text.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32)[text.offset : text.offset + len(text) + 1]
    return data[int(offsets[0]) : int(offsets[-1])].to_pybytes() if data else b"", offsets - offsets[0]


def blanked(column: pa.Array, where: pa.Array) -> pa.Array:
    return pc.if_else(where, pa.scalar(None, column.type), column) if where.true_count else column


def trimmed(text: pa.Array) -> pa.Array:
    """Cells without their padding, and null where nothing else is left."""
    data, _ = packed(text)
    if "\xa0".encode() in data:  # A no-break space looks the same, and must not make two answers of one.
        text = pc.replace_substring(text, "\xa0", " ")
    if not data.isascii() or any(space in data for space in b" \t\n\r"):
        text = pc.utf8_trim(text, " \t\n\r\u2009\u202f\u3000\u200b\ufeff")
    return blanked(text, pc.equal(pc.binary_length(text), 0))


def for_each_column(work: Callable[[Item], Outcome], columns: Sequence[Item], rows: int) -> list[Outcome]:
    """Long columns are worked on side by side, since Arrow's kernels release the interpreter's lock."""
    if rows < 50_000:
        return [work(column) for column in columns]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return list(pool.map(work, columns))
