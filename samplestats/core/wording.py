"""Phrases that the findings of every area share."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd

from samplestats.core.display import figure


def with_interval(
    row: "pd.Series[Any] | Mapping[str, float]", confidence: float, show: Callable[[float], str] | None = None
) -> str:
    """Such as "12.5 (95% interval 11 to 14)"."""
    show = show or (lambda value: figure(value, beside=row["se"]))
    if math.isnan(row["lower"] + row["upper"]):
        return f"{show(row['estimate'])} (no interval can be given)"
    return (
        f"{show(row['estimate'])} ({figure(confidence * 100)}% interval {show(row['lower'])} to {show(row['upper'])})"
    )


def row_at(table: pd.DataFrame, position: int) -> "pd.Series[Any]":
    """A row whose cells keep their types, where `iloc` alone would turn a whole level into a float."""
    return table.iloc[[position]].astype(object).iloc[0]


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"


def blank_notes(n_dropped: int) -> list[str]:
    rows = "row with a blank is" if n_dropped == 1 else "rows with a blank are"
    return [f"{n_dropped:,} {rows} left out."] if n_dropped else []


def listed(names: Sequence[object], most: int = 5, *, joined_by: str = "and") -> str:
    """Such as "a, b and c", or "a, b and 7 more"."""
    words = [*map(str, names[:most]), *([f"{len(names) - most:,} more"] if len(names) > most else [])]
    return f" {joined_by} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
