"""Reads a workbook's cells as text, and writes them."""

import io
import re
import zipfile
import zlib
from collections.abc import Mapping
from datetime import datetime, time

import xlsxwriter
from python_calamine import CalamineError, CalamineWorkbook

from samplestats import InputError
from samplewise.tables.packages import check_package
from surveys.logic import limits
from surveys.logic.faults import Fault, FormError

Grid = list[list[str]]


def read_sheets(data: bytes) -> dict[str, Grid]:
    if len(data) > limits.FILE_BYTES:
        raise FormError(
            [Fault(f"The file is over {limits.FILE_BYTES // 10**6} MB. Remove the sheets it does not need.")]
        )
    try:
        if data.startswith(b"PK"):
            _check_unpacked_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {name: _grid(book, name) for name in book.sheet_names}
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise FormError([Fault("The file cannot be read as a workbook. Save it as .xlsx, with no password.")]) from None


def _check_unpacked_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
            most = limits.UNPACKED_BYTES // 10**6
            raise FormError([Fault(f"The workbook unpacks to over {most} MB. Remove the sheets it does not need.")])
    try:
        check_package(data)
    except InputError as error:
        raise FormError([Fault(str(error))]) from None


def _grid(book: CalamineWorkbook, name: str) -> Grid:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > limits.SHEET_CELLS:
        message = f"It spans over {limits.SHEET_CELLS:,} cells. Delete stray cells far below or beside the form."
        raise FormError([Fault(message, name)])
    grid = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    for number, row in enumerate(grid, 1):
        while row and not row[-1]:
            row.pop()
        if any(len(cell) > limits.CELL_LENGTH or "\x00" in cell for cell in row):
            raise FormError([Fault("A cell is too long, or holds a NUL character. Type it again.", name, number)])
    while grid and not grid[-1]:
        grid.pop()
    return grid


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return str(cell).replace("\xa0", " ").strip()


def write_sheets(sheets: Mapping[str, Grid]) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        # Cells formatted as text keep a code such as 007 when someone edits them.
        plain, bold = book.add_format({"num_format": "@"}), book.add_format({"num_format": "@", "bold": True})
        for name, grid in sheets.items():
            title = re.sub(r"[\[\]:*?/\\]", "_", name)[:31].strip("'")
            taken = any(title.lower() == sheet.name.lower() for sheet in book.worksheets())
            sheet = book.add_worksheet(None if taken else title)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, max(map(len, grid), default=0), 24, plain)
            for at, row in enumerate(grid):
                for column, cell in enumerate(row):
                    if cell:
                        sheet.write_string(at, column, cell, plain if at else bold)
    return file.getvalue()
