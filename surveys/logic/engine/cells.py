"""Places in an interview: a node in one row, as expressions and pages see it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from random import Random
from typing import TYPE_CHECKING

from surveys.logic import limits
from surveys.logic.document import Text, wording
from surveys.logic.expressions.values import Element, EvaluationError, Scalar, string
from surveys.logic.form.nodes import Node
from surveys.logic.form.options import Option, Options
from surveys.logic.form.texts import OUTPUT
from surveys.logic.reading import Answer

if TYPE_CHECKING:
    from surveys.logic.engine.instance import Instance

Answers = dict[str, "Answer | list[Answers]"]
ROW_ID = "@id"
"""The key of a row's id. No question can have this name."""
_NO_TABLE = Options([])


@dataclass(eq=False, slots=True)
class Row:
    """One row of a repeat, or the interview as a whole."""

    repeat: Node
    answers: Answers
    parent: "Row | None" = None
    number: int = 1
    path: str = ""
    """What starts the path of each question in it, such as `member[2]/`."""

    def chain(self) -> list["Row"]:
        """The rows that it lies in, outermost first, and itself."""
        return [*self.parent.chain(), self] if self.parent else [self]


@dataclass(eq=False, slots=True)
class Cell:
    """A repeat has a cell for each of its rows, and one in the row around it that stands for them all."""

    instance: "Instance"
    node: Node
    row: Row

    @property
    def is_row(self) -> bool:
        return self.row.repeat is self.node

    @property
    def path(self) -> str:
        return self.row.path[:-1] if self.is_row else self.row.path + self.node.key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cell) and self.node is other.node and self.row.path == other.row.path

    def __hash__(self) -> int:
        return hash((self.node, self.row.path))

    def at(self, node: Node) -> "Cell":
        return Cell(self.instance, node, self.row)

    def rows(self) -> list["Cell"]:
        """The rows of this repeat that are not hidden."""
        return self.instance.cells(self.node, self.row)

    def value(self) -> Scalar:
        return self.instance.value(self)

    def children(self, name: str) -> Sequence[Element]:
        nodes = [node for node in self.node.children if name in (node.name, "*")]
        return [cell for node in nodes for cell in self.instance.cells(node, self.row)]

    def parent(self) -> "Cell | None":
        if not self.node.parent:
            return None
        return Cell(self.instance, self.node.parent, self.row.parent if self.is_row and self.row.parent else self.row)

    def position(self) -> int:
        return self.row.number if self.is_row else 1

    def find(self, name: str, within: Element) -> list[Element]:
        found = self.find_all(name, within)
        # pyxform writes an outermost repeat as an absolute path, and a nested one as a path to all its rows.
        return self.own_row(found) if len(found) > 1 and not self.instance.form.by_name[name][0].repeats else found

    def find_all(self, name: str, within: Element) -> list[Element]:
        if name.startswith("last-saved#"):
            return []
        target, row = self.instance.form.by_name[name][0], self.row
        if target.repeats and isinstance(within, Cell) and within.row is not row:
            # In `${member}[${age} > 17]`, the age is that of the row being tested.
            row = within.row if target.repeats[-1] in (*within.node.repeats, within.node) else row
        return list(self.instance.cells(target, row))

    def find_in_rows(self, name: str, rows: Sequence[tuple[str, int]]) -> list[Element]:
        names, row = self.instance.form.by_name, self.row
        if any(part not in names for part in (name, *dict(rows))):
            raise EvaluationError("indexed-repeat needs a question and a repeat, each written as ${name}.")
        for repeat_name, number in rows:
            repeat = names[repeat_name][0]
            found = self.instance.rows_near(repeat, row) if repeat.kind == "repeat" else []
            if max(number, 1) > len(found):
                return []
            # JavaRosa takes the first row for a number that is blank or below 1.
            row = found[max(number, 1) - 1]
        return list(self.instance.cells(names[name][0], row))

    def own_row(self, found: list[Element]) -> list[Element]:
        """From inside a repeat, its absolute path means the row that one is in."""
        if not (len(found) > 1 and isinstance(found[0], Cell) and found[0].is_row):
            return found
        rows = [row for row in self.row.chain() if row.repeat is found[0].node]
        return [Cell(self.instance, row.repeat, row) for row in rows] or found

    def spend(self, tests: int) -> None:
        self.instance.predicates_tested += tests
        if self.instance.predicates_tested > limits.PREDICATE_TESTS:
            raise EvaluationError("Its [conditions] have too many rows to test. Do not nest them.")

    def document(self) -> Element:
        return _Document(Cell(self.instance, self.instance.form.root, self.instance.top))

    def table(self, name: str) -> Element:
        return self.instance.form.tables.get(name, _NO_TABLE).document

    def pull(self, file: str, column: str, key_column: str, key: str) -> str:
        table = self.instance.form.tables.get(file.removesuffix(".csv"), _NO_TABLE)
        found = table.where(key_column, key) if key else []
        return found[0].cells.get(column, "") if found else ""

    def choice_label(self, name: str, code: str) -> str:
        return self.code_label(self.node if name == "." else self.instance.form.by_name[name][0], code)

    def code_label(self, node: Node, code: str) -> str:
        if not node.source:
            return ""
        if not node.source.table:
            return code
        found = node.source.table.where(node.source.code_column, code)
        if len(found) > 1 and node.choice_filter and (cells := self.instance.cells(node, self.row)):
            found = self.instance.filtered(cells[0], found) or found
        return self.option_label(node, found[0]) if found else ""

    def option_label(self, node: Node, option: Option, quote: Callable[[str], str] = str) -> str:
        assert node.source
        code = option.cells.get(node.source.code_column, "")
        if option.choice:
            return self.say(option.choice.label, quote) or quote(code)
        column = node.source.label_column
        return quote(option.cells.get(f"{column}::{self.instance.language}") or option.cells.get(column) or code)

    def say(self, text: Text, quote: Callable[[str], str] = str) -> str:
        """The wording in the interview's language, with its outputs filled in through `quote`."""
        instance, form = self.instance, self.instance.form
        template = wording(text, instance.language, form.questionnaire.settings.default_language)
        return OUTPUT.sub(lambda found: quote(string(instance.evaluate(form.outputs[found[0]], self))), template)

    def chance(self, draw: int) -> Random:
        # Seeded by the place, so that every request draws the same values without storing them.
        return Random(f"{self.instance.seed} {self.path} {draw}")

    def today(self) -> date:
        return self.instance.today

    def now(self) -> datetime:
        return self.instance.now


@dataclass(eq=False)
class _Document:
    """Where an absolute path starts. The root matches any name, since pyxform and its users name it variously."""

    root: Cell

    def value(self) -> str:
        return ""

    def children(self, name: str) -> Sequence[Element]:
        return [self.root]

    def parent(self) -> None:
        return None

    def position(self) -> int:
        return 1
