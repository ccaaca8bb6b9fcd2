"""An editor's decision on a submission that was kept for review."""

from django.db import transaction
from django.http import FileResponse

from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.documents.replies import download
from samplewise.errors import Conflict
from surveys.openrosa.access import submission_to_review
from surveys.openrosa.models import Submission
from surveys.openrosa.reading import interview_if_readable
from surveys.openrosa.recording import record, response_for
from surveys.waves.access import wave_for

Status = Submission.Status


@transaction.atomic
def accept_submission(*, submission_id: int, by: User) -> Submission:
    """Make it a response, or the next revision of the one that it differs from, even in a closed wave.

    One that was dismissed can still be accepted. Safe to repeat.
    """
    submission = _locked(by, submission_id)
    if not submission.revision:
        if (interview := interview_if_readable(submission)) is None:
            raise Conflict(
                "It still cannot be checked against its form. It is kept: download its XML to see the answers."
            )
        submission.response = response_for(submission)
        record(submission, interview, by=by, status=Status.ACCEPTED)
        trail.record("submission.accepted", submission, by=by, team=submission.wave.survey.team_id)
    return submission


@transaction.atomic
def dismiss_submission(*, submission_id: int, by: User) -> Submission:
    """It is kept, and counts nowhere. Safe to repeat."""
    submission = _locked(by, submission_id)
    if submission.revision:
        raise Conflict(f"It is already part of response {submission.response_id}. Correct or exclude that instead.")
    if submission.waiting:
        submission.status = Status.DISMISSED
        submission.save(update_fields=["status"])
        trail.record("submission.dismissed", submission, by=by, team=submission.wave.survey.team_id)
    return submission


def xml_of(by: User, submission_id: int) -> FileResponse:
    return download(bytes(submission_to_review(by, submission_id).xml), f"submission-{submission_id}.xml")


def _locked(by: User, submission_id: int) -> Submission:
    wave_for(by, submission_to_review(by, submission_id).wave_id, EDITORS, lock=True)
    return submission_to_review(by, submission_id)
