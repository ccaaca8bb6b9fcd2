"""NumPy and pandas values as the types that JSON has."""

import math
from datetime import date, datetime, time
from typing import Any

import numpy as np
import pandas as pd

Scalar = str | bool | int | float | None


def plain(value: Any) -> Scalar:
    """A figure that does not exist becomes None, never NaN."""
    if isinstance(value, np.generic | np.ndarray) and value.dtype.kind != "M":
        value = value.item()
    if value is None or isinstance(value, str | bool | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if pd.isna(value):
        return None
    if isinstance(value, datetime) and value.time() == time() and value.tzinfo is None:
        value = value.date()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _plain_cells(column: "pd.Series[Any]") -> list[Scalar]:
    """Finite numbers, which most cells are, need no look at each."""
    cells = column.tolist()
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf" and np.isfinite(column.to_numpy()).all():
        return cells
    return [plain(value) for value in cells]


def records(frame: pd.DataFrame) -> list[dict[str, Scalar]]:
    names = [str(name) for name in frame.columns]
    columns = [_plain_cells(column) for _, column in frame.items()]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
