"""Carrying out a run."""

import time
from dataclasses import replace
from importlib.metadata import version

from django.core.files.base import ContentFile

import samplestats
from analysis.runs.models import Run
from samplestats.core.progress import Progress, report, stage
from samplewise.errors import Conflict
from samplewise.jobs.claim import Claim
from samplewise.jobs.kinds import job_kind
from samplewise.jobs.models import Queue
from samplewise.jobs.services import move_to_long_queue

SHORT_SECONDS = 3.0


@job_kind("analysis.run")
def run_job(claim: Claim) -> None:
    run = Run.objects.get(pk=claim.job.subject_id)
    if (method := samplestats.find_method(run.method)) is None:
        raise Conflict(f"This release has no method {run.method}.")
    report(0, "Reading the data")
    data = run.data()
    with samplestats.reporting_to(_watching_the_time(claim)), stage(0, 0.95, "Computing"):
        result = method.function(data=data, **run.params)
    result = replace(result, notes=[*run.handling.notes, *result.notes])
    report(0.95, "Drawing the charts")
    run.result_file.save("result", ContentFile(result.to_json().encode()), save=False)
    run.summary = result.summary.replace("\0", "")  # PostgreSQL cannot store NUL.
    run.library_version = version("samplewise")
    with claim.finishing(run.result_file):
        run.save(update_fields=["result_file", "summary", "library_version"])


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
