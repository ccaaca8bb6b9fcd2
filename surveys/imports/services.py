"""Starting imports. The work itself is in `running`."""

from collections.abc import Mapping
from typing import Any

from django.core.files import File
from django.db import transaction

from samplewise.accounts.access import owned
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.jobs.models import Queue
from samplewise.jobs.services import enqueue
from samplewise.uploads.services import receive, start_reading
from surveys.imports.job import import_job
from surveys.imports.layout import Layout
from surveys.imports.models import Import
from surveys.questionnaire.access import survey_to_edit

QUICK_BYTES = 1_500_000


def import_to_use(by: User, import_id: int, *, lock: bool = False) -> Import:
    imports = Import.objects.filter(into=None).select_related("survey", "upload", "job")
    return owned(imports, import_id, by=by, roles=EDITORS, team="survey__team", lock=lock)


def upload_results(
    *, survey_id: int, by: User, file: "File[bytes]", options: Mapping[str, Any], layout: Layout | None = None
) -> Import:
    """With a `layout`, one job reads and imports the file. Without, it is read for a preview and waits for one."""
    survey = survey_to_edit(by, survey_id)
    if layout:
        layout.check()
    upload = receive(team_id=survey.team_id, by=by, file=file, options=options)
    with transaction.atomic():
        upload.save()
        batch = survey.imports.create(upload=upload)
        trail.record("import.uploaded", batch, by=by, team=survey.team_id, survey=survey.name)
        if layout:
            return start_import(import_id=batch.pk, by=by, layout=layout)
        start_reading(upload, by=by, page=batch.get_absolute_url())
    return batch


@transaction.atomic
def start_import(*, import_id: int, by: User, layout: Layout) -> Import:
    """Start it, or try it again after it failed or was cancelled. Safe to repeat."""
    batch = import_to_use(by, import_id, lock=True)
    layout.check()
    if batch.job and (batch.job.active or batch.job.done):
        if Layout(**batch.layout) != layout:
            raise Conflict(f"{batch} is {'being' if batch.job.active else 'already'} imported, with other columns.")
        return batch
    team, page = batch.survey.team_id, batch.get_absolute_url()
    queue = Queue.SHORT if batch.upload.size <= QUICK_BYTES else Queue.LONG
    batch.layout = layout.model_dump(exclude_defaults=True)
    batch.job = enqueue(import_job, batch.pk, by=by, team=team, title=f"Import {batch}", page=page, queue=queue)
    batch.save(update_fields=["layout", "job"])
    trail.record("import.started", batch, by=by, team=team, survey=batch.survey.name)
    return batch
