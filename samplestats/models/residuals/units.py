"""Signs that several rows come from one unit, though a method takes each row as a unit of its own."""

import re
from collections.abc import Collection
from functools import lru_cache

import numpy as np
import pandas as pd

from samplestats.core.columns import Codes, Floats
from samplestats.models.residuals.one_way import LEVEL, MOST_COLUMNS, OneWay
from samplestats.models.residuals.screening import FEWEST_UNITS, LEAST_SHARE, Series, codes_at, screen

_UNITS = "subject|patient|participant|respondent|person|individual|animal|household"
_IS_A_UNIT = re.compile(rf"({_UNITS})[ _.]?(id|no|number)?|id", re.IGNORECASE)
_MAY_BE_A_UNIT = re.compile(rf"(?i:(^|[\W_])id$|{_UNITS})|[a-z]I[dD]$")
_ROWS_CHECKED = 10_000

Used = Collection[str | None]


def named_unit(data: pd.DataFrame, rows: Codes, used: Used) -> str | None:
    """A column that is plainly named for a unit, and in which a tenth more rows than values occur."""
    for name in data.columns.tolist():
        if name not in used and _IS_A_UNIT.fullmatch(str(name).strip()):
            at = _spread_over(len(rows))
            sizes = np.bincount(codes_at(data[name], rows[at]) + 1)[1:]
            units = np.count_nonzero(sizes)
            # A sample holds both rows of a pair far less often than it holds one, so it hides most small units.
            repeats = max(sizes.sum() - units, np.count_nonzero(sizes > 1) * len(rows) / max(len(at), 1))
            if units >= FEWEST_UNITS and 11 * repeats >= sizes.sum():
                return str(name)
    return None


def tying_unit(data: pd.DataFrame, rows: Codes, used: Used, residuals: Floats) -> tuple[str, float] | None:
    """A column whose equal values have like residuals, and the share of their variation that it accounts for.

    Where there are many rows, a small sample of all the columns picks those that a large sample then tests.
    """
    others = [name for name in data.columns.tolist() if name not in used]
    if not others:
        return None
    named = {name for name in others if _MAY_BE_A_UNIT.search(str(name))}
    columns = [data[name] for name in sorted(others, key=lambda name: name not in named)[:MOST_COLUMNS]]
    at = _spread_over(len(rows))
    rows, residuals = rows[at], residuals[at]
    clipped = np.clip(residuals / (residuals.std() or 1), -4, 4)
    suspects, candidates = screen(columns, named, rows, clipped)
    for suspect in suspects:
        series, tested = suspect.series, rows[:: suspect.every]
        codes, is_named = codes_at(series, tested), series.name in named
        known = codes >= 0 if codes.min() < 0 else slice(None)
        test = OneWay.of(values := clipped[:: suspect.every][known], codes[known])
        clear = test.share >= LEAST_SHARE and test.p_value <= (0.025 if is_named else LEVEL / candidates)
        if clear and (is_named or not _gradual(series, tested[known], values)):
            return str(series.name), test.share
    return None


def _gradual(series: Series, rows: Codes, residuals: Floats) -> bool:
    """The residuals of a measurement that was left out change gradually with it; those of a unit's number do not."""
    if series.dtype.kind not in "iuf":
        return False
    ranks, distinct = pd.factorize(series.take(rows), sort=True)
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


def repeats_notes(column: str | None, remedy: str) -> list[str]:
    if column is None:
        return []
    return [
        f'Several rows share each value of "{column}", yet all rows are treated as independent. If they are repeated '
        f"measures on one unit, the p-value and intervals cannot be trusted. {remedy}"
    ]
