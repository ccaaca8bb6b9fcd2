"""Reading a data frame's columns by the library's conventions."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats.core.errors import InputError
from samplestats.core.parameters import suggest
from samplestats.core.plain import plain

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]


def numbers(data: pd.DataFrame, column: str, parameter: str = "column") -> Floats:
    """A column as floats, with NaN for blanks. Text, dates and infinities are refused."""
    series = data[column]
    if not pd.api.types.is_numeric_dtype(series):
        dated = series.dtype.kind in "mM"
        parsed = pd.to_numeric(series.astype(str if dated else object), errors="coerce")
        if (wrong := (parsed.isna() & series.notna()).to_numpy()).any():
            row = int(wrong.argmax())
            raise InputError(
                parameter,
                f'"{column}" must hold numbers, but row {row + 1} has "{str(series.iloc[row])[:60]}".',
            )
        series = parsed
    values: Floats = series.to_numpy(dtype=np.float64, na_value=np.nan)
    if (infinite := np.isinf(values)).any():
        raise InputError(parameter, f'"{column}" has an infinite value in row {int(infinite.argmax()) + 1}.')
    return values


def with_own_type(series: "pd.Series[Any]") -> "pd.Series[Any]":
    """Numbers and dates that pandas keeps as Python objects, as it does a database's, in a type that shows them."""
    held = pd.api.types.infer_dtype(series) if series.dtype == object else None
    if held in ("decimal", "integer", "floating", "mixed-integer-float"):
        return pd.to_numeric(series)
    return pd.to_datetime(series) if held == "date" else series


def filled(data: pd.DataFrame, columns: Iterable[str]) -> NDArray[np.bool_]:
    """Which rows have a value in all of these columns."""
    blank = np.zeros(len(data), dtype=bool)
    for column in columns:
        blank |= np.asarray(data[column].array.isna())
    return ~blank


def levels(series: "pd.Series[Any]", among: NDArray[np.bool_] | None = None) -> tuple[Codes, list[Any]]:
    """Each row's level as a position (-1 for a blank), and the levels that occur, in all rows or `among` some.

    Numbers sort by value and text by code point; an ordered categorical keeps its own order. Levels keep their
    type, except that whole floats become integers: a blank is all it takes for pandas to read 1 as 1.0.
    """
    codes, found = pd.factorize(series)
    if among is not None and not among.all():  # Picking codes is far quicker than picking text.
        codes = codes[among]
        occurs = np.bincount(codes + 1, minlength=len(found) + 1)[1:] > 0
        if not occurs.all():
            codes, found = np.append(occurs.cumsum() - 1, -1)[codes], found[occurs]
    values = [int(value) if isinstance(value, float) and value % 1 == 0 else value for value in found.tolist()]
    if isinstance(found, pd.CategoricalIndex) and found.ordered:
        order = np.argsort(found.codes).tolist()
    else:
        order = sorted(range(len(values)), key=lambda at: (isinstance(values[at], str), values[at]))
    position = np.full(len(values) + 1, -1, dtype=np.intp)
    position[order] = np.arange(len(values))
    return position[codes], [values[at] for at in order]


def level_text(level: Any) -> str:
    """The text that levels are matched by, so that 1, 1.0 and "1" are one level."""
    value = plain(level)
    return str(int(value) if isinstance(value, float) and value % 1 == 0 else value)


def find_level(wanted: Any, found: Sequence[Any], *, column: str, parameter: str) -> int:
    """The position of a level that the user named."""
    texts, text = [level_text(level) for level in found], level_text(wanted)
    if text not in texts:
        raise InputError(parameter, f'names "{text}", which is not in "{column}". {suggest(text, texts)}')
    return texts.index(text)
