"""Starting, finding and cancelling jobs."""

from typing import NoReturn

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS, READERS
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.jobs import broker
from samplewise.jobs.claim import Claim, ClaimLost
from samplewise.jobs.kinds import KINDS, JobKind
from samplewise.jobs.models import ACTIVE, Job, Queue, Status
from samplewise.jobs.timing import FIRST_RESEND


def jobs_of(by: User, team_id: int) -> QuerySet[Job]:
    return Job.objects.filter(team=team_for(by, team_id, EDITORS)).select_related("by").order_by("-id")


def job_to_follow(by: User, job_id: int) -> Job:
    """Editors follow any of the team's, and a viewer their own reports."""
    job = owned(Job.objects.all(), job_id, by=by, roles=READERS)
    if not (job.by_id == by.pk and job.kind in KINDS and KINDS[job.kind].for_readers):
        team_for(by, job.team_id, EDITORS)
    return job


def enqueue(kind: JobKind, subject_id: int, *, by: User, team: int, title: str, page: str, queue: Queue) -> Job:
    """Queue work on a row. The message goes out when the caller's transaction commits.

    Choose the short queue only for work that takes a second or two, so that it never waits behind long work.
    """
    job = Job.objects.create(
        team_id=team,
        by=by,
        kind=kind.name,
        subject_id=subject_id,
        title=title[:200],
        page=page,
        queue=queue,
        resend_at=timezone.now() + FIRST_RESEND,
    )
    transaction.on_commit(lambda: broker.send_soon(job))
    return job


def move_to_long_queue(claim: Claim) -> NoReturn:
    """End work that has proved too slow for the short queue. It starts afresh on the long one."""
    if claim.give_up_for(Queue.LONG, timezone.now() + FIRST_RESEND):
        transaction.on_commit(lambda: broker.send_soon(claim.job))
    raise ClaimLost


@transaction.atomic
def cancel_job(*, job_id: int, by: User) -> Job:
    """From this moment the job can store nothing more. Safe to repeat."""
    job = job_to_follow(by, job_id)
    if Job.objects.filter(pk=job_id, status__in=ACTIVE).update(status=Status.CANCELLED, finished_at=timezone.now()):
        trail.record("job.cancelled", job, by=by, team=job.team_id)
    job.refresh_from_db()
    if job.status != Status.CANCELLED:
        raise Conflict("That job ended before it could be cancelled.")
    return job
