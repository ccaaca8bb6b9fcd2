"""The job that checks a file and stores its responses. They are hidden until the last one is written."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import islice

from samplestats import InputError
from samplestats.core.progress import report, stage
from samplewise.audit import trail
from samplewise.erasure import Step
from samplewise.jobs.claim import Claim, ClaimLost, Writing
from samplewise.jobs.kinds import job_kind
from surveys.imports.clearing import clear_after
from surveys.imports.models import Import
from surveys.interviews.models import Response
from surveys.openrosa.models import Submission
from surveys.questionnaire.engine import form_of
from surveys.wave_imports.checking import Checker
from surveys.wave_imports.erased import erased_before
from surveys.wave_imports.files import read_sheets
from surveys.wave_imports.report import Report, Settings
from surveys.wave_imports.versions import refuse_other_versions
from surveys.wave_imports.writing import Writer
from surveys.waves.models import Wave

BATCH = 500


@job_kind("survey.wave_import", time_limit=timedelta(hours=2))
def wave_import_job(claim: Claim) -> None:
    batch = Import.objects.select_related("survey", "upload", "into").get(pk=claim.job.subject_id)
    assert batch.into
    # A worker that was killed could not clear up after itself. A wave has one import under way at a time.
    for earlier in Import.objects.filter(into=batch.into, visible=False).defer("report"):
        _clear_hidden(claim.writing, earlier)
    try:
        _import(claim, batch, batch.into)
    except (Exception, ClaimLost):
        clear_after(claim, batch, _clear_hidden)
        raise


def _import(claim: Claim, batch: Import, wave: Wave) -> None:
    form, found = form_of(wave.version_id), Report()
    with stage(0, 0.1, "Reading the file"):
        refuse_other_versions(sheets := read_sheets(batch.upload, batch.survey, form), wave)
        checker = Checker(sheets, form, Settings(**batch.layout), found)
        erased, steps = erased_before(batch, checker)
    writer, entries, done = Writer(claim, batch, wave, found), checker.entries(without=erased), 0
    while part := list(islice(entries, BATCH)):
        writer.write(part)
        report(0.1 + 0.9 * (done := done + len(part)) / len(checker.main), "Checking the rows")
    batch.report, batch.notes = found.model_dump(), checker.notes
    if found.error_count:
        with claim.writing():
            _save_report(batch, steps)
        first, more = found.errors[0], found.error_count - 1
        rest = f" The report has {more:,} more." if more else ""
        raise InputError(None, f"Nothing was imported. See {first.place}, {first.column}: {first.message}{rest}")
    if skipped := done - writer.written:
        batch.notes.append(f"Left out {skipped:,} row{'s' * (skipped > 1)} that the wave already has.")
    with claim.finishing():
        if not Wave.objects.select_for_update(no_key=True).get(pk=wave.pk).is_open:
            raise InputError(None, f"{wave.name} was closed meanwhile. Reopen it, and import the file again.")
        batch.visible, batch.rows = True, writer.written
        batch.save(update_fields=["visible", "rows"])
        _save_report(batch, steps)
        wave.touch(counted=batch.rows)
        trail.record("import.finished", batch, by=claim.job.by, team=batch.survey.team_id, rows=batch.rows)


def _save_report(batch: Import, erasing: Sequence[Step]) -> None:
    """Only now may the file lose rows: a job that starts again must number them as the sender's copy does."""
    batch.save(update_fields=["report", "notes"])
    for step in erasing:
        step()


def _clear_hidden(writing: Writing, batch: Import) -> None:
    hidden = Response.objects.filter(wave=batch.into_id, batch=batch, batch__visible=False)
    while ids := list(hidden.values_list("pk", flat=True)[:BATCH]):
        with writing():
            # What a device sent under one of their ids is waiting for an editor, and must not go with them.
            Submission.objects.filter(response__in=ids).update(response=None)
            Response.objects.filter(pk__in=ids).delete()
