"""Reads and writes the CSV files in which a form looks things up. Every cell stays text."""

import csv
import io

import chardet
from pydantic import ValidationError

from surveys.logic import limits
from surveys.logic.document import Table
from surveys.logic.faults import Fault, FormError


def read_lookup(data: bytes) -> Table:
    """Raises FormError."""
    if len(data) > limits.FILE_BYTES:
        raise FormError(
            [Fault(f"The file is over {limits.FILE_BYTES // 10**6} MB. Remove the columns it does not need.")]
        )
    try:
        text = data.decode(chardet.detect(data, max_bytes=len(data))["encoding"] or "utf-8")
        separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        rows = [
            [cell.strip() for cell in row] for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        ]
        columns, *body = [row for row in rows if any(row)]
        return Table(columns=columns, rows=body)
    except (ValueError, csv.Error, ValidationError):
        raise FormError([Fault("The file cannot be read as a table. Save it as CSV, with a header row.")]) from None


def write_lookup(table: Table) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([table.columns, *table.rows])
    return text.getvalue().encode()
