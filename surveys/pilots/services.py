from collections.abc import Mapping
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from samplewise.accounts.models import User
from samplewise.audit import trail
from samplewise.errors import Conflict
from surveys import logic
from surveys.interviews.services import checked_answers
from surveys.pilots.access import survey_to_pilot
from surveys.pilots.models import Pilot
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.drafts import latest_questionnaire
from surveys.questionnaire.engine import form_of
from surveys.questionnaire.models import Survey, Version


def questionnaire_to_pilot(survey: Survey) -> tuple[Version, logic.Form]:
    """The draft or, if there is none, the latest version."""
    if (version := latest_questionnaire(survey)) is None:
        raise Conflict(f"{survey.name} has no questionnaire to try yet. Write or upload one first.")
    try:
        return version, form_of(version.pk)
    except logic.FormError as error:
        raise Conflict(f"The questionnaire has faults. Correct them first. {error}") from None


@transaction.atomic
def start_pilot(*, survey_id: int, by: User, key: UUID) -> Pilot:
    """Safe to repeat."""
    version, form = questionnaire_to_pilot(survey_to_pilot(by, survey_id, lock=True))
    state = logic.Interview.start(form, now=timezone.localtime()).state
    new = {"edits": version.edits, "by": by, "state": state}
    pilot, _ = Pilot.objects.get_or_create(version=version, key=key, defaults=new)
    if pilot.by_id != by.pk:
        raise Conflict("Someone else's pilot interview has this key. Choose a new one.")
    return pilot


@transaction.atomic
def submit_pilot(
    *, survey_id: int, by: User, key: UUID, answers: Mapping[str, object], timings: Mapping[str, float]
) -> tuple[Pilot, list[logic.Flag]]:
    """Store a pilot interview that was held elsewhere. Safe to repeat."""
    pilot = start_pilot(survey_id=survey_id, by=by, key=key)
    checked = checked_answers(form_of(pilot.version_id), answers, timezone.localdate())
    if pilot.finished and (pilot.answers, pilot.timings) != (checked.answers, timings):
        raise Conflict(f"{pilot} was sent with this key and other answers. Give a new pilot a new key.")
    pilot.answers, pilot.timings, pilot.finished = checked.answers, dict(timings), True
    pilot.save()
    return pilot, checked.flags


@transaction.atomic
def clear_pilots(*, survey_id: int, by: User) -> None:
    survey = survey_to_edit(by, survey_id, lock=True)
    deleted, _ = Pilot.objects.filter(version__survey=survey).delete()
    trail.record("pilots.cleared", survey, by=by, team=survey.team_id, pilots=deleted)
