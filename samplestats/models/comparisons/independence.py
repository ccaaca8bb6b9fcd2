"""Signs that several rows come from one unit, though a method takes each row as a unit of its own."""

import re
from collections.abc import Callable, Collection

import numpy as np
import pandas as pd

from samplestats.core.columns import Codes, Floats

_A_UNIT = re.compile(r"((subject|patient|participant|respondent|person|individual|animal)[ _.]?(id|no|number)?|id)")
_A_CODE = re.compile(r".*([ _.](id|ID|Id)|[a-z]I[dD])")
_MOST_ROWS_SEARCHED, _MOST_COLUMNS_SEARCHED = 5_000, 40


def repeated_unit(
    data: pd.DataFrame, rows: Codes, used: Collection[str | None], residuals: Callable[[], Floats] | None = None
) -> str | None:
    """A column whose values repeat, and which either is named like a unit or ties the residuals together.

    Columns that are not named like codes are searched in small tables only.
    """
    for name in [name for name in data.columns if name not in used][:_MOST_COLUMNS_SEARCHED]:
        named, coded = _A_UNIT.fullmatch(str(name).strip().lower()), _A_CODE.fullmatch(str(name))
        if not (named or (residuals and (coded or len(rows) <= _MOST_ROWS_SEARCHED))):
            continue
        codes = pd.factorize(data[name].take(rows))[0]
        sizes = np.bincount(codes[codes >= 0])
        if len(sizes) < 5 or sizes.sum() < 1.1 * len(sizes):
            continue
        # A measurement's values repeat by chance, and unevenly; a category has few values.
        like_units = coded or sizes.min() == sizes.max() or (data[name].dtype.kind == "O" and len(sizes) >= 15)
        if named or (residuals and like_units and _alike_within(codes[codes >= 0], residuals()[codes >= 0])):
            return str(name)
    return None


def _alike_within(codes: Codes, values: Floats) -> bool:
    from scipy.special import fdtri

    sizes, centred = np.bincount(codes), values - values.mean()
    between = float((np.bincount(codes, centred) ** 2 / sizes).sum())
    df, df_within = len(sizes) - 1, len(codes) - len(sizes)
    return bool(between / df > fdtri(df, df_within, 0.995) * (centred @ centred - between) / df_within)


def repeats_notes(column: str | None, remedy: str) -> list[str]:
    if column is None:
        return []
    return [
        f'Several rows share each value of "{column}", yet all rows are treated as independent. If they are repeated '
        f"measures on one unit, the p-value and intervals cannot be trusted. {remedy}"
    ]
