"""Reads and writes the files in which a form looks things up. Every cell stays text."""

import csv
import io

from samplestats import InputError
from samplewise.tables import AmbiguousTable, ReadOptions, read_table
from surveys.logic import limits
from surveys.logic.document import Table
from surveys.logic.faults import Fault, FormError


def read_lookup(data: bytes) -> Table:
    """Reads a CSV file or a workbook. Raises FormError."""
    if len(data) > limits.FILE_BYTES:
        raise FormError([Fault(f"The file is over {limits.FILE_BYTES // 10**6} MB. Remove the columns it can spare.")])
    try:
        columns = _column_names(data)
        frame = read_table(data, "lookup.csv", ReadOptions(text_columns=columns)).frame
    except InputError as error:
        raise FormError([Fault(str(error))]) from None
    rows = frame.astype("str").fillna("").to_numpy().tolist()
    if any(len(cell) > limits.CELL_LENGTH for row in (columns, *rows) for cell in row):
        raise FormError([Fault(f"A cell is over {limits.CELL_LENGTH:,} characters long. Shorten it.")])
    return Table(columns=columns, rows=rows)


def _column_names(data: bytes) -> list[str]:
    try:
        return list(read_table(data, "lookup.csv").frame.columns)
    except AmbiguousTable as doubt:
        # How a number or date would be read does not matter, since the cells are then read as text.
        settled = {question.option: question.readings[0].value for question in doubt.questions if question.column}
        return list(read_table(data, "lookup.csv", ReadOptions.model_validate(settled)).frame.columns)


def write_lookup(table: Table) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([table.columns, *table.rows])
    return text.getvalue().encode()
