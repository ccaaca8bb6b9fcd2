"""The rules that one answer must keep, applied alike to a page of an interview and to a whole document."""

import math

from surveys.logic.engine.cells import Cell
from surveys.logic.engine.conversions import answer_text
from surveys.logic.expressions.values import boolean, string
from surveys.logic.faults import Flag, Rule
from surveys.logic.reading import Answer


def flag(cell: Cell, rule: Rule, message: str, value: str = "") -> Flag:
    return Flag(cell.node.key, cell.path, rule, message, value)


def is_required(cell: Cell) -> bool:
    """A required note is how a form stops an interview. A question that cannot be edited is never required."""
    instance = cell.instance
    return instance.holds(cell.node.required, cell) and (cell.node.kind == "note" or instance.editable(cell))


def broken_rule(cell: Cell) -> Flag | None:
    """The first rule that a question breaks."""
    node, instance = cell.node, cell.instance
    if not node.shown:
        return None
    answer = instance.answer(cell)
    if answer is None:
        if not is_required(cell):
            return None
        usual = "Go back and correct the earlier answers." if node.kind == "note" else "This question needs an answer."
        return flag(cell, "required", cell.say(node.question.required_message) or usual)
    if broken := _outside_choices(cell, answer) or _outside_range(cell, answer):
        return broken
    if node.constraint and not boolean(instance.evaluate(node.constraint, cell)):
        usual = "This answer is not allowed here. Check it and try again."
        return flag(cell, "constraint", cell.say(node.question.constraint_message) or usual)
    return None


def _outside_choices(cell: Cell, answer: Answer) -> Flag | None:
    node, source = cell.node, cell.node.source
    if not source:
        return None
    codes = answer if isinstance(answer, list) else [answer_text(answer)]
    plain = node.kind == "select_one" and not node.choice_filter  # Most answers, so they take the shortest way.
    if plain and source.table and source.table.where(source.code_column, codes[0]):
        return None
    if source.table and node.kind != "rank":
        options = [option for code in codes for option in source.table.where(source.code_column, code)]
        options = cell.instance.filtered(cell, options)
    else:
        options = cell.instance.offered(cell)
    offered = {option.cells.get(source.code_column): option for option in options}
    if any(code not in offered for code in codes):
        return flag(cell, "choice", "This is not one of the choices on offer. Choose from the list.")
    if node.kind == "rank" and len(codes) < len(offered):
        return flag(cell, "choice", "Put every choice in order.")
    if node.kind == "select_multiple" and len(codes) > 1:
        for option in offered.values():
            if option.choice and option.choice.exclusive:
                return flag(cell, "exclusive", f"“{cell.option_label(node, option)}” cannot go with another choice.")
    return None


def _outside_range(cell: Cell, answer: Answer) -> Flag | None:
    if not (cell.node.bounds and isinstance(answer, int | float)) or answer_text(answer) in cell.node.question.missing:
        return None
    start, end, step = cell.node.bounds
    if min(start, end) <= answer <= max(start, end) and abs(math.remainder(answer - start, step)) < abs(step) * 1e-4:
        return None
    return flag(
        cell, "range", f"Enter a number from {string(start)} to {string(end)}, in steps of {string(abs(step))}."
    )
