"""SPSS and Stata files, with their labels and missing codes."""

import io
from collections.abc import Iterable
from string import ascii_lowercase
from typing import Literal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat
from pyreadstat.pyclasses import MissingRange

from samplestats import InputError
from samplewise.tables import limits
from samplewise.tables.frames import to_frame, whole_if_possible
from samplewise.tables.notes import Notes
from samplewise.tables.options import ReadOptions
from samplewise.tables.table import Code, Table
from samplewise.tables.typed import conform, with_options, with_text_codes

_STATA_MISSING = {letter: 2_147_483_622 + at for at, letter in enumerate(ascii_lowercase)}
"""Stata's missing values .a to .z, as the numbers that stand for them in its own `long` type."""


def read(data: bytes, program: Literal["SPSS", "Stata"], options: ReadOptions) -> Table:
    frame, about = _load(data, program, options)
    notes, columns = Notes(), {}
    value_labels: dict[str, dict[Code, str]] = {}
    missing_codes: dict[str, list[Code]] = {}
    for name in about.column_names:
        series, stored_as = frame[name], about.readstat_variable_types[name]
        labels = about.variable_value_labels.get(name, {})
        codes = {_code(code, lettered=stored_as != "string"): label for code, label in labels.items()}
        letters = sorted(map(str, about.missing_user_values.get(name, [])))
        reasons = series.map(_STATA_MISSING.get).astype(float) if letters else None
        column = _column(series if reasons is None else series.mask(reasons.notna()), name, stored_as)
        # A column with nothing but .a, .b and so on comes as text.
        if reasons is not None and (column.type in (pa.int64(), pa.float64()) or column.null_count == len(column)):
            column = whole_if_possible(pc.coalesce(pa.array(reasons), column.cast(pa.float64())))
            missing_codes[name] = [_STATA_MISSING[letter] for letter in letters]
            codes = {_STATA_MISSING[letter]: f".{letter}" for letter in letters} | codes
            notes.add_for(name, f"Gave Stata's missing values .a, .b and so on the codes from {_STATA_MISSING['a']}")
        elif ranges := about.missing_ranges.get(name):
            missing_codes[name] = _codes_within(ranges, [*series.dropna().unique().tolist(), *codes])
        if codes:
            value_labels[name] = codes
        columns[name] = column
    table = Table(
        to_frame(with_options(columns, options)),
        labels={name: label for name, label in about.column_names_to_labels.items() if label},
        value_labels=value_labels,
        missing_codes={name: codes for name, codes in missing_codes.items() if codes},
        notes=notes.sentences(),
    )
    return with_text_codes(table, options)


def _load(data: bytes, program: str, options: ReadOptions) -> tuple[pd.DataFrame, pyreadstat.metadata_container]:
    load = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    try:
        _, about = load(io.BytesIO(data), metadataonly=True, encoding=options.encoding)
        rows, columns = about.number_rows or 0, max(len(about.column_names), 1)
        limits.check_shape(rows, columns)
        limits.check_unpacked_size(rows * sum(about.variable_storage_width.values()))
        frame, about = load(
            io.BytesIO(data),
            user_missing=True,
            dates_as_pandas_datetime=True,
            encoding=options.encoding,
            # Some programs leave the number of rows out of the header.
            row_limit=0 if rows else min(limits.MAX_ROWS, limits.MAX_CELLS // columns) + 1,
        )
        if lettered := list(about.missing_user_values):
            # Beside .a or .b in a column of integers, pyreadstat can give 0 for the plain missing value.
            plain, _ = load(io.BytesIO(data), usecols=lettered, encoding=options.encoding)
            frame[lettered] = frame[lettered].where(plain.notna() | frame[lettered].isin(list(_STATA_MISSING)))
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise InputError(
            None, f"The {program} file cannot be read ({error}). Save it again, or give its text encoding."
        ) from None
    limits.check_shape(*frame.shape)
    return frame, about


def _code(value: Code, *, lettered: bool = False) -> Code:
    if isinstance(value, str):
        return _STATA_MISSING.get(value, value) if lettered else value.strip()
    return int(value) if value % 1 == 0 else value


def _column(series: pd.Series, name: str, stored_as: str) -> pa.Array:
    column = pa.table({name: series})[name].combine_chunks()
    is_single = stored_as == "float" and column.type == pa.float64()
    return conform(column.cast(pa.float32()) if is_single else column, name)


def _codes_within(ranges: Iterable[Code | MissingRange], found: Iterable[Code]) -> list[Code]:
    """SPSS's single missing values, and those of the codes found that lie in its missing range."""
    codes, numbers = set(), [code for code in found if isinstance(code, int | float)]
    for bounds in ranges:
        low, high = (bounds["lo"], bounds["hi"]) if isinstance(bounds, dict) else (bounds, bounds)
        if low == high:
            codes.add(_code(low))
        elif isinstance(low, int | float) and isinstance(high, int | float):
            # "LOWEST THRU 0" has no number at its open end, and so no comparison with it holds.
            codes.update(_code(code) for code in numbers if not (code < low or code > high))
    return sorted(codes - {""})
