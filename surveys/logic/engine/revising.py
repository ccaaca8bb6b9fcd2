"""Looks at a finished interview again, and changes its answers."""

import copy
import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from surveys.logic.engine.cells import ROW_ID, Answers, Cell
from surveys.logic.engine.instance import Instance
from surveys.logic.engine.pages import Field, draw_field
from surveys.logic.engine.recheck import Checked, Finished, check_answers, read_document
from surveys.logic.faults import AnswersError, Flag
from surveys.logic.form.compiled import Form
from surveys.logic.form.nodes import Node

_ROW = re.compile(r"(.+)\[([0-9]{1,9})\]")


def review(form: Form, answers: Answers, *, today: date) -> list[Field]:
    """Every question that these answers lead to and that a person can answer."""
    instance = Finished(form, answers, today)
    return [draw_field(cell) for cell in instance.visible_cells() if instance.editable(cell)]


def revise(form: Form, answers: Answers, changes: Mapping[str, object], *, today: date) -> Checked:
    """The answers with some changed, by name or by a path such as `member[2]/age`, and checked afresh.

    None for a row's path deletes that row.
    """
    document = copy.deepcopy(answers)
    for path, value in changes.items():
        if not _change(document, path.split("/"), value):
            raise AnswersError([Flag(path, path, "unknown", "The response has no such row.")])
    if any(_reads_clock(node) or _asked_by_clock(node) for node in form.nodes):
        document = _follow_clock(form, answers, document, today)
    return check_answers(form, _without_calculations(form, document, {}), today=today)


def _reads_clock(node: Node) -> bool:
    return bool(node.calculation and node.calculation.clocked and not node.once)


def _asked_by_clock(node: Node | None) -> bool:
    return node is not None and (bool(node.relevant and node.relevant.clocked) or _asked_by_clock(node.parent))


class _Reclocked(Finished):
    """Works out again what reads `now()`, with the clock stopped at the interview's end."""

    def keeps(self, cell: Cell) -> bool:
        return not _reads_clock(cell.node) and super().keeps(cell)

    def relevant(self, cell: Cell) -> bool:
        rule = cell.node.relevant
        return Instance.relevant(self, cell) if rule and rule.clocked else super().relevant(cell)


def _follow_clock(form: Form, before: Answers, after: Answers, today: date) -> Answers:
    """Renews what reads the clock where the change alters it, as it does an age. A time stamp stays as it was sent."""
    old = _Reclocked(form, read_document(form, _without_calculations(form, before, {}), refuse=False)[0], today)
    new = _Reclocked(form, read_document(form, _without_calculations(form, after, {}))[0], today)
    was, now = ({cell.path: cell for cell in each.visible_cells()} for each in (old, new))
    rows = {cell.row.path: cell.row for cell in now.values()}
    for path, cell in now.items():
        if _reads_clock(cell.node) and new.answer(cell) != (old.answer(was[path]) if path in was else None):
            cell.row.answers[cell.node.key] = new.answer(cell)
        # A skip rule that reads the clock is taken to hold where the answers have its questions.
        elif path not in was and cell.node.shown and cell.node.stored and _asked_by_clock(cell.node):
            cell.row.answers.setdefault(cell.node.key, None)
    for path, cell in was.items():
        if path not in now and cell.row.path in rows and _asked_by_clock(cell.node):
            rows[cell.row.path].answers.pop(cell.node.key, None)
    return new.top.answers


def _change(row: dict[str, Any], steps: list[str], value: object) -> bool:
    if not (named := _ROW.fullmatch(steps[0])):
        row[steps[0]] = value
        return len(steps) == 1
    rows = row.get(named[1])
    rows = rows if isinstance(rows, list) else []
    inner = next((each for each in rows if isinstance(each, dict) and each.get(ROW_ID) == int(named[2])), None)
    if inner and len(steps) > 1:
        return _change(inner, steps[1:], value)
    if inner and value is None:
        rows.remove(inner)
    return bool(inner) and value is None


def _without_calculations(form: Form, row: Mapping[str, object], around: Mapping[str, object]) -> dict[str, object]:
    kept, known = dict[str, object](), {**around, **row}
    for key, value in row.items():
        node = form.by_key.get(key)
        if node and node.kind == "repeat" and isinstance(value, list):
            kept[key] = [
                _without_calculations(form, each, known) if isinstance(each, Mapping) else each for each in value
            ]
        elif not (node and _can_be_worked_out(node, known)):
            kept[key] = value
    return kept


def _can_be_worked_out(node: Node, known: Mapping[str, object]) -> bool:
    """Not what was drawn by chance or from the clock, nor what follows from such a value that was never sent."""
    if not node.calculation or node.calculation.drawn or node.once or node.reads_end:
        return False
    return all(known.get(draw.key, "") is not None for draw in node.draws)
