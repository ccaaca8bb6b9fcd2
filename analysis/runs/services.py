"""Starting runs."""

import json
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any
from uuid import UUID, uuid4

import pandas as pd
from django.db import transaction

import samplestats
from analysis.datasets.access import dataset_to_use
from analysis.datasets.models import Dataset
from analysis.datasets.services import check_ready, example_dataset
from analysis.runs.access import run_to_edit
from analysis.runs.handling import Handling, with_design, with_labels
from analysis.runs.job import run_job
from analysis.runs.models import Run
from samplestats import InputError
from samplestats.core import kinds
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
    checked, handling = _checked(method, params, dataset, team_id, unweighted=unweighted)
    fields = {
        "by": by,
        "title": _title(method, checked),
        "method": method.name,
        "params_json": json.dumps(checked),
        "dataset": dataset,
        "table_file": dataset.table_file.name if dataset else "",
        "source_table_file": dataset.source_table_file.name if dataset and dataset.steps else "",
        "steps_json": json.dumps(dataset.steps if dataset else []),
        "handling_json": handling.model_dump_json(),
        "library_version": version("samplewise"),
    }
    run, new = Run.objects.get_or_create(team_id=team_id, key=key or uuid4(), defaults=fields)
    if new:
        refuse_if_crowding(by)
        return queue_run(run)
    drawn = {"seed": run.params["seed"]} if "seed" in run.params and params.get("seed") is None else {}
    if (run.method, run.dataset_id, run.params) != (method.name, dataset_id, json.loads(json.dumps(checked | drawn))):
        raise Conflict(f"That key belongs to analysis {run.pk}, which differs from this one. Use a new key.")
    return run


def start_example(*, team_id: int, by: User, method: Method) -> Run:
    dataset = example_dataset(team_id=team_id, by=by, method=method)
    dataset_id = dataset.pk if dataset else None
    return start_run(team_id=team_id, by=by, method=method, params=method.example.params, dataset_id=dataset_id)


@transaction.atomic
def repeat_run(*, run_id: int, by: User) -> Run:
    """A new run with the same table, parameters and seed."""
    earlier = run_to_edit(by, run_id, lock=True)
    frozen = ("team_id", "title", "method", "params_json", "dataset", "steps_json", "handling_json")
    same = {name: getattr(earlier, name) for name in frozen}
    same |= {"table_file": earlier.table_file.name, "source_table_file": earlier.source_table_file.name}
    run = Run.objects.create(**same, by=by, library_version=version("samplewise"))
    refuse_if_crowding(by)
    return queue_run(run)


def _checked(
    method: Method, params: Mapping[str, Any], dataset: Dataset | None, team_id: int, *, unweighted: bool
) -> tuple[dict[str, Any], Handling]:
    columns = None
    if dataset:
        if dataset.team_id != team_id:
            raise InputError("dataset", "belongs to another of your teams.")
        check_ready(dataset)
        columns = pd.DataFrame(columns=[column["name"] for column in dataset.columns])
    try:
        method.check_data(columns)
    except InputError as error:
        raise InputError("dataset", error.problem) from None
    # Defaults are kept too, since a later release may have others.
    defaults = {name: each.default for name, each in method.parameters.items() if not each.required}
    given = {name: value for name, value in params.items() if value is not None}
    given, handling = with_design(method, given, dataset, unweighted=unweighted)
    checked = method.check(defaults | given, columns)
    if dataset:
        checked, handling.labelled = with_labels(method, checked, dataset)
    return checked, handling


def _title(method: Method, params: Mapping[str, Any]) -> str:
    """The method's title, with the first column that it works on."""
    for name, value in params.items():
        if isinstance(method.parameters[name].kind, kinds.Column) and value:
            return f"{method.title}: {value if isinstance(value, str) else ', '.join(value)}"[:200]
    return method.title


def queue_run(run: Run) -> Run:
    queue = Queue.LONG if run.dataset and run.dataset.rows * len(run.dataset.columns) > QUICK_CELLS else Queue.SHORT
    page = run.get_absolute_url()
    run.job = enqueue(run_job, run.pk, by=run.by, team=run.team_id, title=run.title, page=page, queue=queue)
    run.save(update_fields=["job"])
    trail.record("analysis.started", run, by=run.by, team=run.team_id, method=run.method)
    return run
