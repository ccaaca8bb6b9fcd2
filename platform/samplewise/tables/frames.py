"""From Arrow columns to the pandas types that every format shares."""

from collections.abc import Mapping

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from samplestats import InputError
from samplewise.tables.grid import for_each_column, packed

_EXACT_WHOLE = 2**53
"""Floats hold every whole number up to here."""
_NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}


def _are_whole(floats: pa.Array) -> pa.Array:
    return pc.and_(pc.equal(floats, pc.trunc(floats)), pc.less(pc.abs(floats), float(_EXACT_WHOLE)))


def whole_if_possible(column: pa.Array) -> pa.Array:
    """Floats as integers if none has a fraction: spreadsheets, SPSS and pandas all store the code 1 as 1.0."""
    if column.type != pa.float64() or column.null_count == len(column):
        return column
    has_fraction = _are_whole(column.slice(0, 100)).false_count or _are_whole(column).false_count
    return column if has_fraction else column.cast(pa.int64())


def as_text(column: pa.Array) -> pa.Array:
    """A column as text, with whole numbers written in full."""
    if column.type != pa.float64():
        return column.cast(pa.string())
    whole = _are_whole(column)
    digits = pc.if_else(whole, column, 0.0).cast(pa.int64()).cast(pa.string())
    return pc.if_else(whole, digits, column.cast(pa.string())) if whole.false_count or whole.null_count else digits


def refuse_nul(text: pa.Array, column: str) -> None:
    if not packed(text)[0].all():
        raise InputError(None, f"Column {column} has a NUL character, which cannot be stored. Remove it.")


def to_frame(columns: Mapping[str, pa.Array]) -> pd.DataFrame:
    arrays = list(columns.values())
    series = for_each_column(_series, arrays, max(map(len, arrays), default=0))
    return pd.DataFrame(dict(zip(columns, series, strict=True)), copy=False)


def _series(column: pa.Array) -> pd.Series:
    if column.null_count and pa.types.is_signed_integer(column.type):
        column = column.cast(pa.int64())
    series: pd.Series = column.to_pandas(
        types_mapper=_NULLABLE.get if column.null_count else None, date_as_object=False
    )
    # Arrow lends its own memory where it can, and a frame on lent memory cannot be edited.
    return series if column.null_count else series.copy()
