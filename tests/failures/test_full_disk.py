"""No room in the file store or the database: a clear error, and nothing half-written."""

import resource
from contextlib import contextmanager
from uuid import uuid4

import pytest
from django.core.files.storage import FileSystemStorage
from django.db import connection
from django.test import Client

from samplewise.jobs.running import carry_out, claim_job
from tests.failures.stored import everything_stored
from tests.surveys.openrosa.phone import Phone, filled
from tests.surveys.samples import file_of, poll

LONG = "".join(uuid4().hex for _ in range(300))


@contextmanager
def full_file_store():
    """The system cuts each file off at 100 bytes."""
    save, limits = FileSystemStorage._save, resource.getrlimit(resource.RLIMIT_FSIZE)

    def cramped(*given):
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
        try:
            return save(*given)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(FileSystemStorage, "_save", cramped)
        yield


@contextmanager
def full_database():
    """SQLite may not grow. PostgreSQL has no such limit, so a trigger gives its error for a full disk."""
    if connection.vendor == "sqlite":
        fill, empty = ["VACUUM", "PRAGMA max_page_count = 1"], "PRAGMA max_page_count = 1000000000"
    else:
        fill = ["CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'"]
        fill += [
            f"CREATE TRIGGER no_room AFTER INSERT OR UPDATE ON {table} EXECUTE FUNCTION no_room()"
            for table in ("interviews_revision", "interviews_progress")
        ]
        empty = "DROP FUNCTION no_room CASCADE"
    with connection.cursor() as cursor:
        for statement in fill:
            cursor.execute(statement)
        try:
            yield
        finally:
            cursor.execute(empty)


def assert_says_so(*replies):
    for reply in replies:
        assert (reply.status_code, "disk is full" in reply.text) == (507, True), reply.text


def test_a_full_disk_is_named_and_leaves_nothing_and_all_goes_through_once_there_is_room(
    committing_db, files, api, editor, pages_as, survey, wave
):
    phone = Phone(Client(), api.post(f"/api/v1/waves/{wave}/devices/", {"name": "Tablet"}, format="json").json())
    link = api.post(f"/api/v1/waves/{wave}/public-links/", {"name": "Web"}, format="json").json()["url"]
    own, pages = Client().post(link, {"key": uuid4()}).url, pages_as(editor)
    Client().post(own, {"page": "trust", "answer:trust": "no"})
    response = {"key": uuid4(), "answers": {"trust": "no", "why": LONG}}
    reading = api.post("/api/v1/datasets/", {"file": file_of(poll())}).json()["job"]
    importing = api.post(f"/api/v1/surveys/{survey}/imports/", {"file": file_of(poll()), "wave": "year"}).json()["job"]

    def from_a_device():
        return phone.post(filled(phone.form, trust="no", more=f"<why>{LONG}</why>"), {"photo.jpg": LONG.encode()})

    def responses():
        by_api = api.post(f"/api/v1/waves/{wave}/responses/", response, format="json")
        return by_api, Client().post(own, {"page": "why", "answer:why": LONG}), from_a_device()

    def error_of(job):
        return api.get(f"/api/v1/jobs/{job}/").json()["error"]

    before = everything_stored(files)
    with full_file_store():
        upload = api.post("/api/v1/datasets/", {"file": file_of(poll())})
        assert_says_so(upload, pages.post("/datasets/", {"file": file_of(poll())}), refused := from_a_device())
        carry_out(claim_job(reading))
    with full_database():
        assert_says_so(*responses())
        carry_out(claim_job(importing))

    assert (upload.json()["code"], "<OpenRosaResponse" in refused.text) == ("disk_full", True)
    assert "disk is full" in error_of(reading)
    assert "disk is full" in error_of(importing)
    assert everything_stored(files) == before
    assert [reply.status_code for reply in responses()] == [201, 302, 201]
