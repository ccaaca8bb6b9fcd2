"""Results read one at a time, for tests that stop as soon as they can."""

import math
from collections.abc import Iterator

import pandas as pd

from samplestats.core.columns import numbers
from samplestats.core.errors import InputError


def readings_in_order(data: pd.DataFrame, column: str, most: int) -> Iterator[float]:
    """A column's first values. A fault is raised only on reaching it, so what follows a verdict does not matter."""
    head = data[[column]].head(most)
    readable = pd.to_numeric(head[column].astype(object), errors="coerce").astype(float)
    for row, value in enumerate(readable.tolist(), start=1):
        if not math.isfinite(value):
            numbers(head.head(row), column)
            raise InputError("column", f'"{column}" is blank in row {row}, before any verdict. Enter that result.')
        yield value
