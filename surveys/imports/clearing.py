"""Removing the hidden rows that a failed or cancelled try left behind, a batch at a time."""

from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet

from samplewise.jobs.claim import Claim
from surveys.imports.models import Import
from surveys.imports.writing import BATCH
from surveys.interviews.models import Response, Revision
from surveys.waves.models import Case, Respondent


def clear_hidden(claim: Claim, batch: Import) -> None:
    def still_abandoned() -> bool:
        """If someone has started it again meanwhile, its rows are that job's business."""
        return Import.objects.filter(pk=batch.pk, job=batch.job_id, visible=False).select_for_update().exists()

    def in_batches(rows: QuerySet[Any], *dependants: tuple[type[Model], str]) -> None:
        while ids := list(rows.values_list("pk", flat=True)[:BATCH]):
            with claim.writing():
                if not still_abandoned():
                    return
                for model, column in (*dependants, (rows.model, "id")):
                    _delete(model, column, ids)

    waves = list(batch.waves.order_by("-id"))
    for wave in waves:
        in_batches(Response.objects.filter(wave=wave), (Revision, "response_id"))
        in_batches(Case.objects.filter(wave=wave))
    in_batches(Respondent.objects.filter(batch=batch))
    files = [design.units for wave in waves for design in wave.designs.all()]
    files += [wave.snapshot.file for wave in waves if hasattr(wave, "snapshot")]
    with claim.writing():
        if not still_abandoned():
            return
        for wave in waves:
            wave.designs.all().delete()
            wave.delete()
        batch.versions.all().delete()
    for file in files:
        file.storage.delete(file.name)


def _delete(model: type[Model], column: str, ids: list[int]) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {model._meta.db_table} WHERE {column} IN ({', '.join(['%s'] * len(ids))})", ids)
