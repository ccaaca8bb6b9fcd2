"""From Arrow columns to the pandas types that every format shares."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa

EXACT_WHOLE = 2**53
"""Floats hold every whole number up to here."""


def whole_if_possible(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Floats as integers if none has a fraction: spreadsheets, SPSS and pandas all store the code 1 as 1.0."""
    if not pa.types.is_floating(column.type) or column.null_count == len(column):
        return column
    for part in (column.slice(0, 100), column):
        values = part.to_numpy()
        blank = np.isnan(values)
        if not (blank | ((values == np.trunc(values)) & (np.abs(values) < EXACT_WHOLE))).all():
            return column
    return pa.chunked_array([pa.array(np.where(blank, 0, values).astype(np.int64), mask=blank)])


def to_frame(columns: Mapping[str, pa.ChunkedArray]) -> pd.DataFrame:
    return pd.DataFrame({name: _series(column) for name, column in columns.items()}, copy=False)


def _series(column: pa.ChunkedArray) -> pd.Series:
    nullable = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()} if column.null_count else {}
    series: pd.Series = column.to_pandas(types_mapper=nullable.get, date_as_object=False)
    # Arrow lends its own memory where it can, and a frame on lent memory cannot be edited.
    return series.copy() if isinstance(series.dtype, np.dtype) and column.num_chunks == 1 else series
