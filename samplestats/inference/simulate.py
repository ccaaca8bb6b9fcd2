"""The spread of a formula whose inputs are uncertain."""

from collections.abc import Collection, Iterator
from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.charts import Spec, category, chart, layer, number
from samplestats.core.columns import Floats
from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.core.histograms import bars
from samplestats.core.kinds import Distribution, Formula, Kind, Mapping, Number, Seed
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.core.wording import blank_notes
from samplestats.inference.bayes.beliefs import in_words
from samplestats.inference.description.marks import marker_lines
from samplestats.inference.monte_carlo.outcomes import Experiment, influence
from samplestats.inference.monte_carlo.sources import FAMILY_NAMES, mean_and_sd

_MOST_VARIABLES = 200
_LEVELS = [0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99]
_LABELS = {
    "se": "Simulation error of the mean",
    "probability_above_se": "Simulation error of that chance",
    "n": "Rows drawn from",
    "quantiles.probability": "Share at or below",
    "quantiles.estimate": "Outcome",
    "influence": "What drives the outcome",
    "correlation": "Rank correlation with the outcome",
}


@method(
    title="Simulate a formula",
    question="What range of outcomes do my uncertain inputs give?",
    example=Example(
        {
            "variables": {
                "permit": "pert(min=3, mode=5, max=12)",
                "delivery": "gamma(shape=9, rate=1.5)",
                "fitting": "lognormal(log_mean=1.4, log_sd=0.25)",
            },
            "formula": "max(permit, delivery) + fitting",
            "threshold": 14,
            "seed": 1,
        }
    ),
)
def simulate(
    *,
    data: pd.DataFrame | None = None,
    variables: Annotated[
        dict[str, str] | None,
        Mapping(
            "Variables",
            "A name and a distribution for each uncertain input. They are drawn independently.",
            key=Kind("Name"),
            value=Distribution("Distribution", families=FAMILY_NAMES),
        ),
    ] = None,
    formula: Annotated[
        str,
        Formula(
            "Formula",
            "The outcome, from the variables. Any other name is a column of the data, whose rows are drawn at random.",
            example="max(permit, delivery) + fitting",
        ),
    ],
    threshold: Annotated[float | None, Number("Threshold", "Find the chance that the outcome is above this.")] = None,
    draws: Annotated[
        int, Number("Draws", "More draws give steadier figures.", at_least=100, at_most=10_000_000, advanced=True)
    ] = 100_000,
    confidence: Annotated[
        float,
        Number("Range", "The share of outcomes between the limits.", above=0, below=1, percent=True, advanced=True),
    ] = 0.95,
    seed: Seed = None,
) -> Result:
    """Draw the inputs of a formula at random, and describe the outcomes.

    Use it for a cost, a schedule or a stack of tolerances. An input can follow any distribution, such as one that you
    have fitted, or be a column of a data set, such as the draws from a posterior.

    Method: Variables are independent. Each takes a notation, such as the `notation` of a fit, or
    `hypergeometric(population=500, successes=20, draws=50)` for a sample that is not put back. Any other name is a
    column of `data`, whose rows are drawn whole and with replacement, so that columns keep their dependence. A formula
    has + - * /, ^ for powers, brackets, comparisons (worth 1 or 0), exp, log, sqrt, min and max. One that is undefined
    for any draw is refused, since leaving such draws out would bias the rest.

    Returns: `mean`, `sd`, `se` (the simulation error of the mean), `median`, the quantiles `lower` and `upper`,
    `probability_above` the threshold with `probability_above_se`, `draws`, and with data `n` and `n_dropped`.
    Tables `quantiles` and `influence` (Spearman's correlation of each input with the outcome).
    """
    assert seed is not None
    variables = variables or {}
    if len(variables) > _MOST_VARIABLES:
        raise InputError("variables", f"lists {len(variables):,} variables. Give at most {_MOST_VARIABLES}.")
    experiment = Experiment.read(formula, variables, data)
    outcomes, inputs = experiment.run(draws, seed)
    drivers = influence(inputs, outcomes)
    outcomes.sort()
    mean, sd = mean_and_sd(outcomes)
    median, lower, upper, *quantiles = np.quantile(
        outcomes, [0.5, (1 - confidence) / 2, (1 + confidence) / 2, *_LEVELS]
    )
    limits, level = {"median": median, "lower": lower, "upper": upper}, f"{figure(confidence * 100, 8)}%"
    middle, between = in_words(limits)
    summary = (
        f"The outcome averages {figure(mean, beside=sd)}, with median {middle}; {level} of outcomes lie from {between}."
    )
    above = None if threshold is None else np.count_nonzero(outcomes > threshold) / draws
    labels = dict(_LABELS)
    if threshold is not None and above is not None:
        labels["probability_above"] = f"Chance above {figure(threshold, 10)}"
        summary = f"{_on_threshold(threshold, above, draws)} {summary}"
    marks = [("Median", median), *((f"{level} of outcomes", end) for end in (lower, upper))]
    return Result(
        summary=summary,
        values={
            "mean": mean,
            "sd": sd,
            "se": sd / np.sqrt(draws),
            **limits,
            "probability_above": above,
            "probability_above_se": np.sqrt(above * (1 - above) / draws) if above and above < 1 else None,
            "draws": draws,
            **({"n": experiment.rows, "n_dropped": experiment.n_dropped} if experiment.columns else {}),
        },
        tables={"quantiles": pd.DataFrame({"probability": _LEVELS, "estimate": quantiles}), "influence": drivers},
        notes=[*_on_tails(outcomes, mean, sd, confidence), *_on_inputs(experiment, variables, data)],
        draw=lambda: _charts(outcomes, marks, threshold, drivers.dropna()),
        headline=[*([] if above is None else ["probability_above"]), "mean", "lower", "upper"],
        labels=labels,
        percent=["probability_above", "probability_above_se", "quantiles.probability"],
    )


