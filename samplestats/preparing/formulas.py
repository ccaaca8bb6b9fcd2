"""Formulas on a table's columns, which may hold numbers, text, dates, and yes or no. A blank gives a blank."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from typing import Any, Literal

import numpy as np
import pandas as pd

from samplestats.core.arithmetic import Function, Text, parse_expression
from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.core.parameters import suggest

Holds = Literal["a number", "text", "a date", "yes or no"]
InWords = Callable[[str, str], "pd.Series[Any] | None"]
"""Gives a coded column by its labels, to be compared with a text."""

_DAY = 86_400e6
"""Dates are worked with as microseconds, which a float holds exactly."""
_LATEST = 2.5e17
_COMPARISONS = {"<", "<=", ">", ">=", "==", "!="}
_CALENDAR: dict[str, Callable[[pd.DatetimeIndex], Any]] = {
    "year": lambda times: times.year,
    "month": lambda times: times.month,
    "day": lambda times: times.day,
    "weekday": lambda times: times.day_of_week + 1,
    "hour": lambda times: times.hour,
}


def _rounded(values: Floats, decimals: Floats | float = 0) -> Floats:
    """Halves go away from zero, as in a spreadsheet. The inner rounding keeps 1.005 from being just under a half."""
    scale = 10.0 ** np.trunc(decimals)
    return np.asarray(np.sign(values) * np.floor(np.round(np.abs(values) * scale, 9) + 0.5) / scale)


_FUNCTIONS = {
    "abs": Function(np.abs),
    "floor": Function(np.floor),
    "round": Function(_rounded, 1, 2),
    "is_blank": Function(np.isnan),
    "if_blank": Function(lambda first, second: np.where(np.isnan(first), second, first), 2, 2),
    "contains": Function(np.asarray, 2, 2),
    **dict.fromkeys(_CALENDAR, Function(np.asarray)),
}


@dataclass(frozen=True)
class _Cells:
    holds: Holds
    values: Floats
    """For text, positions in `texts`."""
    texts: "pd.Index[str] | None" = None
    zone: tzinfo | None = None
    name: str = ""
    """The column, if it is one."""
    typed: str | None = None
    """The text, if it stands in the formula."""
    ordered: bool = False
    """Whether `texts` are categories in an order of their own."""


def compute(formula: str, data: pd.DataFrame, in_words: InWords = lambda *_: None) -> "pd.Series[Any]":
    """A value for each row."""
    expression = parse_expression(formula, _FUNCTIONS, with_text=True)
    expression.require_names(list(data.columns), what="a column (text goes in quotation marks)")

    def load(leaf: float | str | Text) -> _Cells:
        if isinstance(leaf, Text):
            position = np.array(0.0 if leaf.words else np.nan)
            return _Cells("text", position, pd.Index([leaf.words], dtype=str), typed=leaf.words)
        return _cells(data[leaf], leaf) if isinstance(leaf, str) else _Cells("a number", np.array(leaf))

    def call(name: str, function: Function, parts: Sequence[_Cells]) -> _Cells:
        if name in ("==", "!=", "contains"):
            parts = [_as_meant(one, other, in_words, whole=name != "contains") for one, other in (parts, parts[::-1])]
        return _call(name, function, parts)

    return _series(expression.work_out(load, call), len(data)).set_axis(data.index)


def _cells(column: "pd.Series[Any]", name: str = "") -> _Cells:
    kind = column.dtype.kind
    if kind == "M":
        times = pd.DatetimeIndex(column).as_unit("us")
        return _Cells("a date", np.where(times.isna(), np.nan, times.astype("int64")), zone=times.tz, name=name)
    if kind == "m":
        return _Cells("a number", np.asarray(column.to_numpy() / np.timedelta64(1, "D")), name=name)
    if kind in "iufb":
        return _Cells(
            "yes or no" if kind == "b" else "a number", column.to_numpy(np.float64, na_value=np.nan), name=name
        )
    ordered = isinstance(column.dtype, pd.CategoricalDtype) and bool(column.dtype.ordered)
    codes, found = (column.cat.codes.to_numpy(np.intp), column.cat.categories) if ordered else pd.factorize(column)
    texts = pd.Index(found.astype(str), dtype=str)
    return _Cells("text", np.where(codes < 0, np.nan, codes), texts, name=name, ordered=ordered)


def _as_meant(column: _Cells, other: _Cells, in_words: InWords, *, whole: bool) -> _Cells:
    """A coded column by its labels, if it meets text that is not one of its codes."""
    if other.typed is None or not column.name or (words := in_words(column.name, other.typed)) is None:
        return column
    labels = [str(label) for label in words.cat.categories]
    if column.texts is not None and whole and other.typed not in labels:
        return column
    if whole and other.typed not in labels:
        raise InputError(
            "formula", f'has "{other.typed}", which is no label of "{column.name}". {suggest(other.typed, labels)}'
        )
    return _cells(words, column.name)


def _call(name: str, function: Function, parts: Sequence[_Cells]) -> _Cells:
    if name == "is_blank":
        return _Cells("yes or no", np.isnan(parts[0].values).astype(float))
    if name == "contains":
        return _contains(*parts)
    if name in _CALENDAR:
        _require(name, parts, "a date")
        return _Cells("a number", np.asarray(_CALENDAR[name](_times(parts[0])), dtype=np.float64))
    if name in ("+", "-") and any(each.holds == "a date" for each in parts):
        return _shifted(name, *parts)
    tests = parts[:1] if name == "if" else []
    if name in _COMPARISONS or name in ("if", "if_blank", "min", "max"):
        _require(name, tests, "yes or no", "a number")
        alike = _alike(name, parts[len(tests) :])
        if name in _COMPARISONS:
            return _compared(function, *(each.values for each in alike))
        values = np.asarray(function.apply(*(each.values for each in (*tests, *alike))), dtype=np.float64)
        holds = "a number" if len({each.holds for each in alike}) > 1 else alike[0].holds
        return replace(alike[0], holds=holds, values=values, name="", typed=None)
    _require(name, parts, "a number", "yes or no")
    values = np.asarray(function.apply(*(each.values for each in parts)), dtype=np.float64)
    if name in ("+", "-"):
        values = _as_decimals(values, np.maximum(*(np.abs(each.values) for each in parts)))
    # A power makes 1 of a blank, and a division by zero is no number to go on with.
    undefined = ~np.isfinite(values) | (name == "^" and np.isnan(parts[0].values + parts[1].values))
    return _Cells("yes or no" if name in ("and", "or", "not") else "a number", np.where(undefined, np.nan, values))


def _as_decimals(sums: Floats, largest_term: Floats) -> Floats:
    """A sum within rounding error of a decimal is that decimal: 12.3 - 12 is 0.3, and not 0.3000000000000007."""
    scale = 10.0 ** np.clip(13 - np.floor(np.log10(largest_term)), 0, 22)
    decimals = np.rint(sums * scale) / scale
    return np.where(np.abs(decimals - sums) <= 2 * np.spacing(largest_term), decimals, sums)


def _compared(function: Function, left: Floats, right: Floats) -> _Cells:
    """As in a spreadsheet, numbers that agree to 15 digits are equal. Whole numbers are compared exactly."""
    same = np.abs(left - right) < np.minimum(1e-15 * np.abs(left), 0.5)
    return _Cells("yes or no", np.asarray(function.apply(left, np.where(same, left, right)), dtype=np.float64))


def _described(cells: _Cells) -> str:
    return f'"{cells.name}", which holds {cells.holds}' if cells.name else cells.holds


def _require(name: str, parts: Sequence[_Cells], *allowed: Holds) -> None:
    for each in parts:
        if each.holds not in allowed:
            advice = "Correct the column's type first." if each.name else ""
            raise InputError("formula", f"needs {allowed[0]} for {name}, and has {_described(each)}. {advice}".strip())


def _alike(name: str, parts: Sequence[_Cells]) -> list[_Cells]:
    """Values on one scale: texts by their place in one list, and dates on one clock."""
    first = next((each for each in parts if each.typed is None), parts[0])
    if first.holds == "a date":
        parts = [_as_date(each, first.zone) for each in parts]
    parts = [replace(first, values=each.values) if each.typed == "" else each for each in parts]
    for each in parts:
        if each.holds != first.holds and {each.holds, first.holds} != {"a number", "yes or no"}:
            raise InputError("formula", f"mixes {_described(first)}, with {_described(each)} in {name}. Use one kind.")
    return _in_one_list(name, parts) if first.holds == "text" else list(parts)


def _in_one_list(name: str, parts: Sequence[_Cells]) -> list[_Cells]:
    """Where their order matters, it is that of any ordered categories, and otherwise the alphabet's."""
    own = [each.texts for each in parts if each.texts is not None]
    order = next((each.texts for each in parts if each.ordered), None)
    texts = (own[0] if order is None else order).append(own).unique()
    ordered = order is not None and len(texts) == len(order)
    if not ordered and name not in ("==", "!=", "if", "if_blank"):
        if order is not None and not order.is_monotonic_increasing:
            stray = texts[len(order)]
            raise InputError(
                "formula", f'has "{stray[:60]}", which is none of the ordered categories. {suggest(stray, order)}'
            )
        texts = texts.sort_values()
    return [
        _Cells("text", _looked_up(each.values, texts.get_indexer(words)), texts, ordered=ordered)
        for each, words in zip(parts, own, strict=True)
    ]


