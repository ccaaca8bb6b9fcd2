"""Advice on a questionnaire while it is written. None of it stops publishing, and a faulty draft gets it too."""

from surveys.logic.advice import answers, course, phrasing
from surveys.logic.advice.asked import Advice, Asked, asked_in
from surveys.logic.advice.course import Length, length_of
from surveys.logic.advice.reach import unreachable
from surveys.logic.document import Questionnaire

__all__ = ["Advice", "Length", "advise", "length_of"]

_FOR_EACH_QUESTION = (
    phrasing.two_in_one, phrasing.leading, phrasing.no_unit, answers.many_choices, answers.no_way_out,
    answers.ranges, answers.unbalanced,
)  # fmt: skip


def advise(questionnaire: Questionnaire) -> list[Advice]:
    asked = asked_in(questionnaire)
    return [
        *course.too_long(asked),
        *course.untranslated(questionnaire),
        *unreachable(questionnaire),
        *course.sensitive_early(asked),
        *_on_each(asked),
    ]


def _on_each(asked: list[Asked]) -> list[Advice]:
    """What is wrong with a shared list is said once, at the first question that uses it."""
    found: dict[tuple[str, str], Advice] = {}
    for question in asked:
        for rule in _FOR_EACH_QUESTION:
            if advice := rule(question):
                about_list = rule.__module__ == answers.__name__
                found.setdefault((advice.rule, question.item.choices if about_list else advice.name), advice)
    return list(found.values())
