"""Controls that hold other controls: lists, rows and mappings."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.template.loader import render_to_string

from samplestats import InputError
from samplewise.methods.controls.base import Attributes, Control, Typed
from samplewise.methods.controls.single import Select


class Group(Control):
    grouped, compact = True, False


class Ticks(Group):
    """Any number of a few choices."""

    def __init__(self, choice: Select) -> None:
        super().__init__(choice.label)
        self.choice = choice

    def write(self, value: Any) -> Typed:
        return Typed(list(value))

    def read(self, typed: Typed) -> Any:
        return [self.choice.read(Typed([text])) for text in typed.texts if text] or None

    def render(self, name: str, typed: Typed, attrs: Attributes) -> str:
        # The order may matter to the method, and a browser sends ticks in the order in which they stand.
        options = self.choice.options
        ticked = iter(dict.fromkeys(text for text in typed.texts if text in options))
        values = [next(ticked) if value in typed.texts else value for value in options]
        rows = [(value, options[value], value in typed.texts) for value in values]
        return render_to_string("methods/controls/ticks.html", {"name": name, "options": rows})

    def in_words(self, value: Any) -> str:
        return ", ".join(map(self.choice.in_words, value))


class Record(Group):
    """A fixed set of named parts."""

    def __init__(self, label: str, cells: Mapping[str, Control]) -> None:
        super().__init__(label)
        self.cells = cells

    def write(self, value: Any) -> Typed:
        return Typed(parts={name: cell.filled(value.get(name)) for name, cell in self.cells.items()})

    def read(self, typed: Typed) -> Any:
        values = {name: cell.read(typed[name]) for name, cell in self.cells.items()}
        return {name: value for name, value in values.items() if value is not None} or None

    def drawn_cells(self, name: str, typed: Typed) -> list[tuple[Control, str]]:
        return [(cell, cell.render(f"{name}.{part}", typed[part], {})) for part, cell in self.cells.items()]

    def render(self, name: str, typed: Typed, attrs: Attributes) -> str:
        return render_to_string("methods/controls/record.html", {"cells": self.drawn_cells(name, typed)})

    def in_words(self, value: Any) -> str:
        given = {name: cell for name, cell in self.cells.items() if value.get(name) is not None}
        return ", ".join(f"{cell.label} {cell.in_words(value[name])}" for name, cell in given.items())


class Items(Group):
    """A list that grows, shrinks and takes a paste. Records of single values make it a table."""

    def __init__(self, label: str, item: Control) -> None:
        super().__init__(label)
        self.item = item
        cells = list(item.cells.values()) if isinstance(item, Record) else []
        self.headers = [cell.label for cell in cells] if all(cell.compact for cell in cells) else []

    def write(self, value: Any) -> Typed:
        return Typed.numbered(map(self.item.filled, value))

    def read(self, typed: Typed) -> Any:
        word = "Entry" if self.item.compact else "Row"
        values = [self.item.read_at(f"{word} {at}", row) for at, row in enumerate(typed.parts.values(), 1)]
        return [value for value in values if value is not None] or None

    def rows(self, typed: Typed) -> list[Typed]:
        return list(typed.parts.values()) or [Typed()] * (2 if self.headers else 1)

    def render(self, name: str, typed: Typed, attrs: Attributes) -> str:
        # The browser numbers a new row by replacing this mark, which differs from those of the lists around it.
        mark = f"@{name.count('.')}@"
        rows = [self._cells(f"{name}.{at}", row) for at, row in enumerate(self.rows(typed))]
        context = {"list": self, "rows": rows, "mark": mark, "new_row": self._cells(f"{name}.{mark}", Typed())}
        return render_to_string("methods/controls/items.html", context)

    def _cells(self, name: str, row: Typed) -> list[str]:
        if self.headers and isinstance(self.item, Record):
            return [drawn for _, drawn in self.item.drawn_cells(name, row)]
        return [self.item.render(name, row, {})]

    def in_words(self, value: Any) -> str:
        return (", " if self.item.compact else "; ").join(map(self.item.in_words, value))


class Grid(Items):
    """A mapping: a row for each name. `offered` names stand ready.

    A name left without a value is a slip if the grid `needs_values`, and otherwise a suggestion not taken up.
    """

    keyed = True

    def __init__(
        self, label: str, key: Control, value: Control, offered: Sequence[str] = (), *, needs_values: bool = True
    ) -> None:
        super().__init__(label, Record(label, {"key": key, "value": value}))
        self.key, self.value, self.offered, self.needs_values = key, value, offered, needs_values

    def write(self, value: Any) -> Typed:
        return super().write({"key": key, "value": item} for key, item in value.items())

    def read(self, typed: Typed) -> Any:
        found: dict[str, Any] = {}
        for at, row in enumerate(typed.parts.values(), 1):
            key = self.key.read_at(f"Row {at}", row["key"])
            place = f"Row {at}" if key is None else self.key.in_words(key)[:60]
            value = self.value.read_at(place, row["value"])
            if value is None and (key is None or not self.needs_values):
                continue
            if key is None or value is None:
                blank = self.key if key is None else self.value
                raise InputError(None, f"{place}: fill in {blank.label}, or remove the row.")
            if key in found:
                raise self.refusal(f'has "{place}" twice. Give it once.')
            found[key] = value
        return found or None

    def rows(self, typed: Typed) -> list[Typed]:
        if typed.parts or not self.offered:
            return super().rows(typed)
        return [self.item.write({"key": key}) for key in self.offered]

    def in_words(self, value: Any) -> str:
        form = "{}: {}" if self.value.compact or self.value.one_phrase else "{}: ({})"
        given = {key: item for key, item in value.items() if item is not None}
        return "; ".join(form.format(self.key.in_words(key), self.value.in_words(item)) for key, item in given.items())
