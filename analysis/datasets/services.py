"""Bringing data sets in, changing their steps, and naming them."""

from collections.abc import Mapping
from importlib.metadata import version
from pathlib import PurePath
from typing import Any

import pandas as pd
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.http import Http404

from analysis.datasets.access import dataset_to_use, datasets_of
from analysis.datasets.building import prepare, steps_job, view_job
from analysis.datasets.design import SurveyDesign
from analysis.datasets.models import Dataset
from analysis.datasets.sources.standing import View
from analysis.datasets.steps import Retype, read_step
from samplestats import InputError
from samplestats.core.registry import Method
from samplewise.accounts.access import team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.jobs.kinds import JobKind
from samplewise.jobs.models import Queue
from samplewise.jobs.services import enqueue
from samplewise.tables import Table
from samplewise.uploads.services import QUICK_BYTES, receive, start_reading

MOST_STEPS = 100
_QUICK_SOURCE_BYTES = QUICK_BYTES // 5
"""Stored tables are compressed."""


def upload_dataset(
    *, team_id: int, by: User, file: "File[bytes]", name: str = "", options: Mapping[str, Any] | None = None
) -> Dataset:
    """Store the file and queue its reading."""
    upload = receive(team_id=team_id, by=by, file=file, options=options or {})
    with transaction.atomic():
        upload.save()
        dataset = _added(Dataset(team=upload.team, by=by, name=name or PurePath(upload.filename).stem, upload=upload))
        start_reading(upload, by=by, page=dataset.get_absolute_url())
    return dataset


def paste_dataset(
    *, team_id: int, by: User, cells: str, name: str = "", options: Mapping[str, Any] | None = None
) -> Dataset:
    """Text is read as a file of it would be."""
    file, options = ContentFile(cells.encode(), "Pasted cells.txt"), {**(options or {}), "encoding": "utf-8"}
    return upload_dataset(team_id=team_id, by=by, file=file, name=name, options=options)


@transaction.atomic
def view_dataset(*, team_id: int, by: User, view: View, name: str = "") -> Dataset:
    """Queue the first reading of a view of waves or inspections."""
    team = team_for(by, team_id, EDITORS)
    view.check(team_id)
    dataset = _added(Dataset(team=team, by=by, name=name or view.title(team_id), view=view.model_dump(mode="json")))
    return _queue(dataset, view_job, by=by, title=f"Read {dataset}")


def frame_dataset(*, team_id: int, by: User, name: str, frame: pd.DataFrame, example: str = "") -> Dataset:
    """A data set that is ready at once, since it has no file to be read."""
    dataset = Dataset(team=team_for(by, team_id, EDITORS), by=by, name=name, example=example)
    prepare(dataset, Table.from_parquet(Table(frame).to_parquet()), is_new=True)
    with transaction.atomic():
        return _added(dataset)


def simulated_dataset(*, team_id: int, by: User, name: str, frame: pd.DataFrame, example: str = "") -> Dataset:
    return frame_dataset(team_id=team_id, by=by, name=f"{name} (simulated)", frame=frame, example=example)


def example_dataset(*, team_id: int, by: User, method: Method) -> Dataset | None:
    """The data of the method's example, if it has any. A team gets them once, or again after changing them."""
    if method.example.data is None:
        return None
    mark = f"{method.name} {version('samplewise')}"
    unchanged = (each for each in datasets_of(by, team_id).filter(example=mark) if each.ready and not each.steps)
    return next(unchanged, None) or simulated_dataset(
        team_id=team_id, by=by, name=f"Example: {method.title}", frame=method.example.data(), example=mark
    )


def _added(dataset: Dataset) -> Dataset:
    dataset.name = dataset.name[:200]
    dataset.save()
    trail.record("dataset.added", dataset, by=dataset.by, team=dataset.team_id)
    return dataset


@transaction.atomic
def refresh_dataset(*, dataset_id: int, by: User) -> Dataset:
    """Queue a new reading of a view's source. Earlier analyses keep the table that they ran on."""
    dataset = _idle(dataset_to_use(by, dataset_id, lock=True))
    if not dataset.view:
        raise Conflict(f'The data set "{dataset}" is not a view, so it has no source that could move on.')
    dataset.wanted_steps = dataset.steps
    trail.record("dataset.refreshed", dataset, by=by, team=dataset.team_id)
    return _queue(dataset, view_job, by=by, title=f"Bring {dataset} up to date")


@transaction.atomic
def add_step(*, dataset_id: int, by: User, step: Mapping[str, Any]) -> Dataset:
    """Check what can be checked without the rows, and queue the rest."""
    dataset = dataset_to_use(by, dataset_id, lock=True)
    check_ready(dataset)
    (new := read_step(step)).check(dataset.head())
    if len(dataset.steps) >= MOST_STEPS:
        raise Conflict(f"A data set takes {MOST_STEPS} steps. Remove some, or join filters with and.")
    if any(each["id"] == new.id for each in dataset.steps):
        raise Conflict(f"The data set has a step {new.id} already.")
    if isinstance(new, Retype) and dataset.design and new.column in SurveyDesign(**dataset.design).columns:
        raise InputError("column", f'"{new.column}" is part of the survey\'s design. Add a column by formula instead.')
    dataset.wanted_steps = [*dataset.steps, new.model_dump(mode="json")]
    trail.record("dataset.step_added", dataset, by=by, team=dataset.team_id, step=new.kind)
    return _queue(dataset, steps_job, by=by, title=f"Add a step to {dataset}")


@transaction.atomic
def remove_step(*, dataset_id: int, by: User, step_id: str) -> Dataset:
    dataset = _idle(dataset_to_use(by, dataset_id, lock=True))
    dataset.wanted_steps = [step for step in dataset.steps if step["id"] != step_id]
    if dataset.wanted_steps == dataset.steps:
        raise Http404
    trail.record("dataset.step_removed", dataset, by=by, team=dataset.team_id)
    return _queue(dataset, steps_job, by=by, title=f"Remove a step from {dataset}")


def _queue(dataset: Dataset, kind: JobKind, *, by: User, title: str) -> Dataset:
    quick = kind is steps_job and dataset.source_table_file.size <= _QUICK_SOURCE_BYTES
    queue, page = Queue.SHORT if quick else Queue.LONG, dataset.get_absolute_url()
    dataset.job = enqueue(kind, dataset.pk, by=by, team=dataset.team_id, title=title, page=page, queue=queue)
    dataset.save(update_fields=["job", "wanted_steps"])
    return dataset


@transaction.atomic
def rename_dataset(*, dataset_id: int, by: User, name: str) -> Dataset:
    dataset = dataset_to_use(by, dataset_id, lock=True)
    before, dataset.name = dataset.name, name
    dataset.save(update_fields=["name"])
    trail.record("dataset.renamed", dataset, by=by, team=dataset.team_id, before=before)
    return dataset


def _idle(dataset: Dataset) -> Dataset:
    if (job := dataset.latest_job) and job.active:
        raise Conflict(f'The data set "{dataset}" is still being read. Try again when job {job.pk} is done.')
    return dataset


def check_ready(dataset: Dataset) -> None:
    if not _idle(dataset).has_table:
        error = dataset.latest_job and dataset.latest_job.error
        raise Conflict(
            f'The data set "{dataset}" is not ready. {error or dataset.problem or "Its reading was cancelled."}'
        )
