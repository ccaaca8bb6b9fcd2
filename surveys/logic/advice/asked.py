"""A piece of advice, and a question as the rules read it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from surveys.logic.document import Choice, Group, Item, Question, Questionnaire, Text, walk, wording
from surveys.logic.form.nodes import UNSEEN
from surveys.logic.form.texts import OUTPUT, languages_of

AdviceRule = Literal[
    "two_in_one", "leading", "many_choices", "no_way_out", "ranges", "unbalanced", "no_unit", "sensitive_early",
    "unreachable", "untranslated", "too_long",
]  # fmt: skip
_REASONS: dict[AdviceRule, str] = {
    "two_in_one": "Someone who feels differently about the two parts cannot answer, and you cannot tell which part "
    "an answer is about.",
    "leading": "People tend to go along with the answer that a question seems to expect.",
    "many_choices": "In a long list, readers favour the first choices and listeners the last.",
    "no_way_out": "People whose answer is not on offer pick one that is untrue, or break off.",
    "ranges": "Every possible answer should fit exactly one choice.",
    "unbalanced": "More choices on one side pull answers to that side.",
    "no_unit": "People will count in different units or over different periods, and their numbers cannot be compared.",
    "sensitive_early": "People are likelier to break off at such a question before they have settled in.",
    "unreachable": "No respondent will ever see it.",
    "untranslated": "Respondents get another language there, and interviewers each translate in their own way.",
    "too_long": "Past about 15 minutes, more people break off and answers get more careless.",
}


@dataclass(frozen=True)
class Advice:
    rule: AdviceRule
    name: str
    """The question or group, or "" for the whole questionnaire."""
    message: str
    topic: str = ""
    """Tells apart a rule's advice on the whole questionnaire, such as by language."""

    @property
    def key(self) -> str:
        return f"{self.rule}:{self.name or self.topic}"

    @property
    def reason(self) -> str:
        return _REASONS[self.rule]


@dataclass(frozen=True)
class Asked:
    """A question that respondents see. Its wording is in English where the form has that, in small letters."""

    item: Question
    label: str
    hint: str
    lead_in: str
    """The wording of the groups around it."""
    choices: list[tuple[Choice, str]]
    times: float
    """How often a typical interview asks it: each skip rule halves that, and a repeat doubles it."""
    in_table: bool

    @property
    def answers(self) -> list[str]:
        """The wording of the choices that are real answers."""
        return [text for choice, text in self.choices if not choice.missing]


@lru_cache(maxsize=16_384)  # A draft is read again after each change, and nearly all its wording is the same.
def _plain(words: str) -> str:
    bare = re.sub(r"<[^<>]*>|[*#_]", "", OUTPUT.sub("someone", words))
    return " ".join(bare.replace("’", "'").lower().split())


def asked_in(questionnaire: Questionnaire) -> list[Asked]:
    languages = languages_of(questionnaire)
    english = (each for each in languages if each.code.lower().startswith("en") or each.label.lower() == "english")
    language = next(english, languages[0]).name

    def plain(text: Text) -> str:
        return _plain(wording(text, language)[:2000])

    # A list that quotes earlier answers, such as a household's names, reads differently in each interview.
    lists = {
        name: [(choice, plain(choice.label)) for choice in choices]
        for name, choices in questionnaire.choice_lists.items()
        if not all("${" in wording(choice.label, language) for choice in choices)
    }

    size = len(list(walk(questionnaire.items)))

    def within(items: Iterable[Item], lead_in: str, times: float, in_table: bool) -> Iterator[Asked]:
        for item in items:
            if isinstance(item, Group):
                # A rule over much of the questionnaire, such as consent, is one that typical respondents pass.
                branch = item.relevant and 3 * len(list(walk(item.items))) <= size
                often = times * (0.5 if branch else 1) * (2 if item.type == "repeat" else 1)
                around = f"{lead_in} {plain(item.label)} {plain(item.hint)}"
                yield from within(item.items, around, often, "table-list" in item.appearance)
            elif isinstance(item, Question) and item.type not in UNSEEN and item.label:
                often, choices = times * (0.5 if item.relevant else 1), lists.get(item.choices, [])
                yield Asked(item, plain(item.label), plain(item.hint), lead_in, choices, often, in_table)

    return list(within(questionnaire.items, "", 1, False))
