"""Bringing data sets in, and naming them."""

from collections.abc import Mapping
from importlib.metadata import version
from pathlib import PurePath
from typing import Any

import pandas as pd
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction

from analysis.datasets.access import dataset_to_use, datasets_of
from analysis.datasets.models import Dataset
from samplestats.core.registry import Method
from samplewise.accounts.models import User
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.tables import Table
from samplewise.uploads.models import Upload
from samplewise.uploads.services import receive, start_reading, store_table


def upload_dataset(
    *, team_id: int, by: User, file: "File[bytes]", name: str = "", options: Mapping[str, Any] | None = None
) -> Dataset:
    """Store the file and queue its reading."""
    upload = receive(team_id=team_id, by=by, file=file, options=options or {})
    with transaction.atomic():
        dataset = _create(upload, name=name or PurePath(upload.filename).stem)
        start_reading(upload, by=by, page=dataset.get_absolute_url())
    return dataset


def simulated_dataset(*, team_id: int, by: User, name: str, frame: pd.DataFrame, example: str = "") -> Dataset:
    """A data set that is ready at once, since it has no file to be read."""
    stored = Table(frame).to_parquet()
    upload = receive(team_id=team_id, by=by, file=ContentFile(stored, "simulated.parquet"), options={})
    store_table(upload, Table.from_parquet(stored))
    with transaction.atomic():
        return _create(upload, name=f"{name} (simulated)", example=example)


def example_dataset(*, team_id: int, by: User, method: Method) -> Dataset | None:
    """The data of the method's example, if it has any. A team gets them once."""
    if method.example.data is None:
        return None
    mark = f"{method.name} {version('samplewise')}"
    return datasets_of(by, team_id).filter(example=mark).first() or simulated_dataset(
        team_id=team_id, by=by, name=f"Example: {method.title}", frame=method.example.data(), example=mark
    )


def _create(upload: Upload, *, name: str, example: str = "") -> Dataset:
    upload.save()
    dataset = Dataset.objects.create(team=upload.team, by=upload.by, name=name[:200], upload=upload, example=example)
    trail.record("dataset.added", dataset, by=upload.by, team=upload.team_id)
    return dataset


@transaction.atomic
def rename_dataset(*, dataset_id: int, by: User, name: str) -> Dataset:
    dataset = dataset_to_use(by, dataset_id, lock=True)
    before, dataset.name = dataset.name, name
    dataset.save(update_fields=["name"])
    trail.record("dataset.renamed", dataset, by=by, team=dataset.team_id, before=before)
    return dataset


def check_ready(dataset: Dataset) -> None:
    job = dataset.upload.job
    if dataset.upload.ready or job is None:
        return
    if job.active:
        raise Conflict(f'The data set "{dataset}" is still being read. Try again when job {job.pk} is done.')
    raise Conflict(f'The data set "{dataset}" is not ready. {job.error or "Its reading was cancelled."}')
