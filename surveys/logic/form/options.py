"""Choice lists and lookup files, in the shape that expressions read: `instance('name')/root/item/column`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from surveys.logic.document import Choice, Table, wording
from surveys.logic.expressions.values import Element, Indexed


@dataclass(eq=False, slots=True)
class _Branch:
    """A level of a table that is not a row: its document or one cell."""

    text: str = ""
    child_name: str = ""
    below: Sequence[Element] = ()
    above: Element | None = None

    def value(self) -> str:
        return self.text

    def children(self, name: str) -> Sequence[Element]:
        return self.below if name in (self.child_name, "*") else ()

    def parent(self) -> Element | None:
        return self.above

    def position(self) -> int:
        return 1


@dataclass(eq=False, slots=True)
class Option:
    """One row of a table."""

    cells: dict[str, str]
    number: int
    choice: Choice | None = None

    def value(self) -> str:
        return ""

    def children(self, name: str) -> Sequence[Element]:
        return [_Branch(self.cells[name], above=self)] if name in self.cells else ()

    def parent(self) -> None:
        return None

    def position(self) -> int:
        return self.number


class Options(Indexed):
    """The rows of one choice list or lookup file. It is the `root` of its document."""

    def __init__(self, rows: Iterable[Option]) -> None:
        self.rows = list(rows)
        self.document = _Branch(child_name="root", below=[self])
        self._indexes: dict[str, dict[str, list[Option]]] = {}

    @classmethod
    def of_choices(cls, choices: list[Choice], language: str) -> "Options":
        return cls(
            Option({**choice.extra, "name": choice.name, "label": wording(choice.label, language)}, number, choice)
            for number, choice in enumerate(choices, 1)
        )

    @classmethod
    def of_table(cls, table: Table) -> "Options":
        return cls(Option(dict(zip(table.columns, row, strict=False)), at) for at, row in enumerate(table.rows, 1))

    def value(self) -> str:
        return ""

    def children(self, name: str) -> Sequence[Element]:
        return self.rows if name in ("item", "*") else ()

    def parent(self) -> Element:
        return self.document

    def position(self) -> int:
        return 1

    @cached_property
    def columns(self) -> set[str]:
        return {column for row in self.rows for column in row.cells}

    def where(self, column: str, text: str) -> list[Option]:
        if column not in self._indexes:
            index: dict[str, list[Option]] = {}
            for row in self.rows:
                index.setdefault(row.cells.get(column, ""), []).append(row)
            self._indexes[column] = index
        return self._indexes[column].get(text, [])
