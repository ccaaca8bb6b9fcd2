"""What a column's different values say of its kind and its choices."""

import math
import re
from collections import Counter
from collections.abc import Collection
from typing import Any

from samplestats import InputError
from surveys.logic.xlsform.non_answers import meaning_of_label
from surveys.questionnaire.codebook import Entry
from surveys.questionnaire.models import Choice, Kind
from surveys.waves.spelling import plain_text

MOST_CHOICES = 200
LONGEST_SCALE = 12
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")


def number_in(level: Any) -> float | None:
    """A missing code such as "dk" makes a column of numbers text, so text is tried too. 007 is not a number."""
    if isinstance(level, str) and _NUMBER.fullmatch(level):
        return int(level) if "." not in level else float(level)
    return level if isinstance(level, int | float) and not isinstance(level, bool) else None


def kind_of(real: dict[str, float | None], labels: dict[str, str], answered: int) -> Kind:
    """From the different real answers, each with the number that it is, if any."""
    repeats = len(real) * 2 <= answered
    numbers = [number for number in real.values() if number is not None]
    if len(numbers) < len(real):
        few_and_short = len(real) <= 10 and max(map(len, real)) <= 25
        return Kind.CHOICE if few_and_short or (repeats and len(real) <= MOST_CHOICES) else Kind.TEXT
    labelled = sum(code in labels for code in real) * 2 > len(real)
    whole = len(real) <= LONGEST_SCALE and all(number % 1 == 0 for number in numbers)
    return Kind.CHOICE if labelled or (whole and (repeats or max(numbers, default=0) <= 10)) else Kind.NUMBER


def one_spelling(texts: list[str], counts: list[int], declared: set[str], known: Entry | None) -> list[str]:
    """The code that each answer stands for: "YES" is "yes", and a label that the survey has stands for its code."""
    choices = known.choices if known else {}
    labelled = Counter(plain_text(choice["label"]) for choice in choices.values())
    code_for = {plain_text(text): text for _, text in sorted(zip(counts, texts, strict=True))}
    code_for |= {
        label: code
        for code, choice in choices.items()
        if labelled[label := plain_text(choice["label"])] == 1 and number_in(label) is None
    }
    code_for |= {plain_text(code): code for code in (*sorted(declared), *choices)}
    return [text if text in declared or text in choices else code_for[plain_text(text)] for text in texts]


def _place(code: str) -> tuple[float, str]:
    number = number_in(code)
    return math.inf if number is None else number, plain_text(code)


def choices_of(
    picks: list[list[str]],
    counts: list[int],
    labels: dict[str, str],
    missing: set[str],
    known: Entry | None,
    header: str,
    offered: Collection[str],
) -> list[Choice]:
    """Those that the file labels, that were picked, and that the survey last `offered`.

    A file that labels its choices thereby says which there were. `counts` says how often each pick was.
    """
    given = Counter(dict.fromkeys(labels, 0))
    for pick, count in sorted(zip(picks, counts, strict=True), key=lambda pair: _place(" ".join(pair[0]))):
        given.update(dict.fromkeys(pick, count))
    declares = any(code not in missing and not meaning_of_label({"": label}) for code, label in labels.items())
    choices = {
        code: choice.copy()
        for code, choice in (known.choices if known else {}).items()
        if code in given or (code in offered and (code in missing or not declares or choice["label"] == code))
    }
    for code in [code for code in given if code not in missing]:
        earlier = choices[code].get("n", 0) if code in choices else 0
        if code in labels or code not in choices:
            number = number_in(code)
            choices[code] = Choice(code=number if isinstance(number, int) else code, label=labels.get(code) or code)
            if mark := meaning_of_label({"": choices[code]["label"]}):
                choices[code]["mark"] = mark
        choices[code]["n"] = earlier + given[code]
    # A choice that the file has under another code is not there twice.
    labelled = {plain_text(label) for label in labels.values()}
    choices = {
        code: each for code, each in choices.items() if code in given or plain_text(each["label"]) not in labelled
    }
    if known and (new := len(choices.keys() - known.choices.keys())) > MOST_CHOICES:
        raise InputError(
            None,
            f'Column "{header}" has {new:,} answers that the survey\'s question of that '
            "name does not offer. If it is another question, rename the column.",
        )
    if all(isinstance(choice["code"], int) for choice in choices.values()):
        return sorted(choices.values(), key=lambda choice: choice["code"])
    return sorted(choices.values(), key=lambda choice: "mark" in choice)
