"""The statements that every whole response needs."""

from typing import NamedTuple
from uuid import UUID

from django.http import Http404

from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS
from samplewise.statements import LARGEST_ID, Statement, built, columns, locking, parameter, run
from surveys.interviews.models import Response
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
    its_survey = "SELECT survey_id FROM waves_wave WHERE id = %s"
    survey = f"SELECT {columns(Survey)} FROM questionnaire_survey WHERE id = ({its_survey})"
    waves, surveys, earlier = run((wave, [by.pk, wave_id]), (survey, [wave_id]), _with_key(wave_id, key))
    if not waves or waves[0][-1] not in COLLECTORS:
        wave_for(by, wave_id, COLLECTORS)  # It words the refusal.
        raise Http404
    found = built(Wave, waves[0][:-1])
    found.survey = built(Survey, surveys[0])
    return Found(found, built(Response, earlier[0]) if earlier else None)


def lock(wave: Wave, key: UUID) -> Response | None:
    """Lock the wave until the transaction ends, and read its status afresh. Gives its response with the key."""
    # Two statements: one that waits for the lock still sees other tables as they were before.
    status, earlier = run(
        (f"SELECT status FROM waves_wave WHERE id = %s{locking()}", [wave.pk]), _with_key(wave.pk, key)
    )
    wave.status = status[0][0]
    return built(Response, earlier[0]) if earlier else None


def _with_key(wave_id: int, key: UUID) -> Statement:
    sql = f"SELECT {columns(Response)} FROM interviews_response WHERE wave_id = %s AND key = %s"
    return sql, [wave_id, parameter(Response, "key", key)]
