"""Takes in what was typed on one page."""

from collections.abc import Mapping, Sequence

from surveys.logic import limits
from surveys.logic.engine import routing
from surveys.logic.engine.cells import Cell
from surveys.logic.engine.conversions import answer_text
from surveys.logic.engine.draft import Draft
from surveys.logic.engine.rules import broken_rule, flag
from surveys.logic.faults import Flag
from surveys.logic.form.nodes import Node
from surveys.logic.reading import Answer, Unreadable, read_answer

Typed = Mapping[str, str | Sequence[str]]
"""By field path: the text, or the codes, that a person gave."""


class Entry:
    """Enters a page's answers in the draft. Those that break a rule are left as they were."""

    def __init__(self, draft: Draft, page: Cell, typed: Typed) -> None:
        self._draft, self._unreadable = draft, dict[Cell, Flag]()
        self._texts = {path: given if isinstance(given, str) else " ".join(given) for path, given in typed.items()}
        possible = routing.possible_questions(page)
        before = {cell: cell.row.answers[cell.node.key] for cell in possible if cell.node.key in cell.row.answers}
        shown = {cell: draft.answer(cell) for cell in routing.questions_on(page)}
        offered = {cell: self._codes(cell) for cell in shown if cell.node.choice_filter and len(possible) > 1}

        # In the order of the page, so that each answer can reveal the next question.
        asked = [cell for cell in possible if (cell in shown or cell.path in typed) and self._enter(cell, shown)]
        on_page = routing.questions_on(page)
        unseen = [cell for cell in on_page if cell not in shown and cell.path not in typed]
        restocked = [
            cell
            for cell in on_page
            if cell in offered and draft.answer(cell) is None and not self._codes(cell) <= offered[cell]
        ]
        found = [self._unreadable.get(cell) or problem(cell) for cell in on_page if cell not in unseen + restocked]
        self.errors = {error.path: error for error in found if error and not draft.waives(error)}
        self.reveals = bool(unseen or restocked)
        """Whether the page now has questions or choices that the person has not seen."""
        self.refused_text = {cell.path: self._texts.get(cell.path, "") for cell in asked if cell.path in self.errors}

        for cell in asked:
            if cell.path in self.errors or cell in restocked:
                cell.row.answers.pop(cell.node.key, None)
                cell.row.answers.update({cell.node.key: before[cell]} if cell in before else {})
                draft.changed()

    def _codes(self, cell: Cell) -> set[int]:
        return {option.number for option in self._draft.offered(cell)} if cell.node.source else set()

    def _enter(self, cell: Cell, shown: Mapping[Cell, Answer]) -> bool:
        """Whether the question takes an answer now."""
        draft = self._draft
        if not (draft.visible(cell) and draft.editable(cell)):
            return False
        answer = earlier = draft.answer(cell)
        try:
            if cell.path in self._texts or cell.node.kind != "file":
                answer = read_answer(cell.node, self._texts.get(cell.path, "").strip())
        except Unreadable as error:
            self._unreadable[cell] = flag(cell, "type", str(error))
            return True
        # A trigger higher on the page may have just set a field that the person left as it was.
        cell.row.answers[cell.node.key] = answer = earlier if answer == shown.get(cell, earlier) else answer
        draft.changed()
        if answer != earlier and cell.node.triggers and not problem(cell):
            draft.fire_triggers(cell)
        return True


def as_saved(node: Node, typed: str) -> str:
    """What `Field.saved` would be once this is entered. Text that cannot be read stays as it is."""
    try:
        return answer_text(read_answer(node, typed.strip()))
    except Unreadable:
        return typed


def problem(cell: Cell) -> Flag | None:
    """Why an interview cannot go past this question."""
    if broken := broken_rule(cell):
        return broken
    instance = cell.instance
    for node in cell.node.counted:
        for row in instance.rows_below(*instance.anchor(node, cell.row)):
            if instance.wanted_rows(Cell(instance, node, row)) > limits.REPEAT_ROWS:
                return flag(cell, "rows", f"This would need over {limits.REPEAT_ROWS:,} rows. Check the number.")
    return None
