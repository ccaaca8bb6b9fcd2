"""Tells a file's format from its content and hands it to that format's reader."""

import io

from samplestats import InputError
from samplewise.tables.limits import check_file_size
from samplewise.tables.options import ReadOptions
from samplewise.tables.table import Table

EXTENSIONS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".sav", ".zsav", ".dta", ".parquet")
"""What a file picker should offer."""

_INFERRED = ReadOptions()


def read_table(data: bytes, filename: str, options: ReadOptions = _INFERRED) -> Table:
    """Read a file's table. Raises `InputError`, or its subclass `AmbiguousTable` if an option must settle a doubt."""
    import pandas as pd
    import pyarrow as pa

    from samplewise.tables.frames import to_frame, whole_if_possible

    check_file_size(len(data))
    if data.startswith(b"PAR1"):
        return Table.from_parquet(data)
    try:
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            frame = pd.read_excel(io.BytesIO(data), sheet_name=options.sheet or 0, engine="calamine")
        else:
            frame = pd.read_csv(
                io.BytesIO(data),
                sep=max(",;\t|", key=lambda mark: data.partition(b"\n")[0].count(mark.encode())),
                decimal="," if options.decimal == "comma" else ".",
                keep_default_na=False,
                na_values=["", *options.missing_values],
                dtype=dict.fromkeys(options.text_columns, str),
            )
        columns = pa.Table.from_pandas(frame, preserve_index=False)
    except (ValueError, TypeError) as error:
        raise InputError(None, f"{filename} cannot be read as a table: {error}") from error
    frame = to_frame({name: whole_if_possible(columns[name]) for name in columns.column_names})
    return Table(frame, place=lambda row: f"line {row + 2}")
