"""A text file's or a sheet's cells, before the header is found and the columns get their types."""

import os
import unicodedata
from collections.abc import Callable, Mapping, Sequence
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

_PADDING = " \t\n\r\x1a"  # The last ends files from old DOS programs.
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


def packed(text: pa.Array) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """A text column's bytes end to end, and each cell's offset. Searching these beats any kernel run cell by cell."""
    _, offset_buffer, data = text.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32)[text.offset : text.offset + len(text) + 1]
    return np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def replaced(text: pa.Array, replacements: Mapping[str, str]) -> pa.Array:
    data = packed(text)[0].tobytes()
    for old, new in replacements.items():
        if old != new and old.encode()[-1] in data:
            text = pc.replace_substring(text, old, new)
    return text


def blanked(column: pa.Array, where: pa.Array) -> pa.Array:
    return pc.if_else(where, pa.scalar(None, column.type), column) if where.true_count else column


def trimmed(text: pa.Array) -> pa.Array:
    """Cells without their padding, and null where nothing else is left."""
    characters, _ = packed(text)
    if characters.max(initial=0) > 127:
        # Two answers that look the same must be the same: é as one character, and a no-break space as a space.
        spellings = text.dictionary_encode()
        composed = [unicodedata.normalize("NFC", cell) for cell in spellings.dictionary.to_pylist()]
        plain = replaced(pa.array(composed, pa.string()), {"\xa0": " "})
        text = pc.utf8_trim(plain, f"{_PADDING}\u2009\u202f\u3000\u200b\ufeff").take(spellings.indices)
    elif characters.min(initial=127) <= ord(" "):
        text = pc.ascii_trim(text, _PADDING)
    return blanked(text, pc.equal(pc.binary_length(text), 0))


def for_each_column(work: Callable[[Item], Outcome], columns: Sequence[Item], rows: int) -> list[Outcome]:
    """Long columns are worked on side by side, since Arrow's kernels release the interpreter's lock."""
    if rows < 50_000:
        return [work(column) for column in columns]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return list(pool.map(work, columns))
