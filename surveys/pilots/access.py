from django.core.exceptions import PermissionDenied

from samplewise.accounts.access import owned
from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS
from surveys.pilots.models import Pilot
from surveys.questionnaire.models import Survey


def survey_to_pilot(by: User, survey_id: int, *, lock: bool = False) -> Survey:
    return owned(Survey.objects.all(), survey_id, by=by, roles=COLLECTORS, lock=lock)


def own_pilot(by: User, pilot_id: int) -> Pilot:
    pilots = Pilot.objects.select_related("version__survey").defer("version__definition")
    pilot = owned(pilots, pilot_id, by=by, roles=COLLECTORS, team="version__survey__team")
    if pilot.by_id != by.pk:
        raise PermissionDenied("That is someone else's pilot interview. Start one of your own.")
    return pilot
