from django.db.models import QuerySet

from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS, READERS
from surveys.questionnaire.models import Survey


def surveys_of(by: User, team_id: int) -> QuerySet[Survey]:
    return Survey.objects.filter(team=team_for(by, team_id, READERS)).order_by("-id")


def survey_to_read(by: User, survey_id: int) -> Survey:
    return owned(Survey.objects.all(), survey_id, by=by, roles=READERS)


def survey_to_edit(by: User, survey_id: int, *, lock: bool = False) -> Survey:
    return owned(Survey.objects.all(), survey_id, by=by, roles=EDITORS, lock=lock)
