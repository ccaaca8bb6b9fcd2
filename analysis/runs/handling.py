"""How a data set's rows reach a method: with labels for categories, and with a survey's weights and design."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd
from pydantic import BaseModel

import samplestats
from analysis.datasets.design import SurveyDesign
from analysis.datasets.models import Dataset
from samplestats import InputError
from samplestats.core.registry import Method
from samplewise.methods.labelling import label_columns, to_label, with_levels
from samplewise.tables import Table

DESIGN_PARAMETERS = ("weights", "strata", "clusters", "fpc", "single_cluster", "targets", "targets_within", "bounds")

_WITHOUT_ERRORS = {"survey_weights", "plot_columns"}
"""They give no standard errors, so weights are all that they need."""


class Handling(BaseModel):
    """Fixed with the run and stored as JSON, so fields may only be added."""

    labelled: list[str] = []
    """The columns whose codes are replaced by labels."""
    keeps_unsure: bool = False
    """Whether "don't know" is a category in those, as it is in a survey's own shares. In a model it is blank."""
    unweighted: bool = False
    filled: list[str] = []
    """The parameters that came from the survey's design, or from a step that read censored values."""
    design_columns: list[str] = []
    """Of the rows that the steps dropped, which must stay in the design. The first identifies a row."""
    notes: list[str] = []
    """To go before the result's own."""

    def frame(self, table: Table, source: Table | None) -> pd.DataFrame:
        """`source` has the `design_columns` of all rows."""
        frame, raw = table.for_analysis(), table.frame
        if source:
            key = self.design_columns[0]
            frame, raw = (
                source.frame.join(each.drop(columns=self.design_columns).set_axis(each[key]), on=key)
                for each in (frame, raw)
            )
        label_columns(frame, self.labelled, table, raw if self.keeps_unsure else frame)
        return frame


def design_of(dataset: Dataset | None) -> SurveyDesign | None:
    """None also once the responses have been turned into counts per period."""
    design = SurveyDesign(**dataset.design) if dataset and dataset.design else None
    return design if dataset and design and set(design.columns) <= {each["name"] for each in dataset.columns} else None


def honours_design(method: Method) -> bool:
    return method.name in _WITHOUT_ERRORS or {"weights", "strata", "clusters"} <= method.parameters.keys()


def alternative_to(method: Method) -> Method:
    if "contingency" in method.name:
        name = "survey_crosstab"
    else:
        is_model = "formula" in method.parameters and (method.area == "models" or "curve" in method.name)
        name = "survey_regression" if is_model or "anova" in method.name else "survey_estimate"
    found = samplestats.find_method(name)
    assert found
    return found


def wave_defaults(method: Method, design: SurveyDesign) -> dict[str, Any]:
    """Several waves are estimated one by one, unless the user pools them."""
    if not design.wave or not honours_design(method):
        return {}
    if "wave" in method.parameters:
        return {"wave": design.wave}
    return {"by": [design.wave]} if "by" in method.parameters and method.parameters["by"].many else {}


def with_design(
    method: Method, given: Mapping[str, Any], dataset: Dataset | None, *, unweighted: bool
) -> tuple[dict[str, Any], Handling]:
    """The parameters with the survey's design added. A method that cannot use one is refused."""
    if dataset is None or (design := design_of(dataset)) is None:
        features = SurveyDesign(**dataset.design).features if dataset and dataset.design else ""
        left_out = f"These counts of responses are not weighted. The survey's {features} play no part in them."
        return dict(given), Handling(notes=[left_out] if features else [])
    handling = Handling(keeps_unsure="formula" not in method.parameters, unweighted=unweighted)
    if unweighted:
        if given.get("weights"):
            raise InputError("unweighted", "cannot go with weights. Leave out one of the two.")
        if design.features:
            handling.notes.append(
                f"The rows were analysed unweighted, by choice. The survey's {design.features} were left out, so the "
                "figures describe those who answered and not the population, and intervals may be too narrow."
            )
        return dict(given), handling
    if not honours_design(method):
        if design.features:
            other = alternative_to(method)
            raise InputError(
                "unweighted",
                f"must be chosen to run this: the survey has {design.features}, which {method.title} cannot use. "
                f"{other.title} ({other.name}) can.",
            )
        return dict(given), handling
    params = wave_defaults(method, design) | dict(given)
    own = _design_params(method, design, params)
    handling.filled = [name for name in own if name not in params]
    handling.notes += _design_notes(
        method, design, params, [name for name in own if own[name] != params.get(name, own[name])]
    )
    if method.name not in _WITHOUT_ERRORS and any(step["kind"] in ("filter", "waits") for step in dataset.steps):
        outcome = str(params.get("column") or params.get("formula", "")).partition("~")[0].strip("` ")
        if outcome in design.columns:
            raise InputError(
                "column" if "column" in params else "formula",
                f'names "{outcome}", a column of the design, which dropped rows keep. Add a copy of it by formula.',
            )
        handling.design_columns = design.columns
        handling.notes.append("Rows that the data set's steps drop stay in the design, and count as left out.")
    return own | params, handling


def _by_wave(design: SurveyDesign, params: Mapping[str, Any]) -> bool:
    by = params.get("by")
    return bool(design.wave) and design.wave in (by if isinstance(by, list) else [by])


def _design_params(method: Method, design: SurveyDesign, params: Mapping[str, Any]) -> dict[str, Any]:
    # Weights of the user's own are final: raking them would undo them.
    rakes = (
        bool(design.targets) and "targets" in method.parameters and params.get("weights") in (None, design.base_weight)
    )
    outer = design.wave if _by_wave(design, params) else design.sample
    own: dict[str, Any] = {
        "weights": design.base_weight if rakes or "targets" in params else design.weight,
        "strata": [name for name in (outer, design.stratum) if name],
        "clusters": [design.unit] if design.unit else None,
        "single_cluster": "adjust",
        "targets_within": design.wave if rakes or "targets" in params else None,
    }
    if rakes and "targets" not in params:
        own |= {"targets": design.targets, "bounds": design.bounds}
    return {name: value for name, value in own.items() if value and name in method.parameters}


def _design_notes(
    method: Method, design: SurveyDesign, params: Mapping[str, Any], replaced: list[str]
) -> Iterator[str]:
    if replaced:
        labels = ", ".join(method.parameters[name].kind.label.lower() for name in replaced)
        yield f"Given in place of the survey's own: {labels}."
    if design.wave and not _by_wave(design, params) and design.wave not in params.values() and "targets" not in params:
        yield "The waves are pooled, each in proportion to the sum of its weights."
    if method.name not in _WITHOUT_ERRORS:
        yield from design.notes


def with_labels(method: Method, params: Mapping[str, Any], dataset: Dataset) -> tuple[dict[str, Any], list[str]]:
    """The coded columns that are used as categories, and the parameters with levels spelled to match."""
    head, coded = dataset.head(), {column["name"] for column in dataset.columns if column.get("coded")}
    labelled = to_label(method, params, head, lambda name: name in coded)
    return with_levels(method, params, head, labelled), labelled
