from django.db.models import QuerySet

from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS, Roles
from surveys.questionnaire.models import Survey
from surveys.waves.models import Wave
from surveys.waves.order import in_order


def wave_for(by: User, wave_id: int, roles: Roles, *, lock: bool = False) -> Wave:
    waves = Wave.objects.visible().select_related("survey")
    return owned(waves, wave_id, by=by, roles=roles, team="survey__team", lock=lock)


def open_waves(by: User, team_id: int) -> QuerySet[Wave]:
    waves = Wave.objects.visible().filter(survey__team=team_for(by, team_id, COLLECTORS), status=Wave.Status.OPEN)
    return waves.select_related("survey").order_by("-id")


def waves_of(survey: Survey) -> list[Wave]:
    """Earliest first."""
    return in_order(list(Wave.objects.visible().filter(survey=survey).order_by("id")))


def interviewers_in(team_id: int) -> QuerySet[User]:
    members = User.objects.filter(memberships__team=team_id, memberships__role__in=COLLECTORS, is_active=True)
    return members.order_by("username")
