"""Turning a submission into a response, or into its next revision. The caller holds the wave's lock."""

from django.db.models import Q, QuerySet

from samplewise.accounts.models import User
from samplewise.errors import Conflict
from surveys.interviews.models import Response
from surveys.interviews.revisions import add_revision
from surveys.openrosa.models import Submission
from surveys.openrosa.reading import Interview


def response_for(submission: Submission) -> Response | None:
    """The response that an earlier sending, its original or an edit of it has made, locked."""
    responses = Response.objects.select_for_update(no_key=True).filter(wave=submission.wave)
    known = _kin(submission).exclude(response=None).values_list("response", flat=True).first()
    return (responses.filter(pk=known) if known else responses.filter(key=submission.edits or submission.key)).first()


def record(submission: Submission, interview: Interview, *, by: User | None, status: Submission.Status) -> None:
    response = submission.response or Response(
        wave=submission.wave,
        key=submission.edits or submission.key,
        digest=submission.digest,
        status=Response.Status.COMPLETE,
        revision=0,
        mode=submission.device.mode,
        by=submission.device.interviewer,
        received_at=submission.received_at,
    )
    if not response.complete:
        raise Conflict(f"{response} has this id and is still being filled in. Finish or discard it first.")
    response.version_id, response.interviewed_on = submission.version_id, interview.day
    device_time = interview.times.get("ended") or (submission.sent_at and submission.sent_at.isoformat())
    sender = {"device": submission.device.name, "device_time": device_time}
    response.paradata = (response.paradata or {}) | interview.times | sender
    reason = f"{submission} from {submission.device}" if response.revision else ""
    add_revision(response, interview.answers, interview.flags, by=by, reason=reason)

    submission.response, submission.revision, submission.status = response, response.revision, status
    submission.save(update_fields=["response", "revision", "status"])
    link_files(submission)
    # Erasing the response must also take what else was sent of this interview.
    _kin(submission).filter(response=None).update(response=response)


def link_files(submission: Submission) -> None:
    submission.files.filter(response=None).update(response=submission.response_id)


def _kin(submission: Submission) -> QuerySet[Submission]:
    keys = [key for key in (submission.key, submission.edits) if key]
    return Submission.objects.filter(Q(wave=submission.wave, key__in=keys) | Q(wave=submission.wave, edits__in=keys))
