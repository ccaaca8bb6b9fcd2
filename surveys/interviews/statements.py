"""The statements that every response and every page of an interview needs."""

from collections.abc import Sequence
from uuid import UUID

from django.http import Http404

from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS
from samplewise.statements import LARGEST_ID, Statement, built, columns, locking, parameter, run
from surveys import logic
from surveys.interviews.models import Progress, Response
from surveys.questionnaire.engine import form_of
from surveys.questionnaire.models import Survey
from surveys.waves.access import wave_for
from surveys.waves.models import Wave

_ROLE = "SELECT role FROM accounts_membership WHERE team_id = questionnaire_survey.team_id AND user_id = %s"
_CHANGED = "SELECT changed_at FROM questionnaire_version WHERE id = version_id"
_VISIBLE = "batch_id IS NULL OR (SELECT visible FROM imports_import WHERE id = waves_wave.batch_id)"


def wave_to_answer(by: User, wave_id: int) -> tuple[Wave, logic.Form]:
    """As `wave_for` with `COLLECTORS`, and the form that it asks."""
    wave_id = min(wave_id, LARGEST_ID)
    its_survey = "SELECT survey_id FROM waves_wave WHERE id = %s"
    waves, surveys = run(
        (f"SELECT ({_CHANGED}), {columns(Wave)} FROM waves_wave WHERE id = %s AND ({_VISIBLE})", [wave_id]),
        (f"SELECT ({_ROLE}), {columns(Survey)} FROM questionnaire_survey WHERE id = ({its_survey})", [by.pk, wave_id]),
    )
    if not waves or surveys[0][0] not in COLLECTORS:
        wave_for(by, wave_id, COLLECTORS)  # It words the refusal.
        raise Http404
    wave = _built_wave(waves[0][1:], surveys[0][1:])
    return wave, form_of(wave.version_id, changed_at=waves[0][0])


def wave_to_start(wave_id: int, key: UUID) -> tuple[Wave, Response | None]:
    """Locked until the transaction ends, with its response that has the key."""
    with_key = f"SELECT {columns(Response)} FROM interviews_response WHERE wave_id = %s AND key = %s"
    waves, surveys, earlier = run(
        _wave("%s", wave_id, lock=True), _survey("%s", wave_id), (with_key, [wave_id, parameter(Response, "key", key)])
    )
    return _built_wave(waves[0], surveys[0]), built(Response, earlier[0]) if earlier else None


def wave_with_survey(wave_id: int) -> Wave:
    waves, surveys = run(_wave("%s", wave_id), _survey("%s", wave_id))
    return _built_wave(waves[0], surveys[0])


def response_with_wave(response_id: int, *, lock: bool = False) -> Response:
    """The wave's lock comes before the response's, as it does everywhere."""
    response_id, its_wave = min(response_id, LARGEST_ID), "(SELECT wave_id FROM interviews_response WHERE id = %s)"
    waves, surveys, responses = run(
        _wave(its_wave, response_id, lock=lock),
        _survey(its_wave, response_id),
        (
            f"SELECT {columns(Response)} FROM interviews_response WHERE id = %s{locking() if lock else ''}",
            [response_id],
        ),
    )
    if not (waves and surveys and responses):
        raise Http404
    response = built(Response, responses[0])
    response.wave = _built_wave(waves[0], surveys[0])
    return response


def progress_of(response_id: int, *, lock: bool = False) -> Progress | None:
    """None once it is finished. The lock is the response's."""
    first = [(f"SELECT id FROM interviews_response WHERE id = %s{locking()}", [response_id])] if lock else []
    *_, rows = run(
        *first, (f"SELECT {columns(Progress)} FROM interviews_progress WHERE response_id = %s", [response_id])
    )
    return built(Progress, rows[0]) if rows else None


def _wave(wave_sql: str, given: int, *, lock: bool = False) -> Statement:
    return f"SELECT {columns(Wave)} FROM waves_wave WHERE id = {wave_sql}{locking() if lock else ''}", [given]


def _survey(wave_sql: str, given: int) -> Statement:
    its_survey = f"SELECT survey_id FROM waves_wave WHERE id = {wave_sql}"
    return f"SELECT {columns(Survey)} FROM questionnaire_survey WHERE id = ({its_survey})", [given]


def _built_wave(wave: Sequence[object], survey: Sequence[object]) -> Wave:
    found = built(Wave, wave)
    found.survey = built(Survey, survey)
    return found
