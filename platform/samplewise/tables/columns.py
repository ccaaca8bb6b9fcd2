"""Gives every column its type, settling doubts by the options or by what the rest of the file shows."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

import pyarrow as pa
import pyarrow.compute as pc

from samplestats import InputError
from samplestats.core.parameters import suggest
from samplewise.tables.frames import whole_if_possible
from samplewise.tables.grid import Grid, blanked, for_each_column
from samplewise.tables.inference import Inferred, first_misfit, infer
from samplewise.tables.notes import Notes, counted, listed, shortened
from samplewise.tables.options import ReadOptions
from samplewise.tables.questions import AmbiguousTable, Question, Reading

_DEEDS = {
    "point": "Read a point as the decimal mark",
    "comma": "Read a comma as the decimal mark",
    "dmy": "Read dates as day, month, year",
    "mdy": "Read dates as month, day, year",
    "ymd": "Read dates as year, month, day",
}


def check_text_columns(options: ReadOptions, names: Iterable[str]) -> None:
    known = list(names)
    for name in options.text_columns:
        if name not in known:
            raise InputError("text_columns", f'names "{name}", which is not a column. {suggest(name, known)}')


def without_missing_values(column: pa.Array, options: ReadOptions) -> pa.Array:
    """Blanks the entries that the user calls missing. -99 also stands for -99.0 and -99,00."""
    entries = [entry.strip() for entry in options.missing_values]
    numeric = [entry.replace(",", ".") for entry in entries if re.fullmatch(r"-?(0|[1-9]\d*)([.,]\d+)?", entry)]
    if numeric and (pa.types.is_integer(column.type) or pa.types.is_floating(column.type)):
        return blanked(column, pc.is_in(column.cast(pa.float64(), safe=False), pa.array(map(float, numeric))))
    if entries and column.type in (pa.string(), pa.large_string()):
        return blanked(column, pc.is_in(column, pa.array(entries, column.type)))
    return column


def type_columns(
    body: Grid, names: Mapping[int, str], options: ReadOptions, notes: Notes, *, comma_separated: bool
) -> dict[str, pa.Array]:
    """The columns at the positions in `names`, typed."""
    check_text_columns(options, names.values())

    def infer_at(at: int) -> Inferred:
        text, numbers = without_missing_values(body.text[at], options), body.numbers.get(at)
        if names[at] in options.text_columns:
            return Inferred({"": text})
        return infer(text, None if numbers is None else blanked(numbers, text.is_null()), options.date_order)

    found = dict(zip(names, for_each_column(infer_at, list(names), len(body)), strict=True))
    shown = {key for column in found.values() if len(column.readings) == 1 for key in column.readings}
    columns, questions = {}, dict[str, Question]()
    for at, column in found.items():
        name, choice = names[at], next(iter(column.readings))
        if len(column.readings) > 1:
            question = _question(column, name, body, at)
            if not (choice := _settle(question, options, shown, comma_separated=comma_separated)):
                questions.setdefault(question.option, question)
                continue
        elif choice and (given := getattr(options, str(column.option))) and given not in shown:
            row = first_misfit(without_missing_values(body.text[at], options), options.date_order, given) or 0
            raise InputError(
                column.option,
                f'is "{given}", but column "{name}" has "{body.text[at][row].as_py()}" in {body.place(row)}. '
                f'Give "{choice}", or correct that cell.',
            )
        _note(column, choice, name, notes)
        if column.obstacle is not None:
            cell = shortened(body.text[at][column.obstacle].as_py())
            notes.add(f'Kept "{name}" as text, because {body.place(column.obstacle)} has "{cell}".')
        values = column.readings[choice]
        columns[name] = whole_if_possible(without_missing_values(values, options) if column.option else values)
    if questions:
        raise AmbiguousTable(list(questions.values()))
    return columns


def _note(column: Inferred, choice: str, name: str, notes: Notes) -> None:
    goes_without_saying = not choice or (choice == "point" and len(column.readings) == 1)
    for deed in column.deeds if goes_without_saying else [*column.deeds, _DEEDS[choice]]:
        notes.add_for(name, deed)


def _settle(question: Question, options: ReadOptions, shown: set[str], *, comma_separated: bool) -> str:
    """The reading that the user, the other columns or custom choose, or "" if the user must be asked."""
    possible = {reading.value for reading in question.readings}
    if (given := getattr(options, question.option)) in possible:
        return str(given)
    if evidence := possible & shown:
        return evidence.pop() if len(evidence) == 1 else ""
    if question.option == "decimal":
        # Where the comma is the decimal mark, programs separate cells by semicolons.
        return "point" if comma_separated and "," not in question.example else ""
    # No country writes the month first with points.
    return "dmy" if re.match(r"\d+\.", question.example) and "dmy" in possible else ""


def _question(column: Inferred, name: str, body: Grid, at: int) -> Question:
    first, *others = column.readings.values()
    row = max(pc.index(pc.not_equal(first, other), True).as_py() for other in others)
    readings = tuple(Reading(key, _meaning(values[row].as_py())) for key, values in column.readings.items())
    return Question(str(column.option), name, body.text[at][row].as_py(), readings, body.place(row))


def _meaning(value: float | datetime) -> str:
    return f"{value.day} {value:%B %Y}" if isinstance(value, datetime) else f"{value:.15g}"


def unique_names(header: Sequence[str], positions: Iterable[int], notes: Notes) -> dict[int, str]:
    """A name of its own for the column at each position."""
    given = {at: " ".join(header[at].split()) for at in positions}
    reserved, names, copies = set(given.values()), {}, dict[str, int]()
    for at, name in given.items():
        stem = unique = name or f"column_{at + 1}"
        if not name or name in copies:
            while unique in reserved:
                copies[stem] = copies.get(stem, 1) + 1
                unique = f"{stem}_{copies[stem]}"
        copies.setdefault(stem, 1)
        reserved.add(unique)
        names[at] = unique
    if renamed := [names[at] for at, name in given.items() if names[at] != name]:
        notes.add(f"Named {counted(len(renamed), 'column')} whose name was missing or taken: {listed(renamed)}.")
    return names
