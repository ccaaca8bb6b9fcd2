"""Giving a column the type that a user says it has, by the reader's own rules. A cell that does not fit is blank."""

from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from samplestats import InputError
from samplestats.core.columns import level_text
from samplewise.tables.calendar import DAY_AND_TIME, ORDERS, read_day, read_time
from samplewise.tables.dates import read_dates
from samplewise.tables.frames import as_text, to_frame, whole_if_possible
from samplewise.tables.grid import blanked
from samplewise.tables.numbers import read_fitting, read_numbers
from samplewise.tables.options import DateOrder, Decimal

ColumnKind = Literal["number", "text", "date", "yes or no"]
KINDS_IN_WORDS = {"number": "numbers", "text": "text", "date": "dates", "yes or no": "yes or no"}

_MISFITS_NAMED = 5
_YES, _NO = ["yes", "y", "true", "1"], ["no", "n", "false", "0"]


def converted(
    column: "pd.Series[Any]", to: ColumnKind, *, decimal: Decimal | None = None, date_order: DateOrder | None = None
) -> "pd.Series[Any]":
    kind = column.dtype.kind
    if to == "number" and kind in "iufb":
        return column.astype("Int64") if kind == "b" else column
    if to == "date" and kind == "M":
        return column
    codes, found = pd.factorize(column)
    if kind in "iuf":
        text = as_text(pa.array(found))
    else:
        text = pa.array(found if found.dtype == "str" else [level_text(each) for each in found.tolist()], pa.string())
    text = text.cast(pa.string())
    if to == "number":
        whole = read_numbers(text).readings if len(text) else {}
        readings = whole if whole and (not decimal or {"", decimal} & whole.keys()) else read_fitting(text)
        values = whole_if_possible(_best(readings, decimal, "decimal", text))
    elif to == "date":
        values = _best(_dates(text, date_order), date_order, "date_order", text)
    elif to == "yes or no":
        lower = pc.utf8_lower(text)
        values = blanked(pc.is_in(lower, pa.array(_YES)), pc.invert(pc.is_in(lower, pa.array(_YES + _NO))))
    else:
        values = text
    return to_frame({"": values.take(pa.array(codes, mask=codes < 0))})[""].set_axis(column.index)


def misfits(cells: "pd.Series[Any]", values: "pd.Series[Any]", to: ColumnKind, *, blank: bool) -> list[str]:
    """Names the cells that did not convert: in a note if they may be left `blank`, and otherwise in a refusal."""
    if not len(lost := cells[values.isna() & cells.notna()]):
        return []
    first = lost.drop_duplicates().head(_MISFITS_NAMED + 1)
    named = [f'"{level_text(cell)[:60]}" (row {row + 1:,})' for row, cell in zip(first.index, first, strict=True)]
    listed = ", ".join(named[:_MISFITS_NAMED]) + (" and others" if len(named) > _MISFITS_NAMED else "")
    if not blank:
        raise InputError(
            "column",
            f'"{cells.name}" cannot be read as {KINDS_IN_WORDS[to]} in {len(lost):,} of its cells: {listed}. '
            "Correct them, or choose to leave them blank.",
        )
    return [f"Left {len(lost):,} blank that did not convert: {listed}."]


def _best(readings: dict[str, pa.Array], chosen: str | None, option: str, text: pa.Array) -> pa.Array:
    """The reading that fits most cells, unless another reads one of them differently and is not ruled out."""
    if "" in readings or chosen:
        return readings.get("", readings.get(chosen or "", pa.nulls(len(text), next(iter(readings.values())).type)))
    best, *others = sorted(readings.values(), key=lambda values: values.null_count)
    for other in others:
        if other.type == best.type and (differ := pc.not_equal(best, other).fill_null(False)).true_count:
            ruled_out = other.null_count > best.null_count and not pc.and_(other.is_valid(), best.is_null()).true_count
            if not ruled_out:
                raise InputError(option, f'is needed: "{text.filter(differ)[0].as_py()}" can be read in two ways.')
    return best


def _dates(text: pa.Array, given: DateOrder | None) -> dict[str, pa.Array]:
    if len(text) and (whole := read_dates(text, text[0].as_py(), given)):
        return whole
    parts = pc.extract_regex(text, DAY_AND_TIME)
    days, times = (pc.struct_field(parts, name).fill_null("?").to_pandas() for name in ("day", "time"))
    orders = {day: read_day(day, given) for day in days.unique()}
    zoned = times.map({time: clock[1] if (clock := read_time(time)) else None for time in times.unique()})
    usual = zoned.eq(zoned.eq(True).sum() > zoned.eq(False).sum()).to_numpy(bool)
    readings = {}
    for order in ORDERS:
        fits = usual & days.isin([day for day, found in orders.items() if order in found]).to_numpy()
        own = text.filter(fits)
        found = read_dates(own, own[0].as_py(), given) if len(own) else {}
        values = found.get("", found.get(order, pa.nulls(len(own), pa.timestamp("us"))))
        readings[str(order)] = values.take(pa.array(np.cumsum(fits) - 1, mask=~fits))
    return readings
