"""Censored values in a file, which reach a method as they do on the site."""

from collections.abc import Mapping
from typing import Any

from samplestats.core import kinds
from samplestats.core.registry import Method
from samplestats.inference.fitting.status import statuses
from samplewise.methods.censoring import ask_about, may_overlook_status
from samplewise.methods.labelling import in_labels
from samplewise.tables import Table
from samplewise.tables.censored import Marks, first_limit


def limits_named(method: Method, params: Mapping[str, Any], table: Table) -> list[Marks]:
    """The columns that are wanted as numbers and have cells such as ">1200"."""
    kinds_of = {name: each.kind for name, each in method.parameters.items()}
    wanted = [
        column
        for name, value in params.items()
        if isinstance(kind := kinds_of.get(name), kinds.Column) and kind.holds == "numbers"
        for column in (value if isinstance(value, list) else [value])
    ]
    return [Marks.of(str(name)) for name, cells in table.frame.items() if name in wanted and first_limit(cells)]


def check_status(method: Method, params: Mapping[str, Any], table: Table) -> None:
    if may_overlook_status(method, params):
        ask_about(statuses(in_labels(table, besides=params["column"]), params["column"]), params)
