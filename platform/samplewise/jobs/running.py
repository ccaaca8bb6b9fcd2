"""Claiming a job and carrying it out."""

import logging

from django.db.models import F
from django.utils import timezone

from samplestats import InputError, reporting_to
from samplewise.errors import Conflict
from samplewise.files.leftovers import writing_as
from samplewise.jobs.claim import Claim, ClaimLost
from samplewise.jobs.kinds import KINDS
from samplewise.jobs.models import Job, Status
from samplewise.outages import DISK_FULL, outage_behind

log = logging.getLogger(__name__)


def claim_job(job_id: int) -> Claim | None:
    """Of any number of workers that got the same message, one gets the claim."""
    waiting = Job.objects.filter(pk=job_id, status=Status.QUEUED)
    job = waiting.select_related("by", "team").first()
    if job is None:
        return None
    now = timezone.now()
    claimed = waiting.filter(attempt=job.attempt).update(
        status=Status.RUNNING, attempt=F("attempt") + 1, heartbeat_at=now, deadline=now + KINDS[job.kind].time_limit
    )
    job.attempt += 1
    return Claim(job) if claimed else None


def carry_out(claim: Claim) -> None:
    """Do the work, and leave the job done or failed with a message that a user can act on.

    A job that loses the database is left as it is: the sweeper starts it again.
    """
    try:
        with writing_as(f"job-{claim.job.pk}-{claim.job.attempt}"), reporting_to(claim.report):
            KINDS[claim.job.kind].work(claim)
        claim.finish()
    except ClaimLost:
        pass
    except InputError as error:
        claim.fail(error.problem, error.parameter)
    except Conflict as error:
        claim.fail(str(error))
    except MemoryError:
        claim.fail("It needed more memory than a job may use. Try it on less data.")
    except Exception as error:
        if (outage := outage_behind(error)) is DISK_FULL:
            claim.fail(DISK_FULL.detail)
        elif not outage:
            log.exception("Job %s failed", claim.job.pk)
            claim.fail(f"It failed through a fault of ours. The server's log has the cause, under job {claim.job.pk}.")


def run_queued_jobs(*, team_id: int) -> None:
    """Carry out a team's waiting jobs in this process, oldest first, as the demo does before any worker starts."""
    while job := Job.objects.filter(team=team_id, status=Status.QUEUED).order_by("id").first():
        if claim := claim_job(job.pk):
            carry_out(claim)
