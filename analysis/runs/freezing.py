"""Fixing all that decides a run's result."""

import json
from collections.abc import Mapping
from typing import Any

import pandas as pd
from django.utils import timezone

from analysis.datasets.models import Dataset
from analysis.datasets.services import check_ready
from analysis.runs.censoring import check_status, marks_in
from analysis.runs.handling import Handling, with_design, with_labels
from samplestats import InputError
from samplestats.core import kinds
from samplestats.core.registry import Method
from samplewise.methods.censoring import with_marks

FROZEN = ("params_json", "table_file", "source_table_file", "steps_json", "handling_json", "frozen_at", "title")


def frozen(
    method: Method, params: Mapping[str, Any], dataset: Dataset | None, team_id: int, *, unweighted: bool
) -> dict[str, Any]:
    """A run's `FROZEN` fields, on the data set as it is now. Hold its lock."""
    checked, handling = _checked(method, params, dataset, team_id, unweighted=unweighted)
    return {
        "params_json": json.dumps(checked),
        "table_file": dataset.table_file.name if dataset else "",
        "source_table_file": dataset.source_table_file.name if dataset and dataset.steps else "",
        "steps_json": json.dumps(dataset.steps if dataset else []),
        "handling_json": handling.model_dump_json(),
        "frozen_at": timezone.now(),
        "title": _title(method, checked),
    }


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
    if dataset:
        marked = with_marks(method, given, marks_in(dataset), [column["name"] for column in dataset.columns])
        handling.filled += [name for name in marked.params if name not in given]
        handling.notes += marked.notes
        given = marked.params
    checked = method.check(defaults | given, columns)
    if dataset:
        check_status(method, checked, dataset)
        checked, handling.labelled = with_labels(method, checked, dataset)
    return checked, handling


def _title(method: Method, params: Mapping[str, Any]) -> str:
    """The method's title, with its model or the first column that it works on."""
    if method.area != "inference" and str(formula := params.get("formula", "")).partition("~")[0]:
        return f"{method.title}{_family(method, params)}: {formula}".replace("\0", "")[:200]
    for name, value in params.items():
        if isinstance(method.parameters[name].kind, kinds.Column) and value:
            return f"{method.title}: {value if isinstance(value, str) else ', '.join(value)}"[:200]
    return method.title


def _family(method: Method, params: Mapping[str, Any]) -> str:
    """What tells runs of one formula apart: the " (Poisson)" that ends the label "A count (Poisson)"."""
    family = method.parameters.get("family")
    if not family or not isinstance(family.kind, kinds.Choice) or params.get("family") in (None, family.default):
        return ""
    return "".join(family.kind.options[params["family"]].partition(" (")[1:])
