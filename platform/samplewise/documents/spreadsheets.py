"""Tables as CSV and XLSX, in which users' text stays text."""

import codecs
import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date, datetime
from typing import IO, TYPE_CHECKING, Any

import pandas as pd

from samplestats import InputError
from samplestats.core.progress import report

if TYPE_CHECKING:
    import pyarrow as pa

XLSX_ROWS, XLSX_COLUMNS, XLSX_CHARACTERS = 1_048_575, 16_384, 32_767

_FORMULA = r"^[\s\v\pZ]*[=+\-@]|^[\t\r]"
_NUMBER = r"^[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?$"


def write_csv(parts: Iterable[pd.DataFrame], file: IO[bytes]) -> None:
    """Frames with the same columns, one after another, as UTF-8 with the mark that Excel needs.

    Text that a spreadsheet would run as a formula gets a leading apostrophe. A negative number does not.
    """
    import pyarrow as pa
    from pyarrow import csv

    file.write(codecs.BOM_UTF8)
    for position, part in enumerate(parts):
        names = _for_csv(pd.Series(part.columns, dtype="str")).to_pylist()
        columns = [_for_csv(column) for _, column in part.items()]
        options = csv.WriteOptions(include_header=position == 0, quoting_style="needed")
        csv.write_csv(pa.table(columns, names=names), file, options)


def _for_csv(column: "pd.Series[Any]") -> "pa.Array":
    import pyarrow as pa
    import pyarrow.compute as pc

    if column.dtype.kind in "iufb":
        return pa.array(column)
    # Arrow is asked directly, since pandas would search for these patterns cell by cell in Python.
    text = pa.array(column.astype("str")).cast(pa.string())
    if column.dtype.kind == "M" or not pc.any(risky := pc.match_substring_regex(text, _FORMULA)).as_py():
        return text
    marked = pc.binary_join_element_wise("'", text, "")
    return pc.if_else(pc.and_not(risky, pc.match_substring_regex(text, _NUMBER)), marked, text)


def write_xlsx(
    sheets: Mapping[str, pd.DataFrame | Iterable[pd.DataFrame]],
    file: IO[bytes],
    *,
    percent: Collection[str | tuple[str, str]] = (),
) -> None:
    """A sheet for each frame, with the columns named in `percent` shown as such. Times keep their clock reading.

    A column of one sheet alone is named as a pair, with the sheet first.
    A sheet too large to hold can come in parts with the same columns. Their giver then reports the progress.
    """
    import xlsxwriter

    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False, "remove_timezone": True}
    with xlsxwriter.Workbook(file, options | {"default_date_format": "yyyy-mm-dd", "use_zip64": True}) as book:
        bold, share = book.add_format({"bold": True}), book.add_format({"num_format": "0.0%"})
        clock = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        for title, (key, whole) in zip(_sheet_titles(sheets), sheets.items(), strict=True):
            sheet, written = book.add_worksheet(title), 0
            for kind, write in _WRITERS.items():
                sheet.add_write_handler(kind, write)
            sheet.freeze_panes(1, 0)
            for frame in [whole] if isinstance(whole, pd.DataFrame) else whole:
                check_sheet_size(written + len(frame), frame.shape[1])
                shares = {name for name in frame.columns if name in percent or (key, name) in percent}
                styles = [share if name in shares else clock if _has_times(c) else None for name, c in frame.items()]
                for at, name in enumerate(() if written else frame.columns):
                    sheet.write(0, at, str(name), bold)
                    sheet.set_column(at, at, 20 if styles[at] is clock else _width(name, frame.iloc[:50, at]))
                cells = frame.astype(object).where(frame.notna(), None)
                for row, values in enumerate(cells.itertuples(index=False, name=None), start=written + 1):
                    for at, value in enumerate(values):
                        if value is not None:
                            sheet.write(row, at, value, styles[at])
                    if frame is whole and row % 1000 == 0:
                        report(row / len(frame))
                written += len(frame)


def check_sheet_size(rows: int, columns: int) -> None:
    if rows > XLSX_ROWS or columns > XLSX_COLUMNS:
        raise InputError(None, f"Excel holds {XLSX_ROWS:,} rows of {XLSX_COLUMNS:,} columns. Choose CSV.")


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> int:
    """Always as text: XlsxWriter would take `{=...}` for an array formula whatever its options."""
    if len(text) > XLSX_CHARACTERS:
        raise InputError(None, f"Row {row} has a text of over {XLSX_CHARACTERS:,} characters. Choose CSV.")
    return int(sheet.write_string(row, column, text, style))


def _write_number(sheet: Any, row: int, column: int, number: float, style: Any = None) -> int:
    """Excel has no infinity, and would round a long id to 15 digits."""
    if abs(number) >= (10**15 if isinstance(number, int) else math.inf):
        return _write_text(sheet, row, column, str(number))
    return int(sheet.write_number(row, column, number, style))


def _write_date(sheet: Any, row: int, column: int, day: date, style: Any = None) -> int:
    """Excel's calendar begins in 1900, and has that year wrong."""
    if day.year <= 1900:
        return _write_text(sheet, row, column, str(day).removesuffix(" 00:00:00"))
    return int(sheet.write_datetime(row, column, day, style))


_WRITERS: dict[type, Callable[..., int]] = {
    str: _write_text,
    int: _write_number,
    float: _write_number,
    date: _write_date,
    datetime: _write_date,
    pd.Timestamp: _write_date,
}


def _width(name: object, cells: "pd.Series[Any]") -> int:
    longest = max(len(text) for text in (str(name), *cells) if isinstance(text, str))
    return min(max(longest + 2, 12), 60)


def _has_times(column: "pd.Series[Any]") -> bool:
    return column.dtype.kind == "M" and bool((column.dt.normalize() != column)[column.notna()].any())


def _sheet_titles(names: Iterable[str]) -> list[str]:
    """Within Excel's rules: at most 31 characters, none of `[]:*?/\\`, and no two alike in any letter case."""
    titles: dict[str, str] = {}
    for number, name in enumerate(names, start=1):
        title = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", name)[:31].strip("' ") or "Sheet"
        while title.casefold() in titles:
            title, number = f"{title[:26]} {number}", number + 1
        titles[title.casefold()] = title
    return list(titles.values())
