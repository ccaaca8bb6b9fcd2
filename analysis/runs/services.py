"""Starting runs."""

import json
from collections.abc import Mapping
from datetime import timedelta
from importlib.metadata import version
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.utils import timezone

import samplestats
from analysis.datasets.access import dataset_to_use
from analysis.datasets.models import Dataset
from analysis.datasets.services import check_ready, example_dataset
from analysis.datasets.sources.standing import is_outdated
from analysis.runs.access import run_to_edit
from analysis.runs.freezing import FROZEN, frozen
from analysis.runs.job import run_job
from analysis.runs.models import Run
from samplestats import InputError
from samplestats.core.parameters import suggest
from samplestats.core.registry import Method
from samplewise.accounts.access import team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.jobs.crowding import refuse_if_crowding
from samplewise.jobs.models import Queue
from samplewise.jobs.services import enqueue

QUICK_CELLS = 2_000_000


def known_method(name: str) -> Method:
    if method := samplestats.find_method(name):
        return method
    names = [each.name for each in samplestats.all_methods()]
    raise InputError("method", f'is "{name}", which is not a method. {suggest(name, names)}')


@transaction.atomic
def start_run(
    *,
    team_id: int,
    by: User,
    method: Method,
    params: Mapping[str, Any],
    dataset_id: int | None = None,
    key: UUID | None = None,
    unweighted: bool = False,
) -> Run:
    """Check what can be checked without the rows, and queue the run. With a `key` it is safe to repeat.

    A survey's weights and design go along, unless the rows are to be analysed `unweighted`.
    """
    team_for(by, team_id, EDITORS)
    dataset = None if dataset_id is None else dataset_to_use(by, dataset_id, lock=True)
    fields = frozen(method, params, dataset, team_id, unweighted=unweighted)
    fields |= {"by": by, "method": method.name, "dataset": dataset, "library_version": version("samplewise")}
    run, new = Run.objects.get_or_create(team_id=team_id, key=key or uuid4(), defaults=fields)
    if new:
        refuse_if_crowding(by)
        return queue_run(run)
    drawn = {"seed": run.params["seed"]} if "seed" in run.params and params.get("seed") is None else {}
    if (run.method, run.dataset_id, run.params) != (method.name, dataset_id, json.loads(fields["params_json"]) | drawn):
        raise Conflict(f"That key belongs to analysis {run.pk}, which differs from this one. Use a new key.")
    return run


def start_example(*, team_id: int, by: User, method: Method) -> Run:
    dataset = example_dataset(team_id=team_id, by=by, method=method)
    dataset_id = dataset.pk if dataset else None
    return start_run(team_id=team_id, by=by, method=method, params=method.example.params, dataset_id=dataset_id)


@transaction.atomic
def repeat_run(*, run_id: int, by: User) -> Run:
    """A new run with the same table, parameters and seed."""
    run = _copy(run_to_edit(by, run_id, lock=True), by)
    run.save()
    refuse_if_crowding(by)
    return queue_run(run)


@transaction.atomic
def run_on_latest(*, run_id: int, by: User) -> Run:
    """A new run with the same parameters and seed on the data set as it is now. Its job updates a view first."""
    earlier = run_to_edit(by, run_id)
    if earlier.dataset_id is None:
        raise Conflict("This analysis has no data set, so there are no later data to run it on.")
    check_ready(dataset := dataset_to_use(by, earlier.dataset_id, lock=True))
    run = _awaiting_data(earlier, dataset, by)
    refuse_if_crowding(by)
    return queue_run(run)


def keep_current(run: Run) -> None:
    """Repeat a run whose data have moved on. Each repeat stores a table, so they are a day apart."""
    # It is looked at before its lock is taken, so that an idle sweeper writes nothing.
    if run.dataset and _may_follow(run, run.dataset) and has_later_data(run):
        with transaction.atomic():
            dataset = Dataset.objects.select_for_update(no_key=True).filter(pk=run.dataset.pk).first()
            if dataset and _may_follow(run, dataset):
                queue_run(_awaiting_data(run, dataset, run.by), asked=False)


def _may_follow(run: Run, dataset: Dataset) -> bool:
    """With other steps it would be another analysis."""
    lately = dataset.runs.filter(original=run.series, created_at__gt=timezone.now() - timedelta(days=1))
    return dataset.steps == json.loads(run.steps_json) and dataset.ready and not lately.exists()


def _awaiting_data(earlier: Run, dataset: Dataset, by: User) -> Run:
    run = _copy(earlier, by)
    run.dataset, run.table_file, run.source_table_file = dataset, "", ""
    run.save()
    return run


def has_later_data(run: Run) -> bool:
    dataset = run.dataset
    return bool(dataset and run.table_file and (run.table_file.name != dataset.table_file.name or is_outdated(dataset)))


def _copy(run: Run, by: User) -> Run:
    same = Run.objects.values("team_id", "method", "dataset_id", *FROZEN).get(pk=run.pk)
    return Run(**same, by=by, original=run.series, library_version=version("samplewise"))


def queue_run(run: Run, *, asked: bool = True) -> Run:
    dataset = run.dataset
    slow = dataset and (dataset.rows * len(dataset.columns) > QUICK_CELLS or (run.awaits_data and is_outdated(dataset)))
    queue = Queue.LONG if slow else Queue.SHORT
    page = run.get_absolute_url()
    run.job = enqueue(run_job, run.pk, by=run.by, team=run.team_id, title=run.title, page=page, queue=queue)
    run.save(update_fields=["job"])
    trail.record("analysis.started", run, by=run.by if asked else None, team=run.team_id, method=run.method)
    return run
