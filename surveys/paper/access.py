from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from samplewise.accounts.access import owned
from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS, EDITORS
from surveys.paper.models import PaperForm, SecondEntry
from surveys.waves.access import wave_for


def paper_forms_in(by: User, wave_id: int) -> QuerySet[PaperForm]:
    """For editors alone: a typist must not see the other entry."""
    forms = PaperForm.objects.filter(wave=wave_for(by, wave_id, EDITORS))
    return forms.select_related("response__by", "second__by").order_by("-id")


def paper_to_settle(by: User, paper_id: int, *, lock: bool = False) -> PaperForm:
    forms = PaperForm.objects.select_related("wave__survey", "response")
    return owned(forms, paper_id, by=by, roles=EDITORS, team="wave__survey__team", lock=lock)


def second_entry_to_use(by: User, entry_id: int) -> SecondEntry:
    """Editors get any of their team's, and collectors their own."""
    entries = SecondEntry.objects.select_related("paper__wave__survey", "paper__response")
    entry = owned(entries, entry_id, by=by, roles=COLLECTORS, team="paper__wave__survey__team")
    if entry.by_id != by.pk and by.role_in(entry.paper.wave.survey.team_id) not in EDITORS:
        raise PermissionDenied("Someone else is entering that form. Only they and editors can open it.")
    return entry
