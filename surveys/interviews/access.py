from django.core.exceptions import PermissionDenied

from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS, EDITORS
from samplewise.errors import Conflict
from surveys.interviews.models import Response, ResponseQuerySet
from surveys.waves.access import wave_for


def response_to_use(by: User, response_id: int, *, lock: bool = False) -> Response:
    """Editors get any of their team's, and collectors their own."""
    responses = Response.objects.visible().select_related("wave__survey")
    response = owned(responses, response_id, by=by, roles=COLLECTORS, team="wave__survey__team", lock=lock)
    if response.by_id != by.pk and by.role_in(response.wave.survey.team_id) not in EDITORS:
        raise PermissionDenied("That is someone else's interview. Only they and editors can open it.")
    return response


def response_to_correct(by: User, response_id: int, *, lock: bool = False) -> Response:
    responses = Response.objects.visible().select_related("wave__survey")
    response = owned(responses, response_id, by=by, roles=EDITORS, team="wave__survey__team", lock=lock)
    if not response.complete:
        raise Conflict("That interview is not finished yet.")
    return response


def responses_in(by: User, wave_id: int) -> ResponseQuerySet:
    wave = wave_for(by, wave_id, COLLECTORS)
    responses = Response.objects.filter(wave=wave).visible()
    return responses if by.role_in(wave.survey.team_id) in EDITORS else responses.filter(by=by)


def unfinished_by(by: User, team_id: int) -> ResponseQuerySet:
    team = team_for(by, team_id, COLLECTORS)
    own = Response.objects.filter(by=by, status=Response.Status.IN_PROGRESS, wave__survey__team=team)
    return own.select_related("wave__survey").order_by("-id")
