"""Jobs on a real Celery worker."""

import os
import signal
import subprocess
import sys
from datetime import timedelta

import pytest
from django.db import connection

from samplewise.jobs import broker, sweeper
from samplewise.jobs.services import cancel_job
from samplewise.site.folder import subfolder
from tests.programs import eventually
from tests.samplewise.jobs import sample_jobs as jobs

pytestmark = pytest.mark.usefixtures("committing_db", "worker")


@pytest.fixture(scope="module")
def worker(django_db_setup):
    name, server = connection.settings_dict["NAME"], os.environ["DATABASE_URL"].rpartition("/")[0]
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "samplewise.site.settings",
        "DATABASE_URL": f"{server}/{name}" if server else f"sqlite:///{name}",
        "SAMPLEWISE_JOB_MEMORY_MB": "2000",
    }
    process = subprocess.Popen([sys.executable, "-m", jobs.__name__], env=environment, process_group=0)
    yield
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def when(job, test):
    def look():
        sweeper.sweep()
        job.refresh_from_db()
        return test(job)

    eventually(look, seconds=120)
    return job


def ended(job):
    return when(job, lambda job: not job.active)


def test_a_job_sent_twice_runs_once(editor):
    job = jobs.start(jobs.store, editor)
    broker.send(job)

    assert ended(job).status == "done"
    assert ended(jobs.start(jobs.refuse, editor)).status == "failed"  # So both messages have been read.
    assert jobs.outcomes() == 1


@pytest.mark.skipif(bool(os.environ["REDIS_URL"]), reason="Redis takes a message whole or not at all")
def test_a_broken_message_does_not_stop_the_worker(editor):
    (subfolder("queue/messages") / "0_cut.short.msg").write_text('{"body": ')

    assert ended(jobs.start(jobs.store, editor)).status == "done"


def test_progress_shows_and_cancelling_frees_the_worker(editor):
    job = when(jobs.start(jobs.count_on, editor), lambda job: job.progress)
    assert (job.status, job.progress, job.doing) == ("running", 0.4, "Counting")

    cancel_job(job_id=job.pk, by=editor)
    assert ended(jobs.start(jobs.store, editor)).status == "done"


def test_work_that_hangs_is_stopped_at_its_time_limit(editor):
    assert "time limit" in ended(jobs.start(jobs.hang, editor)).error
    assert ended(jobs.start(jobs.store, editor)).status == "done"


def test_a_job_whose_process_is_killed_runs_again(editor, monkeypatch):
    monkeypatch.setattr(sweeper, "SILENCE", timedelta(seconds=2))
    job = ended(jobs.start(jobs.crash_once, editor))

    assert (job.status, job.attempt, jobs.outcomes()) == ("done", 2, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts all memory against the limit")
def test_a_job_that_wants_too_much_memory_fails_alone(editor):
    assert "more memory" in ended(jobs.start(jobs.hoard, editor)).error
