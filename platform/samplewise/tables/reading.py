"""Tells a file's format from its content and hands it to that format's reader."""

import re

from samplestats import InputError
from samplewise.tables.limits import check_file_size
from samplewise.tables.options import ReadOptions
from samplewise.tables.table import Table

EXTENSIONS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".sav", ".zsav", ".dta", ".parquet")
"""What a file picker should offer."""

_INFERRED = ReadOptions()
_STATA = re.compile(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00")
_OTHER_FORMATS = {
    b"%PDF-": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "compressed",
    b"7z\xbc\xaf": "compressed",
    b"SQLite format 3": "a database",
}


def read_table(data: bytes, filename: str, options: ReadOptions = _INFERRED) -> Table:
    """Read a file's table. Raises `InputError`, or its subclass `AmbiguousTable` if an option must settle a doubt."""
    check_file_size(len(data))
    if not data:
        raise InputError(None, "The file is empty.")
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\0" in data[:1000]):
        from samplewise.tables import parquet

        return parquet.read(data, options)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from samplewise.tables import workbook

        return workbook.read(data, options)
    if (spss := data.startswith((b"$FL2", b"$FL3"))) or _STATA.match(data):
        from samplewise.tables import labelled

        return labelled.read(data, "SPSS" if spss else "Stata", options)
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise InputError(None, f"The file is {kind}. Give a CSV, Excel, ODS, SPSS, Stata or Parquet file.")
    from samplewise.tables import delimited

    return delimited.read(data, filename, options)
