"""Opening and closing waves."""

from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.models import Survey
from surveys.questionnaire.services import version_to_field
from surveys.waves.access import wave_for, waves_of
from surveys.waves.models import Wave


def refuse_taken_names(survey: Survey, names: Collection[str]) -> None:
    wanted = {name.casefold() for name in names}
    existing = Wave.objects.visible().filter(survey=survey).values_list("name", flat=True)
    if taken := [name for name in existing if name.casefold() in wanted]:
        what = f"a wave named {taken[0]}" if len(taken) == 1 else f"waves named {', '.join(taken[:10])}"
        raise Conflict(f"{survey.name} already has {what}. A new wave needs a name of its own.")


@transaction.atomic
def open_wave(*, survey_id: int, by: User, name: str) -> Wave:
    """Publish the draft questionnaire, if there is one, and start a wave that asks it."""
    survey = survey_to_edit(by, survey_id, lock=True)
    refuse_taken_names(survey, [name])
    version = version_to_field(survey, by=by)
    opt_in = any(wave.opt_in for wave in waves_of(survey)[-1:])
    wave = survey.waves.create(
        name=name, status=Wave.Status.OPEN, version=version, starts_on=timezone.localdate(), opt_in=opt_in
    )
    trail.record("wave.opened", wave, by=by, team=survey.team_id, survey=survey.name, version=version.number)
    return wave


@transaction.atomic
def set_status(*, wave_id: int, by: User, status: Wave.Status) -> Wave:
    """Close a wave, or open it again. Safe to repeat."""
    wave = wave_for(by, wave_id, EDITORS, lock=True)
    if wave.batch_id:
        raise Conflict(f"{wave.name} was imported whole. Open a new wave to collect more.")
    if wave.status != status:
        wave.status = status
        wave.ends_on = None if wave.is_open else timezone.localdate()
        wave.save(update_fields=["status", "ends_on"])
        trail.record("wave.reopened" if wave.is_open else "wave.closed", wave, by=by, team=wave.survey.team_id)
    return wave


@transaction.atomic
def ask_latest_version(*, wave_id: int, by: User) -> Wave:
    """Have an open wave's next interviews ask the latest questionnaire. Those begun keep theirs."""
    survey = survey_to_edit(by, wave_for(by, wave_id, EDITORS).survey_id, lock=True)
    wave = wave_for(by, wave_id, EDITORS, lock=True)
    if not wave.is_open:
        raise Conflict(f"{wave.name} is closed. Reopen it, or open a new wave.")
    if (version := version_to_field(survey, by=by)).pk != wave.version_id:
        wave.version = version
        wave.save(update_fields=["version"])
        trail.record("wave.questionnaire_changed", wave, by=by, team=survey.team_id, version=version.number)
    return wave


@transaction.atomic
def set_opt_in(*, wave_id: int, by: User, opt_in: bool) -> Wave:
    """Say whether its respondents chose to take part. The next wave that is opened takes this over."""
    wave = wave_for(by, wave_id, EDITORS, lock=True)
    if wave.opt_in != opt_in:
        wave.opt_in = opt_in
        wave.save(update_fields=["opt_in"])
        trail.record("wave.recruitment_set", wave, by=by, team=wave.survey.team_id, opt_in=opt_in)
    return wave
