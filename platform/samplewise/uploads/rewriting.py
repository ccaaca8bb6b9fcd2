"""A stored file without some of its rows, and with all its other sheets and members."""

import math
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from io import BytesIO
from pathlib import PurePath
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats import InputError
from samplewise.tables import AmbiguousTable, ReadOptions, Table, read_table
from samplewise.tables.limits import check_sheet_cells, check_unpacked_size
from samplewise.tables.packages import check_package

Rows = NDArray[np.bool_]
Finder = Callable[[pd.DataFrame], Rows]
"""Gives the rows of any table that must go."""

_SHOWN_AS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}


@dataclass(frozen=True)
class Known:
    """A table as it was read from the file, with the rows that must go."""

    table: Table
    rows: Rows

    @property
    def kept(self) -> Table:
        return replace(self.table, frame=self.table.frame[~self.rows].reset_index(drop=True))


@dataclass(frozen=True)
class File:
    name: str
    content: bytes

    def renamed(self, ending: str, content: bytes) -> "File":
        return File(f"{self.name.rsplit('.', 1)[0][-240:]}.{ending}", content)


def rewritten(file: File, main: Known | None, find: Finder) -> File | None:
    """None if no row goes. Few formats can be written, so a workbook becomes XLSX and any other table Parquet."""
    from python_calamine import CalamineError

    try:
        if file.name.lower().endswith(".zip"):
            return _archive(file, main, find)
        if file.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return _workbook(file, main, find)
    except (BadZipFile, CalamineError, zlib.error, EOFError, RuntimeError):
        raise InputError(None, f"{file.name} is damaged or has a password.") from None
    main = main or _searched(file, ReadOptions(), find)
    return file.renamed("parquet", main.kept.to_parquet()) if main.rows.any() else None


def _searched(file: File, options: ReadOptions, find: Finder) -> Known:
    """A column that could be read in two ways is kept as it was typed."""
    try:
        table = read_table(file.content, file.name, options)
    except AmbiguousTable as doubt:
        guesses = {each.option: each.readings[0].value for each in doubt.questions}
        headers = list(read_table(file.content, file.name, options.model_copy(update=guesses)).frame.columns)
        table = read_table(file.content, file.name, options.model_copy(update=guesses | {"text_columns": headers}))
    return Known(table, find(table.frame))


def _archive(file: File, main: Known | None, find: Finder) -> File | None:
    """The `main` table is the member named `responses`, or else the only one."""
    with ZipFile(BytesIO(file.content)) as archive:
        check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        names = [name for name in archive.namelist() if not name.endswith("/") and PurePath(name).name[0] != "."]
        members = [File(name, archive.read(name)) for name in names]
    first, changed = next((name for name in names if PurePath(name).stem == "responses"), next(iter(names), "")), {}
    for member in members:
        with suppress(InputError):  # Such as a table without rows, or a picture.
            if new := rewritten(member, main if member.name == first else None, find):
                changed[member.name] = new
    if not changed:
        return None
    with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for member in (changed.get(each.name, each) for each in members):
            archive.writestr(member.name, member.content)
    return File(file.name, packed.getvalue())


def _workbook(file: File, main: Known | None, find: Finder) -> File | None:
    """Formulas become their values."""
    import python_calamine as calamine
    import xlsxwriter

    if file.content.startswith(b"PK"):
        check_package(file.content)
    book = calamine.CalamineWorkbook.from_filelike(BytesIO(file.content))
    about = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    sheets = [book.get_sheet_by_name(each.name, load_merged_cells=False) for each in about]
    check_sheet_cells(max((math.prod(at + 1 for at in each.end) for each in sheets if each.end), default=0))
    grids = {each.name: each.to_python(skip_empty_area=False) for each in sheets}
    gone = {name: set(_lines(file, name, pd.DataFrame(grid), main, find)) for name, grid in grids.items()}
    if not any(gone.values()):
        return None
    with xlsxwriter.Workbook(written := BytesIO(), {"constant_memory": True}) as new:
        formats = {kind: new.add_format({"num_format": shown}) for kind, shown in _SHOWN_AS.items()}
        for name, grid in grids.items():
            sheet = new.add_worksheet(name if len(name) <= 31 else None)
            for line, cells in enumerate(cells for at, cells in enumerate(grid) if at not in gone[name]):
                for at, cell in enumerate(cells):
                    if not isinstance(cell, str):
                        sheet.write(line, at, cell, formats.get(type(cell)))
                    elif cell:
                        sheet.write_string(line, at, cell)
    return file.renamed("xlsx", written.getvalue())


def _lines(file: File, sheet: str, grid: pd.DataFrame, main: Known | None, find: Finder) -> Iterator[int]:
    """From 0. Another sheet is searched as a table, and also as it stands, since it may have no header."""
    known = main if main and main.table.sheet == sheet else None
    if not known:
        yield from np.flatnonzero(find(grid)).tolist()
        with suppress(InputError):
            known = _searched(file, ReadOptions(sheet=sheet), find)
    if known:
        places = map(known.table.place, np.flatnonzero(known.rows).tolist())
        yield from (int(place.split()[-1].replace(",", "")) - 1 for place in places)
