"""Whether an analysis rests on a cell under its survey's smallest, or has a group or quantile that is one row.

A method does not say which of its figures belong to which cell, so the data are judged, and the result as a whole.
"""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import pandas as pd

import samplestats
from analysis.datasets.models import table_in
from analysis.runs.handling import DESIGN_PARAMETERS
from analysis.runs.models import Run
from samplestats.core.kinds import Column
from samplestats.core.registry import Method
from samplewise.tables import Table
from surveys.questionnaire.models import Survey

_MEASURED = ("column", "columns", "trend", "x", "y")
_FEWEST_ROWS = 10
"""Beside a quantile of data that are no survey's. With fewer, its interval is likely to end on the last row."""


def why_withheld(run: Run) -> str:
    """Empty if readers may see its aggregates."""
    if run.for_editors_alone:
        return "This could give away a single row, so only editors see it. They can run it again with no group of one."
    if run.survey_id is None and not run.quantiles:
        return ""
    fewest = Survey.objects.get(pk=run.survey_id).smallest_cell if run.survey_id else _FEWEST_ROWS
    if (smallest := _smallest_cell(run)) < fewest and run.survey_id:
        return f"This rests on a group of fewer than {fewest} respondents, so only editors see it."
    # Nobody can tell whose value a median is. Near an end, or with many quantiles side by side, they can.
    if round(smallest * min(high - low for low, high in pairwise([0, *run.quantiles, 1])), 6) < fewest:
        return f"Fewer than {fewest} rows lie beyond a quantile here, or between two, so only editors see it."
    return ""


def has_group_of_one(method: Method, params: Mapping[str, Any], data: pd.DataFrame) -> bool:
    """Whether a figure of the result is one row's value. A description marks such figures itself."""
    if method.name == "describe" or method.area == "quality":
        return False
    by = [params["by"]] if isinstance(params.get("by"), str) else params.get("by") or []
    outcome, _, fixed = re.sub(r"\|[^)]*|Error\s*\(.*", "", params.get("formula") or "").partition("~")
    terms = _names_in(fixed).intersection(data)
    rows = data.filter(list({*by, *terms, *_names_in(outcome), params.get("column", "")})).dropna()
    categories = terms if method.name == "anova" else params.get("categorical") or ()
    groupings = [by, *([name] for name in terms if name in categories or _makes_groups(rows[name]))]
    return any((rows.groupby(names, observed=True).size() == 1).any() for names in groupings if names)


def _smallest_cell(run: Run) -> int:
    """Of the table that crosses the columns used as categories. A formula's are crossed only if it has interactions."""
    if (method := samplestats.find_method(run.method)) is None:
        return 0
    params, formula = run.params, str(run.params.get("formula", ""))
    counts_answers = method.area in ("surveys", "models") and params.get("statistic", "proportion") == "proportion"
    used, grouping, margins = set[str](), set[str](), set[str]()
    for name, value in params.items():
        kind = method.parameters[name].kind if name in method.parameters else None
        if value and isinstance(kind, Column) and name not in DESIGN_PARAMETERS:
            used |= (named := set(value) if isinstance(value, list) else {value})
            if kind.holds != "numbers" and (name not in _MEASURED or (name == "column" and counts_answers)):
                grouping |= named
    if method.name == "survey_weights":  # It reports how many there are of each level.
        margins = set(params.get("targets") or ())
    with run.table_file.open("rb") as file:
        everything = [str(name) for name in Table.head_of(file).frame]
    terms = (_names_in(formula) | margins).intersection(everything)
    wanted = sorted(used | terms) or everything[:1]
    handling = run.handling.model_copy(update={"labelled": [name for name in run.handling.labelled if name in wanted]})
    rows = handling.frame(table_in(run.table_file, wanted), None).dropna()
    categories = grouping | {str(name) for name, cells in rows.items() if _makes_groups(cells)}
    apart = set() if ":" in formula or "*" in formula else categories & terms
    tables = [sorted(categories - apart | {name}) for name in apart] or [sorted(categories)]
    # A view's first column is the response's id, which the rows of a repeat share.
    first = table_in(run.table_file, everything[:1]).frame.iloc[:, 0] if run.survey_id else rows.index.to_series()
    ids = first.loc[rows.index]
    cells = [ids.groupby([rows[name] for name in names], observed=True) for names in tables if names and len(rows)]
    return int(min([ids.nunique(), *(each.nunique().min() for each in cells)]))


def _makes_groups(cells: "pd.Series[Any]") -> bool:
    """Two numbers, such as 0 and 1, do so as surely as two words."""
    return cells.dtype.kind not in "iuf" or cells.nunique() <= 2


def _names_in(formula: str) -> set[str]:
    return {quoted or plain for quoted, plain in re.findall(r"`([^`]+)`|([^\W\d][\w.]*)", formula)}
