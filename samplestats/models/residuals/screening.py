"""A quick look at many columns, for those whose equal values may have like residuals."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.arrays import ArrowStringArray

from samplestats.core.arrays import divide
from samplestats.core.columns import Codes, Floats

FEWEST_UNITS, LEAST_SHARE = 5, 0.05
_ROWS, _CELLS, _MOST_TEXTS = 1_000, 24_000, 4
_ERROR_WANTED, _MOST_THINNED = 0.01, 5

Series: TypeAlias = "pd.Series[Any]"


@dataclass(frozen=True)
class Suspect:
    series: Series
    every: int
    """The step through the rows that its test can afford: a column with few values needs few rows."""


def screen(
    columns: Sequence[Series], named: Collection[Hashable], rows: Codes, residuals: Floats
) -> tuple[list[Suspect], int]:
    """The columns worth a test, likeliest first, and how many hold enough labels or whole numbers to be units."""
    step = len(rows) // min(_ROWS, _CELLS // len(columns)) if len(rows) > 2 * _ROWS else 1
    columns, keys = _keys(columns, rows[::step].copy())
    if not columns:
        return [], 0
    centred = residuals[::step] - residuals[::step].mean()
    groups, shares, errors = _rough_shares(centred / (centred.std() or 1), keys)
    is_named, possible = np.array([series.name in named for series in columns]), groups >= FEWEST_UNITS
    undecided = possible & (shares + 2 * errors >= LEAST_SHARE) if step > 1 else possible
    kept = [at for at in np.argsort(-shares / errors - 2 * is_named, kind="stable") if undecided[at]]
    # Text takes several times as long to group as numbers do.
    passed_over = [at for at in kept if columns[at].dtype.kind == "O"][_MOST_TEXTS:] if step > 1 else []
    steps = np.clip(step * _ERROR_WANTED / errors, 1, min(step, _MOST_THINNED))
    kept = sorted((at for at in kept if at not in passed_over), key=lambda at: not is_named[at])
    return [Suspect(columns[at], int(steps[at])) for at in kept], int(possible.sum())


def codes_at(series: Series, rows: Codes) -> Codes:
    """A number for each distinct value in these rows, and -1 for a blank. Some numbers may go unused."""
    values = series.array
    if isinstance(values, ArrowStringArray):
        return _text_codes([values], rows).ravel()
    if series.dtype == object:  # Its cells may be lists, which cannot be hashed.
        return pd.factorize(series.take(rows).map(str, na_action="ignore"))[0]
    if not isinstance(series.dtype, np.dtype):
        return values.take(rows).factorize()[0]
    taken = np.asarray(values)[rows]
    if taken.dtype.kind == "i" and 0 <= taken.min() <= taken.max() < len(rows):
        return np.asarray(taken, dtype=np.intp)
    return pd.factorize(taken)[0]


def _text_codes(texts: Sequence[ArrowStringArray], rows: Codes) -> Codes:
    """A line for each column. They are coded together, since on so few rows the calls cost more than the work."""
    taken = pa.table([text.__arrow_array__() for text in texts], names=[""] * len(texts)).take(rows)
    coded = pa.concat_arrays([chunk for column in taken.columns for chunk in column.chunks]).dictionary_encode().indices
    return np.asarray(coded.fill_null(-1) if coded.null_count else coded, dtype=np.intp).reshape(len(texts), -1)


def _keys(columns: Sequence[Series], rows: Codes) -> tuple[list[Series], Floats]:
    """The columns without fractions. Each gets numbers that are equal where its values are, and infinite if blank."""
    texts = {at: values for at, series in enumerate(columns) if isinstance(values := series.array, ArrowStringArray)}
    coded = dict(zip(texts, _text_codes([*texts.values()], rows), strict=True)) if texts else {}
    keys, numeric = np.empty((len(columns), len(rows))), [series.dtype.kind in "iuf" for series in columns]
    for at, series in enumerate(columns):
        if not numeric[at]:
            keys[at] = coded[at] if at in coded else codes_at(series, rows)
        elif isinstance(series.dtype, np.dtype):
            keys[at] = np.asarray(series.values)[rows]
        else:
            keys[at] = series.array.take(rows).to_numpy(np.float64, na_value=np.nan)
    keys[np.isnan(keys) | (keys < 0) & ~np.array(numeric)[:, None]] = np.inf
    whole = np.flatnonzero((keys == np.floor(keys)).all(axis=1))
    return [columns[at] for at in whole.tolist()], keys[whole]


def _rough_shares(values: Floats, keys: Floats) -> tuple[Codes, Floats, Floats]:
    """For each line of `keys`: its number of groups, their share of the variance, and its error if they are alike.

    The share is a mean product of two values in one group, so their mean must be 0 and their variance 1.
    """
    ordered, starts = np.sort(keys, axis=1), np.ones(keys.shape, dtype=bool)
    starts[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    edges, values = np.flatnonzero(starts), values[np.argsort(keys, axis=1)].ravel()
    sizes = np.diff(edges, append=keys.size) * np.isfinite(ordered.ravel()[edges])
    products = np.add.reduceat(values, edges) ** 2 - np.add.reduceat(values * values, edges)
    lines, weights = np.searchsorted(edges, np.arange(len(keys)) * keys.shape[1]), (sizes > 1) / np.maximum(sizes, 1)
    groups = np.add.reduceat(sizes > 0, lines)
    repeats = np.add.reduceat(sizes, lines) - groups
    noise = np.sqrt(2 * np.add.reduceat(weights * (sizes - 1), lines))
    return groups, divide(np.add.reduceat(products * weights, lines), repeats, 0), divide(noise, repeats, np.inf)
