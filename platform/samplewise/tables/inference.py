"""What one column of cells can be: numbers, dates, true and false, or text."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc

from samplewise.tables.dates import read_dates
from samplewise.tables.grid import blanked
from samplewise.tables.notes import listed
from samplewise.tables.numbers import holds_codes, read_numbers
from samplewise.tables.options import DateOrder
from samplewise.tables.spelling import BLANK_MARKERS, is_value, is_word

_TRUTH = {"true", "false"}
_INFINITE = {"inf", "infinity"}


@dataclass(frozen=True)
class Inferred:
    readings: dict[str, pa.Array]
    """The column under each value of `option` that fits it, or under the key "" if it needs no option."""
    option: Literal["decimal", "date_order"] | None = None
    deeds: list[str] = field(default_factory=list)
    """What was done on the way, for the notes."""
    obstacle: int | None = None
    """In a column that is mostly numbers or dates, the row that keeps it text."""


def infer(text: pa.Array, numbers: pa.Array | None, date_order: DateOrder | None) -> Inferred:
    """`numbers` has the cells that a sheet already holds as numbers."""
    if text.null_count == len(text):
        return Inferred({"": pa.nulls(len(text), pa.float64())})
    if numbers is not None and numbers.null_count < len(numbers):
        found = _beside_numbers(blanked(text, numbers.is_valid()), numbers)
    else:
        found = _read(text, date_order)
    return found or Inferred({"": text}, obstacle=_obstacle(text))


def _sample(text: pa.Array) -> list[str]:
    head = text.slice(0, 200).drop_null()
    return list((head if len(head) else text.drop_null()).slice(0, 20).to_pylist())


def _without_markers(text: pa.Array) -> tuple[pa.Array, list[str]]:
    marked = pc.is_in(pc.ascii_lower(text), pa.array(BLANK_MARKERS))
    if not marked.true_count:
        return text, []
    return blanked(text, marked), [f"Read {listed(text.filter(marked).unique().to_pylist())} as blank"]


def _read(text: pa.Array, date_order: DateOrder | None) -> Inferred | None:
    sample = _sample(text)
    if any(is_word(cell) and cell.lower().lstrip("+-") not in _TRUTH | _INFINITE for cell in sample) and (
        date_order != "ymd" or not sample[0][0].isdigit()
    ):
        return None
    if BLANK_MARKERS.isdisjoint(cell.lower() for cell in sample) and (found := _read_values(text, date_order)):
        return found
    rest, deeds = _without_markers(text)
    found = _read_values(rest, date_order) if deeds and rest.null_count < len(rest) else None
    return found and replace(found, deeds=deeds + found.deeds)


def _read_values(text: pa.Array, date_order: DateOrder | None) -> Inferred | None:
    first = _sample(text)[0]
    if first.lower() in _TRUTH:
        lower = pc.ascii_lower(text)
        fits = _TRUTH.issuperset(lower.unique().drop_null().to_pylist())
        return Inferred({"": pc.equal(lower, "true")}) if fits else None
    if dates := read_dates(text, first, date_order):
        zoned = next(iter(dates.values())).type.tz
        return Inferred(dates, "date_order", ["Converted times to UTC"] if zoned else [])
    found = read_numbers(text)
    deeds = [f'Took "{found.unit}" off the numbers'] if found.unit else []
    return Inferred(found.readings, "decimal", deeds) if found.readings else None


def _beside_numbers(typed: pa.Array, numbers: pa.Array) -> Inferred | None:
    """A sheet's column of numbers, some of which may be stored as text."""
    typed, deeds = _without_markers(typed)
    if typed.null_count == len(typed):
        return Inferred({"": numbers}, deeds=deeds)
    found = read_numbers(typed)
    # A cell that shows 12% holds 0.12, and one that shows 12 may mean the same.
    if not found.readings or found.unit in ("%", "‰"):
        return None
    readings = {mark: pc.coalesce(numbers, values.cast(pa.float64())) for mark, values in found.readings.items()}
    return Inferred(readings, "decimal", [*deeds, "Read numbers that were stored as text"])


def _obstacle(text: pa.Array) -> int | None:
    sample = _sample(text)
    if 2 * sum(map(is_value, sample)) <= len(sample) or holds_codes(text.slice(0, 1000)):
        return None
    return first_misfit(text, None, None)


def first_misfit(text: pa.Array, date_order: DateOrder | None, reading: str | None) -> int | None:
    """The first row that keeps a column from having this reading, or any reading if none is named."""
    text, _ = _without_markers(text)

    def fails_by(row: int) -> bool:
        top = text.slice(0, row + 1)
        if top.null_count == len(top):
            return False
        found = _read_values(top, date_order)
        return found is None or (reading is not None and {"", reading}.isdisjoint(found.readings))

    # Doubling finds an early misfit without reading the whole column.
    start, end = 0, 1
    while not fails_by(end - 1):
        if end >= len(text):
            return None
        start, end = end, min(2 * end, len(text))
    return bisect_left(range(end), True, start, end - 1, key=fails_by)
