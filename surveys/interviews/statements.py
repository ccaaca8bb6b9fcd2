"""The statements that every response and every page of an interview needs."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.http import Http404

from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS
from samplewise.statements import LARGEST_ID, Statement, built, columns, locking, parameter, run
from surveys.interviews.models import Progress, Response
from surveys.questionnaire.models import Survey
from surveys.waves.access import wave_for
from surveys.waves.models import Wave

_ROLE = (
    "SELECT role FROM accounts_membership JOIN questionnaire_survey USING (team_id)"
    " WHERE questionnaire_survey.id = survey_id AND user_id = %s"
)
_VISIBLE = "(batch_id IS NULL OR (SELECT visible FROM imports_import WHERE imports_import.id = batch_id))"


class Found(NamedTuple):
    wave: Wave
    earlier: Response | None
    """Its response with the key."""


def wave_to_answer(by: User, wave_id: int, key: UUID) -> Found:
    """As `wave_for` with `COLLECTORS`."""
    wave_id = min(wave_id, LARGEST_ID)
    wave = f"SELECT {columns(Wave)}, ({_ROLE}) FROM waves_wave WHERE id = %s AND {_VISIBLE}"
    waves, surveys, earlier = run((wave, [by.pk, wave_id]), _survey("%s", wave_id), _with_key(wave_id, key))
    if not waves or waves[0][-1] not in COLLECTORS:
        wave_for(by, wave_id, COLLECTORS)  # It words the refusal.
        raise Http404
    return Found(_built_wave(waves[0][:-1], surveys[0]), built(Response, earlier[0]) if earlier else None)


def wave_to_start(wave_id: int, key: UUID) -> Found:
    """Locked until the transaction ends."""
    waves, surveys, earlier = run(_wave("%s", wave_id, lock=True), _survey("%s", wave_id), _with_key(wave_id, key))
    return Found(_built_wave(waves[0], surveys[0]), built(Response, earlier[0]) if earlier else None)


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


def _with_key(wave_id: int, key: UUID) -> Statement:
    sql = f"SELECT {columns(Response)} FROM interviews_response WHERE wave_id = %s AND key = %s"
    return sql, [wave_id, parameter(Response, "key", key)]
