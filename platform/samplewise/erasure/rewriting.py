"""A stored file without some of its rows, and with all its other sheets and members."""

import math
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from io import BytesIO
from pathlib import PurePath
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
import pandas as pd

from samplestats import InputError
from samplewise.erasure.people import Rows
from samplewise.tables import AmbiguousTable, ReadOptions, Table, read_table
from samplewise.tables.limits import check_sheet_cells, check_unpacked_size
from samplewise.tables.packages import check_package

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

    @property
    def is_archive(self) -> bool:
        return self.name.lower().endswith(".zip")

    @property
    def is_workbook(self) -> bool:
        return self.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))

    def renamed(self, ending: str, content: bytes) -> "File":
        return File(f"{self.name.rsplit('.', 1)[0][-240:]}.{ending}", content)


def rewritten(file: File, main: Known | None, find: Finder) -> File | None:
    """None if no row goes. Few formats can be written, so a workbook becomes XLSX and any other table Parquet."""
    if file.is_archive:
        return _archive(file, main, find)
    if file.is_workbook:
        return _workbook(file, main, find)
    main = main or _searched(file, ReadOptions(), find)
    return file.renamed("parquet", main.kept.to_parquet()) if main.rows.any() else None


def tables_in(file: File, name: str = "") -> Iterator[tuple[str, pd.DataFrame | File]]:
    """Each sheet as it stands, and any other table as it is read, by name. What cannot be read comes as its file."""
    try:
        if file.is_archive:
            for member in _members(file):
                yield from tables_in(member, member.name)
        elif file.is_workbook:
            yield from ((f"{name} {sheet}".strip(), pd.DataFrame(grid)) for sheet, grid in _grids(file).items())
        elif b"\n" in file.content.strip():  # One line is a header at most.
            yield name, _read(file, ReadOptions()).frame
    except InputError:
        yield name, file


@contextmanager
def _unpacking(file: File) -> Iterator[None]:
    from python_calamine import CalamineError

    try:
        yield
    except (BadZipFile, CalamineError, zlib.error, EOFError, RuntimeError):
        raise InputError(None, f"{file.name} is damaged or has a password.") from None


def _members(file: File) -> list[File]:
    with _unpacking(file), ZipFile(BytesIO(file.content)) as archive:
        check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        names = [name for name in archive.namelist() if not name.endswith("/") and PurePath(name).name[0] != "."]
        return [File(name, archive.read(name)) for name in names]


def _grids(file: File) -> dict[str, list[list[Any]]]:
    import python_calamine as calamine

    with _unpacking(file):
        if file.content.startswith(b"PK"):
            check_package(file.content)
        book = calamine.CalamineWorkbook.from_filelike(BytesIO(file.content))
        about = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
        sheets = [book.get_sheet_by_name(each.name, load_merged_cells=False) for each in about]
        check_sheet_cells(max((math.prod(at + 1 for at in each.end) for each in sheets if each.end), default=0))
        return {each.name: each.to_python(skip_empty_area=False) for each in sheets}


def _searched(file: File, options: ReadOptions, find: Finder) -> Known:
    return Known(table := _read(file, options), find(table.frame))


def _read(file: File, options: ReadOptions) -> Table:
    """A column that could be read in two ways is kept as it was typed."""
    try:
        return read_table(file.content, file.name, options)
    except AmbiguousTable as doubt:
        guesses = {each.option: each.readings[0].value for each in doubt.questions}
        headers = list(read_table(file.content, file.name, options.model_copy(update=guesses)).frame.columns)
        return read_table(file.content, file.name, options.model_copy(update=guesses | {"text_columns": headers}))


def _archive(file: File, main: Known | None, find: Finder) -> File | None:
    """The `main` table is the member named `responses`, or else the only one."""
    members = _members(file)
    names = [member.name for member in members]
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
    import xlsxwriter

    grids = _grids(file)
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
