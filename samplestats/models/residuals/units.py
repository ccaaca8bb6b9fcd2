"""Signs that several rows come from one unit, though a method takes each row as a unit of its own."""

import re
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from samplestats.core.columns import Codes, Floats
from samplestats.models.residuals.one_way import LEVEL, MOST_COLUMNS, OneWay

_UNITS = "subject|patient|participant|respondent|person|individual|animal|household"
_IS_A_UNIT = re.compile(rf"({_UNITS})[ _.]?(id|no|number)?|id", re.IGNORECASE)
_MAY_BE_A_UNIT = re.compile(rf"(?i:(^|[\W_])id$|{_UNITS})|[a-z]I[dD]$")
_ROWS_CHECKED = 10_000

Used = Collection[str | None]


def named_unit(data: pd.DataFrame, rows: Codes, used: Used) -> str | None:
    """A column that is plainly named for a unit, and whose values repeat."""
    for name in data.columns:
        if name not in used and _IS_A_UNIT.fullmatch(str(name).strip()):
            sizes = data[name].take(rows).value_counts()
            if (units := np.count_nonzero(sizes)) >= 5 and sizes.sum() >= 1.1 * units:
                return str(name)
    return None


def tying_unit(data: pd.DataFrame, rows: Codes, used: Used, residuals: Floats) -> tuple[str, float] | None:
    """A column whose equal values have like residuals, and the share of their variation that it accounts for."""
    at = _spread_over(len(rows))
    residuals, found = residuals[at], []
    candidates, clipped = (
        list(_possible_units(data, rows[at], used)),
        np.clip(residuals / (residuals.std() or 1), -4, 4),
    )
    for name, all_codes, numeric in candidates:
        known = all_codes >= 0 if all_codes.min() < 0 else slice(None)
        codes = all_codes[known]
        test, named = OneWay.of(clipped[known], codes), bool(_MAY_BE_A_UNIT.search(name))
        if test.share < 0.05 or test.p_value > (0.025 if named else LEVEL / len(candidates)):
            continue
        # The residuals of a measurement that was left out change gradually with it; those of a unit's number do not.
        means = test.means[codes]
        gradual = OneWay.of(means, codes * 5 // len(test.means)).share > 0.5 and len(test.means) > 7
        if named or not (numeric and (gradual or np.corrcoef(means, codes)[0, 1] ** 2 > 0.5)):
            found.append((not named, test.p_value, name, test.share))
    return min(found)[2:] if found else None


def _spread_over(n: int) -> Codes:
    """About `_ROWS_CHECKED` positions, with random gaps so that neighbours are sometimes both among them."""
    if n <= 2 * _ROWS_CHECKED:
        return np.arange(n)
    at = np.random.default_rng(0).exponential(n / _ROWS_CHECKED - 0.5, _ROWS_CHECKED).astype(np.intp)
    at = np.cumsum(at + 1)
    return at[at < n]


def _possible_units(data: pd.DataFrame, rows: Codes, used: Used) -> Iterator[tuple[str, Codes, bool]]:
    """Other columns with 5 or more labels or whole numbers: name, codes, and whether it holds numbers."""
    others = sorted((name for name in data if name not in used), key=lambda name: not _MAY_BE_A_UNIT.search(str(name)))
    for name in others[:MOST_COLUMNS]:
        series = data[name]
        numeric, values = series.dtype.kind in "iuf", series.array
        # The first few rows rule out most measurements, and spare gathering the rest.
        if series.dtype.kind == "f" and any(_has_fractions(values.take(part)) for part in (rows[:20], rows)):
            continue
        values = values.take(rows)
        if series.dtype == object:  # Its cells may be lists, which cannot be hashed.
            values = pd.Series(values).map(str, na_action="ignore").array
        codes = _ranks(values) if numeric else values.factorize()[0]
        if codes.max(initial=0) >= 4:
            yield str(name), codes, numeric


def _ranks(values: ExtensionArray) -> Codes:
    """Codes in the order of the whole numbers. Counting is quicker than sorting, where they lie close together."""
    floats = values.to_numpy(dtype=np.float64, na_value=np.nan)
    if len(floats) and np.isfinite(floats).all() and np.ptp(floats) < 10 * len(floats):
        steps = (floats - floats.min()).astype(np.intp)
        return np.asarray((np.cumsum(np.bincount(steps) > 0) - 1)[steps])
    codes, found = values.factorize()
    return np.asarray(np.append(found.argsort().argsort(), -1)[codes])


def _has_fractions(values: ExtensionArray) -> bool:
    floats = values.to_numpy(dtype=np.float64, na_value=np.nan)
    return bool((floats > np.floor(floats)).any())


def repeats_notes(column: str | None, remedy: str) -> list[str]:
    if column is None:
        return []
    return [
        f'Several rows share each value of "{column}", yet all rows are treated as independent. If they are repeated '
        f"measures on one unit, the p-value and intervals cannot be trusted. {remedy}"
    ]
