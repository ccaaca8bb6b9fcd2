"""CSV, TSV and other text files."""

import re
from contextlib import suppress
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from samplestats import InputError
from samplewise.tables import limits
from samplewise.tables.grid import SAMPLE_ROWS, Grid, Positions, for_each_column, trimmed
from samplewise.tables.layout import grid_to_table
from samplewise.tables.notes import Notes
from samplewise.tables.options import ReadOptions
from samplewise.tables.separators import SEPARATORS, find_separator, separator_of_named_rows, split
from samplewise.tables.table import Table
from samplewise.tables.text import to_utf8, with_single_spaces, with_sound_quotes

_DECLARED = re.compile(rb'"?sep=([\t -~])"?[,;\t]*\n', re.IGNORECASE)
_MARKUP = re.compile(rb'\s*(<\?xml|<!doctype|<html|<table|\{\s*"[^"]*"\s*:|\[\s*[\[{])', re.IGNORECASE)


def read(data: bytes, filename: str, options: ReadOptions) -> Table:
    notes = Notes()
    data = to_utf8(data, options.encoding, notes)
    if _MARKUP.match(data):
        raise InputError(None, "The file is a web page, XML or JSON. Open it in a spreadsheet and save it as CSV.")
    declared = _DECLARED.match(data)
    line_count = _count_lines(data)
    limits.check_shape(line_count - 1, 1)
    if (options.header_row or 0) > line_count:
        raise InputError("header_row", f"is {options.header_row}, but the file ends at line {line_count}.")
    first_line = max(options.header_row or 1, 2 if declared else 1)
    data = data.split(b"\n", first_line - 1)[-1]
    if not re.search(rb"[^\s,;]", data):
        raise InputError(None, "The file is empty.")
    lines = _first_lines(data)
    marks = SEPARATORS[options.separator] if options.separator else "\t;, "
    if options.header_row != 0 and (named_rows := separator_of_named_rows(lines, marks)):
        separator, data = named_rows, f"row_name{named_rows}".encode() + data.lstrip(b"\n")
        lines = _first_lines(data)
        notes.add("The header is one cell short, as R writes it. The rows' own names are in the column row_name.")
    elif options.separator or declared:
        separator = declared[1].decode() if declared and not options.separator else SEPARATORS[str(options.separator)]
    else:
        separator = find_separator(lines, options.decimal, may_be_spaces=not filename.lower().endswith(".csv"))
    if separator == " ":
        data = with_single_spaces(data)
    widths = [len(row.cells) for row in split(lines, separator)] or [1]
    width = max(set(widths), key=widths.count)
    grid = _grid(with_sound_quotes(data, separator, first_line), separator, width, first_line, line_count)
    return grid_to_table(grid, options, notes, comma_separated=separator == ",")


def _count_lines(data: bytes) -> int:
    # Several times as fast as `bytes.count`, in pieces that fit the processor's cache.
    pieces = np.array_split(np.frombuffer(data, np.uint8), len(data) // 500_000 + 1)
    return sum(int(np.count_nonzero(piece == ord("\n"))) for piece in pieces) + (not data.endswith(b"\n"))


def _first_lines(data: bytes) -> list[str]:
    lines = data[: 2 * limits.MAX_LINE_BYTES].lstrip(b"\n").split(b"\n", SAMPLE_ROWS)[:SAMPLE_ROWS]
    if max(map(len, lines)) > limits.MAX_LINE_BYTES:
        raise _line_too_long()
    return [line.decode(errors="ignore") for line in lines]


def _line_too_long() -> InputError:
    return InputError(None, f"A row is longer than the limit of {limits.MAX_LINE_BYTES / 1e6:g} MB. Shorten it.")


def _grid(data: bytes, separator: str, width: int, first_line: int, line_count: int) -> Grid:
    cells, widths = _cells(data, separator, width, line_count)
    lines = np.arange(first_line, first_line + cells.num_rows)
    if lines[-1] < line_count:
        breaks = sum(pc.count_substring(column, "\n").fill_null(0).to_numpy() for column in cells.columns)
        lines += np.cumsum(breaks) - breaks
    text = for_each_column(lambda column: trimmed(column.combine_chunks()), cells.columns, cells.num_rows)
    return Grid(text, lines, "line", widths=widths)


def _cells(data: bytes, separator: str, width: int, line_count: int) -> tuple[pa.Table, Positions | None]:
    """Every row as text. Rows of another width than the usual one are parsed again, padded, and put back."""
    limits.check_shape(line_count - 1, width)
    with suppress(pa.ArrowInvalid):
        return _parse(data, separator, width), None
    odd: list[arrow_csv.InvalidRow] = []
    try:
        usual = _parse(data, separator, width, odd)
        widest = max([width, *(row.actual_columns for row in odd)])
        limits.check_shape(line_count - 1, widest)
        padded = "".join(f"{row.text}{separator * (widest - row.actual_columns)}\n" for row in odd)
        others = _parse(padded.encode(), separator, widest)
    except pa.ArrowInvalid:
        raise _line_too_long() from None
    places = np.array([row.number - 1 for row in odd])
    widths = np.full(usual.num_rows + len(odd), width)
    widths[places] = [row.actual_columns for row in odd]
    order = np.argsort(np.concatenate([np.flatnonzero(widths == width), places]), kind="stable")
    return pa.concat_tables([usual, others], promote_options="default").take(order), widths


def _parse(data: bytes, separator: str, width: int, odd: list[arrow_csv.InvalidRow] | None = None) -> pa.Table:
    def set_aside(row: arrow_csv.InvalidRow) -> Literal["skip"]:
        assert odd is not None
        odd.append(row)
        return "skip"

    names = [str(at) for at in range(width)]
    return arrow_csv.read_csv(
        pa.BufferReader(data),
        # Arrow numbers the rows that it sets aside only when it reads on one thread.
        arrow_csv.ReadOptions(column_names=names, use_threads=odd is None, block_size=limits.MAX_LINE_BYTES),
        arrow_csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=b'"' in data,
            ignore_empty_lines=False,
            invalid_row_handler=None if odd is None else set_aside,
        ),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), null_values=[""], strings_can_be_null=True, check_utf8=False
        ),
    )
