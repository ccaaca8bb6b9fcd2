"""A submission's answers beside those of the response that it would change."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from samplestats.core.columns import level_text
from surveys import logic
from surveys.interviews.models import Response
from surveys.questionnaire.models import Question

NOT_ASKED = "Not asked"


@dataclass(frozen=True)
class Line:
    question: str
    stored: str
    sent: str


def compared(answers: logic.Answers, version_id: int, response: Response | None) -> list[Line]:
    """Where they differ, or every answer if there is no response."""
    sent, stored = _in_words(answers, version_id), {}
    if response and response.complete:
        stored = _in_words(response.revisions.get(number=response.revision).answers, response.version_id)
    blank = ("", NOT_ASKED)
    return [
        Line(question, stored.get(place, blank)[1], sent.get(place, blank)[1])
        for place, (question, _) in (sent | stored).items()
        if stored.get(place, blank)[1] != sent.get(place, blank)[1]
    ]


def _in_words(answers: Mapping[str, object], version_id: int) -> dict[str, tuple[str, str]]:
    """Each question's wording and answer, by its place in the interview."""
    questions = {question.name: question for question in Question.objects.filter(version=version_id)}

    def lines(row: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, tuple[str, str]]]:
        for name in sorted(row, key=lambda name: questions[name].position if name in questions else len(questions)):
            values = given if isinstance(given := row[name], list) else [given]
            if question := questions.get(name):
                labels = {str(choice["code"]): choice["label"] for choice in question.choices}
                codes = [level_text(code) for code in values if code is not None]
                answer = ", ".join(labels.get(code, code) for code in codes) or "Not answered"
                yield prefix + name, (prefix + (question.label or name), answer)
            elif name != logic.ROW_ID:
                for number, inner in enumerate(values, 1):
                    yield from lines(inner, f"{prefix}{name} {number}: ")

    return dict(lines(answers, ""))
