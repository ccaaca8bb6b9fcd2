"""Files that a killed worker or web process leaves behind."""

import os
import time
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import F

from samplewise.files import leftovers
from samplewise.jobs import sweeper
from samplewise.jobs.claim import Claim
from samplewise.jobs.models import Job
from samplewise.jobs.running import carry_out, claim_job
from samplewise.uploads.models import Upload
from tests.failures.stored import files_in
from tests.surveys.samples import file_of


class Killed(BaseException):
    pass


@contextmanager
def killed_at(*target):
    """Nothing after that call takes place, not even the tidying up."""

    def die(*given, **named):
        raise Killed

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(leftovers, "_clear", die)
        patch.setattr(*target, die)
        with suppress(Killed):
            yield


@contextmanager
def on_another_database():
    MigrationRecorder.Migration.objects.update(applied=F("applied") + timedelta(seconds=1))
    yield
    MigrationRecorder.Migration.objects.update(applied=F("applied") - timedelta(seconds=1))


def test_only_what_a_dead_writer_left_unnamed_is_cleared_and_only_on_its_own_database(
    committing_db, files, api, run_jobs, monkeypatch
):
    def swept():
        sweeper.clear_leftovers()
        return {name for name in files_in(files) if not leftovers.is_note(name)}

    unknown = default_storage.save("uploads/1/of-another-database", ContentFile(b"x"))
    with killed_at(leftovers, "settle"):  # A request, just after its commit.
        api.post("/api/v1/datasets/", {"file": file_of("x\n1\n")})
    with killed_at(Claim, "finishing"):  # A job, between writing its file and saving its row.
        carry_out(claim_job(Job.objects.get().pk))
    named = {unknown, Upload.objects.get().original.name}
    assert len(orphans := swept() - named) == 1, "The job may still be alive"

    Job.objects.update(heartbeat_at=F("heartbeat_at") - timedelta(minutes=1))
    monkeypatch.setattr(sweeper, "LONGEST_REQUEST", timedelta(seconds=-2))
    sweeper.sweep()
    with on_another_database():
        assert swept() == named | orphans
    assert swept() == files_in(files) == named

    run_jobs()
    assert len(files_in(files)) == 3
    dataset = api.get("/api/v1/datasets/").json()["results"][0]["id"]
    with killed_at(default_storage, "delete"):  # Between deleting rows and deleting their files.
        api.delete(f"/api/v1/datasets/{dataset}/")
    assert (Upload.objects.count(), swept(), files_in(files)) == (0, {unknown}, {unknown})


def test_a_file_and_its_folders_are_flushed_to_disk_as_it_is_saved(files, monkeypatch):
    flushed = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.append(os.fstat(descriptor)))
    name = Path(default_storage.save("new/folder/file", ContentFile(b"whole")))

    assert [each.st_ino for each in flushed] == [(files / each).stat().st_ino for each in (name, *name.parents)]
    assert flushed[0].st_size == 5


def test_a_file_is_not_cleared_from_under_an_upload_that_takes_hours(committing_db, files):
    with leftovers.writing_as(f"request-{time.time() - 6 * 3600:.0f}"):
        name = default_storage.save("uploads/1/first-of-many", ContentFile(b"x"))
        sweeper.clear_leftovers()
        assert default_storage.exists(name)
