from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet

from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS, EDITORS
from surveys.fieldwork.cases.states import OPEN, with_states
from surveys.waves.access import wave_for
from surveys.waves.models import Case, Wave


def _cases() -> QuerySet[Any]:
    return with_states(Case.objects.select_related("wave__survey", "selection__interviewer", "respondent__contact"))


def case_to_work(by: User, case_id: int) -> Case:
    """Editors get any of their team's, and collectors those assigned to them."""
    case: Case = owned(_cases(), case_id, by=by, roles=COLLECTORS, team="wave__survey__team")
    theirs = hasattr(case, "selection") and case.selection.interviewer_id == by.pk
    if not theirs and by.role_in(case.wave.survey.team_id) not in EDITORS:
        raise PermissionDenied("That case is not assigned to you. Ask an editor.")
    return case


def cases_in(by: User, wave_id: int) -> QuerySet[Any]:
    wave = wave_for(by, wave_id, COLLECTORS)
    cases = _cases().filter(wave=wave)
    return cases if by.role_in(wave.survey.team_id) in EDITORS else cases.filter(selection__interviewer=by)


def worklist_of(by: User, team_id: int) -> QuerySet[Any]:
    """Their open cases in open waves: call-backs by their time, then those begun, new and unanswered."""
    team = team_for(by, team_id, COLLECTORS)
    own = _cases().filter(selection__interviewer=by, wave__survey__team=team, wave__status=Wave.Status.OPEN)
    return own.filter(state__in=OPEN).order_by(F("call_back_at").asc(nulls_last=True), "state", "pk")
