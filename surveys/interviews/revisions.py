"""The one way in which a response gets a revision, short of an import's batches."""

from collections.abc import Sequence
from dataclasses import asdict

from django.utils import timezone

from samplewise.accounts.models import User
from samplewise.audit import trail
from samplewise.statements import change, insertion, run, save_new
from surveys import logic
from surveys.interviews.gates import apply_ending, corrected
from surveys.interviews.models import Response, Revision


def add_revision(
    response: Response, answers: logic.Answers, flags: Sequence[logic.Flag], *, by: User | None, reason: str = ""
) -> Revision:
    """Save the response with these answers. Its first revision completes it.

    A wave's responses queue for its lock, so this takes it as late as it can, and reads its status and purges anew.
    For a response that is stored already the caller holds it, since the wave's lock comes before the response's.
    """
    wave, number = response.wave, response.revision + 1 if response.pk else 1
    first, changes = number == 1, []
    response.status, response.revision = Response.Status.COMPLETE, number
    if response.pk:
        changes = [change(response, [field.name for field in Response._meta.fields[1:]])]
    else:
        save_new(response)
    response.latest = added = Revision(
        response=response,
        number=number,
        answers=answers,
        flags=[asdict(flag) for flag in flags],
        reason=reason,
        by=by,
        created_at=timezone.now(),
    )
    # The reason may quote an answer, so it stays with the revision, where erasure reaches it.
    action = "response.completed" if first else "response.corrected"
    details: dict[str, str | int] = {"wave": wave.name, "revision": number}
    noted = trail.entry_for(action, response, by=by, team=wave.survey.team_id, details=details)
    counted = int(first and not response.excluded)
    *_, [(wave.status, wave.purges)] = save_new(added, *changes, insertion(noted), wave.touching(counted=counted))
    if not first:
        corrected.send(Revision, instance=added)
    elif apply_ending(response, answers):
        taken_back = counted if response.excluded else 0
        run(change(response, ["case", "excluded", "paradata"]), wave.touching(counted=-taken_back))
    return added
