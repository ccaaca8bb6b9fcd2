"""Cuts the table out of a grid: without titles, empty rows and columns, and the footer."""

import numpy as np
import pyarrow.compute as pc

from samplestats import InputError
from samplewise.tables.columns import type_columns, unique_names
from samplewise.tables.footer import without_footer
from samplewise.tables.frames import to_frame
from samplewise.tables.grid import SAMPLE_ROWS, Grid, Positions, Row, flags
from samplewise.tables.header import count_label_rows, find_header
from samplewise.tables.notes import Notes, counted
from samplewise.tables.options import ReadOptions
from samplewise.tables.table import NoRows, Table


def grid_to_table(grid: Grid, options: ReadOptions, notes: Notes, *, comma_separated: bool = False) -> Table:
    filled = grid.filled_rows()
    if not len(filled):
        raise InputError(None, "The file is empty.")
    at = _header_position(grid, filled, options, notes)
    header = labels = Row(0, [""] * len(grid.text))
    start = 0
    if at is not None:
        header, *below = _head(grid, filled[at:])
        if not below:
            raise NoRows(None, f"The file has a header in {grid.unit} {header.line} but no rows of data.")
        if described := count_label_rows(header, below):
            labels = below[0]
            notes.add(f"Read {grid.unit} {labels.line} as part of the header.")
        start = at + 1 + described
    rows = without_footer(grid, _without_repeats(grid, filled[start:], header, notes), notes)
    body = grid.take(rows)
    if grid.widths is not None:
        _check_widths(body, header, int(grid.widths[filled[at or 0]]), notes)
    used = [at for at, column in enumerate(body.text) if header.cells[at] or column.null_count < len(body)]
    top = filled[start - 1] + 1 if start else filled[0]
    if len(blanks := _blank_values(filled, top, rows, notes, one_column=len(used) == 1)):
        body = grid.take(np.sort(np.concatenate([rows, blanks]), kind="stable"))
    names = unique_names(header.cells, used, notes)
    columns = type_columns(body, names, options, notes, comma_separated=comma_separated)
    lines, unit = body.lines, body.unit  # The table must not keep the cells alive.
    return Table(
        to_frame(columns),
        labels={name: labels.cells[at] for at, name in names.items() if labels.cells[at].strip("-:")},
        notes=notes.sentences(),
        place=lambda row: f"{unit} {lines[row]}",
    )


def _head(grid: Grid, rows: Positions) -> list[Row]:
    return grid.rows(rows[: np.clip(20_000 // len(grid.text), 20, SAMPLE_ROWS)])


def _header_position(grid: Grid, rows: Positions, options: ReadOptions, notes: Notes) -> int | None:
    if options.header_row == 0:
        return None
    if options.header_row:
        if not len(found := np.flatnonzero(grid.lines[rows] == options.header_row)):
            raise InputError("header_row", f"is {options.header_row}, but that {grid.unit} is empty.")
        return int(found[0])
    at = find_header(_head(grid, rows), grid.unit)
    if at is None:
        notes.add("The file starts with a value, so it was read as having no header.")
    elif at:
        notes.add(f"Skipped {counted(at, 'title row')}.")
    return at


def _without_repeats(grid: Grid, rows: Positions, header: Row, notes: Notes) -> Positions:
    """Drops the copies of the header that joined files and paged reports have."""
    if len(header.filled) < 2:
        return rows
    repeats = rows
    for column, name in zip(grid.text, header.cells, strict=True):
        if name and not len(repeats := repeats[flags(pc.equal(column, name))[repeats]]):
            return rows
    if len(repeats) == len(rows):
        return rows
    notes.add(f"Skipped {counted(len(repeats), 'repeat')} of the header.")
    return np.setdiff1d(rows, repeats, assume_unique=True)


def _check_widths(body: Grid, header: Row, width: int, notes: Notes) -> None:
    """Refuses a line with cells past the header's end, since its other cells may be in the wrong columns."""
    assert body.widths is not None
    beyond = [pc.index(column.is_valid(), True).as_py() for column in body.text[width:]]
    if (row := min((row for row in beyond if row >= 0), default=None)) is not None:
        raise InputError(
            None,
            f"Line {body.lines[row]} has {body.widths[row]} cells, but the table has {counted(width, 'column')}. "
            "Put quotes around any cell that contains the separator, or add the missing column name.",
        )
    named = max((at + 1 for at, name in enumerate(header.cells) if name), default=width)
    if len(short := np.flatnonzero(body.widths < named)):
        notes.add(f"Filled {counted(len(short), 'short line')} with blanks at the end, from {body.place(short[0])}.")


def _blank_values(filled: Positions, top: int, rows: Positions, notes: Notes, *, one_column: bool) -> Positions:
    """The empty rows that are data: in one column each is a blank value, unless every other row is empty."""
    is_empty = np.arange(filled[-1] + 1) >= top
    is_empty[filled] = False
    empty = np.flatnonzero(is_empty[: rows[-1]])
    if not len(empty):
        return empty
    if one_column and not (len(rows) > 2 and (np.diff(rows) == 2).all()):
        notes.add(f"Read {counted(len(empty), 'empty row')} as blank.")
        return empty
    notes.add(f"Skipped {counted(len(empty), 'empty row')}.")
    return empty[:0]
