"""Checks a zipped workbook's size before its library unpacks it and lays out every cell up to the far corner."""

import io
import re
import zipfile
from collections.abc import Iterator

from samplestats import InputError
from samplewise.tables import limits

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]+)(\d+)"[^>]*(?<!/)><(?!/)')
_ROW_REPEAT = re.compile(rb'[^>]*number-rows-repeated="(\d+)"')
_CELL_REPEAT = re.compile(rb'number-columns-repeated="(\d+)"')


def check_package(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        limits.check_unpacked_size(sum(part.file_size for part in package.infolist()))
        names = package.namelist()
        if "content.xml" in names:
            _check_ods(package)
        elif not any(name.lower().startswith("xl/") for name in names):
            raise InputError(None, "The file is a ZIP archive or a document, not a workbook. Take the table out of it.")
        for name in names:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                _check_xlsx_sheet(package, name)


def _pieces(package: zipfile.ZipFile, name: str, mark: bytes) -> Iterator[bytes]:
    """A part's XML in large pieces, each cut just before a `mark`."""
    with package.open(name) as part:
        rest = b""
        while block := part.read(max(1 << 20, len(rest))):
            piece, found, rest = (rest + block).rpartition(mark)
            rest = found + rest
            yield piece
        yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def _check_xlsx_sheet(package: zipfile.ZipFile, name: str) -> None:
    with package.open(name) as part:
        declared = _DIMENSION.search(part.read(4096))
    is_large = package.getinfo(name).file_size > 1 << 20
    if is_large and declared and _column_number(declared[1]) * int(declared[2]) <= limits.MAX_SHEET_CELLS:
        return
    # The declared range takes in cells that only have a colour or a border, so the cells themselves decide.
    rows = columns = 0
    for piece in _pieces(package, name, b"row "):
        if cells := _FILLED_CELL.findall(piece):
            rows = max(rows, int(cells[-1][1]))
            columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
            limits.check_sheet_cells(rows * columns)


def _check_ods(package: zipfile.ZipFile) -> None:
    rows = columns = 0
    for piece in _pieces(package, "content.xml", b"<table:table-row"):
        for row in piece.split(b"<table:table-row"):
            rows += int(repeat[1]) if (repeat := _ROW_REPEAT.match(row)) else 1
            if (last := row.rfind(b"value-type=")) >= 0:
                cells = row[: row.find(b">", last)]
                repeats = sum(int(count) - 1 for count in _CELL_REPEAT.findall(cells))
                columns = max(columns, len(re.findall(rb"<table:(?:covered-)?table-cell", cells)) + repeats)
                limits.check_sheet_cells(rows * columns)
            if b"</table:table>" in row:
                rows = columns = 0
