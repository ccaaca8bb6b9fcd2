"""Looks at a finished interview again, and changes its answers."""

import copy
import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from surveys.logic.engine.cells import ROW_ID, Answers
from surveys.logic.engine.pages import Field, draw_field
from surveys.logic.engine.recheck import Checked, Finished, check_answers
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
    return check_answers(form, _without_calculations(form, document, {}), today=today)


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
