"""Skip rules as rows of menus, and any rule in words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from samplestats import InputError
from surveys.designer.checks import MEASURES, Limits, exempt_codes, typed_test
from surveys.designer.editing.bench import shortened
from surveys.designer.guards import guarded, unguarded
from surveys.interviews.words import Words, words_for
from surveys.logic import Comment, Group, Item, Question, Questionnaire, walk, wording
from surveys.logic.conditions import THIS, Condition, Conditions, Join, Test, condition_in, tree_of
from surveys.logic.document import Text
from surveys.logic.expressions.syntax import Call, Chain, Constant, Tree
from surveys.logic.expressions.values import string
from surveys.logic.form.nodes import KINDS, METADATA, UNSEEN
from surveys.logic.form.texts import OUTPUT, languages_of

_GIVEN: dict[Test, str] = {"answered": "is answered", "blank": "is not answered"}
_EQUAL: dict[Test, str] = {"=": "is", "!=": "is not"}
_ORDER: dict[Test, str] = {">=": "is at least", "<=": "is at most", ">": "is more than", "<": "is less than"}
_DATES: dict[Test, str] = {">=": "is on or after", "<=": "is on or before", ">": "is after", "<": "is before"}
_AMONG: dict[Test, str] = {"has": "includes", "lacks": "does not include"}
_TESTS = {
    "select_one": _EQUAL, "select_multiple": _AMONG, "integer": _EQUAL | _ORDER, "decimal": _EQUAL | _ORDER,
    "date": _EQUAL | _DATES, "text": _EQUAL,
}  # fmt: skip
_REFERENCE = re.compile(r"\$\{([^{}]+)\}")
_MEASURED = {"": "{}", "count-selected": "the number of choices in {}", "string-length": "the length of {}"}


@dataclass(frozen=True)
class RuleRow:
    condition: Condition
    tests: dict[Test, str]
    values: dict[str, str]
    """The choices to pick from, by code. Without any, the value is typed."""


class Subjects:
    """The questions that rules can test, as a reader knows them: by number and wording."""

    def __init__(self, questionnaire: Questionnaire, language: str) -> None:
        self.questionnaire, self.language = questionnaire, language
        asked = [item for item in walk(questionnaire.items) if isinstance(item, Question)]
        self.questions = {question.name: question for question in asked}
        self._counted = [each for each in asked if each.type not in (*UNSEEN, "note") and not _is_calculated(each)]

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {id(question): number for number, question in enumerate(self._counted, 1)}

    def number(self, item: Question | Group) -> str:
        return f"Q{self._numbers[id(item)]}" if id(item) in self._numbers else ""

    def called(self, name: str) -> str:
        return (name in self.questions and self.number(self.questions[name])) or name

    def span(self, item: Question | Group) -> str:
        """Such as "Q3 to Q7"."""
        numbers = [number for each in walk([item]) if (number := self.number(each))]
        return " to ".join(dict.fromkeys(numbers[:1] + numbers[-1:]))

    def following(self, item: Question | Group) -> str:
        """The first question after an item and all that it holds."""
        return self._following[id(item)]

    @cached_property
    def _following(self) -> dict[int, str]:
        found: dict[int, str] = {}

        def note(items: list[Item], coming: str) -> str:
            for item in reversed([each for each in items if not isinstance(each, Comment)]):
                found[id(item)] = coming
                if not isinstance(item, Group):
                    coming = self.number(item) or (self._note(item) if item.type == "note" else coming)
                    continue
                end = "the end of this round" if item.type == "repeat" else coming
                if (first := note(item.items, end)) != end:
                    # Going straight to a group's first question would pass over the group's own rule.
                    coming = f"the rule above {first}" if item.relevant and first.startswith("Q") else first
            return coming

        note(self.questionnaire.items, "the end")
        return found

    def _note(self, note: Question) -> str:
        return f"the note “{shortened(self.say(note.label), 30)}”"

    @cached_property
    def tested(self) -> set[str]:
        """The names that skip rules read."""
        return {name for item in walk(self.questionnaire.items) for name in _REFERENCE.findall(item.relevant)}

    @cached_property
    def _built_in(self) -> Words:
        return words_for(next((each for each in languages_of(self.questionnaire) if each.name == self.language), None))

    def say(self, text: Text) -> str:
        said = self._built_in.added(text) or wording(text, self.language, self.questionnaire.settings.default_language)
        return OUTPUT.sub(lambda found: f"[{self.called(found[0][2:-1]) if found[0][0] == '$' else '…'}]", said)

    def before(self, item: Question | Group) -> dict[str, str]:
        """What a rule on this item can test, by name."""
        found = {}
        for each in walk(self.questionnaire.items):
            if each is item:
                break
            if isinstance(each, Question) and each.type not in (*METADATA, "note"):
                found[each.name] = f"{self.number(each)} {shortened(self.say(each.label), 70) or each.name}".strip()
        return found

    def choices(self, question: Question) -> dict[str, str]:
        listed = self.questionnaire.choice_lists.get(question.choices, [])
        other = {"other": self.say({"": "Other"})} if question.or_other else {}
        found = {choice.name: shortened(self.say(choice.label), 70) or choice.name for choice in listed}
        return found | {code: label for code, label in other.items() if code not in found}

    def _kind(self, name: str) -> str:
        return KINDS.get(self.questions[name].type, "text") if name in self.questions else "text"

    def row(self, condition: Condition) -> RuleRow:
        question, kind = self.questions.get(condition.question), self._kind(condition.question)
        if kind == "select_one" and condition.test in _AMONG:
            condition = replace(condition, test="=" if condition.test == "has" else "!=")
        tests = _TESTS.get(kind, {}) | (_ORDER if question and question.type == "calculate" else {}) | _GIVEN
        return RuleRow(condition, tests, self.choices(question) if question else {})

    def rows(self, item: Question | Group) -> tuple[list[RuleRow], Join] | None:
        """Its skip rule, or None if that is more than menus can say."""
        tree = tree_of(item.relevant)
        if not (found := unguarded(tree, self.questions) if tree else None if item.relevant.strip() else Conditions()):
            return None
        rows, earlier = [self.row(condition) for condition in found.parts], self.before(item)
        for row in rows:
            test, value = row.condition.test, row.condition.value
            offered = test in _GIVEN or not row.values or value in row.values
            if row.condition.measure or row.condition.question not in earlier or test not in row.tests or not offered:
                return None
        return rows, found.join

    def expression(self, rows: Iterable[tuple[str, str, str]], join: Join) -> str:
        """From the question, test and value of each row. Rows that are not filled in yet are left out."""
        conditions = []
        for name, typed, value in rows:
            test = next((each for each in self.row(Condition(name, "=")).tests if each == typed), None)
            if name not in self.questions or not test or not (value.strip() or test in _GIVEN):
                continue
            if test not in _GIVEN and (self._kind(name) in ("integer", "decimal", "date") or test in _ORDER):
                conditions.append(typed_test(name, test, value, self._kind(name), "relevant"))
            elif "'" in value and '"' in value:
                raise InputError("relevant", "cannot test a text that has both kinds of quotation mark.")
            else:
                conditions.append(Condition(name, test, value.strip()))
        return guarded(Conditions(tuple(conditions), join), self.questions)

    def in_words(self, expression: str) -> str:
        """What cannot be put in words is given as written, with the questions' numbers for their names."""
        tree = tree_of(expression)
        worded = tree and self._words(tree, outermost=True)
        return worded or re.sub(_REFERENCE, lambda found: self.called(found[1]), " ".join(expression.split()))

    def _words(self, tree: Tree, outermost: bool = False) -> str:
        if found := condition_in(tree):
            row = self.row(found)
            test = (_EQUAL | _ORDER | _AMONG | row.tests)[row.condition.test]
            subject = _MEASURED[found.measure].format("it" if found.question == THIS else self.called(found.question))
            if found.test in _ORDER and not found.measure and (passing := _passing(found, row.values)):
                return f"{subject} is {' or '.join(passing)}"
            label = None if found.measure else row.values.get(found.value)
            value = f"“{label or found.value}”" if label or (found.form == "text" and found.value) else found.value
            return f"{subject} {test} {value}".strip()
        match tree:
            case Chain(operands, ("and" | "or" as join, *_)) if all(each := [self._words(one) for one in operands]):
                return f" {join} ".join(each) if outermost else f"({f' {join} '.join(each)})"
            case Call("if", (rule, Constant(first), Constant(second))) if words := self._words(rule, outermost=True):
                return f"{string(first)} if {words}, and otherwise {string(second) or 'blank'}" if outermost else ""
            case Call("not", (inner,)) if words := self._words(inner, outermost=True):
                return f"not ({words})"
        return ""

    def check_in_words(self, question: Question) -> str:
        if (limits := Limits.of(question, self.questionnaire)) is None:
            return self.in_words(question.constraint)
        measure = MEASURES[question.type]
        bounds = {measure.least: limits.least, measure.most: limits.most}
        said = ", ".join(f"{label.lower()} {value}" for label, value in bounds.items() if value)
        if question.choices and tree_of(question.constraint) != tree_of(limits.expression(question.type, ())):
            labels = self.choices(question)
            said += "".join(f", or “{labels[code]}” alone" for code in exempt_codes(question, self.questionnaire))
        return said


def _passing(condition: Condition, choices: dict[str, str]) -> list[str]:
    """The choices whose codes pass a comparison, since "at most" says nothing clear of worded answers."""
    return [f"“{label}”" for code, label in choices.items() if condition.passed_by((code,))]


def _is_calculated(question: Question) -> bool:
    return bool(question.calculation) and not (question.label or question.hint)
