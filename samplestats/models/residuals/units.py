"""Signs that several rows come from one unit, though a method takes each row as a unit of its own."""

import re
from collections.abc import Collection, Hashable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.arrays import ArrowStringArray

from samplestats.core.columns import Codes, Floats
from samplestats.models.residuals.one_way import LEVEL, MOST_COLUMNS, OneWay, rough_shares

_UNITS = "subject|patient|participant|respondent|person|individual|animal|household"
_IS_A_UNIT = re.compile(rf"({_UNITS})[ _.]?(id|no|number)?|id", re.IGNORECASE)
_MAY_BE_A_UNIT = re.compile(rf"(?i:(^|[\W_])id$|{_UNITS})|[a-z]I[dD]$")
_ROWS_CHECKED, _ROWS_SCREENED, _CELLS_CHECKED = 10_000, 1_000, 40_000
_FEWEST_UNITS, _LEAST_SHARE = 5, 0.05

Used = Collection[str | None]


def named_unit(data: pd.DataFrame, rows: Codes, used: Used) -> str | None:
    """A column that is plainly named for a unit, and in which a tenth more rows than values occur."""
    for name in data.columns.tolist():
        if name not in used and _IS_A_UNIT.fullmatch(str(name).strip()):
            at = _spread_over(len(rows))
            sizes = np.bincount(_codes(data[name], pa.array(rows[at])) + 1)[1:]
            # A sample holds both rows of a pair far less often than it holds one, so it hides most small units.
            repeats = max(sizes.sum() - len(sizes), np.count_nonzero(sizes > 1) * len(rows) / max(len(at), 1))
            if len(sizes) >= _FEWEST_UNITS and 11 * repeats >= sizes.sum():
                return str(name)
    return None


def tying_unit(data: pd.DataFrame, rows: Codes, used: Used, residuals: Floats) -> tuple[str, float] | None:
    """A column whose equal values have like residuals, and the share of their variation that it accounts for.

    Where there are many rows, a small sample of all the columns picks the few that a large sample then tests.
    """
    others = [name for name in data.columns.tolist() if name not in used]
    named = {name for name in others if _MAY_BE_A_UNIT.search(str(name))}
    columns = [data[name] for name in sorted(others, key=lambda name: name not in named)[:MOST_COLUMNS]]
    at = _spread_over(len(rows))
    rows, residuals = rows[at], residuals[at]
    clipped = np.clip(residuals / (residuals.std() or 1), -4, 4)
    suspects, candidates = _screen(columns, named, rows, clipped)
    for series in suspects:
        codes = _codes(series, pa.array(rows))
        known = codes >= 0 if codes.min() < 0 else slice(None)
        test, is_named = OneWay.of(clipped[known], codes[known]), series.name in named
        clear = test.share >= _LEAST_SHARE and test.p_value <= (0.025 if is_named else LEVEL / candidates)
        if clear and (is_named or not _gradual(series.take(rows[known]), clipped[known])):
            return str(series.name), test.share
    return None


def _screen(
    columns: list["pd.Series[Any]"], named: Collection[Hashable], rows: Codes, residuals: Floats
) -> tuple[list["pd.Series[Any]"], int]:
    """The columns worth a test, likeliest first, and how many hold enough labels or whole numbers to be units."""
    step = max(len(rows) // _ROWS_SCREENED, 1)
    few, residuals = pa.array(rows[::step]), residuals[::step] - residuals[::step].mean()
    keyed = [(series, keys) for series in columns if (keys := _keys(series, few)) is not None]
    if not keyed:
        return [], 0
    groups, shares, errors = rough_shares(residuals / (residuals.std() or 1), np.array([keys for _, keys in keyed]))
    is_named = [series.name in named for series, _ in keyed]
    kept = possible = np.flatnonzero(groups >= _FEWEST_UNITS).tolist()
    if step > 1:
        hoped = shares + np.where(is_named, np.minimum(2 * errors, 1), 0)
        undecided = [at for at in possible if shares[at] + 2 * errors[at] >= _LEAST_SHARE]
        kept = sorted(undecided, key=lambda at: -hoped[at])[: _CELLS_CHECKED // len(rows)]
    kept = sorted(kept, key=lambda at: (not is_named[at], -shares[at] / errors[at]))
    return [keyed[at][0] for at in kept], len(possible)


def _keys(series: "pd.Series[Any]", rows: pa.Array) -> Floats | None:
    """Numbers that are equal where the values are, and infinite for a blank. A column with fractions has none."""
    if series.dtype.kind not in "iuf":
        codes = _codes(series, rows)
        return np.where(codes < 0, np.inf, codes)
    keys = np.asarray(series.values[rows.to_numpy()], dtype=np.float64)
    return None if (keys > np.floor(keys)).any() else np.fmin(keys, np.inf)


def _gradual(series: "pd.Series[Any]", residuals: Floats) -> bool:
    """The residuals of a measurement that was left out change gradually with it; those of a unit's number do not."""
    if series.dtype.kind not in "iuf":
        return False
    ranks, distinct = pd.factorize(series, sort=True)
    means = OneWay.of(residuals, ranks).means[ranks]
    in_fifths = OneWay.of(means, ranks * 5 // len(distinct)).share > 0.5 and len(distinct) > 7
    return bool(in_fifths or np.corrcoef(means, ranks)[0, 1] ** 2 > 0.5)


@lru_cache(maxsize=4)
def _spread_over(n: int) -> Codes:
    """About `_ROWS_CHECKED` positions, with random gaps so that neighbours are sometimes both among them."""
    if n <= 2 * _ROWS_CHECKED:
        return np.arange(n)
    at = np.cumsum(np.random.default_rng(0).geometric(_ROWS_CHECKED / n, _ROWS_CHECKED)) - 1
    return at[at < n]


def _codes(series: "pd.Series[Any]", rows: pa.Array) -> Codes:
    """A number for each distinct value in these rows, and -1 for a blank."""
    values = series.values
    if isinstance(values, ArrowStringArray):  # On so few rows, pandas' wrapping would take longer than the work.
        coded = values.__arrow_array__().take(rows).combine_chunks().dictionary_encode().indices
        return np.asarray((coded.fill_null(-1) if coded.null_count else coded).to_numpy(), dtype=np.intp)
    if series.dtype == object:  # Its cells may be lists, which cannot be hashed.
        return pd.factorize(series.take(rows.to_numpy()).map(str, na_action="ignore"))[0]
    return pd.factorize(values[rows.to_numpy()])[0]


def repeats_notes(column: str | None, remedy: str) -> list[str]:
    if column is None:
        return []
    return [
        f'Several rows share each value of "{column}", yet all rows are treated as independent. If they are repeated '
        f"measures on one unit, the p-value and intervals cannot be trusted. {remedy}"
    ]
