"""Files that are too slow to make within a request. They are for editors, unless their kind is for readers."""

from collections.abc import Callable
from datetime import timedelta
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse
from django.utils import timezone

from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS, READERS
from samplewise.audit import trail
from samplewise.documents.models import Export
from samplewise.documents.replies import download
from samplewise.errors import Conflict
from samplewise.files.leftovers import delete_on_commit
from samplewise.jobs.claim import Claim
from samplewise.jobs.crowding import refuse_if_crowding
from samplewise.jobs.kinds import JobKind, job_kind
from samplewise.jobs.models import Queue
from samplewise.jobs.services import enqueue, job_to_follow

KEPT_FOR = timedelta(days=7)


def export_kind(name: str, *, for_readers: bool = False) -> Callable[[Callable[[Export, IO[bytes]], None]], JobKind]:
    """Declare a kind of export by the function that writes it to a file."""

    def declare(write: Callable[[Export, IO[bytes]], None]) -> JobKind:
        def work(claim: Claim) -> None:
            export = Export.objects.select_related("job__by").get(pk=claim.job.subject_id)
            with TemporaryFile() as file:
                write(export, file)
                export.file.save("export", File(file), save=False)
            with claim.finishing(export.file):
                export.save(update_fields=["file"])

        return job_kind(name, for_readers=for_readers)(work)

    return declare


def export_to_fetch(by: User, export_id: int) -> Export:
    export = owned(Export.objects.select_related("job"), export_id, by=by, roles=READERS)
    job_to_follow(by, export.job_id or 0)
    return export


@transaction.atomic
def start_export(
    kind: JobKind,
    subject_id: int,
    *,
    by: User,
    team: int,
    filename: str,
    back: str,
    queue: Queue = Queue.LONG,
    **options: Any,
) -> Export:
    """Queue an export. Redirect to it to show its progress and then its download."""
    team_for(by, team, READERS if kind.for_readers else EDITORS)
    export = Export(team_id=team, subject_id=subject_id, options=options, filename=filename, back=back)
    queue_export(export, kind, by=by, queue=queue)
    trail.record("export.requested", export, by=by, team=team)
    return export


@transaction.atomic
def queue_export(export: Export, kind: JobKind, *, by: User, queue: Queue) -> Export:
    """Save a new export with its job, for a caller that has checked who is asking."""
    refuse_if_crowding(by)
    discard(Export.objects.filter(created_at__lt=timezone.now() - KEPT_FOR))
    export.kind, export.filename = kind.name, export.filename[-255:]
    export.save()
    page = export.get_absolute_url()
    export.job = enqueue(kind, export.pk, by=by, team=export.team_id, title=f"Export {export}", page=page, queue=queue)
    export.save(update_fields=["job"])
    return export


def file_of(by: User, export_id: int) -> FileResponse:
    export = export_to_fetch(by, export_id)
    if not export.file:
        raise Conflict("This export is not ready. Wait for its job, or ask for it again if the job has ended.")
    return download(export.file.open("rb"), export.filename)


def discard(exports: QuerySet[Export]) -> None:
    """Delete exports, and their files once the transaction commits."""
    for export in exports:
        delete_on_commit(export.file.name)
        export.delete()
