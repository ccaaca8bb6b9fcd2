"""Starting imports. The work itself is in `running`."""

from collections.abc import Mapping
from typing import Any

from django.core.files import File
from django.db import transaction

from qc.imports.running import import_job
from qc.lots.models import LotImport
from qc.plans.services import plan_to_use
from samplewise.accounts.access import owned
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.jobs.models import Queue
from samplewise.jobs.services import enqueue
from samplewise.uploads.services import receive, start_reading

QUICK_BYTES = 200_000


def import_to_use(by: User, import_id: int, *, lock: bool = False) -> LotImport:
    return owned(LotImport.objects.select_related("upload", "job"), import_id, by=by, roles=EDITORS, lock=lock)


def upload_lots(
    *,
    team_id: int,
    by: User,
    file: "File[bytes]",
    options: Mapping[str, Any],
    columns: Mapping[str, str] | None = None,
    plan: int | None = None,
    unused_columns: list[str] | None = None,
) -> LotImport:
    """With `columns`, even none, the file is imported. Without, it is read for a preview and waits for them."""
    upload = receive(team_id=team_id, by=by, file=file, options=options)
    with transaction.atomic():
        upload.save()
        batch = LotImport.objects.create(team_id=team_id, upload=upload)
        trail.record("import.uploaded", batch, by=by, team=team_id)
        if columns is not None:
            return start_import(import_id=batch.pk, by=by, columns=columns, plan=plan, unused_columns=unused_columns)
        start_reading(upload, by=by, page=batch.get_absolute_url())
    return batch


@transaction.atomic
def start_import(
    *, import_id: int, by: User, columns: Mapping[str, str], plan: int | None, unused_columns: list[str] | None
) -> LotImport:
    """Start it, or try it again after it failed or was cancelled. Safe to repeat.

    With `unused_columns`, it stops before any other column goes unused.
    """
    batch = import_to_use(by, import_id, lock=True)
    if batch.job and (batch.job.active or batch.job.done):
        return batch
    team, page = batch.team_id, batch.get_absolute_url()
    queue = Queue.SHORT if batch.upload.size <= QUICK_BYTES else Queue.LONG
    batch.columns, batch.plan = dict(columns), None if plan is None else plan_to_use(team, plan)
    batch.unused_columns = unused_columns
    batch.job = enqueue(import_job, batch.pk, by=by, team=team, title=f"Import {batch}", page=page, queue=queue)
    batch.save()
    trail.record("import.started", batch, by=by, team=team)
    return batch
