"""From one model to the next, on the same data: what its notes advise, and what usually follows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from analysis.runs.models import Run
from analysis.runs.services import known_method
from samplestats import Result
from samplestats.core.model_formula import as_written
from samplestats.core.registry import Method

_RANDOM_PART = re.compile(r"Mixed model with (\+ \(1 \| (?:`[^`]+`|\w+)\))")
_SHARED_UNIT = re.compile(r'share each value of "(.+)", yet .* mixed model')
_BENDS = re.compile(r"Try log\((`[^`]+`|\w+)\), .*Additive model")
_TAKERS = {"Analysis of variance": "anova", "Mixed model": "mixed_model", "Additive model": "additive_model"}
_STRATA = re.compile(r"\+\s*Error\s*\(\s*(`[^`]+`|[\w.]+).*")


@dataclass(frozen=True)
class Step:
    """A form to open with `params` filled in, from the value or table `source`."""

    source: str
    method: Method
    params: dict[str, Any]
    label: str
    advice: str
    on_same_data: bool = False
    is_remedy: bool = False
    """Whether a note or a refusal calls for it."""
    at_once: bool = False
    """Whether it has all that it needs, and so runs without showing its form."""


def same_data_step(run: Run, source: str, name: str, label: str, advice: str, **changes: Any) -> Step:
    """The run's own settings carry over, where the other method has them too."""
    method = known_method(name)
    params = {key: value for key, value in (run.asked | changes).items() if key in method.parameters}
    return Step(source, method, params, label, advice, on_same_data=True)


def remedies(run: Run, notes: Sequence[str]) -> Iterator[Step]:
    find = _remedy if "formula" in run.params else _mixed_for_groups
    steps = {step.source: step for note in notes if (step := find(run, note))}
    return (replace(step, is_remedy=True) for step in steps.values())


def _mixed_for_groups(run: Run, note: str) -> Step | None:
    if run.method != "compare_groups" or not (unit := _SHARED_UNIT.search(note)):
        return None
    outcome, groups, units = map(as_written, (run.params["column"], run.params["by"], unit[1]))
    given = {"formula": f"{outcome} ~ {groups} + (1 | {units})", "categorical": [run.params["by"]]}
    return same_data_step(
        run, "mixed_model", "mixed_model", "Go on with “Mixed model”", "Each unit has its own level.", **given
    )


def _remedy(run: Run, note: str) -> Step | None:
    formula, family = run.params["formula"], run.params.get("family", "linear")
    if "counts are overdispersed" in note:
        advice = "It now allows the counts to vary more than Poisson counts do."
        return same_data_step(
            run, "spread", "regression", "Fit a negative binomial model", advice, family="negative_binomial"
        )
    if "A logistic model suits it better" in note:
        return same_data_step(
            run, "binary", "regression", "Fit a logistic model", "It now models a chance.", family="logistic"
        )
    # The methods below are for outcomes that are numbers.
    taker = next((name for title, name in _TAKERS.items() if title in note), None)
    if family != "linear" or taker is None or taker == run.method:
        return None
    advice = "Check the model before you run it."
    if part := _RANDOM_PART.search(note):
        formula, advice = f"{_STRATA.sub('', formula).rstrip()} {part[1]}", f"{part[1]} gives each unit its own level."
    elif bend := _BENDS.search(note):
        alone = rf"([~+]\s*){re.escape(bend[1])}(?=\s*(\+|$))"
        formula, count = re.subn(alone, lambda found: f"{found[1]}s({bend[1]})", formula)
        advice = f"s({bend[1]}) is a smooth curve{'' if count else ', which you can write in place of its term'}."
    elif taker == "mixed_model" and (strata := _STRATA.search(formula)):
        formula = _STRATA.sub(lambda _: f"+ (1 | {strata[1]})", formula)
        advice = "A mixed model has one random part, so check that it names the units whose rows are alike."
    # An analysis of variance takes every factor as categories, and other methods must be told.
    coded = {"categorical": _numeric_factors(run)} if run.method == "anova" else {}
    label = f"Go on with “{known_method(taker).title}”"
    return same_data_step(run, taker, taker, label, advice, formula=formula, **coded)


def _numeric_factors(run: Run) -> list[str] | None:
    right = _STRATA.sub("", run.params["formula"].partition("~")[2])
    named = {quoted or plain for quoted, plain in re.findall(r"`([^`]+)`|([\w.]+)", right)}
    columns = run.dataset.columns if run.dataset else []
    return [each["name"] for each in columns if each["kind"] == "number" and each["name"] in named] or None


def further_models(run: Run, result: Result) -> Iterator[Step]:
    family = run.params.get("family", "linear")
    if run.method in ("regression", "mixed_model") and family != "quasi_poisson":
        formulas = [run.params["formula"], f"{run.params['formula'].partition('~')[0].strip()} ~ 1"]
        advice = "The second model has no terms at all. Change it, or add the rivals that you have in mind."
        yield same_data_step(
            run,
            "rivals",
            "compare_models",
            "Rank it against other models",
            advice,
            formulas=formulas,
            families=[family],
        )
    if run.method == "regression" and family == "linear" and result.values["n_dropped"]:
        yield same_data_step(run, "blanks", "impute", "Fill in the blanks", "This keeps the rows that it left out.")
    if run.method == "compare_models":
        best = result.tables["models"].iloc[0]
        name = "mixed_model" if "|" in re.sub("`[^`]*`", "", best["formula"]) else "regression"
        advice = "This is the best model by AIC. Its result will say whether its assumptions hold."
        yield same_data_step(
            run, "best", name, "Fit the best model", advice, formula=best["formula"], family=best["family"]
        )
    if other := {"pca": "cluster", "cluster": "pca"}.get(run.method):
        label = "Look for groups in these columns" if other == "cluster" else "Reduce these columns to a few scores"
        step = same_data_step(run, "columns", other, label, "The columns are the same.")
        yield replace(step, params={"columns": run.params["columns"]})
