"""Targets as people give them, checked against the codebook and turned into a scheme."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

from samplestats import InputError
from samplestats.core.parameters import suggest
from samplestats.surveys.design.margins import checked_bounds
from surveys.questionnaire.codebook import Codebook, Entry
from surveys.questionnaire.models import Kind
from surveys.waves.spelling import plain_text
from surveys.weighting.scheme import Margin, Scheme, Target, is_near, read_range

MOST_MARGINS, MOST_TARGETS = 20, 250
_SMALLEST_POPULATION = 150

Targets = Mapping[str, Mapping[str, float]]
Merges = Mapping[str, Mapping[str, str]]


def can_weight(entry: Entry) -> bool:
    return entry.kind == Kind.NUMBER or (entry.kind == Kind.CHOICE and len(entry.choices) <= MOST_TARGETS)


def weighting_question(codebook: Codebook, name: str) -> Entry:
    """By its name or its wording."""
    worded = (entry for entry in codebook if entry.label and plain_text(entry.label) == plain_text(name))
    entry = codebook.named(name.strip()) or next(worded, None) or codebook.find(name, "targets")
    if not can_weight(entry):
        raise InputError(
            "targets", f'name "{entry.name}", which is neither a number nor a short list of single choices.'
        )
    return entry


def answer_to(entry: Entry, text: str) -> str:
    """The code that a code or a label stands for, in any letter case. A number's range stays as it is written."""
    text = text.strip()
    if entry.kind == Kind.NUMBER:
        if not (ends := read_range(text)) or ends[0] >= ends[1]:
            raise InputError("targets", f'have "{text[:60]}" for {entry.name}. Give a range, such as 18-34 or 65+.')
        return text
    known = {plain_text(choice["label"]): code for code, choice in entry.choices.items()}
    known |= {plain_text(code): code for code in entry.choices}
    if (code := text if text in entry.choices else known.get(plain_text(text))) is None:
        hint = suggest(text, map(entry.label_of, entry.choices))
        raise InputError("targets", f'have "{text[:60]}", which is not an answer to {entry.name}. {hint}')
    return code


def scheme_from(codebook: Codebook, targets: Targets, merges: Merges, bounds: Sequence[float] | None) -> Scheme:
    if len(targets) > MOST_MARGINS:
        raise InputError("targets", f"cover {len(targets)} questions, and the limit is {MOST_MARGINS}.")
    for name in merges.keys() - targets.keys():
        raise InputError("merges", f'name "{name[:60]}", which has no targets.')
    margins = [
        _margin(weighting_question(codebook, name), each, merges.get(name, {})) for name, each in targets.items()
    ]
    if len({margin.name for margin in margins}) < len(margins):
        raise InputError("targets", "name one question twice. Give each once.")
    for one, other in pairwise(margin for margin in margins if not margin.in_shares):
        if not is_near(one.total, other.total):
            raise InputError(
                "targets",
                f"have a total of {one.total:,.0f} for {one.name} but {other.total:,.0f} for {other.name}. "
                "Count the same population for each, or give percentages.",
            )
    checked_bounds(list(bounds or []))
    return Scheme(margins=margins, bounds=list(bounds) if bounds and margins else None)


def _margin(entry: Entry, numbers: Mapping[str, float], merges: Mapping[str, str]) -> Margin:
    name = entry.name
    if not 2 <= len(numbers) <= MOST_TARGETS:
        raise InputError("targets", f"for {name} must cover 2 to {MOST_TARGETS} of its answers.")
    if not all(0 <= number < 1e15 for number in numbers.values()):
        raise InputError("targets", f"for {name} must be numbers of 0 or more.")
    given = {answer_to(entry, text): number for text, number in numbers.items()}
    if len(given) < len(numbers):
        raise InputError("targets", f"for {name} name one answer twice. Give each once.")
    merged = {answer_to(entry, one): answer_to(entry, other) for one, other in merges.items()}
    for answer in {*merged, *merged.values()} - given.keys():
        raise InputError("targets", f'for {name} merge "{entry.label_of(answer)}", which has none. Give it one, or 0.')
    listed = [
        Target(answer=answer, label=entry.label_of(answer), target=number, merge_with=merged.get(answer, ""))
        for answer, number in given.items()
    ]
    margin = Margin(variable=entry.variable_id, name=name, ranges=entry.kind == Kind.NUMBER, targets=listed)
    if not margin.in_shares and (margin.total < _SMALLEST_POPULATION or any(n % 1 for n in given.values())):
        raise InputError(
            "targets",
            f"for {name} have a total of {margin.total:,.6g}. "
            "Make them add up to 100 or to 1, or give whole head counts.",
        )
    ranges = sorted((read_range(answer) or (math.nan, math.nan), answer) for answer in given) if margin.ranges else []
    for ((_, end), one), ((start, _), other) in pairwise(ranges):
        if start < end:
            raise InputError(
                "targets", f'for {name} overlap: "{one}" and "{other}". Let each number fall in one range.'
            )
    return margin
