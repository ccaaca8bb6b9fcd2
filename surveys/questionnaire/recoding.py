"""Following a choice whose code differs from one version to another."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from surveys.questionnaire.models import Question
from surveys.waves.spelling import plain_text

_POINT = re.compile("-?[0-9]{1,9}")


def labels_of(question: Question) -> dict[str, str]:
    return {str(choice["code"]): choice["label"] for choice in question.choices}


def moved_codes(lists: Iterable[tuple[int, Mapping[str, str]]]) -> Iterator[tuple[int, dict[str, str]]]:
    """Of lists of labels by code, each with an id: what their codes are in the first list that has their wording.

    A choice whose code has gone to another, and that has no new one, goes by its wording.
    """
    homes: dict[str, str] = {}
    for pk, labels in lists:
        plain = {code: plain_text(label) for code, label in labels.items() if label != code}
        uses = Counter(plain.values())
        worded = {code: text for code, text in plain.items() if uses[text] == 1}
        moved = {code: homes[text] for code, text in worded.items() if homes.get(text, code) != code}
        moved |= _mirrored(labels, moved)
        displaced = (labels.keys() & moved.values()) - moved.keys()
        # Two scales that share only the wording of their ends have different points.
        if not displaced <= worded.keys():
            continue
        moved |= {code: "_".join(labels[code].split()) for code in sorted(displaced)}
        homes = {text: moved.get(code, code) for code, text in worded.items()} | homes
        if moved:
            yield pk, moved


def codes_now(then: Mapping[str, str], now: Mapping[str, str]) -> dict[str, str]:
    """Of two lists of labels by code: the earlier one's codes that are others in the later."""
    return dict(moved_codes([(0, now), (1, then)])).get(1, {})


def _mirrored(labels: Mapping[str, str], moved: Mapping[str, str]) -> dict[str, str]:
    """The unworded points of a scale whose worded ends have changed places."""
    points = {code: int(code) for code in labels if _POINT.fullmatch(code)}
    ends = [points[code] for code, to in moved.items() if moved.get(to) == code and {code, to} <= points.keys()]
    low, high = min(ends, default=0), max(ends, default=0)
    if moved.get(str(low)) != str(high):
        return {}
    inner = {code: str(low + high - at) for code, at in points.items() if low < at < high and labels[code] == code}
    return {code: to for code, to in inner.items() if to != code and to in inner}