def _looked_up(positions: Floats, table: Any) -> Floats:
    return np.asarray(np.append(table, np.nan)[np.nan_to_num(positions, nan=-1).astype(np.intp)], dtype=np.float64)


def _as_date(cells: _Cells, zone: tzinfo | None) -> _Cells:
    if cells.holds == "a date" and (cells.zone is None) != (zone is None):
        raise InputError("formula", "mixes times that have a time zone with times that have none. Use one kind.")
    if not cells.typed:
        return cells
    try:
        time = pd.Timestamp(datetime.fromisoformat(cells.typed))
    except ValueError:
        problem = f'has "{cells.typed[:60]}" for a date. Write it like "2026-03-31" or "2026-03-31 14:30".'
        raise InputError("formula", problem) from None
    time = time if time.tz else time.tz_localize(zone, ambiguous=True, nonexistent="shift_forward")
    return _Cells("a date", _cells(pd.Series([time])).values[0], zone=zone)


def _shifted(sign: str, left: _Cells, right: _Cells) -> _Cells:
    """Days between two dates, or a date some days on."""
    if sign == "-" and right.holds in ("a date", "text"):
        left, right = _alike(sign, [left, right])
        return _Cells("a number", (left.values - right.values) / _DAY)
    date, days = (right, left) if sign == "+" and right.holds == "a date" else (left, right)
    _require(sign, [days], "a number")
    moved = date.values + np.round(days.values * (_DAY if sign == "+" else -_DAY))
    return _Cells("a date", np.where(np.abs(moved) < _LATEST, moved, np.nan), zone=date.zone)


def _contains(whole: _Cells, part: _Cells) -> _Cells:
    if whole.texts is None or part.typed is None:
        raise InputError("formula", 'must give contains a column of text and some text, as in contains(note, "late").')
    found = whole.texts.str.casefold().str.contains(part.typed.casefold(), regex=False)
    return _Cells("yes or no", _looked_up(whole.values, found))


def _times(cells: _Cells) -> pd.DatetimeIndex:
    times = pd.DatetimeIndex(np.atleast_1d(cells.values).astype("datetime64[us]"))
    return times.tz_localize("UTC").tz_convert(cells.zone) if cells.zone else times


def _series(cells: _Cells, length: int) -> "pd.Series[Any]":
    values = np.broadcast_to(cells.values, length).copy()
    if cells.texts is not None:
        positions = np.nan_to_num(values, nan=-1).astype(np.intp)
        return pd.Series(cells.texts.array.take(positions, allow_fill=True))
    if cells.holds == "a date":
        return pd.Series(_times(replace(cells, values=values)))
    known = values[~np.isnan(values)]
    whole = bool(((known % 1 == 0) & (np.abs(known) < 2**53)).all())
    return pd.Series(values, dtype="boolean" if cells.holds == "yes or no" else "Int64" if whole else "float64")
