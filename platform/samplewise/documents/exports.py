"""Exports that are too large to make within a request. They hold single records, so they are for editors."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse
from django.utils import timezone

from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.documents.models import Export
from samplewise.documents.replies import download
from samplewise.errors import Conflict
from samplewise.jobs.claim import Claim
from samplewise.jobs.kinds import JobKind, job_kind
from samplewise.jobs.models import Queue
from samplewise.jobs.services import enqueue

KEPT_FOR = timedelta(days=7)


def export_kind(name: str) -> Callable[[Callable[[Export, IO[bytes]], None]], JobKind]:
    """Declare a kind of export by the function that writes it to a file."""

    def declare(write: Callable[[Export, IO[bytes]], None]) -> JobKind:
        def work(claim: Claim) -> None:
            export = Export.objects.select_related("job__by").get(pk=claim.job.subject_id)
            with TemporaryFile() as file:
                write(export, file)
                export.file.save("export", File(file), save=False)
            try:
                with claim.finishing():
                    export.save(update_fields=["file"])
            except BaseException:
                export.file.delete(save=False)
                raise

        return job_kind(name)(work)

    return declare


def export_to_fetch(by: User, export_id: int) -> Export:
    return owned(Export.objects.select_related("job"), export_id, by=by, roles=EDITORS)


@transaction.atomic
def start_export(
    kind: JobKind, subject_id: int, *, by: User, team: int, filename: str, back: str, **options: Any
) -> Export:
    """Queue an export. Redirect to it to show its progress and then its download."""
    discard(Export.objects.filter(created_at__lt=timezone.now() - KEPT_FOR))
    export = Export.objects.create(
        team=team_for(by, team, EDITORS),
        kind=kind.name,
        subject_id=subject_id,
        options=options,
        filename=filename[-255:],
        back=back,
    )
    page = export.get_absolute_url()
    export.job = enqueue(kind, export.pk, by=by, team=team, title=f"Export {export}", page=page, queue=Queue.LONG)
    export.save(update_fields=["job"])
    trail.record("export.requested", export, by=by, team=team)
    return export


def file_of(by: User, export_id: int) -> FileResponse:
    export = export_to_fetch(by, export_id)
    if not export.file:
        raise Conflict("This export is not ready. Wait for its job, or ask for it again if the job has ended.")
    return download(export.file.open("rb"), export.filename)


def discard(exports: QuerySet[Export]) -> None:
    """Delete exports, and their files once the transaction commits."""
    for export in exports:
        if export.file:
            transaction.on_commit(partial(export.file.storage.delete, export.file.name))
        export.delete()
