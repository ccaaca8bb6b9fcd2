"""Removing the hidden rows that a failed or cancelled try left behind, a batch at a time."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from django.db import connection
from django.db.models import Exists, Model, OuterRef, QuerySet

from samplewise.files.leftovers import delete_on_commit
from samplewise.jobs.claim import Claim, ClaimLost, Writing
from surveys.imports.models import Import
from surveys.imports.writing import BATCH
from surveys.interviews.models import Response, Revision
from surveys.questionnaire.models import Question, Variable
from surveys.waves.models import Case, Respondent


def clear_after(claim: Claim, batch: Import, clear: Callable[[Writing, Import], None]) -> None:
    """What a try that is ending badly has written. If another worker has the job now, the rows are that one's."""
    with suppress(ClaimLost):
        clear(partial(claim.undoing, batch), batch)


def clear_hidden(writing: Writing, batch: Import) -> None:
    def still_abandoned() -> bool:
        """If someone has started it again meanwhile, its rows are that job's business."""
        return Import.objects.filter(pk=batch.pk, job=batch.job_id, visible=False).select_for_update().exists()

    def in_batches(rows: QuerySet[Any], *dependants: tuple[type[Model], str]) -> None:
        while ids := list(rows.values_list("pk", flat=True)[:BATCH]):
            with writing():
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
    with writing():
        if not still_abandoned():
            return
        for wave in waves:
            wave.designs.all().delete()
            wave.delete()
        named = list(Question.objects.filter(version__in=batch.versions.all()).values_list("variable", flat=True))
        batch.versions.all().delete()
        Variable.objects.filter(~Exists(Question.objects.filter(variable=OuterRef("pk"))), pk__in=named).delete()
        for file in files:
            delete_on_commit(file.name)


def _delete(model: type[Model], column: str, ids: list[int]) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {model._meta.db_table} WHERE {column} IN ({', '.join(['%s'] * len(ids))})", ids)
