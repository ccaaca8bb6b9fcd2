"""Carrying out a run."""

import time
from dataclasses import replace
from importlib.metadata import version

from django.core.files.base import ContentFile

import samplestats
from analysis.datasets.building import bring_up_to_date
from analysis.datasets.models import Dataset
from analysis.datasets.sources.standing import is_outdated
from analysis.runs.freezing import frozen
from analysis.runs.models import Run
from analysis.runs.small_cells import has_group_of_one
from samplestats.core.progress import Progress, report, stage
from samplestats.core.registry import Method
from samplewise.errors import Conflict
from samplewise.jobs.claim import Claim
from samplewise.jobs.kinds import job_kind
from samplewise.jobs.models import Queue
from samplewise.jobs.services import move_to_long_queue

SHORT_SECONDS = 3.0
_ROWS_FOR_PAGES = 1_000


@job_kind("analysis.run")
def run_job(claim: Claim) -> None:
    run = Run.objects.get(pk=claim.job.subject_id)
    if (method := samplestats.find_method(run.method)) is None:
        raise Conflict(f"This release has no method {run.method}.")
    if run.awaits_data:
        _freeze_on_latest(run, method, claim)
    report(0, "Reading the data")
    data = run.data()
    with samplestats.reporting_to(_watching_the_time(claim)), stage(0, 0.95, "Computing"):
        result = method.function(data=data, **run.params)
    result = replace(result, notes=[*run.handling.notes, *result.notes])
    report(0.95, "Drawing the charts")
    run.result_file.save("result", ContentFile(result.to_json().encode()), save=False)
    if (short := result.shortened(_ROWS_FOR_PAGES)).cut_from:
        run.short_result_file.save("result", ContentFile(short.to_json().encode()), save=False)
    run.summary = result.summary.replace("\0", "")  # PostgreSQL cannot store NUL.
    run.library_version = version("samplewise")
    run.for_editors_alone = data is not None and not run.survey_id and has_group_of_one(method, run.params, data)
    with claim.finishing(run.result_file, run.short_result_file):
        run.save(update_fields=["result_file", "short_result_file", "summary", "library_version", "for_editors_alone"])


def _freeze_on_latest(run: Run, method: Method, claim: Claim) -> None:
    assert run.dataset
    if is_outdated(run.dataset):
        bring_up_to_date(run.dataset, claim)
    with claim.writing():
        dataset = Dataset.objects.select_for_update(no_key=True).get(pk=run.dataset.pk)
        fields = frozen(method, run.asked, dataset, run.team_id, unweighted=run.handling.unweighted)
        Run.objects.filter(pk=run.pk).update(**fields)
        run.refresh_from_db()


def _watching_the_time(claim: Claim) -> Progress:
    """Only running shows how slow a run is. One that is far from done gives way to the quick work behind it."""
    started = time.monotonic()

    def watch(fraction: float, doing: str) -> None:
        claim.report(fraction, doing)
        spent = time.monotonic() - started
        much_is_left = spent * (1 - fraction) > SHORT_SECONDS * fraction
        if claim.job.queue == Queue.SHORT and spent > SHORT_SECONDS and much_is_left:
            move_to_long_queue(claim)

    return watch
