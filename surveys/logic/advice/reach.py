"""Finds questions that no interview can reach. It speaks only where it is sure."""

from collections.abc import Iterator, Mapping

from surveys.logic.advice.asked import Advice
from surveys.logic.conditions import NUMBER, condition_in, tree_of
from surveys.logic.document import Question, Questionnaire, yes_or_no
from surveys.logic.expressions.syntax import Call, Chain, Tree, parts
from surveys.logic.form.nodes import Node
from surveys.logic.form.tree import build_tree, descendants

_SOMETHING_ELSE = "\0"
Known = Mapping[str, tuple[str, ...]]
"""Answers by question name: nothing, one value, or the codes of a multiple choice."""


def unreachable(questionnaire: Questionnaire) -> Iterator[Advice]:
    nodes = list(descendants(build_tree(questionnaire, lambda *_: None)))
    questions = {node.name: node for node in nodes if isinstance(node.item, Question)}
    place = {node: at for at, node in enumerate(nodes)}
    dead: set[Node] = set()
    for node in nodes:
        if node.parent in dead:
            dead.add(node)
        elif node.item.relevant and node.pages and (why := _why_never(node, questionnaire, questions, place, dead)):
            dead.add(node)
            yield Advice("unreachable", node.origin.name, f"Its skip rule can never hold: {why}.")


def _why_never(
    node: Node, questionnaire: Questionnaire, questions: Mapping[str, Node], place: Mapping[Node, int], dead: set[Node]
) -> str:
    rules = [tree for each in _lineage(node) if (tree := tree_of(each.item.relevant))]
    if yes_or_no(node.item.relevant) is False:
        return "it is always false"
    tests = [found for rule in rules for part in parts(rule) if (found := condition_in(part))]
    read = [questions[name] for name in dict.fromkeys(test.question for test in tests) if name in questions]
    later = [other for other in read if place[other] > place[node] and _still_blank(other, node)]
    blank: dict[str, tuple[str, ...]] = {other.name: () for other in read if other in dead or other in later}
    if blank and any(_holds(rule, blank) is False for rule in rules):
        return f"{later[0].name} is asked only later" if later else f"{next(iter(blank))} is never asked"
    for other in read:
        values = [test.value for test in tests if test.question == other.name]
        possible = _possible_answers(other.question, questionnaire, values)
        if possible and all(
            any(_holds(rule, {other.name: answer} | blank) is False for rule in rules) for answer in possible
        ):
            return f"no answer to {other.name} satisfies it"
    return ""


def _lineage(node: Node) -> list[Node]:
    return [node, *_lineage(node.parent)] if node.parent else []


def _still_blank(later: Node, node: Node) -> bool:
    """An answer further down the same page can still reveal a question."""
    same_page = any(each.one_page and each in _lineage(later) for each in _lineage(node))
    return later.shown and not (same_page or later.question.default or later.question.calculation)


def _possible_answers(question: Question, questionnaire: Questionnaire, values: list[str]) -> list[tuple[str, ...]]:
    """Enough answers to give the tests of these values every outcome that they can have. Empty if not known."""
    codes = [choice.name for choice in questionnaire.choice_lists.get(question.choices, [])]
    codes += ["other"] * question.or_other
    if question.calculation or "search(" in question.appearance:
        return []
    if question.type == "select_one" and codes:
        return [(), *((code,) for code in codes)]
    if question.type == "select_multiple" and codes and len(tested := set(values) & set(codes)) <= 6:
        sets: list[tuple[str, ...]] = [(), (_SOMETHING_ELSE,)]
        for code in tested:
            sets += [(*each, code) for each in sets]
        return sets
    if question.type in ("integer", "decimal"):
        step = 1 if question.type == "integer" else 1e-6
        numbers = [float(value) for value in values if NUMBER.fullmatch(value)] or [0]
        return [(), *((f"{number + side:f}",) for number in numbers for side in (-step, 0, step))]
    return []


def _holds(tree: Tree, known: Known) -> bool | None:
    """None where it depends on what is not known."""
    if found := condition_in(tree):
        return found.passed_by(known[found.question]) if found.question in known else None
    match tree:
        case Call("not", (inner,)):
            return None if (outcome := _holds(inner, known)) is None else not outcome
        case Chain(operands, ("and" | "or" as join, *_)):
            outcomes, settles = [_holds(operand, known) for operand in operands], join == "or"
            return settles if settles in outcomes else None if None in outcomes else not settles
    return None
