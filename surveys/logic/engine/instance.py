"""Works out relevance, rows, values and choices on demand, so that a step costs only what its page needs."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime

from surveys.logic.engine.cells import ROW_ID, Answers, Cell, Row
from surveys.logic.engine.conversions import answer_text, to_answer, to_scalar, typed_like
from surveys.logic.engine.memory import Memory
from surveys.logic.expressions.context import Context
from surveys.logic.expressions.values import Element, EvaluationError, Scalar, boolean, scalar, settled, string, whole
from surveys.logic.form.compiled import Form
from surveys.logic.form.nodes import Expression, Node
from surveys.logic.form.options import Option
from surveys.logic.reading import Answer

_BLANK: Scalar = ""


class Instance(ABC):
    """A form with one interview's answers. Subclasses say where answers and rows come from."""

    def __init__(self, form: Form, answers: Answers, *, today: date, now: datetime, seed: str, language: str) -> None:
        self.form, self.today, self.now, self.seed, self.language = form, today, now, seed, language
        self.top = Row(form.root, answers)
        self.failures: dict[Cell, str] = {}
        """Why each expression that had no value failed."""
        self.predicates_tested = 0
        self._memory = Memory()

    @abstractmethod
    def given(self, cell: Cell) -> Answer:
        """The answer to a question that has no calculation."""

    @abstractmethod
    def keeps(self, cell: Cell) -> bool:
        """Whether `given` stands in place of this question's calculation."""

    @abstractmethod
    def row_answers(self, repeat: Cell) -> list[Answers]:
        """The answers in each row of a repeat."""

    def changed(self) -> None:
        self._memory.known.clear()
        self.failures.clear()
        self.predicates_tested = 0

    def evaluate(self, expression: Expression, cell: Cell, otherwise: Scalar = "", on: Element | None = None) -> Scalar:
        # Work that starts here has nothing above it to unwind to, so only nested work counts towards the depth.
        weight = expression.depth if self._memory.depth else 0
        self._memory.depth += weight
        try:
            return scalar(expression.run(Context(cell, on or cell)))
        except EvaluationError as error:
            self.failures[cell] = str(error)
            return otherwise
        finally:
            self._memory.depth -= weight

    def holds(self, condition: Expression | None, cell: Cell) -> bool:
        return condition is not None and boolean(self.evaluate(condition, cell))

    def visible(self, cell: Cell) -> bool:
        """Whether it is relevant, with everything around it. For a whole repeat, whether one more row would be."""
        if not cell.node.conditional:
            return True
        return self._memory.recall(("visible", cell.node, cell.row.path), lambda: self._visible(cell), True)

    def _visible(self, cell: Cell) -> bool:
        if (parent := cell.parent()) and not self.visible(parent):
            return False
        if cell.node.kind == "repeat" and not cell.is_row:
            cell = self.next_row(cell)
        return self.relevant(cell)

    def next_row(self, repeat: Cell) -> Cell:
        """The empty row that would be added next."""
        row = Row(repeat.node, {ROW_ID: 0}, repeat.row, len(self.rows(repeat)) + 1, f"{repeat.path}[0]/")
        return Cell(self, repeat.node, row)

    def relevant(self, cell: Cell) -> bool:
        # A rule that fails shows its question: asking too much can be put right later, and a lost answer cannot.
        return cell.node.relevant is None or boolean(self.evaluate(cell.node.relevant, cell, otherwise=True))

    def rows(self, repeat: Cell) -> list[Row]:
        """Every row, whether or not it is relevant."""

        def build() -> list[Row]:
            return [
                Row(repeat.node, answers, repeat.row, number, f"{repeat.path}[{answers[ROW_ID]}]/")
                for number, answers in enumerate(self.row_answers(repeat), 1)
            ]

        return self._memory.recall(("rows", repeat.node, repeat.row.path), build, [])

    def wanted_rows(self, repeat: Cell) -> int:
        assert repeat.node.count
        return max(whole(self.evaluate(repeat.node.count, repeat)), 0)

    def anchor(self, node: Node, near: Row) -> tuple[Row, Sequence[Node]]:
        """The innermost row that holds both the node and `near`, and the repeats between that row and the node."""
        while near.parent and near.repeat not in node.repeats:
            near = near.parent
        return near, node.repeats[node.repeats.index(near.repeat) + 1 :] if near.parent else node.repeats

    def rows_below(self, row: Row, repeats: Sequence[Node]) -> list[Row]:
        rows = [row]
        for repeat in repeats:
            rows = [inner for outer in rows for inner in self.rows(Cell(self, repeat, outer))]
        return rows

    def rows_near(self, repeat: Node, near: Row) -> list[Row]:
        anchor, between = self.anchor(repeat, near)
        return self.rows_below(anchor, (*between, repeat)) if between else self.rows(Cell(self, repeat, anchor))

    def cells(self, node: Node, near: Row) -> list[Cell]:
        """What `${node}` means from a row: that row's own cell, or one for each row of a repeat that it is outside."""
        anchor, between = self.anchor(node, near) if node.repeats else (self.top, ())
        if node.kind == "repeat":
            between = (*between, node)
        if not between:
            return [cell] if self.visible(cell := Cell(self, node, anchor)) else []

        def gather() -> list[Cell]:
            return [cell for row in self.rows_below(anchor, between) if self.visible(cell := Cell(self, node, row))]

        return self._memory.recall(("cells", node, anchor.path), gather, [])

    def nodes_in(self, within: Cell) -> Sequence[Node]:
        return within.node.children

    def visible_cells(self, within: Cell | None = None) -> Iterator[Cell]:
        """In the order of the form, each group, repeat and row before what it holds."""
        within = within or Cell(self, self.form.root, self.top)
        for node in self.nodes_in(within):
            cell = Cell(self, node, within.row)
            rows = cell.rows() if node.kind == "repeat" else []
            if rows or self.visible(cell):
                yield cell
                if node.kind == "group":
                    yield from self.visible_cells(cell)
            for row in rows:
                yield row
                yield from self.visible_cells(row)

    def value(self, cell: Cell) -> Scalar:
        node = cell.node
        # As in JavaRosa, the end time is stamped after all logic has run.
        if node.item.type in ("group", "repeat", "end"):
            return ""
        if node.calculation is None:
            return to_scalar(node, self.given(cell), self.today)
        return self._memory.recall(("value", node, cell.row.path), lambda: self._calculate(cell), _BLANK)

    def _calculate(self, cell: Cell) -> Scalar:
        node = cell.node
        assert node.calculation
        # As in JavaRosa, a text field holds a calculated number or date as such.
        untyped = node.kind in ("text", "note")
        if not self.keeps(cell):
            result = settled(self.evaluate(node.calculation, cell))
            return result if untyped else to_scalar(node, self.as_answer(cell, result), self.today)
        if not untyped:
            return to_scalar(node, self.given(cell), self.today)
        return typed_like(answer_text(self.given(cell)), self.evaluate(node.calculation, cell))

    def as_answer(self, cell: Cell, value: Scalar) -> Answer:
        try:
            return to_answer(cell.node, settled(value))
        except EvaluationError as error:
            self.failures[cell] = str(error)
            return None

    def answer(self, cell: Cell) -> Answer:
        """What is stored for a question."""
        if cell.node.calculation is None or self.keeps(cell):
            return self.given(cell)
        return self.as_answer(cell, self.value(cell))

    def editable(self, cell: Cell) -> bool:
        node = cell.node
        calculated = node.calculation is not None and not node.once
        return node.shown and node.stored and not calculated and not self.holds(node.read_only, cell)

    def offered(self, cell: Cell) -> list[Option]:
        """The choices of a select, in the order of their list."""
        source = cell.node.source
        assert source
        if source.table:
            return self.filtered(cell, self._candidates(cell))
        assert source.answers_to
        found = []
        for row in self.rows_near(source.answers_to.repeats[-1], cell.row):
            codes = [string(answer.value()) for answer in self.cells(source.answers_to, row)]
            if any(codes) and self._passes(cell, Cell(self, row.repeat, row)):
                found.append(Option({"name": codes[0]}, row.number))
        return found

    def _candidates(self, cell: Cell) -> list[Option]:
        assert cell.node.source
        table, shortcut = cell.node.source.table, cell.node.filter_shortcut
        assert table
        with suppress(EvaluationError):
            if shortcut and (text := shortcut.text(Context(cell, cell))) is not None:
                return table.where(shortcut.column, text)
        return table.rows

    def filtered(self, cell: Cell, options: list[Option]) -> list[Option]:
        return [option for option in options if self._passes(cell, option)] if cell.node.choice_filter else options

    def _passes(self, cell: Cell, candidate: Element) -> bool:
        condition = cell.node.choice_filter
        return condition is None or self.evaluate(condition, cell, otherwise=True, on=candidate) is True

    def document(self, cells: Sequence[Cell]) -> Answers:
        """The answers document that holds these cells, which are in the order of the form."""
        documents: dict[str, Answers] = {"": {}}
        rows: dict[str, list[Answers]] = {}
        for cell in cells:
            if cell.is_row:
                documents[cell.row.path] = {ROW_ID: cell.row.answers[ROW_ID]}
                rows[cell.path.rpartition("[")[0]].append(documents[cell.row.path])
            elif cell.node.kind == "repeat":
                documents[cell.row.path][cell.node.key] = rows[cell.path] = []
            elif cell.node.stored:
                documents[cell.row.path][cell.node.key] = self.answer(cell)
        return documents[""]
