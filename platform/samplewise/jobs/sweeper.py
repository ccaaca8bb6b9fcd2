"""Makes sure that every job ends, whatever happened to its message or its worker."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from samplewise.jobs import broker
from samplewise.jobs.models import Job, Status
from samplewise.jobs.services import FIRST_RESEND

SWEEP_SECONDS = 2
SILENCE = timedelta(seconds=20)
"""A claim without a heartbeat for this long is dead."""
RETRIES = 3
LONGEST_RESEND = timedelta(minutes=5)


def sweep() -> None:
    now = timezone.now()
    running = Job.objects.filter(status=Status.RUNNING)
    dead = running.filter(heartbeat_at__lt=now - SILENCE)

    # Each write is preceded by a read, so that an idle sweeper never takes SQLite's write lock.
    if dead.exists():
        problem = f"Its worker stopped {RETRIES + 1} times, perhaps for lack of memory. Try it on less data."
        dead.filter(attempt__gt=RETRIES).update(status=Status.FAILED, problem=problem, finished_at=now)
        # A site that was switched off overnight finds its jobs overdue through no fault of theirs.
        dead.filter(heartbeat_at__lt=F("deadline")).update(
            status=Status.QUEUED, progress=0, doing="", sends=0, resend_at=now
        )
    if (overdue := running.filter(deadline__lt=now)).exists():
        problem = "It ran past its time limit and was stopped. Try it on less data or with lighter settings."
        overdue.update(status=Status.FAILED, problem=problem, finished_at=now)

    for job in Job.objects.filter(status=Status.QUEUED, resend_at__lte=now).order_by("id"):
        wait = min(FIRST_RESEND * 2 ** min(job.sends, 10), LONGEST_RESEND)
        Job.objects.filter(pk=job.pk).update(sends=job.sends + 1, resend_at=now + wait)
        broker.send(job)
