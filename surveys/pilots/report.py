"""Where a questionnaire's pilot interviews were slow, went unanswered or stopped."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from samplestats.core.columns import level_text
from samplewise.accounts.models import User
from surveys import logic
from surveys.logic.form.nodes import Node
from surveys.pilots.models import Pilot
from surveys.pilots.services import questionnaire_to_pilot
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.engine import questions_in


@dataclass
class QuestionReport:
    name: str
    label: str
    asked: int = 0
    refused: int = 0
    dont_know: int = 0
    blank: int = 0
    rejected: int = 0
    break_offs: int = 0
    times: list[float] = field(default_factory=list)
    seconds: float | None = None


@dataclass(frozen=True)
class PilotReport:
    version: str
    started: int
    finished: int
    seconds: float | None
    questions: list[QuestionReport]


def pilot_report(*, survey_id: int, by: User) -> PilotReport:
    """Of the questionnaire that a pilot would now ask. A repeat's question counts once for each row."""
    version, form = questionnaire_to_pilot(survey_to_edit(by, survey_id))
    rows, pages = _empty_rows(form)
    marks = {variable.name: variable.missing for variable in logic.variables(form)}
    pilots = list(Pilot.objects.filter(version=version))
    # One that an edit ended was not given up, so only its answers and times count.
    held = {pilot for pilot in pilots if pilot.finished or pilot.edits == version.edits}
    for pilot in pilots:
        for name, answer in _answers(pilot.answers):
            if name in rows and name in marks:
                _count(rows[name], answer, marks[name])
        for name in pilot.rejected.keys() & rows.keys():
            rows[name].rejected += pilot.rejected[name]
        for page, seconds in pilot.timings.items():
            for row in (sharing := pages.get(_name(page), [])):
                row.times.append(seconds / len(sharing))
        if pilot in held and not pilot.finished and (stopped := pages.get(_name(pilot.state["page"]))):
            stopped[0].break_offs += 1
    for row in rows.values():
        row.seconds, row.asked = _median(row.times), row.asked or len(row.times)
    lengths = [sum(pilot.timings.values()) for pilot in pilots if pilot.finished and pilot.timings]
    finished = sum(pilot.finished for pilot in pilots)
    return PilotReport(str(version), len(held), finished, _median(lengths), list(rows.values()))


def _empty_rows(form: logic.Form) -> tuple[dict[str, QuestionReport], dict[str, list[QuestionReport]]]:
    """By question, and by the page that they are on. Notes are included, since people stop at those too."""
    labels = {question.name: question.label for question, _ in questions_in(form)}
    rows, pages = {}, defaultdict(list)
    for node in form.nodes:
        if node.shown:
            label = labels.get(node.key) or logic.wording(node.item.label, form.languages[0].name)
            rows[node.key] = QuestionReport(node.key, label or node.name)
            pages[_page_of(node).key].append(rows[node.key])
    return rows, pages


def _page_of(node: Node) -> Node:
    page, around = node, node.parent
    while around:
        page, around = around if around.one_page else page, around.parent
    return page


def _name(page: str) -> str:
    return page.rpartition("/")[2].partition("[")[0]


def _answers(document: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, answer in document.items():
        if isinstance(answer, list) and all(isinstance(row, dict) for row in answer):
            for row in answer:
                yield from _answers(row)
        else:
            yield name, answer


def _count(row: QuestionReport, answer: Any, marks: Mapping[str, str]) -> None:
    codes = answer if isinstance(answer, list) else [] if answer is None else [answer]
    found = {marks.get(level_text(code)) for code in codes}
    row.asked += 1
    row.blank += not codes
    row.refused += "refused" in found
    row.dont_know += "dont_know" in found


def _median(seconds: list[float]) -> float | None:
    import numpy as np

    from samplestats.inference.description.figures import summarise

    return float(summarise(np.sort(seconds), np.array([len(seconds)]))["median"][0]) if seconds else None
