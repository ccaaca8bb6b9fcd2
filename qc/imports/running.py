"""The job that checks a file, writes its lots hidden and in batches, and then shows them all at once."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial

from django.db import IntegrityError
from django.db.models import Case, ProtectedError, Q, Value, When

from qc.catalog.models import DefectType
from qc.imports.building import Builder, Built
from qc.imports.columns import Cells
from qc.lots.models import Decision, DefectTally, Inspection, Item, Lot, LotImport, Status
from qc.lots.signals import verdicts_changed
from samplestats import InputError
from samplestats.core.progress import report, stage
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.jobs import models as jobs
from samplewise.jobs.claim import Claim, ClaimLost, Writing
from samplewise.jobs.kinds import job_kind
from samplewise.tables.notes import listed
from samplewise.uploads.services import read_original

BATCH = 2000


@job_kind("lots.import", time_limit=timedelta(hours=1))
def import_job(claim: Claim) -> None:
    batch = LotImport.objects.select_related("team", "upload", "plan__current").get(pk=claim.job.subject_id)
    _clear_hidden(claim.writing, batch)
    with stage(0, 0.1, "Reading the file"):
        builder = Builder(batch, _cells(batch), claim.job.by)
    # The whole file is checked first, so that a refusal leaves not even a new supplier behind.
    rows = 0
    for _, items, _ in builder.lots():
        rows += len(items) or 1
        report(0.1 + 0.3 * rows / builder.cells.count, "Checking the rows")
    _note_unused(claim, batch, builder.cells.unread)
    try:
        with _new_things(claim, builder):
            _write_all(claim, builder)
    except IntegrityError:
        raise Conflict("Someone added one of this file's lots, parts or suppliers meanwhile. Try again.") from None


def _cells(batch: LotImport) -> Cells:
    upload = batch.upload
    cells = Cells(read_original(upload), batch.columns)
    if not cells.misread:
        return cells
    upload.options["text_columns"] = [*upload.options.get("text_columns", ()), *cells.misread]
    return Cells(read_original(upload), batch.columns)


def _note_unused(claim: Claim, batch: LotImport, unused: list[str]) -> None:
    expected, batch.unused_columns = batch.unused_columns, unused
    with claim.writing():
        batch.save(update_fields=["unused_columns"])
    if expected is not None and (news := [name for name in unused if name not in expected]):
        remedy = "Correct the file, or go on without them."
        raise InputError(None, f"These columns are not used: {listed(news)}. {remedy}")


@contextmanager
def _new_things(claim: Claim, builder: Builder) -> Iterator[None]:
    """Store the file's new parts, suppliers and defect types. If it then fails or is cancelled, take all back."""
    with claim.writing():
        for thing in builder.new:
            thing.save()
    try:
        yield
    except (Exception, ClaimLost):
        _clear_hidden(partial(claim.undoing, builder.batch), builder.batch)
        for thing in reversed(builder.new):
            with suppress(ProtectedError), claim.undoing(builder.batch):  # Someone may have put it to use meanwhile.
                thing.delete()
        raise


def _write_all(claim: Claim, builder: Builder) -> None:
    batch = builder.batch
    waiting: list[Built] = []
    rows = written = batch.lot_count = batch.item_count = 0
    for lot, items, tallies in builder.lots():
        waiting.append((lot, items, tallies))
        rows += len(items) or 1
        batch.lot_count += 1
        batch.item_count += len(items)
        if rows - written >= BATCH or rows == builder.cells.count:
            _write(claim, waiting)
            waiting, written = [], rows
            report(0.4 + 0.6 * rows / builder.cells.count, "Storing the lots")
    with claim.finishing():
        undecided = When(decision=Decision.CONTINUE, then=Value(Status.OPEN))
        batch.lots.update(status=Case(undecided, default=Value(Status.DECIDED)))
        batch.save(update_fields=["lot_count", "item_count"])
        for thing in builder.new:
            noun = "defect_type" if isinstance(thing, DefectType) else thing._meta.model_name
            trail.record(f"{noun}.created", thing, by=claim.job.by, team=batch.team_id)
        trail.record("lots.imported", batch, by=claim.job.by, team=batch.team_id, lots=batch.lot_count)
        verdicts_changed.send(Lot, team_id=batch.team_id, lots=batch.lots.decided())


def _write(claim: Claim, built: list[Built]) -> None:
    lots = [lot for lot, _, _ in built]
    for lot in lots:
        lot.status = Status.IMPORTING
        for inspection in lot.tests:
            inspection.lot = lot
    with claim.writing():
        Lot.objects.bulk_create(lots)
        Inspection.objects.bulk_create(inspection for lot in lots for inspection in lot.tests)
        DefectTally.objects.bulk_create(tally for _, _, tallies in built for tally in tallies)
    items = [item for _, own, _ in built for item in own]
    for start in range(0, len(items), BATCH):
        with claim.writing():
            Item.objects.bulk_create(items[start : start + BATCH])


def _clear_hidden(writing: Writing, batch: LotImport) -> None:
    """This import's, and those of the team's earlier ones whose workers were killed."""
    abandoned = Q(source=batch) | ~Q(source__job__status__in=jobs.ACTIVE)
    hidden = Lot.objects.filter(abandoned, team=batch.team, status=Status.IMPORTING)
    while ids := list(hidden.values_list("pk", flat=True)[:50]):
        with writing():
            hidden.filter(pk__in=ids).delete()
