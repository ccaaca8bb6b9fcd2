"""Checks a whole answers document that came from a device, an import or the API."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from math import isclose
from typing import cast

from surveys.logic import limits
from surveys.logic.engine.cells import ROW_ID, Answers, Cell, Row
from surveys.logic.engine.conversions import answer_text, typed_like
from surveys.logic.engine.instance import Instance
from surveys.logic.engine.rules import broken_rule, flag
from surveys.logic.expressions.values import number
from surveys.logic.faults import AnswersError, Flag, Rule
from surveys.logic.form.compiled import Form
from surveys.logic.form.nodes import Node
from surveys.logic.form.tree import descendants
from surveys.logic.reading import Answer, Unreadable, read_answer


@dataclass(frozen=True)
class Checked:
    answers: Answers
    flags: list[Flag]


def check_answers(form: Form, answers: Mapping[str, object], *, today: date, refuse: bool = True) -> Checked:
    """Normalises the answers, runs the calculations, and flags each rule that they break.

    `today` is the day of the interview, unless the answers give it in a `today` or `start` field. An unknown question
    or an unreadable value raises AnswersError; with `refuse=False` it is left out and flagged.
    """
    document, problems = read_document(form, answers, refuse=refuse)
    instance = _Checking(form, document, today)
    cells = list(instance.visible_cells())
    unreadable = {problem.path for problem in problems}
    flags = [found for cell in cells if (found := _flag_of(instance, cell)) and found.path not in unreadable]
    stored = instance.document([cell for cell in cells if _is_stored(cell)])
    flags += _hidden_answers(instance, instance.top)
    flags += [
        flag(cell, "logic", f"Its logic could not be worked out. {why}") for cell, why in instance.failures.items()
    ]
    return Checked(stored, problems + flags)


def read_document(form: Form, answers: Mapping[str, object], *, refuse: bool = True) -> tuple[Answers, list[Flag]]:
    """The answers as they are stored, and those that could not be read."""
    reader = _DocumentReader(form)
    document = reader.row(answers, form.root, "")
    if reader.problems and refuse:
        raise AnswersError(reader.problems)
    return document, reader.problems


class _DocumentReader:
    def __init__(self, form: Form) -> None:
        self.form, self.row_count = form, 0
        self.problems: list[Flag] = []

    def row(self, given: Mapping[str, object], repeat: Node, path: str) -> Answers:
        answers: Answers = {}
        for key, value in given.items():
            node = self.form.by_key.get(key)
            if (key == ROW_ID and path) or (node and node.kind == "note" and value in (None, "")):
                continue
            if not (node and node.stored):
                self._refuse(key, path, "unknown", "The form has no question of this name.", value)
            elif (home := (node.repeats or (self.form.root,))[-1]) is not repeat:
                where = f"in the rows of “{home.key}”" if node.repeats else "outside the repeat"
                self._refuse(key, path, "unknown", f"This question belongs {where}.", value)
            else:
                try:
                    answers[key] = self._rows(node, value, path) if node.kind == "repeat" else read_answer(node, value)
                except Unreadable as error:
                    self._refuse(key, path, "type", str(error), value)
        return answers

    def _rows(self, repeat: Node, given: object, path: str) -> list[Answers]:
        rows = [] if given is None else given
        if not (isinstance(rows, list) and all(isinstance(row, Mapping) for row in rows)):
            raise Unreadable("Give a repeat as a list of rows, each with its answers by question name.")
        self.row_count += len(rows)
        if len(rows) > limits.REPEAT_ROWS or self.row_count > limits.INTERVIEW_ROWS:
            raise Unreadable(f"Give at most {limits.REPEAT_ROWS:,} rows, and {limits.INTERVIEW_ROWS:,} in all repeats.")
        ids = [row[ROW_ID] for row in rows if ROW_ID in row]
        if not all(type(one) is int and 0 < one < 10**9 for one in ids) or len(set(ids)) < len(ids):
            raise Unreadable(f"Give each row's {ROW_ID} as a different whole number above 0, or leave it out.")
        fresh = iter(range(max(ids, default=0) + 1, 2 * 10**9))
        numbered = [(row.get(ROW_ID) or next(fresh), row) for row in rows]
        return [{ROW_ID: one, **self.row(row, repeat, f"{path}{repeat.key}[{one}]/")} for one, row in numbered]

    def _refuse(self, key: object, path: str, rule: Rule, message: str, value: object) -> None:
        name = _printable(str(key))[:200]
        text = value if isinstance(value, str) else json.dumps(value, default=str, skipkeys=True)
        self.problems.append(Flag(name, path + name, rule, message, _printable(text[: limits.TEXT_LENGTH])))


def _printable(text: str) -> str:
    return text.replace("\x00", "\\0").encode(errors="backslashreplace").decode()


class Finished(Instance):
    def __init__(self, form: Form, answers: Answers, today: date) -> None:
        stamps = {node.item.type: stamp for node in form.stamps if isinstance(stamp := answers.get(node.key), str)}
        stated = stamps.get("today") or stamps.get("start")
        today = date.fromisoformat(stated[:10]) if stated else today
        now = datetime.fromisoformat(stamps["end"]) if "end" in stamps else datetime.combine(today, time.max, UTC)
        super().__init__(form, answers, today=today, now=now, seed="", language=form.languages[0].name)

    def given(self, cell: Cell) -> Answer:
        node = cell.node
        if node.key in cell.row.answers or node.shown or node.calculation:
            return cast(Answer, cell.row.answers.get(node.key))
        return read_answer(node, node.fixed_default)

    def keeps(self, cell: Cell) -> bool:
        calculation = cell.node.calculation
        assert calculation
        # An interview can run past midnight or be sent days later, so what it made of today() stands too.
        dated = cell.node.once or cell.node.reads_end or "today" in calculation.calls
        return calculation.drawn or (self.given(cell) is not None and (dated or self.lacks_draw(cell)))

    def lacks_draw(self, cell: Cell) -> bool:
        """Whether its logic reads a drawn value that was not sent, as when paper forms are typed up."""
        return any(self.given(each) is None for draw in cell.node.draws for each in self.cells(draw, cell.row))

    def row_answers(self, repeat: Cell) -> list[Answers]:
        return cast(list[Answers], repeat.row.answers.get(repeat.node.key, []))

    def relevant(self, cell: Cell) -> bool:
        node = cell.node
        if node.relevant and node.relevant.drawn:
            # The draw cannot be made again, but what was asked shows how it fell.
            return any(inner.key in cell.row.answers for inner in (node, *descendants(node)))
        if super().relevant(cell):
            return True
        asked = (inner for inner in (node, *descendants(node)) if inner.shown or inner.kind == "repeat")
        return self.lacks_draw(cell) and any(cell.row.answers.get(inner.key) not in (None, []) for inner in asked)


class _Checking(Finished):
    """Passes over what can be neither stored nor flagged, so that a check costs what the answers do, not the form."""

    def nodes_in(self, within: Cell) -> Sequence[Node]:
        answers = within.row.answers
        return [node for node in within.node.children if node.key in answers or node.matters_blank]


def _is_stored(cell: Cell) -> bool:
    node = cell.node
    automatic = node.calculation is not None or (not node.shown and node.fixed_default is not None)
    return cell.is_row or node.key in cell.row.answers or automatic


def _flag_of(instance: Finished, cell: Cell) -> Flag | None:
    node = cell.node
    if node.kind == "repeat" and node.count and not (cell.is_row or node.count.drawn):
        wanted, found = instance.wanted_rows(cell), len(instance.rows(cell))
        # ODK Collect shows one row even where the count is 0.
        if found != wanted and not (found == 1 and not wanted and _is_blank(instance.rows(cell)[0].answers, instance)):
            return flag(cell, "rows", f"It has {found} row(s) where the form asks for {wanted}.")
    if node.calculation and (sent := instance.given(cell)) is not None and not _agree(sent, instance, cell):
        return flag(cell, "calculation", "The value sent differs from the one calculated here.", answer_text(sent))
    return broken_rule(cell)


def _agree(sent: Answer, instance: Finished, cell: Cell) -> bool:
    ours, theirs = answer_text(instance.answer(cell)), answer_text(sent)
    if ours == theirs:
        return True
    # A device writes a calculated date as its local midnight, and small numbers with an exponent.
    return isclose(number(typed_like(ours, "")), number(typed_like(theirs, "")), rel_tol=1e-9, abs_tol=1e-9)


def _is_blank(answers: Answers, instance: Finished) -> bool:
    nodes = instance.form.by_key
    return all(value in (None, []) for key, value in answers.items() if key != ROW_ID and not nodes[key].calculation)


def _hidden_answers(instance: Finished, row: Row) -> Iterator[Flag]:
    nodes = (instance.form.by_key[key] for key in row.answers if key != ROW_ID)
    for cell in [Cell(instance, node, row) for node in nodes if node.conditional or node.kind == "repeat"]:
        if cell.node.kind == "repeat":
            for inner in instance.rows(cell):
                yield from _hidden_answers(instance, inner)
        elif (answer := instance.given(cell)) is not None and cell.node.shown and not instance.visible(cell):
            message = "The form skips this question, so its answer is not counted."
            yield flag(cell, "hidden", message, answer_text(answer))
