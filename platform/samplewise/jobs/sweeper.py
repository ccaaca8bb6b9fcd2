"""Makes sure that every job ends, whatever happened to its message or its worker."""

import time
from datetime import timedelta
from typing import NoReturn

from django.db import close_old_connections, connection
from django.db.models import F
from django.utils import timezone

from samplewise.files import leftovers
from samplewise.jobs import broker, presence
from samplewise.jobs.models import Job, Status
from samplewise.jobs.routines import ROUTINE_SECONDS, run_routines
from samplewise.jobs.timing import FIRST_RESEND, SILENCE
from samplewise.outages import riding_out

SWEEP_SECONDS = 2
RETRIES = 3
LONGEST_RESEND = timedelta(minutes=5)
LONGEST_REQUEST = timedelta(days=2)
"""Nothing ends a request that keeps sending, and a device on a poor line can take hours over its attachments."""


def keep_sweeping() -> NoReturn:
    presence.keep_reporting(presence.SWEEPER)
    routines_at, connected = 0.0, True
    while True:
        was_connected, connected = connected, False
        with riding_out():
            close_old_connections()
            connection.cursor().close()
            connected = True
            # While the database was away no heartbeat could arrive, so workers get a turn to show that they live.
            if was_connected:
                sweep()
                if time.monotonic() >= routines_at:
                    routines_at = time.monotonic() + ROUTINE_SECONDS
                    run_routines(clear_leftovers)
        time.sleep(SWEEP_SECONDS)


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
        if not broker.send(job):
            break  # All stay due, and go out as soon as the broker is back.
        wait = min(FIRST_RESEND * 2 ** min(job.sends, 10), LONGEST_RESEND)
        Job.objects.filter(pk=job.pk, attempt=job.attempt).update(sends=job.sends + 1, resend_at=now + wait)


def clear_leftovers() -> None:
    leftovers.clear_abandoned(_has_ended)


def _has_ended(writer: str) -> bool:
    """Whether a writer of files can no longer save a row that names one."""
    match writer.split("-"):
        case ["job", job, attempt]:
            return not Job.objects.filter(pk=int(job), attempt=int(attempt), status=Status.RUNNING).exists()
        case ["request", began]:
            return time.time() - int(began) > LONGEST_REQUEST.total_seconds()
    return False
