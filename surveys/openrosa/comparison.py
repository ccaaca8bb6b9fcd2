"""A submission's answers beside those of the response that it would change."""

from collections.abc import Mapping
from dataclasses import dataclass

from surveys import logic
from surveys.interviews.models import Response
from surveys.interviews.record import lines_of, questions_by_name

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
        stored = _in_words(response.current_revision().answers, response.version_id)
    blank = ("", NOT_ASKED)
    return [
        Line(question, stored.get(place, blank)[1], sent.get(place, blank)[1])
        for place, (question, _) in (sent | stored).items()
        if stored.get(place, blank)[1] != sent.get(place, blank)[1]
    ]


def _in_words(answers: Mapping[str, object], version_id: int) -> dict[str, tuple[str, str]]:
    """Each question's wording and answer, by its place in the interview."""
    lines = lines_of(answers, questions_by_name(version_id))
    return {line.place: (line.question, line.answer or "Not answered") for line in lines}
