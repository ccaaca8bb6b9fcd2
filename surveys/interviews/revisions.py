"""The one way in which a response gets a revision, short of an import's batches."""

from collections.abc import Sequence
from dataclasses import asdict

from django.utils import timezone

from samplewise.accounts.models import User
from samplewise.audit import trail
from surveys import logic
from surveys.interviews.gates import apply_ending
from surveys.interviews.models import Response, Revision


def add_revision(
    response: Response, answers: logic.Answers, flags: Sequence[logic.Flag], *, by: User | None, reason: str = ""
) -> Revision:
    """Save the response with these answers. Its first revision completes it. The caller holds the wave's lock."""
    wave, number = response.wave, response.revision + 1 if response.pk else 1
    if first := number == 1:
        apply_ending(response, answers)
    response.status, response.revision = Response.Status.COMPLETE, number
    response.save()
    added = response.revisions.create(
        number=number,
        answers=answers,
        flags=[asdict(flag) for flag in flags],
        reason=reason,
        by=by,
        created_at=timezone.now(),
    )
    wave.touch(counted=int(first and not response.excluded))
    # The reason may quote an answer, so it stays with the revision, where erasure reaches it.
    action = "response.completed" if first else "response.corrected"
    trail.record(action, response, by=by, team=wave.survey.team_id, wave=wave.name, revision=number)
    return added
