"""A table as the reader returns it and as data sets are stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import pandas as pd

from samplestats import InputError

Code = int | float | str


class NoRows(InputError):
    """The file has a header and nothing under it."""


def _by_position(row: int) -> str:
    return f"row {row + 1}"


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    """Codes, not labels. Whole numbers are `int64`, or `Int64` if some are blank. Missing codes are still in it."""
    labels: dict[str, str] = field(default_factory=dict)
    """What a column stands for, such as a question's wording."""
    value_labels: dict[str, dict[Code, str]] = field(default_factory=dict)
    missing_codes: dict[str, list[Code]] = field(default_factory=dict)
    """The codes that the file declares to be no answer, such as 99 for "refused"."""
    notes: list[str] = field(default_factory=list)
    """What the reader did, in sentences for the user."""
    sheets: list[str] = field(default_factory=list)
    """A workbook's sheets. Empty for other formats."""
    sheet: str | None = None
    """The one that was read."""
    place: Callable[[int], str] = _by_position
    """Names the frame's row at a position, from 0, as the user finds it in the file: "line 14" or "row 14"."""

    def for_analysis(self) -> pd.DataFrame:
        """The frame with missing codes blanked, so that no mean takes in a 99 that stands for "refused"."""
        frame = self.frame.copy(deep=False)
        for name, codes in self.missing_codes.items():
            if name in frame and (missing := frame[name].isin(codes)).any():
                column = frame[name].astype("Int64") if frame[name].dtype.kind == "i" else frame[name]
                frame[name] = column.mask(missing)
        return frame

    def to_parquet(self) -> bytes:
        """The frame with its labels and missing codes, in the form in which data sets are stored."""
        from samplewise.tables.parquet import write

        return write(self)

    @staticmethod
    def from_parquet(source: bytes | Path | IO[bytes], columns: Sequence[str] | None = None) -> "Table":
        """What `to_parquet` stored, or only some of its columns. Uploads go through `read_table` instead."""
        from samplewise.tables.parquet import read_stored

        return read_stored(source, columns)

    @staticmethod
    def head_of(source: IO[bytes]) -> "Table":
        """A stored table's columns, types and labels, without reading a row."""
        from samplewise.tables.parquet import read_head

        return read_head(source)
