"""Cells such as ">1200" and "< 0,5", which hold a limit in place of a value."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from samplestats import InputError
from samplewise.tables.converting import converted, misfits
from samplewise.tables.options import Decimal
from samplewise.tables.table import Table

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

    def check_free(self, table: Table) -> None:
        if taken := [name for name in (self.higher, self.lower, self.exact) if name in table.frame]:
            raise InputError("column", f'"{self.column}" would add "{taken[0]}", which the table has already.')


def read_limits(
    table: Table, column: str, decimal: Decimal | None, *, blank_misfits: bool = False
) -> tuple[Table, list[str]]:
    """The table with the column as numbers and with its `Marks`, and notes on what was done."""
    marks, cells = Marks.of(column), table.for_analysis()[column]
    marks.check_free(table)
    bare, higher, lower = _without_signs(cells)
    values = _as_numbers(bare, higher | lower, decimal)
    notes = misfits(cells, values, "number", blank=blank_misfits)
    flags = {marks.higher: higher, **({marks.lower: lower} if lower.any() else {}), marks.exact: ~(higher | lower)}
    flags = {name: flag.astype("boolean").where(values.notna()) for name, flag in flags.items()}
    counts = ", ".join(f"{name.rpartition(' ')[2]} in {flag.sum():,}" for name, flag in flags.items())
    frame = table.frame.assign(**{column: values}, **flags)
    return replace(table, frame=frame), [f"Of {values.count():,} rows, the true value is {counts}.", *notes]


def _without_signs(cells: "pd.Series[str]") -> tuple["pd.Series[str]", "pd.Series[bool]", "pd.Series[bool]"]:
    """The cells' bare text, and where the true value is higher and lower."""
    text = cells.astype("str").str.strip()
    bare = text.str.replace(f"{_HIGHER}|{_LOWER}", "", regex=True)
    return bare, text.str.contains(_HIGHER), text.str.contains(_LOWER)


def _as_numbers(bare: "pd.Series[str]", is_limit: "pd.Series[bool]", decimal: Decimal | None) -> "pd.Series[Any]":
    """Cell by cell, since a workbook's own numbers come with a point whatever was typed beside them."""
    point, comma = (converted(bare, "number", decimal=mark).astype(float) for mark in ("point", "comma"))
    has_point, has_comma = point.notna() & comma.isna(), comma.notna() & point.isna()
    typed = decimal or ("comma" if has_comma.any() else "point" if (has_point & is_limit).any() else None)
    settled = ~is_limit & bool(has_point[~is_limit].any())
    open_to_both = point.notna() & comma.notna() & (point != comma) & ~settled
    if typed is None and open_to_both.any():
        raise InputError("decimal", f'is needed: "{bare[open_to_both].iloc[0]}" can be read in two ways.')
    return point.mask(has_comma | (open_to_both & (typed == "comma")), comma)


def first_limit(cells: "pd.Series[Any]") -> str:
    """One such cell, if the column is otherwise mostly numbers. Bands such as "<18", "18-64" and "65+" are not."""
    if cells.dtype != "str" or (top := cells.head(_CELLS_LOOKED_AT).dropna()).empty:
        return ""
    if _without_signs(top)[0].str.fullmatch(_LIKE_A_NUMBER).mean() < _MOSTLY:
        return ""
    # In a sorted column, the limits come last.
    bare, higher, lower = _without_signs(signed := cells[cells.str.contains("[<>≤≥+]")])
    limits = signed[(higher | lower) & bare.str.fullmatch(_LIKE_A_NUMBER)]
    return str(limits.iloc[0])[:30] if len(limits) else ""
