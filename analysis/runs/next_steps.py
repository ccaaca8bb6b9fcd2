"""Carrying a result into another analysis. Results and methods meet by the names of values and by kinds."""

from collections.abc import Iterator
from dataclasses import replace

import samplestats
from analysis.datasets.access import datasets_of
from analysis.datasets.models import Dataset
from analysis.datasets.services import simulated_dataset
from analysis.runs.models import Run
from analysis.runs.next_models import Step, further_models, remedies, same_data_step
from analysis.runs.services import known_method
from samplestats import Result
from samplestats.core import kinds
from samplestats.core.registry import Method
from samplestats.distributions.catalog import FAMILIES, USUAL_QUANTILES
from samplewise.accounts.models import User

DRAWS = "draws"
_PRIOR, _NEXT_PRIOR, _VARIABLE = "prior", "next_prior", "x"


def next_steps(run: Run, result: Result | None) -> list[Step]:
    """Without a result, those that its refusal points to."""
    if result is None:
        return list(remedies(run, [run.job.problem] if run.job else []))
    carried = [*_as_next_prior(run, result), *_as_prior(result), *_as_variable(result), *_from_draws(result)]
    return [*remedies(run, result.notes), *further_models(run, result), *_about_the_column(run, result), *carried]


def draws_dataset(*, run: Run, result: Result, by: User) -> Dataset:
    """The run's draws as a data set. Asking again gives the same one."""
    mark = f"{DRAWS} of {run.pk}"
    return datasets_of(by, run.team_id).filter(example=mark).first() or simulated_dataset(
        team_id=run.team_id, by=by, name=f"Draws from {run.title}"[:180], frame=result.tables[DRAWS], example=mark
    )


def _about_the_column(run: Run, result: Result) -> Iterator[Step]:
    """From a first look to a fit, and from a fit to its intervals and its posterior."""
    if run.method == "describe" and not run.params.get("by"):
        advice = "The column is the same."
        yield same_data_step(run, "column", "fit", "Fit a distribution", advice)
        yield same_data_step(run, "column", "bootstrap", "Get an interval for a statistic", advice)
    if run.method != "fit":
        return
    best = result.values.get("recommended", result.values["best"])  # Stored results may lack the first.
    ranked = [best, *result.tables["fits"]["distribution"]]
    fixed = run.params.get("fixed") or {}
    quantiles, given = run.params.get("quantiles"), result.tables.get("quantiles")
    if given is None or best not in set(given["distribution"]):
        only = {
            "distributions": [best],
            "quantiles": USUAL_QUANTILES,
            "fixed": {best: fixed[best]} if best in fixed else None,
        }
        step = same_data_step(run, "intervals", "fit", "Get intervals for its quantiles", "", **only)
        yield replace(step, at_once=True)
    takers = known_method("bayes_fit").parameters["expert_lower"].kind.when["distribution"]
    if not (best := next((name for name in ranked if name in takers), "")):
        return
    advice = "The columns are the same, and the distribution is the best of those that take a range."
    # The posterior's finding starts with any quantiles, so only those that were asked for carry over.
    same = {
        "distribution": best,
        "fixed": fixed.get(best),
        "quantiles": None if quantiles == USUAL_QUANTILES else quantiles,
    }
    yield same_data_step(run, "expert", "bayes_fit", "Add an expert's range", advice, **same)


def _as_next_prior(run: Run, result: Result) -> Iterator[Step]:
    method = samplestats.find_method(run.method)
    if method and (posterior := _notation(result, _NEXT_PRIOR)) and _takes_prior(method, posterior):
        # Only choices carry over: the earlier observations are in the posterior, and would count twice.
        choices = [name for name, each in method.parameters.items() if isinstance(each.kind, kinds.Choice)]
        params = {name: value for name, value in run.params.items() if name in choices} | {_PRIOR: posterior}
        advice = "Its posterior is the prior here. Give only new data, or the earlier ones will count twice."
        yield Step(_NEXT_PRIOR, method, params, "Use as the next prior", advice)


def _as_prior(result: Result) -> Iterator[Step]:
    if prior := _notation(result, _PRIOR):
        for method in samplestats.all_methods():
            if _takes_prior(method, prior):
                yield Step(_PRIOR, method, {_PRIOR: prior}, f"{method.title} with this prior", "Add your data.")


def _as_variable(result: Result) -> Iterator[Step]:
    for source, sign in {"notation": "", "negated_notation": "-", _PRIOR: ""}.items():
        if (notation := _notation(result, source)) and _family(notation) in FAMILIES:
            what = result.shown_values()[source].label
            advice = f"The variable {_VARIABLE} is its “{what}”. Add other variables and write your formula."
            for method, variables, formula in _simulators():
                params = {variables: {_VARIABLE: notation}, formula: sign + _VARIABLE}
                yield Step(source, method, params, "Simulate from this distribution", advice)


def _from_draws(result: Result) -> Iterator[Step]:
    if DRAWS in result.tables and len(draws := result.tables[DRAWS]):
        names = [str(name) for name in draws.columns]
        start = next((name for name in names if name.startswith("prediction")), names[0])
        advice = f"Its draws are the data set, so your formula can use {', '.join(names)}."
        for method, _, formula in _simulators():
            yield Step(DRAWS, method, {formula: start}, "Simulate from the draws", advice)


def _simulators() -> Iterator[tuple[Method, str, str]]:
    """Methods that need only named distributions and a formula, with the names of those two parameters."""
    for method in samplestats.all_methods():
        variables = formula = None
        for name, parameter in method.parameters.items():
            match parameter.kind:
                case kinds.Mapping(value=kinds.Distribution()):
                    variables = name
                case kinds.Formula():
                    formula = name
        if variables and formula and method.takes_data and not method.needs_data:
            yield method, variables, formula


def _takes_prior(method: Method, notation: str) -> bool:
    kind = method.parameters[_PRIOR].kind if _PRIOR in method.parameters else None
    return isinstance(kind, kinds.Distribution) and _family(notation) in (kind.families or FAMILIES)


def _notation(result: Result, name: str) -> str | None:
    return value if isinstance(value := result.values.get(name), str) else None


def _family(notation: str) -> str:
    return notation.partition("(")[0]
