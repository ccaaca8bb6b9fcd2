"""Storing an uploaded file and reading its table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.apps import apps
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models.fields.files import FieldFile
from django.utils import timezone
from pydantic import ValidationError

from samplestats import InputError
from samplestats.core.progress import report, stage
from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.files.leftovers import delete_on_commit
from samplewise.jobs.claim import Claim
from samplewise.jobs.crowding import refuse_if_crowding
from samplewise.jobs.kinds import job_kind
from samplewise.jobs.models import ACTIVE, Job, Queue, Status
from samplewise.jobs.services import enqueue
from samplewise.tables import AmbiguousTable, ReadOptions, Table, read_table
from samplewise.tables.limits import check_file_size
from samplewise.uploads.models import Upload
from samplewise.uploads.summary import first_rows, summarise

QUICK_BYTES = 5_000_000

Sequel = tuple[Sequence[FieldFile], Callable[[], None]]
"""New files, and what saves the rows that name them."""
AFTER_READING: list[Callable[[Upload], Sequel | None]] = []
"""Work that is stored with a reading, or not at all. Apps add theirs at start-up."""


def upload_to_use(by: User, upload_id: int, *, lock: bool = False) -> Upload:
    return owned(Upload.objects.select_related("job"), upload_id, by=by, roles=EDITORS, lock=lock)


def receive(*, team_id: int, by: User, file: "File[bytes]", options: Mapping[str, Any]) -> Upload:
    """Store the file and return its row, unsaved. Call it before the transaction: a large file takes a while."""
    team = team_for(by, team_id, EDITORS)
    check_file_size(file.size)
    refuse_if_crowding(by)
    upload = Upload(
        team=team, by=by, filename=(file.name or "table")[-255:], size=file.size, options=valid_options(options)
    )
    upload.original.save("original", file, save=False)
    return upload


def start_reading(upload: Upload, *, by: User, page: str) -> Job:
    """Queue a reading of a saved upload, for the page at `page` to show with `<c-upload>`."""
    queue = Queue.SHORT if upload.size <= QUICK_BYTES else Queue.LONG
    title = f"Read {upload.filename}"
    upload.job = job = enqueue(read_job, upload.pk, by=by, team=upload.team_id, title=title, page=page, queue=queue)
    earlier, upload.questions, upload.table_file = upload.table_file.name, [], ""
    upload.save()
    release_table(earlier)
    return job


def release_table(name: str | None) -> None:
    """Delete a stored table once this transaction commits, unless a row still names it."""
    delete_on_commit(name, _delete_unless_used)


def discard_upload(upload: Upload) -> None:
    """Delete an upload that nothing refers to any more, with its files. Call it in a transaction."""
    # A reading that went on would bring the row back when it saved it.
    reading = Job.objects.filter(pk=upload.job_id or 0, status__in=ACTIVE)
    reading.update(status=Status.CANCELLED, finished_at=timezone.now())
    upload.refresh_from_db()
    delete_on_commit(upload.original.name)
    release_table(upload.table_file.name)
    upload.delete()


def _delete_unless_used(name: str) -> None:
    """An analysis may have frozen an earlier reading. One that no row names would be out of erasure's reach."""
    fields = [each for model in apps.get_models() for each in model._meta.fields if each.name.endswith("table_file")]
    if not any(field.model._default_manager.filter(**{field.name: name}).exists() for field in fields):
        default_storage.delete(name)


@transaction.atomic
def read_again(*, upload_id: int, by: User, options: Mapping[str, Any]) -> Job:
    """Read the file with these options changed."""
    upload = upload_to_use(by, upload_id, lock=True)
    if upload.job is None or upload.job.active:
        raise Conflict(f"{upload.filename} is in use by a job. Wait for that to end, or cancel it.")
    upload.options = valid_options(upload.options | dict(options))
    trail.record("upload.read_again", upload, by=by, team=upload.team_id)
    return start_reading(upload, by=by, page=upload.job.page)


def read_original(upload: Upload) -> Table:
    """The file's table, knowing each row's line. For use in a job."""
    with upload.original.open("rb") as file:
        return read_table(file.read(), upload.filename, ReadOptions(**upload.options))


def store_table(upload: Upload, table: Table) -> None:
    """Write the table's file and note what it holds. The row is left for the caller to save."""
    upload.rows, upload.columns, upload.first_rows = len(table.frame), summarise(table), first_rows(table)
    upload.notes, upload.sheets = table.notes, table.sheets
    upload.table_file.save("table", ContentFile(table.to_parquet()), save=False)


@job_kind("upload.read")
def read_job(claim: Claim) -> None:
    upload = Upload.objects.get(pk=claim.job.subject_id)
    read_and_store(upload, claim)
    sequels = [sequel for follow in AFTER_READING if (sequel := follow(upload))]
    with claim.finishing(upload.table_file, *(file for files, _ in sequels for file in files)):
        upload.save()
        for _, save in sequels:
            save()


def read_and_store(upload: Upload, claim: Claim) -> None:
    """Read the file in a job, keeping any questions for `<c-upload>` to ask. The caller saves the row."""
    try:
        with stage(0, 0.7, "Reading the file"):
            table = read_original(upload)
    except AmbiguousTable as doubt:
        with claim.writing():
            upload.questions = [asdict(question) | {"text": question.text} for question in doubt.questions]
            upload.save(update_fields=["questions"])
        raise
    report(0.7, "Storing the table")
    store_table(upload, table)


def valid_options(options: Mapping[str, Any]) -> dict[str, Any]:
    try:
        given = {name: value for name, value in options.items() if value not in (None, "")}
        return ReadOptions(**given).model_dump(exclude_defaults=True)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(str(fault["loc"][0]), f"cannot be used. {fault['msg']}.") from None
