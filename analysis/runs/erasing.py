"""Taking an erased person out of data sets, and out of the analyses that froze them."""

from functools import partial

from django.utils import timezone

from analysis.datasets.models import Dataset
from analysis.runs.services import queue_run
from samplewise.erasure import Person, Step, delete_on_commit, without_rows
from samplewise.jobs.models import ACTIVE, Job, Status


def purge_datasets(person: Person) -> list[Step]:
    steps: list[Step] = []
    for dataset in Dataset.objects.filter(team=person.team_id, example="").select_related("upload"):
        if dataset.upload.ready:
            table = dataset.upload.table()
            if found := without_rows(dataset.upload, table, person.rows_in(table.frame), person.rows_in):
                steps += [*found, partial(_run_again, dataset)]
    return steps


def _run_again(dataset: Dataset) -> None:
    """A result can show single rows, so each is worked out anew without the person."""
    for run in dataset.runs.all():
        Job.objects.filter(pk=run.job_id or 0, status__in=ACTIVE).update(
            status=Status.CANCELLED, finished_at=timezone.now()
        )
        delete_on_commit(run.table_file.name)
        delete_on_commit(run.result_file.name)
        run.table_file, run.result_file, run.summary = dataset.upload.table_file.name, "", ""
        run.save()
        queue_run(run)
