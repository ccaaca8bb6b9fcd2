"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import python_calamine as calamine

from samplestats import InputError
from samplestats.core.parameters import suggest
from samplewise.tables import limits
from samplewise.tables.frames import as_text, refuse_nul
from samplewise.tables.grid import Grid, trimmed
from samplewise.tables.layout import grid_to_table
from samplewise.tables.notes import Notes, counted, listed
from samplewise.tables.options import ReadOptions
from samplewise.tables.packages import check_package
from samplewise.tables.questions import AmbiguousTable, Question, Reading
from samplewise.tables.table import Table

_COVER_ROWS = 50
"""A first sheet with no more rows than this may be a cover or a page of notes."""
_OTHER, _BLANK, _NUMBER, _ERROR = range(4)
_KINDS = defaultdict[type, int](int, {type(None): _BLANK, int: _NUMBER, float: _NUMBER, calamine.CellError: _ERROR})


def read(data: bytes, options: ReadOptions) -> Table:
    notes = Notes()
    try:
        if data.startswith(b"PK"):
            check_package(data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = _load(book, _named(book.sheet_names, options.sheet)) if options.sheet else _choose(book, notes)
    except calamine.PasswordError:
        raise InputError(None, "The workbook has a password. Save a copy without one.") from None
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(None, f"The workbook is damaged or has a password ({error}). Save it again.") from None
    table = grid_to_table(_grid(sheet, notes), options, notes)
    return replace(table, sheets=book.sheet_names, sheet=sheet.name)


def _named(names: Sequence[str], wanted: str) -> str:
    known = {str(at): name for at, name in enumerate(names, 1)} | {name.strip().casefold(): name for name in names}
    if name := known.get(wanted.strip().casefold()):
        return name
    raise InputError("sheet", f'is "{wanted}", which is not in the workbook. {suggest(wanted, names)}')


def _load(book: calamine.CalamineWorkbook, name: str) -> calamine.CalamineSheet:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    limits.check_sheet_cells(sheet.height * sheet.width)
    return sheet


def _choose(book: calamine.CalamineWorkbook, notes: Notes) -> calamine.CalamineSheet:
    """The first visible sheet with anything on it, unless it looks like a cover for a larger one."""
    names = [
        about.name
        for about in book.sheets_metadata
        if about.visible == calamine.SheetVisibleEnum.Visible and about.typ == calamine.SheetTypeEnum.WorkSheet
    ]
    filled = (sheet for name in names if (sheet := _load(book, name)).height)
    if (first := next(filled, None)) is None:
        raise InputError(None, "The workbook is empty.")
    if first.height <= _COVER_ROWS:
        sizes = {sheet.name: (sheet.height, sheet.width) for sheet in filled}
        if any(rows > first.height and columns >= first.width for rows, columns in sizes.values()):
            readings = tuple(
                Reading(name, f"{counted(rows, 'row')} by {counted(columns, 'column')}")
                for name, (rows, columns) in ({first.name: (first.height, first.width)} | sizes).items()
            )
            raise AmbiguousTable([Question("sheet", None, first.name, readings, "front of a larger sheet")])
    if others := [name for name in names if name != first.name]:
        notes.add(f'Read the sheet "{first.name}". The workbook also has {listed(others)}.')
    return first


def _grid(sheet: calamine.CalamineSheet, notes: Notes) -> Grid:
    if sheet.start is None:
        raise InputError("sheet", f'is "{sheet.name}", which is empty.')
    limits.check_shape(sheet.height, sheet.width)
    cells = np.array(sheet.to_python(preserve_errors=True, empty_as_none=True), dtype=object)
    lines = np.arange(len(cells)) + sheet.start[0] + 1
    text, numbers, errors = [], {}, []
    for at, column in enumerate(cells.T):
        kinds = np.fromiter(map(_KINDS.__getitem__, map(type, column)), np.int8, len(column))
        is_number, is_other = kinds == _NUMBER, kinds == _OTHER
        errors += [(lines[row], column[row].value) for row in np.flatnonzero(kinds == _ERROR)]
        spelled = np.full(len(column), None)
        spelled[is_other] = [_spelled(cell) for cell in column[is_other]]
        text.append(trimmed(pa.array(spelled, pa.string())))
        refuse_nul(text[-1], f"{at + sheet.start[1] + 1}")
        if is_number.any():
            numbers[at] = pa.array(np.where(is_number, column, 0).astype(float), mask=~is_number)
            text[-1] = pc.coalesce(text[-1], as_text(numbers[at]))
    if errors:
        line, error = min(errors)
        notes.add(f"Read {counted(len(errors), 'error cell')} as blank, from {error} in row {line}.")
    return Grid(text, lines, "row", numbers)


def _spelled(cell: object) -> str:
    """A cell that is no number as a clean text file would have it."""
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(abs(round(cell.total_seconds())), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(cell)