def _on_threshold(threshold: float, above: float, draws: int) -> str:
    if 0 < above < 1:
        return f"The chance of an outcome above {figure(threshold, 10)} is {percent(above)}."
    bound = f"over {percent(1 - 3 / draws)}" if above else f"under {percent(3 / draws)}"
    return f"{'Every' if above else 'No'} outcome was above {figure(threshold, 10)}, so the chance is likely {bound}."


def _on_tails(ordered: Floats, mean: float, sd: float, confidence: float) -> Iterator[str]:
    draws, furthest = len(ordered), max(ordered[-1] - mean, mean - ordered[0])
    if sd and (furthest / sd) ** 2 > max(0.05 * draws, 50):
        yield "A few extreme draws sway the mean and the standard deviation. Rely on the median and the limits."
    if draws * (1 - confidence) / 2 < 20:
        yield "Fewer than 20 draws lie beyond each limit, so the limits are rough. Use more draws."


def _on_inputs(experiment: Experiment, variables: Collection[str], data: pd.DataFrame | None) -> Iterator[str]:
    if len(experiment.variables) + bool(experiment.columns) > 1:
        yield "The variables are drawn independently. If they move together in reality, the range will differ."
    if experiment.columns:
        yield f"Whole rows are drawn from the {experiment.rows:,} in the data, so no value beyond those can occur."
    elif data is not None:
        yield "The formula uses no column of the data."
    if data is not None and (both := [name for name in experiment.variables if name in data.columns]):
        yield f"These are drawn from their distributions, not from the columns of the same name: {', '.join(both)}."
    if unused := [name for name in variables if name not in experiment.variables]:
        yield f"The formula does not use {', '.join(unused)}."
    yield from blank_notes(experiment.n_dropped)


def _charts(
    ordered: Floats, marks: list[tuple[str, float]], threshold: float | None, drivers: pd.DataFrame
) -> dict[str, Spec]:
    # The furthest draws of a heavy tail would squeeze the rest into one bar.
    cut = len(ordered) // 1000
    q1, q3 = ordered[[len(ordered) // 4, 3 * len(ordered) // 4]]
    reach = 10 * (q3 - q1) or np.inf
    low, high = max(ordered[cut], q1 - reach), min(ordered[-1 - cut], q3 + reach)
    body = ordered[np.searchsorted(ordered, low) : np.searchsorted(ordered, high, side="right")]
    places = [*marks, *([] if threshold is None else [("Threshold", threshold)])]
    lines = marker_lines([each for each in places if abs(each[1] - (low + high) / 2) <= high - low], title="Outcome")
    shown = "" if len(body) > 0.997 * len(ordered) else f" (the middle {percent(len(body) / len(ordered), 0)})"
    drawn = {"outcomes": chart(f"Simulated outcomes{shown}", bars(body, title="Outcome", counted="Draws"), lines)}
    if len(strongest := drivers.head(15)) > 1:
        marks_of_influence = layer(
            "bar",
            x=number("correlation", _LABELS["correlation"], tip_format=".2f"),
            y=category("variable", "Input"),
        )
        drawn["influence"] = chart(_LABELS["influence"], marks_of_influence, data=strongest, height=30 * len(strongest))
    return drawn
