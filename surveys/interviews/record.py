"""A finished response in words: its answers, and what each correction changed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import pairwise
from typing import Any

from django.utils.formats import date_format

from samplestats.core.columns import level_text
from surveys import logic
from surveys.attachments.services import files_of
from surveys.interviews.models import Response
from surveys.openrosa.models import Submission
from surveys.questionnaire.models import Question


@dataclass(frozen=True)
class Line:
    path: str
    question: str
    answer: str
    place: str
    """Its name after the numbers of its rows, which stay the same when rows get other ids."""


def questions_by_name(version_id: int) -> dict[str, Question]:
    return {question.name: question for question in Question.objects.filter(version=version_id)}


def lines_of(
    answers: Mapping[str, Any], questions: Mapping[str, Question], path: str = "", row: str = ""
) -> Iterator[Line]:
    """Each question that was asked with its answer, in the questionnaire's order. Repeats' rows follow."""
    repeats = {
        name for name, given in answers.items() if isinstance(given, list) and given and isinstance(given[0], dict)
    }
    names = sorted(answers.keys() - repeats - {logic.ROW_ID})
    asked = sorted((questions[name] for name in names if name in questions), key=lambda each: each.position)
    # An earlier revision can hold an answer to a question that this version lacks.
    asked += [Question(name=name) for name in names if name not in questions and answers[name] != []]
    for question in asked:
        labels = {str(choice["code"]): choice["label"] for choice in question.choices}
        given = answers[question.name]
        codes = [level_text(code) for code in (given if isinstance(given, list) else [given]) if code is not None]
        answer = ", ".join(labels.get(code, code) for code in codes)
        yield Line(path + question.name, row + (question.label or question.name), answer, row + question.name)
    for name in sorted(repeats):
        for number, inner in enumerate(answers[name], 1):
            yield from lines_of(inner, questions, f"{path}{name}[{inner[logic.ROW_ID]}]/", f"{row}{name} {number}: ")


def record_of(response: Response) -> dict[str, Any]:
    files, questions = files_of(response), cache(questions_by_name)
    revisions = list(response.revisions.select_related("by").order_by("number"))
    versions = _versions_of(response, [each.number for each in revisions])
    lines = [
        {line.path: line for line in lines_of(each.answers, questions(version))}
        for each, version in zip(revisions, versions, strict=True)
    ]
    changes = [[], *(list(_changes(before, after)) for before, after in pairwise(lines))]
    timings = (response.paradata or {}).get("timings", {})
    device_time = (response.paradata or {}).get("device_time")
    return {
        "response": response,
        "flags": [(lines[-1].get(flag["path"]), flag) for flag in revisions[-1].flags],
        "answers": [(line, files.get(line.answer)) for line in lines[-1].values()],
        "history": list(zip(revisions, changes, strict=True))[::-1],
        "device_time": device_time and _on_its_clock(device_time),
        "minutes": sum(timings.values()) / 60,
    }


def _on_its_clock(stamp: str) -> str:
    """In the device's own zone, which a template would turn into the site's."""
    moment = datetime.fromisoformat(stamp)
    return f"{date_format(moment, 'DATETIME_FORMAT')} {moment.tzname() or ''}".strip()


def _versions_of(response: Response, numbers: list[int]) -> Iterator[int]:
    """Of each revision. Only a device's edit moves a response to another version."""
    sent, version = (
        dict(Submission.objects.filter(response=response).values_list("revision", "version")),
        response.version_id,
    )
    for number in numbers:
        version = sent.get(number, version)
        yield version


def _changes(before: Mapping[str, Line], after: Mapping[str, Line]) -> Iterator[tuple[str, str, str]]:
    for path, line in {**before, **after}.items():
        was, now = (side[path].answer or "No answer" if path in side else "Not asked" for side in (before, after))
        if was != now:
            yield line.question, was, now
