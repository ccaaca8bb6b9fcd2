"""Checks that menus can say: the least and the most that an answer may be."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from samplestats import InputError
from surveys.logic import Question, Questionnaire, walk
from surveys.logic.conditions import NUMBER, THIS, Condition, Conditions, Test, condition_in, tree_of
from surveys.logic.expressions.syntax import parts


class Measure(NamedTuple):
    least: str
    most: str
    function: Literal["", "count-selected", "string-length"] = ""


_NUMBER, _COUNT = Measure("Lowest", "Highest"), Measure("Fewest choices", "Most choices", "count-selected")
MEASURES = {
    "integer": _NUMBER,
    "decimal": _NUMBER,
    "date": Measure("Earliest", "Latest"),
    "text": Measure("Fewest characters", "Most characters", "string-length"),
    "select_multiple": _COUNT,
    "select_multiple_from_file": _COUNT,
}


@dataclass(frozen=True)
class Limits:
    least: str = ""
    most: str = ""

    @classmethod
    def of(cls, question: Question, questionnaire: Questionnaire) -> "Limits | None":
        """None if its check is more than these can say."""
        if question.type not in MEASURES or not (tree := tree_of(question.constraint)):
            return cls() if question.type in MEASURES and not question.constraint.strip() else None
        values = {found.test: found.value for part in parts(tree) if (found := condition_in(part))}
        limits = cls(values.get(">=", ""), values.get("<=", ""))
        with suppress(InputError):
            exempt = (exempt_codes(question, questionnaire), question.missing)
            written = [limits.expression(question.type, codes) for codes in exempt]
            return limits if "constraint" in question.from_menus or tree in map(tree_of, written) else None
        return None

    def expression(self, kind: str, exempt: Collection[str]) -> str:
        """An answer that is just one of the `exempt` codes passes."""
        bounds: dict[Test, str] = {">=": self.least, "<=": self.most}
        tests = [typed_test(THIS, test, value, kind, "constraint") for test, value in bounds.items() if value.strip()]
        values = [each.value for each in tests if each.value != "today"]
        if len(values) == 2 and (values[0] > values[1] if kind == "date" else float(values[0]) > float(values[1])):
            raise InputError("constraint", "has its lower limit above its upper one. Swap them.")
        within = str(
            Conditions(tuple(Condition(THIS, t.test, t.value, t.form, MEASURES[kind].function) for t in tests))
        )
        if MEASURES[kind] is not _COUNT:
            codes = [f". = {code}" for code in sorted(exempt) if NUMBER.fullmatch(code)]
        else:
            several = any(each.test == ">=" and float(each.value) > 1 for each in tests)
            codes = [str(Condition(THIS, "=", code)) for code in sorted(exempt) if several]
        return " or ".join([f"({within})", *codes]) if within and codes else within


def exempt_codes(question: Question, questionnaire: Questionnaire) -> list[str]:
    """What limits are not meant for: the codes that are no answer, and the choices that go with no other."""
    choices = questionnaire.choice_lists.get(question.choices, [])
    return [*question.missing, *(choice.name for choice in choices if choice.missing or choice.exclusive)]


def follow_choices(questionnaire: Questionnaire) -> None:
    """Brings the checks that menus wrote up to date with their questions' choices."""
    for item in walk(questionnaire.items):
        if isinstance(item, Question) and "constraint" in item.from_menus and (kept := Limits.of(item, questionnaire)):
            item.constraint = kept.expression(item.type, exempt_codes(item, questionnaire))


def typed_test(question: str, test: Test, value: str, kind: str, parameter: str) -> Condition:
    """A comparison with a date or a number that someone has typed."""
    value = value.strip().lower()
    if kind != "date":
        if not NUMBER.fullmatch(value):
            raise InputError(parameter, f"needs a number such as 1200 or 2.5 in place of “{value[:40]}”.")
        return Condition(question, test, value, "number")
    try:
        return Condition(question, test, value if value == "today" else date.fromisoformat(value).isoformat(), "date")
    except ValueError:
        raise InputError(parameter, f"needs a date such as 2026-03-31, or today, in place of “{value[:40]}”.") from None
