"""The columns that say who was asked and how, checked line by line."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats import InputError
from samplestats.core.columns import level_text, levels
from samplewise.tables import Table
from surveys.imports.layout import Layout
from surveys.waves.order import in_order

MOST_WAVES = 1_000
_LONGEST = {"wave": 100, "respondent": 200, "mode": 50, "strata": 200, "clusters": 200}

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class NewWave:
    name: str
    rows: Rows
    """Its rows' positions in the file."""
    starts_on: date | None
    ends_on: date | None


@dataclass(frozen=True)
class Sample:
    columns: dict[str, str]
    """The file's column for each role."""
    frame: pd.DataFrame
    """Those columns under their roles' names: weights as numbers, dates as dates and the rest as text."""
    waves: list[NewWave]


def read_sample(table: Table, layout: Layout) -> Sample:
    if table.frame.empty:
        raise InputError(None, "The file has no rows below its header.")
    columns = layout.columns(list(table.frame.columns))
    declared = Table(table.frame[list({*columns.values()})], missing_codes=table.missing_codes).for_analysis()
    frame = pd.DataFrame({role: _read(table, declared[name], role) for role, name in columns.items()})
    if "wave" not in frame:
        frame["wave"] = pd.Categorical.from_codes(np.zeros(len(table.frame), int), pd.Index([layout.wave_name]))
    if (count := len(frame["wave"].cat.categories)) > MOST_WAVES:
        raise InputError(
            "wave", f"has {count:,} values, and the limit is {MOST_WAVES:,} waves. Is it the right column?"
        )
    if "respondent" in frame:
        _refuse_repeated_ids(table, frame)
    rows_of = frame.groupby("wave", observed=True).indices
    waves = [_new_wave(name, np.asarray(rows_of[name]), frame) for name in frame["wave"].cat.categories]
    return Sample(columns, frame, in_order(waves))


def refuse_rows(table: Table, wrong: Any, column: str, *, role: str | None, problem: str, remedy: str) -> None:
    """If any row is `wrong`, name the first. `{}` in `problem` stands for its cell."""
    if len(rows := np.flatnonzero(wrong)):
        cell = level_text(table.frame[column].iloc[rows[0]])[:60]
        more = f", and {len(rows) - 1:,} more like it" if len(rows) > 1 else ""
        subject = f'column "{column}"' if role else f'Column "{column}"'
        raise InputError(role, f"{subject} {problem.format(cell)} in {table.place(int(rows[0]))}{more}. {remedy}")


def _read(table: Table, cells: "pd.Series[Any]", role: str) -> "pd.Series[Any]":
    def refuse(wrong: Any, problem: str, remedy: str) -> None:
        refuse_rows(table, wrong, str(cells.name), role=role, problem=problem, remedy=remedy)

    if role not in ("date", "mode"):
        refuse(cells.isna(), "is blank", "Fill in what is missing, or remove those rows.")
    if role == "weights":
        weights = pd.to_numeric(cells.astype(str) if cells.dtype.kind in "Mb" else cells, errors="coerce").astype(float)
        refuse(~np.isfinite(weights), 'has "{}"', "A weight must be a number.")
        refuse(weights < 0, "has the negative weight {}", "A weight must be 0 or more.")
        return weights
    if role == "date":
        written = cells.astype(str).str.extract(r"^(\d{4}-\d\d-\d\d)", expand=False)
        days = pd.to_datetime(written, format="%Y-%m-%d", errors="coerce")
        refuse(days.isna() & cells.notna(), 'has "{}"', "Write dates as year-month-day, such as 2026-03-31.")
        return days
    names = _names(cells, table.value_labels.get(str(cells.name), {}) if role in ("wave", "mode") else {}, role)
    refuse(names.str.len() > _LONGEST[role], f"has over {_LONGEST[role]} characters", "Shorten it.")
    refuse(names.str.contains("\0", regex=False, na=False), "has a NUL character", "Remove it.")
    return names


def _names(cells: "pd.Series[Any]", labels: dict[Any, str], role: str) -> "pd.Series[Any]":
    """Cells as text. Numbers are ordered by value and words as they come, which is the best guide to waves' order."""
    codes, found = levels(cells) if cells.dtype.kind in "iufM" else pd.factorize(cells)
    texts = [(labels.get(level) or level_text(level)).strip() for level in list(found)]
    if role == "wave":
        spelling = {text.casefold(): text for text in reversed(texts)}
        texts = [spelling[text.casefold()] for text in texts]
    merged, names = pd.factorize(pd.Index(texts, dtype=str))
    return pd.Series(pd.Categorical.from_codes(np.append(merged, -1)[codes], names))


def _refuse_repeated_ids(table: Table, frame: pd.DataFrame) -> None:
    ids = frame[["wave", "respondent"]]
    if (repeated := ids.duplicated().to_numpy()).any():
        second = int(repeated.argmax())
        wave, code = ids.iloc[second]
        first = int(((ids["wave"] == wave) & (ids["respondent"] == code)).to_numpy().argmax())
        raise InputError(
            "respondent",
            f'"{code}" is repeated in wave {wave}: see {table.place(first)} and {table.place(second)}. '
            "Keep one row for each respondent in a wave.",
        )


def _new_wave(name: str, rows: Rows, frame: pd.DataFrame) -> NewWave:
    if "weights" in frame and not frame["weights"].to_numpy()[rows].any():
        raise InputError("weights", f"is 0 throughout wave {name}. Give its respondents weights, or remove its rows.")
    if "date" not in frame or (days := frame["date"].iloc[rows].dropna()).empty:
        return NewWave(name, rows, None, None)
    return NewWave(name, rows, days.min().date(), days.max().date())
