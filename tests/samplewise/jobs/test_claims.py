"""A job's row under each order of events, one step at a time."""

from datetime import timedelta

import pytest
from django.utils import timezone

from samplewise.jobs import broker, sweeper
from samplewise.jobs.models import Job
from samplewise.jobs.running import carry_out, claim_job
from samplewise.jobs.services import cancel_job
from tests.samplewise.jobs import sample_jobs as jobs


def ago(**span):
    return timezone.now() - timedelta(**span)


def go_silent():
    Job.objects.update(heartbeat_at=ago(minutes=1))
    sweeper.sweep()


@pytest.fixture
def sent(monkeypatch):
    sent = []
    monkeypatch.setattr(broker, "send", lambda job: sent.append(job.pk) or True)
    return sent


def test_a_doubled_message_gets_one_claim(editor):
    job = jobs.start(jobs.store, editor)

    assert claim_job(job.pk)
    assert claim_job(job.pk) is None


def test_a_worker_given_up_for_dead_can_store_nothing(editor, sent):
    job = jobs.start(jobs.store, editor)
    slow = claim_job(job.pk)
    go_silent()
    second = claim_job(job.pk)

    carry_out(slow)
    assert jobs.outcomes() == 0
    carry_out(second)
    assert jobs.outcomes() == 1


def test_a_job_that_keeps_killing_its_worker_fails_after_three_retries(editor, sent):
    job = jobs.start(jobs.store, editor)
    while claim_job(job.pk):
        go_silent()

    job.refresh_from_db()
    assert (job.status, job.attempt) == ("failed", 4)


def test_a_job_caught_by_a_long_shutdown_runs_again(editor, sent):
    job = jobs.start(jobs.store, editor)
    claim_job(job.pk)
    Job.objects.update(heartbeat_at=ago(hours=9), deadline=ago(hours=8))
    sweeper.sweep()

    assert sent == [job.pk]


def test_an_unclaimed_job_is_sent_again_ever_less_often(editor, sent):
    job, waits = jobs.start(jobs.store, editor), []
    sweeper.sweep()
    assert sent == []

    for _ in range(6):
        Job.objects.update(resend_at=ago(seconds=1))
        sweeper.sweep()
        waits.append((Job.objects.get().resend_at - timezone.now()).total_seconds())

    assert sent == [job.pk] * 6
    assert waits == pytest.approx([20, 40, 80, 160, 300, 300], abs=5)


def test_a_cancelled_job_stores_nothing(editor):
    job = jobs.start(jobs.store, editor)
    claim = claim_job(job.pk)
    cancel_job(job_id=job.pk, by=editor)
    carry_out(claim)

    assert (Job.objects.get().status, jobs.outcomes()) == ("cancelled", 0)


def test_a_finished_job_cannot_be_cancelled(editor, run_jobs, api_as):
    job = jobs.start(jobs.store, editor)
    run_jobs()

    assert api_as(editor).post(f"/api/v1/jobs/{job.pk}/cancel/").status_code == 409


def test_bad_input_is_explained_and_a_fault_of_ours_is_not_leaked(editor, run_jobs, api_as):
    refused, broken = jobs.start(jobs.refuse, editor), jobs.start(jobs.break_down, editor)
    run_jobs()
    errors = {job["id"]: job["error"] for job in api_as(editor).get("/api/v1/jobs/").json()["results"]}

    assert errors[refused.pk] == f"\ufffd{'x' * 199} holds \ufffd text."
    assert "fault of ours" in errors[broken.pk]
    assert "secret" not in errors[broken.pk]
    assert jobs.outcomes() == 0


@pytest.mark.parametrize(("who", "status"), [("admin", 200), ("collector", 403), ("viewer", 403), ("stranger", 404)])
def test_only_the_teams_editors_follow_or_cancel_a_job(who, status, editor, api_as, pages_as, request):
    job, caller = jobs.start(jobs.store, editor), request.getfixturevalue(who)

    assert pages_as(caller).get(f"/jobs/{job.pk}/progress/").status_code == status
    assert api_as(caller).get(f"/api/v1/jobs/{job.pk}/").status_code == status
    assert api_as(caller).post(f"/api/v1/jobs/{job.pk}/cancel/").status_code == status
