"""A censored column brings its marks or its status along, so that no method takes a limit for a value."""

import re
from collections.abc import Mapping
from typing import Any

from analysis.datasets.limits import Marks
from analysis.datasets.models import Dataset
from analysis.runs.handling import Handling
from samplestats import InputError
from samplestats.core import kinds
from samplestats.core.registry import Method
from samplestats.inference.fitting.status import MOST_STATES, Status, statuses

_FOR_A_LOOK = {"describe", "plot_columns"}


def marks_in(dataset: Dataset | None) -> list[Marks]:
    if dataset is None:
        return []
    names = {column["name"] for column in dataset.columns}
    marked = [Marks.of(step["column"]) for step in dataset.steps if step["kind"] == "censored"]
    return [marks for marks in marked if marks.higher in names]


def censored_defaults(method: Method, dataset: Dataset | None) -> dict[str, Any]:
    """What an empty form starts with."""
    match marks_in(dataset):
        case [marks] if "right_censored" in method.parameters:
            return {"column": marks.column}
        case [marks] if method.name == "survival":
            return {"time": marks.column, "event": marks.exact}
    return {}


def statuses_in(dataset: Dataset) -> dict[str, Status]:
    """The columns of lifetimes, each with the status column whose words make plain which have not ended."""
    states = {each["name"]: found for each in dataset.columns if 0 < len(found := each["levels"] or []) <= MOST_STATES}
    numeric = [each["name"] for each in dataset.columns if each["kind"] == "number"]
    return {name: status for name, status in statuses(numeric, states).items() if status.marks}


def with_marks(method: Method, given: Mapping[str, Any], dataset: Dataset, handling: Handling) -> dict[str, Any]:
    """The parameters with the marks added, which `handling` records. A method that cannot use them is refused."""
    names, params = {column["name"] for column in dataset.columns}, dict(given)
    for marks in marks_in(dataset):
        if (parameter := _naming(method, given, marks.column)) is None:
            continue
        if parameter == "column" and "right_censored" in method.parameters:
            own = {"right_censored": marks.higher} | ({"left_censored": marks.lower} if marks.lower in names else {})
            handling.filled += [name for name in own if name not in given]
            params = own | params
            handling.notes += [
                f'"{params[name]}" was used in place of "{mark}", so other limits count as exact values.'
                for name, mark in own.items()
                if params[name] != mark
            ]
        elif method.name in _FOR_A_LOOK:
            handling.notes.append(f'"{marks.column}" has censored values, which stand here at their limits.')
        elif (method.name, parameter) != ("survival", "time") or marks.lower in names:
            raise InputError(
                parameter,
                f'names "{marks.column}", whose censored values this method would take as exact. Fit a distribution '
                "allows for them. To use the limits as values, add a copy of the column by formula.",
            )
    return params


def _naming(method: Method, given: Mapping[str, Any], column: str) -> str | None:
    """The first parameter that names the column."""
    for name, value in given.items():
        kind = method.parameters[name].kind if name in method.parameters else None
        texts = [str(each) for each in (value if isinstance(value, list) else [value])]
        if isinstance(kind, kinds.Formula):
            texts = [quoted or plain for quoted, plain in re.findall(r"`([^`]+)`|([\w.]+)", " ".join(texts))]
        if isinstance(kind, kinds.Column | kinds.Formula) and column in texts:
            return name
    return None
