"""Edits to choice lists."""

import re
from collections import Counter
from typing import Literal

from django.utils.text import slugify

from samplestats import InputError
from surveys.designer.checks import follow_choices
from surveys.designer.editing.bench import Bench, Command, free
from surveys.designer.editing.palette import SCALES, WITH_LIST, is_table, scale
from surveys.logic import Choice, Group, Question, wording
from surveys.logic.conditions import NUMBER
from surveys.logic.document import Cell
from surveys.logic.recoding import recode_everywhere
from surveys.logic.translations import lend_translations
from surveys.logic.xlsform.non_answers import meaning_of_label


class ChoiceEntry(Choice):
    name: Cell = ""
    """Left empty, a code is made up."""
    was: Cell = ""
    """Its code until now. Rules that test that code follow it to the new one."""


class UseChoices(Command):
    """Gives a question or a table a ready-made `scale`, an existing `list` to share, or else a copy of its own list."""

    action: Literal["use_choices"]
    item: str
    scale: str = ""
    list: str = ""

    def apply(self, bench: Bench) -> str:
        item, lists = bench.select(self.item), bench.questionnaire.choice_lists
        if not (questions := choosers(item)):
            raise InputError("item", "has no choice list.")
        if self.scale and self.scale not in SCALES:
            raise InputError("scale", f"must be one of {', '.join(SCALES)}.")
        if self.list and self.list not in lists:
            raise InputError("list", "is not a choice list of this questionnaire.")
        earlier = {question.choices for question in questions}
        copied = [choice.model_copy(deep=True) for choice in lists.get(questions[0].choices, [])]
        for question in questions:
            question.choices = self.list
        bench.drop_unused(earlier)
        if not self.list:
            give_list(bench, questions[0], scale(self.scale, bench.language) if self.scale else copied)
        for question in questions:
            question.choices = questions[0].choices
        follow_choices(bench.questionnaire)
        return f"Change the choices of {bench.title(item)}"


def choosers(item: Question | Group) -> list[Question]:
    """The questions whose list is edited with this item: itself, or a table's rows."""
    inner = item.items if isinstance(item, Group) and is_table(item) else [item]
    return [
        each for each in inner if isinstance(each, Question) and each.type in WITH_LIST and "${" not in each.choices
    ]


def list_of(item: Question | Group) -> str:
    return next((question.choices for question in choosers(item)), "")


def give_list(bench: Bench, question: Question, choices: list[Choice]) -> None:
    lists = bench.questionnaire.choice_lists
    files = {name.removesuffix(".csv") for name in bench.questionnaire.lookups}
    question.choices = free(question.name.replace(".", "_"), {*lists, *files})
    lend_translations(bench.questionnaire, choices, bench.questionnaire.languages)
    lists[question.choices] = choices


def set_choices(bench: Bench, list_name: str, entries: list[ChoiceEntry]) -> None:
    """Fills in each entry's code, and makes the entries the list."""
    old = bench.questionnaire.choice_lists.get(list_name, [])
    had = Counter(choice.name for choice in old)
    for entry in entries:
        entry.name = entry.name if entry.name in had else "_".join(entry.name.split())
    for code, uses in Counter(entry.name for entry in entries if entry.name).items():
        if uses > max(had[code], 1):
            raise InputError("choices", f"have the code “{code}” twice. Give each its own.")
    _mark_non_answers(entries, old)
    _return_borrowed_translations(bench, list_name, entries)
    _make_up_codes(bench, list_name, entries)
    bench.questionnaire.choice_lists[list_name] = [Choice(**entry.model_dump(exclude={"was"})) for entry in entries]
    if recoded := {entry.was: entry.name for entry in entries if entry.was in had and entry.was != entry.name}:
        recode_everywhere(bench.questionnaire, list_name, recoded)


def _mark_non_answers(entries: list[ChoiceEntry], old: list[Choice]) -> None:
    """A coded choice is marked only as it gets such wording, so that an editor can take the mark off."""
    before = {choice.name: choice.label for choice in old}
    for entry in entries:
        earlier = before.get(entry.was or entry.name, {}) if entry.name else {}
        if entry.missing or entry.label == earlier or meaning_of_label(earlier):
            continue
        if meaning := meaning_of_label(entry.label):
            entry.missing, entry.exclusive = meaning, True


def _return_borrowed_translations(bench: Bench, list_name: str, entries: list[ChoiceEntry]) -> None:
    """A scale arrives with the translations of its twins. One of its choices that is typed over must not keep them."""
    lists, language = bench.questionnaire.choice_lists, bench.language
    before = {choice.name: choice.label for choice in lists.get(list_name, [])}
    twins = {frozenset(choice.label.items()) for name in lists.keys() - {list_name} for choice in lists[name]}
    for entry in entries:
        old, words = before.get(entry.was or entry.name, {}), entry.label.get(language, "")
        if words and old != entry.label == old | {language: words} and frozenset(old.items()) in twins:
            entry.label = {language: words}


def _make_up_codes(bench: Bench, list_name: str, entries: list[ChoiceEntry]) -> None:
    """Words from the wording, or the next number where the list is coded in numbers.

    A number that was ever published is not given out again, since a trend would take two answers for one.
    """
    taken = {entry.name for entry in entries}
    numeric = (given := [e.name for e in entries if e.name and not e.missing]) and all(map(str.isdecimal, given))
    names = [bench.draft.renamed.get(user.name, user.name) for user in bench.users_of(list_name)]
    retired = {code for name in names for code in bench.published.get(name, ())}
    number = 1
    for entry in entries:
        if entry.name:
            continue
        label = wording(entry.label, bench.language).strip()
        words = "_".join(slugify(re.sub(r"[–.,/]", " ", label)).split("-")[:4])[:30]
        # A number is its own code, or the question's mean would be of other numbers than people chose.
        if NUMBER.fullmatch(label) and label not in taken:
            entry.name = label
        elif entry.missing or (words and not numeric):
            entry.name = free(entry.missing or words, taken)
        else:
            while str(number) in taken or str(number) in retired:
                number += 1
            entry.name = str(number)
        taken.add(entry.name)
