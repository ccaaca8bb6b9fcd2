from datetime import timedelta

from django.utils import timezone

from samplewise.audit import trail
from samplewise.backups.making import last_backup_at
from samplewise.backups.manifest import BACKED_UP, RESTORED
from samplewise.jobs import presence
from samplewise.jobs.models import Job, Process
from tests.programs import eventually


def test_a_running_site_shows_its_workers(site):
    api = site.member().api()

    def whole():
        status = api.get("status/").json()
        return status["sweepers"] and all(queue["workers"] for queue in status["queues"]) and status

    assert [fault[:9] for fault in eventually(whole)["faults"]] == ["No backup"]


def test_silent_workers_long_waits_and_only_the_teams_own_failures_are_shown(admin, stranger, team, pages_as):
    now = timezone.now()
    Process.objects.create(name="a 1", serves="short", seen_at=now - timedelta(minutes=5))
    Process.objects.create(name="a 2", serves="long", seen_at=now)
    job = {"kind": "any", "subject_id": 1, "queue": "long", "resend_at": now, "finished_at": now}
    Job.objects.create(team=team, by=admin, title="Our import", status="failed", **job)
    for status in ("failed", "queued"):
        Job.objects.create(team=stranger.memberships.get().team, by=stranger, title="Their plan", status=status, **job)
    Job.objects.update(created_at=now - timedelta(hours=1))

    page = pages_as(admin).get("/status/").text

    for words in ("No worker serves the short queue", "over ten minutes on the long", "No sweeper", "Our import"):
        assert words in page
    assert "Their plan" not in page

    presence.report(presence.STARTING)
    page = pages_as(admin).get("/status/").text
    assert ("workers are starting" in page, "No worker" in page, "No sweeper" in page) == (True, False, False)


def test_after_a_restore_the_last_backup_is_the_one_restored(db):
    made = timezone.now() - timedelta(days=3)
    assert last_backup_at() is None
    trail.record_of_site(RESTORED, "site.zip", made_at=made.isoformat())
    assert last_backup_at() == made
    trail.record_of_site(BACKED_UP, "later.zip")
    assert last_backup_at() > made + timedelta(days=2)
