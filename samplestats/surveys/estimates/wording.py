"""Estimates in words."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.columns import level_text
from samplestats.core.display import figure, percent
from samplestats.core.wording import row_at, with_interval

_FEW_DF = 8
_FEW_ROWS = 30


def group_name(row: "pd.Series[Any]", by: Sequence[str]) -> str:
    return " and ".join(f"{column} is {level_text(row[column])}" for column in by)


def estimates_summary(table: pd.DataFrame, by: list[str], key: str | None, subject: str, confidence: float) -> str:
    """The leading estimate, or its range over the groups. `subject` is a statistic, or the question for shares."""
    show = None
    if key == "level":
        table, show = _leading_answer(table), percent
        level = row_at(table, 0)["level"]
        subject = f'share answering "{level_text(level)}" to {subject}'
    elif key == "quantile":
        middle = table["quantile"].iloc[int((table["quantile"] - 0.5).abs().argmin())]
        table = table[table["quantile"] == middle]
        subject = f"{'median' if middle == 0.5 else f'{figure(middle * 100)}% quantile'} of {subject}"
    low, high = (row_at(table, int(at)) for at in (table["estimate"].argmin(), table["estimate"].argmax()))
    if len(table) == 1:
        where = f" where {group_name(low, by)}" if by else ""
        return f"The {subject} is {with_interval(low, confidence, show)}{where}, from {_answers(low['n'])}."
    if low["estimate"] == high["estimate"]:
        return f"The {subject} is {show(low['estimate']) if show else figure(low['estimate'])} in every group."
    return (
        f"The {subject} runs from {with_interval(low, confidence, show)} where {group_name(low, by)} "
        f"to {with_interval(high, confidence, show)} where {group_name(high, by)}."
    )


def _leading_answer(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the answer on which the groups differ most, or else of the commonest."""
    shares = table["estimate"].to_numpy().reshape(-1, each := table["level"].nunique())
    spread = np.ptp(shares, axis=0).round(12)
    # Searching from the end picks "yes" over "no", which mirror each other.
    at = each - 1 - spread[::-1].argmax() if spread.any() else shares[0].argmax()
    return table.iloc[at::each]


def _answers(n: int) -> str:
    return "1 answer" if n == 1 else f"{n:,} answers"


def precision_notes(table: pd.DataFrame, n: "pd.Series[int]") -> list[str]:
    """Where the intervals are missing or rest on little."""
    notes = []
    if (table["df"] == 0).any():
        notes.append("Where a group has only one cluster in each of its strata, no interval can be given.")
    if (table["lower"] + table["upper"])[table["df"] > 0].isna().any():
        notes.append("Some limits are left blank, because the sample says too little to place them.")
    if table["df"].between(1, _FEW_DF - 1).any():
        notes.append(
            f"Some intervals have fewer than {_FEW_DF} degrees of freedom, so their width is itself uncertain."
        )
    if (n < _FEW_ROWS).any():
        notes.append(f"Some figures rest on fewer than {_FEW_ROWS} answers. Read them with care.")
    return notes


def dropped_note(dropped: int) -> list[str]:
    rows = "1 row has" if dropped == 1 else f"{dropped:,} rows have"
    return [f"{rows} a blank or no weight. Such rows count only towards the design."] if dropped else []
