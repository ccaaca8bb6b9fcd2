"""Changing a finished response, which keeps its id and every earlier revision."""

from collections.abc import Mapping
from datetime import date

from django.db import transaction
from django.utils import timezone

from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.errors import Conflict
from surveys import logic
from surveys.interviews.access import response_to_correct
from surveys.interviews.models import Response, Revision
from surveys.interviews.revisions import add_revision
from surveys.interviews.services import unstorable
from surveys.questionnaire.engine import form_of
from surveys.waves.access import wave_for


@transaction.atomic
def correct_response(
    *, response_id: int, by: User, changes: Mapping[str, object], reason: str, revision: int | None = None
) -> Revision:
    """Add a revision with these answers changed, by name or path. A change that changes nothing adds none.

    `revision` is the one that the editor saw. If it is given, a correction made since is not overwritten.
    """
    # The wave first, as everywhere: two orders of locking would deadlock on PostgreSQL.
    wave_for(by, response_to_correct(by, response_id).wave_id, EDITORS, lock=True)
    response = response_to_correct(by, response_id, lock=True)
    if not (reason := reason.strip()):
        raise InputError("reason", "is needed. Say why the answers are being changed.")
    current = response.current_revision()
    try:
        checked = logic.revise(form_to_correct(response), current.answers, changes, today=day_of(response))
    except logic.AnswersError as error:
        raise unstorable("changes", error) from None
    if checked.answers == current.answers:
        return current
    if revision not in (None, current.number):
        raise Conflict(f"{response} was corrected while you were working on it. Look at it again first.")
    return add_revision(response, checked.answers, checked.flags, by=by, reason=reason)


def form_to_correct(response: Response) -> logic.Form:
    try:
        return form_of(response.version_id)
    except logic.FormError:
        raise Conflict(f"{response} has no questionnaire to check a correction by. Import the file again.") from None


def day_of(response: Response) -> date:
    return response.interviewed_on or timezone.localdate(response.received_at)
