"""What pages need to know of a table without opening it."""

from typing import Any, TypedDict

import pandas as pd
from django.utils.text import Truncator

from samplestats.core.columns import level_text, levels
from samplewise.tables import Table
from samplewise.tables.converting import ColumnKind

MOST_LEVELS = 200
PREVIEW_ROWS, PREVIEW_COLUMNS, PREVIEW_CHARACTERS = 8, 100, 60

_KINDS: dict[str, ColumnKind] = {"i": "number", "u": "number", "f": "number", "M": "date", "b": "yes or no"}


class ColumnSummary(TypedDict):
    name: str
    label: str
    kind: ColumnKind
    blanks: int
    levels: list[str] | None
    """Its different values as text, unless there are too many to choose from."""


def summarise(table: Table) -> list[ColumnSummary]:
    return [
        ColumnSummary(
            name=str(name),
            label=table.labels.get(str(name), ""),
            kind=_KINDS.get(column.dtype.kind, "text"),
            blanks=int(column.isna().sum()),
            levels=_levels(column),
        )
        for name, column in table.for_analysis().items()
    ]


def _levels(column: "pd.Series[Any]") -> list[str] | None:
    if column.head(10_000).nunique() > MOST_LEVELS or len(found := column.drop_duplicates().dropna()) > MOST_LEVELS:
        return None
    return [level_text(level) for level in levels(found)[1]]


def first_rows(table: Table) -> list[list[str]]:
    """Unrounded, so that users can check the reading against their file."""
    corner = table.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].astype(object)
    return [
        ["" if pd.isna(cell) else Truncator(level_text(cell)).chars(PREVIEW_CHARACTERS) for cell in row]
        for row in corner.itertuples(index=False)
    ]
