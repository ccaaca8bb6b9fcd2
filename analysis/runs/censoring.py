"""What a data set shows of censoring: the marks that its steps made, and its status columns."""

from collections.abc import Mapping
from typing import Any

from analysis.datasets.models import Dataset, table_in
from samplestats.core.registry import Method
from samplestats.inference.fitting.status import MOST_STATES, Status, by_name, by_rows
from samplewise.methods.censoring import ask_about, may_overlook_status
from samplewise.methods.labelling import in_labels
from samplewise.tables.censored import Marks

_MOST_CELLS_READ = 2_000_000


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


def plain_statuses(dataset: Dataset) -> dict[str, Status]:
    """The columns of lifetimes, each with the status column whose words make plain which have not ended."""
    named = by_name(_numeric(dataset), _states(dataset))
    return {name: found[0] for name, found in named.items() if found and found[0].marks}


def check_status(method: Method, params: Mapping[str, Any], dataset: Dataset, *, are_lifetimes: bool = False) -> None:
    """Raises `OpenStatus` where the analyst has yet to say which rows have not failed."""
    if not may_overlook_status(method, params) or (column := params["column"]) not in _numeric(dataset):
        return
    states = _states(dataset)
    found = by_name(_numeric(dataset), states, are_lifetimes=are_lifetimes).get(column, [])
    pairs = {name: levels for name, levels in states.items() if len(levels) == 2 and name != column}
    # A request has no time to read a large table. Its finding warns all the same.
    if not found and 0 < dataset.rows * len(pairs) <= _MOST_CELLS_READ:
        found = list(by_rows(in_labels(table_in(dataset.table_file, [column, *pairs]), besides=column), column, pairs))
    ask_about(found, params)


def _numeric(dataset: Dataset) -> list[str]:
    return [each["name"] for each in dataset.columns if each["kind"] == "number"]


def _states(dataset: Dataset) -> dict[str, list[str]]:
    """Less the marks of censored columns, which say nothing of any other."""
    made = {name for marks in marks_in(dataset) for name in (marks.higher, marks.lower, marks.exact)}
    few = {each["name"]: found for each in dataset.columns if 0 < len(found := each["levels"] or []) <= MOST_STATES}
    return {name: found for name, found in few.items() if name not in made}
