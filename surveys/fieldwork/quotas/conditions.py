"""Whom a quota is for."""

import re
from collections.abc import Mapping, Sequence
from typing import NotRequired, TypedDict

from samplestats import InputError
from samplestats.core.columns import level_text
from samplestats.core.parameters import suggest
from surveys.questionnaire.codebook import Codebook, Entry
from surveys.questionnaire.models import Kind, Question
from surveys.questionnaire.recoding import codes_now, labels_of
from surveys.waves.columns import column_of

_NUMBER = r"-?\d{1,15}(?:\.\d{1,15})?"
_RANGE = re.compile(rf"({_NUMBER})?\.\.({_NUMBER})?")


class Condition(TypedDict):
    """An answer that is one of the codes, or lies in one of the ranges with their ends. None is no end."""

    variable: int
    codes: list[str]
    ranges: list[list[float | None]]
    labels: NotRequired[dict[str, str]]
    """Of the codes, by which they are found in a version that numbers its choices otherwise."""


def parse_conditions(codebook: Codebook, where: Sequence[str]) -> list[Condition]:
    """Each text is `QUESTION:CODE`, or `QUESTION:LOW..HIGH` for a number."""
    conditions: dict[int, Condition] = {}
    for text in where:
        name, _, wanted = text.partition(":")
        entry = codebook.find(name, "where")
        condition = conditions.setdefault(entry.variable_id, Condition(variable=entry.variable_id, codes=[], ranges=[]))
        if entry.kind == Kind.NUMBER:
            condition["ranges"].append(_range(entry, wanted))
        elif wanted in entry.choices:
            condition["codes"].append(wanted)
            condition.setdefault("labels", {})[wanted] = entry.label_of(wanted)
        else:
            hint = suggest(wanted, entry.choices) if entry.choices else "Use a question with choices or numbers."
            raise InputError("where", f'has "{wanted[:60]}", which is not an answer to "{entry.name}". {hint}')
    return list(conditions.values())


def _range(entry: Entry, text: str) -> list[float | None]:
    ends = [float(end) if end else None for end in found.groups()] if (found := _RANGE.fullmatch(text)) else []
    given = [end for end in ends if end is not None]
    if not given or given != sorted(given):
        raise InputError("where", f'needs a range for "{entry.name}" with its lower end first, such as 18..34 or 65..')
    return ends


def questions_of(version_id: int) -> dict[int, Question]:
    return {each.variable_id: each for each in Question.objects.filter(version=version_id, repeat="")}


def fits(conditions: Sequence[Condition], questions: Mapping[int, Question], answers: Mapping[str, object]) -> bool:
    def holds(condition: Condition) -> bool:
        if not (question := questions.get(condition["variable"])) or (answer := answers.get(question.name)) is None:
            return False
        if condition["codes"]:
            codes = _codes(condition, labels_of(question))
            return any(level_text(code) in codes for code in (answer if isinstance(answer, list) else [answer]))
        number = column_of([answer], Kind.NUMBER, question.missing_codes)[0].as_py()
        return number is not None and any(
            (low is None or low <= number) and (high is None or number <= high) for low, high in condition["ranges"]
        )

    return all(map(holds, conditions))


def _codes(condition: Condition, labels: Mapping[str, str]) -> list[str]:
    """What its codes are among choices with these labels."""
    then = condition.get("labels", {})
    moved = {} if then.items() <= labels.items() else codes_now(then, labels)
    return [moved.get(code, code) for code in condition["codes"]]


def in_words(conditions: Sequence[Condition], codebook: Codebook) -> str:
    entries, parts = {entry.variable_id: entry for entry in codebook}, []
    for condition in conditions:
        entry = entries[condition["variable"]]
        answers = [entry.label_of(code) for code in _codes(condition, entry.labels)]
        answers += [_range_in_words(*each) for each in condition["ranges"]]
        parts.append(f"{entry.title.rstrip(':')}: {' or '.join(answers)}".replace("?:", "?"))
    return "; ".join(parts) or "Everyone"


def _range_in_words(low: float | None, high: float | None) -> str:
    if low is None or high is None:
        return f"up to {level_text(high)}" if low is None else f"{level_text(low)} or more"
    return level_text(low) if low == high else f"{level_text(low)} to {level_text(high)}"
