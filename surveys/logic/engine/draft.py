"""An interview in progress: its stored state, and the answers, defaults and rows that follow from it."""

from datetime import date, datetime
from typing import Literal, NotRequired, TypedDict, cast

from surveys.logic import limits
from surveys.logic.engine.cells import ROW_ID, Answers, Cell, Row
from surveys.logic.engine.instance import Instance
from surveys.logic.faults import Flag
from surveys.logic.form.compiled import Form
from surveys.logic.reading import Answer, read_answer


class State(TypedDict):
    """Plain JSON: all that a server must keep between the requests of one interview."""

    format: Literal[1]
    seed: str
    started: str
    today: str
    language: str
    page: str
    entered: Answers
    """What was typed. It keeps answers that are now hidden, which return if the earlier answer is changed back."""
    preset: dict[str, Answer]
    """By path: metadata, preloaded answers, worked-out defaults and the results of `once`."""
    last_row: dict[str, int]
    """By repeat: the highest row id given out, so that a deleted row's id is never used again. "" counts all."""
    waived: NotRequired[list[str]]
    """The paths whose answers stand although they break a rule, as on a paper form."""


class Draft(Instance):
    def __init__(self, form: Form, state: State, now: datetime) -> None:
        today = date.fromisoformat(state["today"])
        super().__init__(form, state["entered"], today=today, now=now, seed=state["seed"], language=state["language"])
        self.state = state
        self._rows_so_far: dict[str, int] = {}

    def given(self, cell: Cell) -> Answer:
        node = cell.node
        if node.key in cell.row.answers:
            return cast(Answer, cell.row.answers[node.key])
        if cell.path in self.state["preset"]:
            return self.state["preset"][cell.path]
        return read_answer(node, node.fixed_default) if node.default else None

    def keeps(self, cell: Cell) -> bool:
        return cell.node.key in cell.row.answers or cell.path in self.state["preset"]

    def waives(self, broken: Flag) -> bool:
        return broken.waivable and broken.path in self.state.get("waived", ())

    def row_answers(self, repeat: Cell) -> list[Answers]:
        rows = self.entered_rows(repeat)
        if repeat.node.count:
            wanted = self.wanted_rows(repeat)
            while len(rows) < wanted and self.has_room(repeat):
                self.append_row(repeat)
            if len(rows) < wanted:
                self.failures[repeat] = f"It asks for {wanted:,} rows, which is more than an interview can hold."
            return rows[:wanted]
        # As on a device, a repeat starts with one row unless it lies in a row that was added later.
        if repeat.path not in self.state["last_row"] and all(r.answers[ROW_ID] == 1 for r in repeat.row.chain()[1:]):
            self.append_row(repeat)
        return rows

    def wanted_rows(self, repeat: Cell) -> int:
        if not repeat.node.grows:
            return super().wanted_rows(repeat)
        if repeat.path in self._rows_so_far:
            return self._rows_so_far[repeat.path]
        trial = Draft(self.form, self.state, self.now)
        for count in range(limits.REPEAT_ROWS):
            trial._rows_so_far = self._rows_so_far | {repeat.path: count}
            trial.changed()
            if Instance.wanted_rows(trial, Cell(trial, repeat.node, repeat.row)) <= count:
                return count
        return limits.REPEAT_ROWS

    def entered_rows(self, repeat: Cell) -> list[Answers]:
        return cast(list[Answers], repeat.row.answers.setdefault(repeat.node.key, []))

    def has_room(self, repeat: Cell) -> bool:
        in_all = self.state["last_row"].get("", 0)
        return len(self.entered_rows(repeat)) < limits.REPEAT_ROWS and in_all < limits.INTERVIEW_ROWS

    def append_row(self, repeat: Cell) -> None:
        last = self.state["last_row"]
        for counter in ("", repeat.path):
            last[counter] = last.get(counter, 0) + 1
        self.entered_rows(repeat).append({ROW_ID: last[repeat.path]})

    def hold_values(self, row: Row) -> None:
        """Fixes the defaults of a row that has been reached, and each `once` in it that now has a value."""
        preset = self.state["preset"]
        for node in self.form.held_in.get(row.repeat, ()):
            cell = Cell(self, node, row)
            if self.keeps(cell):
                continue
            if node.default and not node.once:
                preset[cell.path] = self.as_answer(cell, self.evaluate(node.default, cell))
                self.changed()
            elif self.visible(cell) and (answer := self.answer(cell)) is not None:
                preset[cell.path] = answer

    def fire_triggers(self, changed: Cell) -> None:
        for node in changed.node.triggers:
            for row in self.rows_below(*self.anchor(node, changed.row)):
                cell = Cell(self, node, row)
                value = self.evaluate(node.on_trigger, cell) if node.on_trigger else ""
                self.state["preset"][cell.path] = self.as_answer(cell, value)
                row.answers.pop(node.key, None)
                self.changed()
