"""Brings the columns of formats that have types (SPSS, Stata, Parquet) to the types that the others give."""

from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from samplestats import InputError
from samplewise.tables.columns import check_text_columns, without_missing_values
from samplewise.tables.frames import as_text, refuse_nul, whole_if_possible
from samplewise.tables.grid import blanked, trimmed
from samplewise.tables.numbers import MAX_DIGITS
from samplewise.tables.options import ReadOptions
from samplewise.tables.table import Code, NoRows, Table


def conform(column: pa.Array, name: str) -> pa.Array:
    kind = column.type
    if pa.types.is_dictionary(kind):
        # Ordered answers keep their order; other categories are only a way to save space.
        return column if kind.ordered else conform(column.dictionary_decode(), name)
    if pa.types.is_nested(kind):
        raise InputError(None, f'Column "{name}" holds lists or records. Give each value a column of its own.')
    if pa.types.is_integer(kind) or (pa.types.is_decimal(kind) and kind.scale == 0):
        largest = pc.max(pc.abs(column.cast(pa.float64(), safe=False))).as_py() or 0
        return column.cast(pa.string() if largest >= 10**MAX_DIGITS else pa.int64())
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind) or pa.types.is_null(kind):
        # By way of its digits, a single-precision 0.1 stays 0.1 instead of becoming 0.10000000149.
        floats = column if kind == pa.float64() else column.cast(pa.string()).cast(pa.float64())
        return whole_if_possible(blanked(floats, pc.is_nan(floats)))
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        return column.cast(pa.timestamp("us", getattr(kind, "tz", None)), safe=False)
    if pa.types.is_boolean(kind) or pa.types.is_duration(kind):
        return column
    try:
        text = column.cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        raise InputError(None, f'Column "{name}" holds binary data. Remove it, or store it as text.') from None
    refuse_nul(text, f'"{name}"')
    return pc.replace_substring_regex(text, r"\.0+$", "") if pa.types.is_time(kind) else trimmed(text)


def with_options(columns: Mapping[str, pa.Array], options: ReadOptions) -> dict[str, pa.Array]:
    check_text_columns(options, columns)
    if not columns or not len(next(iter(columns.values()))):
        raise NoRows(None, "The file has no rows of data.")
    kept = {name: without_missing_values(column, options) for name, column in columns.items()}
    return kept | {name: as_text(kept[name]) for name in options.text_columns}


def with_text_codes(table: Table, options: ReadOptions) -> Table:
    """Respells the codes of the columns that the user wants as text, so that their labels still match."""
    for name in options.text_columns:
        if name in table.value_labels:
            table.value_labels[name] = {str(code): label for code, label in table.value_labels[name].items()}
        if name in table.missing_codes:
            table.missing_codes[name] = list[Code](map(str, table.missing_codes[name]))
    return table
