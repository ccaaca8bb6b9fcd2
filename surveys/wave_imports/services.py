"""Starting an import into a wave. The work itself is in `job`."""

from collections.abc import Mapping
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet

from samplewise.accounts.access import owned
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.jobs.models import Queue
from samplewise.jobs.services import enqueue
from samplewise.uploads.services import receive
from surveys.attachments.services import digest_of
from surveys.imports.models import Import
from surveys.wave_imports.job import wave_import_job
from surveys.wave_imports.report import Settings
from surveys.waves.access import wave_for
from surveys.waves.models import Wave

QUICK_BYTES = 200_000


def imports_into(by: User, wave_id: int) -> QuerySet[Import]:
    return Import.objects.filter(into=wave_for(by, wave_id, EDITORS)).select_related("upload", "job").order_by("-id")


def wave_import_to_use(by: User, import_id: int) -> Import:
    imports = Import.objects.exclude(into=None).select_related("into__survey", "upload", "job")
    return owned(imports, import_id, by=by, roles=EDITORS, team="survey__team")


def import_responses(
    *, wave_id: int, by: User, file: "File[bytes]", options: Mapping[str, Any], settings: Settings
) -> Import:
    """The same file again gives the import that has taken it, or is taking it."""
    wave = wave_for(by, wave_id, EDITORS)
    settings.digest, team = digest_of(file), wave.survey.team_id
    upload = receive(team_id=team, by=by, file=file, options=options)
    try:
        with transaction.atomic():
            if earlier := _same_file(wave_for(by, wave_id, EDITORS, lock=True), settings.digest):
                return earlier
            upload.save()
            batch = wave.survey.imports.create(upload=upload, into=wave, layout=settings.model_dump())
            queue, page = Queue.SHORT if upload.size <= QUICK_BYTES else Queue.LONG, batch.get_absolute_url()
            batch.job = enqueue(
                wave_import_job, batch.pk, by=by, team=team, title=f"Import {batch}", page=page, queue=queue
            )
            batch.save(update_fields=["job"])
            trail.record("import.started", batch, by=by, team=team, survey=wave.survey.name, wave=wave.name)
            return batch
    finally:
        if not upload.pk:
            upload.original.delete(save=False)


def _same_file(wave: Wave, digest: str) -> Import | None:
    imports = Import.objects.filter(into=wave).select_related("job", "upload").defer("report")
    live = [each for each in imports if each.job and (each.job.active or each.job.done)]
    if same := next((each for each in live if each.layout["digest"] == digest), None):
        return same
    if running := next((each for each in live if not each.visible), None):
        raise Conflict(f"{running} is being imported into this wave. Wait for that to end, or cancel it.")
    if not wave.is_open:
        raise Conflict(f"{wave.name} is closed and takes no more responses. Reopen it first.")
    return None
