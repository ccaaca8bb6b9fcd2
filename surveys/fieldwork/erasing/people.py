"""Who is to be erased: finding them in a frame, and gathering what they can be recognised by."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from django.db.models import Q

from samplestats.core.columns import level_text
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.erasure import Person, equal_cells
from surveys.exports.contacts import candidates
from surveys.fieldwork.erasing.files import Source
from surveys.fieldwork.erasing.traces import records_of
from surveys.fieldwork.samples.drawing import texts_of
from surveys.fieldwork.samples.models import CONTACT_DETAILS, Contact, Frame
from surveys.interviews.models import Response, Revision
from surveys.questionnaire.models import Question, Survey
from surveys.waves.access import wave_for
from surveys.waves.models import Case

MOST_MATCHES = 20


@dataclass(frozen=True)
class Match:
    frame: Frame
    row: int
    cells: dict[str, str]

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The first few that are filled in."""
        return [(name, cell) for name, cell in self.cells.items() if cell][:12]


def find_people(*, wave_id: int, by: User, text: str) -> list[Match]:
    """The first rows of the survey's frames in which a cell is this text, in any letter case."""
    matches: list[Match] = []
    for frame in wave_for(by, wave_id, EDITORS).survey.frames.select_related("upload").order_by("-pk"):
        if frame.upload.ready:
            table = frame.upload.table().frame
            rows = np.flatnonzero(np.logical_or.reduce([equal_cells(cells, text) for _, cells in table.items()]))
            matches += [Match(frame, row, cells_in(table, row)) for row in rows[:MOST_MATCHES].tolist()]
    return matches[:MOST_MATCHES]


def cells_in(table: pd.DataFrame, row: int) -> dict[str, str]:
    return {str(name): texts_of(cells)[0] for name, cells in table.iloc[[row]].items()}


def respondents_in(frame: Frame, row: int) -> set[int]:
    """Whom a frame's row became, if they were sampled from it or from another list of the same people."""
    cells = cells_in(frame.upload.table().frame, row)
    own = {role: cells.get(column, "") for role, column in frame.columns_by_role().items()}
    same = Q(selection__sample__frame=frame)
    for role in (role for role in ("name", "email") if own.get(role)):
        same |= Q(**{f"respondent__contact__{role}__iexact": own[role]})
    cases = Case.objects.filter(same, wave__survey=frame.survey_id, code=own.get("id", ""))
    return {*cases.values_list("respondent", flat=True)} | _called(frame.survey, own.get("name"), own.get("email"))


def with_doubles(survey: Survey, respondents: set[int]) -> set[int]:
    """Someone who was drawn from two frames is two respondents."""
    known = set(Contact.objects.filter(pk__in=respondents).values_list("name", "email"))
    return respondents.union(*(_called(survey, name, email) for name, email in known))


def _called(survey: Survey, name: str | None, email: str | None) -> set[int]:
    if not (name and email):
        return set()
    contacts = Contact.objects.filter(respondent__survey=survey, name__iexact=name, email__iexact=email)
    return set(contacts.values_list("pk", flat=True))


def person_of(
    survey: Survey, cases: Sequence[Case], responses: Sequence[Response], sources: Sequence[Source]
) -> Person:
    contacts = Contact.objects.filter(respondent__in=[case.respondent_id for case in cases])
    known = [(role, getattr(contact, role)) for contact in contacts for role in CONTACT_DETAILS]
    known += [each for source in sources for each in source.details]
    known += [("id", case.code) for case in cases]
    emails = {text.casefold() for role, text in known if role == "email" and text}
    others = Contact.objects.filter(respondent__survey=survey).exclude(pk__in=contacts)
    shared = {e for e in emails if others.filter(email__iexact=e) or any(each.shares(e) for each in sources)}
    known += _answered(survey, responses)
    ids = {text for role, text in known if role == "id" and text}
    # Two frames may give one id to two people.
    alike = Case.objects.filter(wave__survey=survey, code__in=ids).exclude(pk__in=[case.pk for case in cases])
    return Person(
        survey.team_id,
        [*(record for source in sources for record in source.records), *records_of(responses)],
        emails=emails - shared,
        ids=ids - set(alike.values_list("code", flat=True)),
        names={text for role, text in known if role == "name" and text},
        details={text for role, text in known if role not in ("id", "name") and text},
    )


def _answered(survey: Survey, responses: Sequence[Response]) -> Iterator[tuple[str, str]]:
    """Their answers to contact questions. A device's details are the interviewer's, and a repeat's are others'."""
    asked = [each.question.variable_id for each in candidates(survey) if each.contact and not each.from_device]
    for revision in Revision.objects.filter(response__in=responses).select_related("response"):
        for question in Question.objects.filter(version=revision.response.version_id, variable__in=asked, repeat=""):
            if (answer := revision.answers.get(question.name)) is not None:
                text = level_text(answer)
                if "name" in question.name.casefold():
                    yield "name", text
                elif re.search(r"[\d@]", text):  # "None" and a town are many people's answer.
                    yield "detail", text
