"""How large a table may be."""

from math import ceil

from samplestats import InputError

MAX_FILE_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 200_000_000
MAX_LINE_BYTES = 2_000_000
MAX_SHEET_CELLS = 25_000_000
"""Lower, because a workbook's library holds every cell up to the far corner, empty or not."""


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            None,
            f"The file has {ceil(size / 1e6):,} MB, and the limit is {MAX_FILE_BYTES / 1e6:,.0f} MB. "
            "Split it, or save it as Parquet.",
        )


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            None,
            f"The file unpacks to {ceil(size / 1e6):,} MB, and the limit is {MAX_UNPACKED_BYTES / 1e6:,.0f} MB. "
            "Split it.",
        )


def check_shape(rows: int, columns: int) -> None:
    for count, limit, what in [
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ]:
        if count > limit:
            raise InputError(None, f"The table has {count:,} {what}, and the limit is {limit:,}. Split it.")


def check_sheet_cells(cells: int) -> None:
    if cells > MAX_SHEET_CELLS:
        raise InputError(
            None,
            f"A sheet spans {cells:,} cells up to its far corner, and the limit is {MAX_SHEET_CELLS:,}. "
            "Delete any stray cells far from the table, or save the sheet as CSV.",
        )
