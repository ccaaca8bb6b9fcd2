"""Kinds of job that misbehave on purpose. Run as a module, it is a real worker that knows them."""

import os
import signal
import time
from datetime import timedelta

import django

if __name__ == "__main__":
    django.setup()

from samplestats import InputError
from samplestats.core.progress import report
from samplewise.audit import trail
from samplewise.audit.models import Entry
from samplewise.jobs.kinds import job_kind
from samplewise.jobs.models import Queue
from samplewise.jobs.services import enqueue


def start(kind, by):
    team = by.memberships.get().team_id
    return enqueue(kind, 0, by=by, team=team, title=kind.name, page="/jobs/", queue=Queue.SHORT)


def outcomes():
    return Entry.objects.filter(action="outcome.stored").count()


@job_kind("test.store")
def store(claim):
    with claim.finishing():
        trail.record("outcome.stored", claim.job, by=None, team=None)


@job_kind("test.count_on")
def count_on(claim):
    while True:
        report(0.4, "Counting")
        time.sleep(0.01)


@job_kind("test.hang", time_limit=timedelta(seconds=1))
def hang(claim):
    time.sleep(600)


@job_kind("test.crash_once")
def crash_once(claim):
    if claim.job.attempt == 1:
        os.kill(os.getpid(), signal.SIGKILL)
    store.work(claim)


@job_kind("test.hoard")
def hoard(claim):
    bytearray(3 * 2**30)


@job_kind("test.refuse")
def refuse(claim):
    raise InputError("\0" + "x" * 300, "holds \0 text.")


@job_kind("test.break")
def break_down(claim):
    with claim.finishing():
        trail.record("outcome.stored", claim.job, by=None, team=None)
        raise KeyError("an inner secret")


if __name__ == "__main__":
    from samplewise.jobs.worker import work

    work(queues=["short"], concurrency=1)
