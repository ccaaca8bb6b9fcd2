"""Keeps codes such as -99 from passing for numbers in the skip rules that menus write."""

from collections.abc import Mapping
from dataclasses import replace

from surveys.logic import Question, Questionnaire, walk
from surveys.logic.conditions import NUMBER, Condition, Conditions, condition_in, joined, tree_of
from surveys.logic.expressions.syntax import Tree
from surveys.logic.expressions.values import string

Questions = Mapping[str, Question]


def guarded(rule: Conditions, questions: Questions) -> str:
    """Each test of a number, along with "is not" for each of its question's codes that would pass."""
    tests = [Conditions((test, *_guards(test, questions))) for test in rule.parts]
    return f" {rule.join} ".join(f"({each})" if len(each.parts) > 1 and len(tests) > 1 else str(each) for each in tests)


def unguarded(tree: Tree, questions: Questions) -> Conditions | None:
    """The rule that `guarded` was given. None if it is more than menus can say."""
    found: list[Condition] = []
    alternatives = joined(tree, "or")
    for alternative in alternatives:
        written = [condition_in(each) for part in joined(alternative, "and") for each in joined(part, "and")]
        while written:
            if not (test := written.pop(0)):
                return None
            found.append(test)
            guards = _guards(test, questions)
            if written[: len(guards)] == guards:
                del written[: len(guards)]
    if len(alternatives) == 1:
        return Conditions(tuple(found))
    return Conditions(tuple(found), "or") if len(found) == len(alternatives) else None


def follow_codes(questionnaire: Questionnaire, before: Question) -> None:
    """Brings the rules that menus wrote up to date with a question whose codes have changed."""
    questions = {item.name: item for item in walk(questionnaire.items) if isinstance(item, Question)}
    earlier = questions | {before.name: before}
    for item in walk(questionnaire.items):
        follows = "relevant" in item.from_menus and f"${{{before.name}}}" in item.relevant
        if follows and (tree := tree_of(item.relevant)) and (rule := unguarded(tree, earlier)):
            item.relevant = guarded(rule, questions)


def _guards(test: Condition, questions: Questions) -> list[Condition]:
    if test.form != "number" or test.question not in questions:
        return []
    codes = sorted({float(code) for code in questions[test.question].missing if NUMBER.fullmatch(code)})
    if test.test in ("=", "!=") and float(test.value) in codes:
        return []  # It asks about the code itself.
    return [replace(test, test="!=", value=code) for code in map(string, reversed(codes)) if test.passed_by((code,))]
