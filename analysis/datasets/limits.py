"""Cells such as ">1200" and "< 0,5", which hold a limit in place of a value."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

_HIGHER, _LOWER = r"^(?:>=?|≥)\s*|\s*\+$", r"^(?:<=?|≤)\s*"
_LIKE_A_NUMBER = r"[-+−]?[.,]?\d[\d.,' ]*[^\d]{0,8}"
_CELLS_LOOKED_AT = 10_000
_MOSTLY = 0.8


@dataclass(frozen=True)
class Marks:
    """The names of the yes-or-no columns that say what kind of value each row of `column` has."""

    column: str
    higher: str
    lower: str
    exact: str

    @classmethod
    def of(cls, column: str) -> "Marks":
        return cls(column, *(f"{column} is {kind}" for kind in ("higher", "lower", "exact")))


def without_signs(cells: "pd.Series[str]") -> tuple["pd.Series[str]", "pd.Series[bool]", "pd.Series[bool]"]:
    """The cells' bare text, and where the true value is higher and lower."""
    text = cells.astype("str").str.strip()
    bare = text.str.replace(f"{_HIGHER}|{_LOWER}", "", regex=True)
    return bare, text.str.contains(_HIGHER), text.str.contains(_LOWER)


def first_limit(cells: "pd.Series[Any]") -> str:
    """One such cell, if the column is otherwise mostly numbers. Bands such as "<18", "18-64" and "65+" are not."""
    if cells.dtype != "str" or (top := cells.head(_CELLS_LOOKED_AT).dropna()).empty:
        return ""
    bare, higher, lower = without_signs(top)
    numeric = bare.str.fullmatch(_LIKE_A_NUMBER)
    limits = top[(higher | lower) & numeric]
    return str(limits.iloc[0])[:30] if len(limits) and numeric.mean() >= _MOSTLY else ""
