"""Deleting runs, and data sets with the runs that hold their rows."""

from collections.abc import Iterable

from django.db import transaction

from analysis.datasets.access import dataset_to_use
from analysis.runs.access import run_to_edit
from samplewise.accounts.models import User
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.files.leftovers import delete_on_commit
from samplewise.jobs.models import Job
from samplewise.uploads.services import discard_upload, release_table


@transaction.atomic
def delete_run(*, run_id: int, by: User) -> None:
    run = run_to_edit(by, run_id, lock=True)
    _check_ended([run.job])
    trail.record("analysis.deleted", run, by=by, team=run.team_id)
    run.delete()
    _remove_files([run.result_file.name, run.short_result_file.name])
    release_table(run.table_file.name)
    release_table(run.source_table_file.name)


@transaction.atomic
def delete_dataset(*, dataset_id: int, by: User) -> None:
    dataset = dataset_to_use(by, dataset_id, lock=True)
    upload, runs = dataset.upload, list(dataset.runs.select_related("job"))
    _check_ended([dataset.latest_job, *(run.job for run in runs)])
    trail.record("dataset.deleted", dataset, by=by, team=dataset.team_id, analyses=len(runs))
    for run in runs:
        _remove_files(f.name for f in (run.table_file, run.source_table_file, run.result_file, run.short_result_file))
    _remove_files([dataset.table_file.name, dataset.source_table_file.name])
    dataset.runs.all().delete()
    dataset.delete()
    if upload:
        discard_upload(upload)


def _check_ended(jobs: Iterable[Job | None]) -> None:
    for job in jobs:
        if job and job.active:
            raise Conflict(f'"{job}" is still at work. Wait for it to end, or cancel it, and then delete.')


def _remove_files(names: Iterable[str | None]) -> None:
    for name in set(filter(None, names)):
        delete_on_commit(name)
