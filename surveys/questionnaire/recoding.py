"""Following a choice whose code differs from one version to another."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from surveys.questionnaire.models import Question
from surveys.waves.spelling import plain_text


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
        displaced = (labels.keys() & moved.values()) - moved.keys()
        # Two scales that share only the wording of their ends have different points.
        if not displaced <= worded.keys():
            continue
        moved |= {code: "_".join(labels[code].split()) for code in sorted(displaced)}
        homes = {text: moved.get(code, code) for code, text in worded.items()} | homes
        if moved:
            yield pk, moved
