"""Keeps rules asking the same people when a question's choices get other codes, or it comes to take several."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from surveys.logic.conditions import Condition, Conditions, Test, condition_in, tree_of
from surveys.logic.document import Question, Questionnaire, walk
from surveys.logic.expressions.syntax import STRAIGHT_QUOTES
from surveys.logic.renaming import EXPRESSIONS

_CODE = r"""(?:'[^']*'|"[^"]*"|-?[0-9]+(?:\.[0-9]+)?)"""
_SIGN = r"\s*(?:[!<>]?=|[<>])\s*"
# A comparison stands by itself, and is no part of a sum, if it lies between these.
_BEFORE, _AFTER = r"(?:^|[(,\[]|\band\b|\bor\b)\s*", r"(?=\s*(?:$|[),\]]|and\b|or\b))"
_COLUMN = r"(?<![\w./-])([^\W\d][\w.\-]*)"
_ORDERS: tuple[Test, ...] = ("<", "<=", ">", ">=")


def recode_everywhere(questionnaire: Questionnaire, list_name: str, codes: Mapping[str, str]) -> None:
    """Rewrites the tests of a list's old codes, the defaults that name them, and the lists that cascade from them.

    The list has its new codes already.
    """
    questions = [item for item in walk(questionnaire.items) if isinstance(item, Question)]
    users = [question for question in questions if question.choices == list_name]
    was = {new: old for old, new in codes.items()}
    listed = [choice.name for choice in questionnaire.choice_lists[list_name]]

    def recoded(test: Condition) -> str | None:
        if test.test not in _ORDERS:
            return str(replace(test, value=codes[test.value], form="text")) if test.value in codes else None
        passing = [code for code in listed if test.passed_by((was.get(code, code),))]
        if passing == [code for code in listed if test.passed_by((code,))]:
            return None
        either = str(Conditions(tuple(Condition(test.question, "=", code) for code in passing), "or"))
        return f"({either})" if len(passing) > 1 else either or "false()"

    _rewrite_tests(questionnaire, users, recoded)
    link = re.compile(rf"{_COLUMN}\s*!?=\s*(?:{_any_of(users)})|(?:{_any_of(users)})\s*!?=\s*{_COLUMN}")
    for name, column in {(each.choices, "".join(at)) for each in questions for at in link.findall(each.choice_filter)}:
        for choice in questionnaire.choice_lists.get(name, []):
            if choice.extra.get(column) in codes:
                choice.extra[column] = codes[choice.extra[column]]
    for user in users:
        user.default = " ".join(codes.get(code, code) for code in user.default.split(" "))


def allow_for_several(questionnaire: Questionnaire, question: Question) -> None:
    """“Is” becomes “includes”, since an answer with two choices equals neither."""
    among: dict[Test, Test] = {"=": "has", "!=": "lacks"}
    _rewrite_tests(
        questionnaire,
        [question],
        lambda each: str(replace(each, test=among[each.test])) if each.test in among else None,
    )


def _any_of(questions: Sequence[Question]) -> str:
    return "|".join(re.escape(f"${{{question.name}}}") for question in questions) or "(?!)"


def _rewrite_tests(
    questionnaire: Questionnaire, tested: Sequence[Question], rewrite: Callable[[Condition], str | None]
) -> None:
    """Each test of one of these questions against a code. It stays as written where `rewrite` gives None."""

    def rewritten(found: re.Match[str]) -> str:
        test = (tree := tree_of(found[2] or found[0])) and condition_in(tree)
        return f"{found[1] or ''}{new}" if test and (new := rewrite(test)) else found[0]

    for item in walk(questionnaire.items):
        own = rf"(?:{_any_of(tested)}|\.)" if any(item is each for each in tested) else f"(?:{_any_of(tested)})"
        compared = rf"({_BEFORE})({own}{_SIGN}{_CODE}|{_CODE}{_SIGN}{own}){_AFTER}"
        pattern = re.compile(rf"{compared}|(?<![\w-])selected\(\s*{own}\s*,\s*{_CODE}\s*\)")
        for column in EXPRESSIONS:
            text = getattr(item, column, "").translate(STRAIGHT_QUOTES)
            if (changed := pattern.sub(rewritten, text)) != text:
                setattr(item, column, changed)
