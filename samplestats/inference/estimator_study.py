"""Which estimator comes closest to the truth?"""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.charts import Spec, category, chart, number
from samplestats.core.columns import Floats, numbers
from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Column, Distribution, Formula, Number, Seed
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.core.wording import blank_notes
from samplestats.distributions.catalog import DRAWABLE
from samplestats.distributions.family import Family
from samplestats.distributions.words import PARAMETER_WORDS, coded, quantile_name
from samplestats.inference.description.marks import box_layers, marker_lines
from samplestats.inference.monte_carlo.estimators import FITTING, Study
from samplestats.inference.monte_carlo.sources import FAMILY_NAMES, Observed, mean_and_sd, read_distribution

_MOST_ESTIMATORS = 10
_MOST_VALUES = 10**9
_TARGETS = {"mean": "Mean", "variance": "Variance", "quantile": "A quantile"} | {
    name: PARAMETER_WORDS[name] for family in DRAWABLE.values() for name in family.parameters()
}
_LABELS = {
    "best": "Closest estimator",
    "n": "Sample size",
    "repetitions": "Samples drawn",
    "bias_se": "Simulation error of the bias",
    "mse": "Mean squared error",
    "efficiency": "Efficiency against the first",
    "exceedance_probability": "Chance of a value above the estimate",
    "failures": "Samples with no estimate",
    **coded("estimator", FITTING),
    **coded("best", FITTING),
}


@method(
    title="Compare estimators",
    question="Which estimator comes closest with samples of my size?",
    example=Example(
        {
            "population": "lognormal(log_mean=3, log_sd=1.2)",
            "n": 30,
            "target": "quantile",
            "quantile": 0.5,
            "estimators": ["median(x)", "mle", "moments"],
            "seed": 1,
        }
    ),
)
def estimator_study(
    *,
    data: pd.DataFrame | None = None,
    population: Annotated[
        str | None, Distribution("Population", "The distribution that samples come from.", families=FAMILY_NAMES)
    ] = None,
    column: Annotated[
        str | None, Column("Column", "In place of a distribution, draw from these values.", holds="numbers")
    ] = None,
    n: Annotated[int, Number("Sample size", "The values in each sample.", at_least=1, at_most=1_000_000)],
    target: Annotated[
        str, Choice("To estimate", "A figure of the population, or one of its parameters.", options=_TARGETS)
    ] = "mean",
    quantile: Annotated[
        float | None,
        Number(
            "Quantile",
            "The share of the population at or below the value to estimate.",
            above=0,
            below=1,
            percent=True,
            when={"target": ("quantile",)},
        ),
    ] = None,
    estimators: Annotated[
        list[str],
        Formula(
            "Estimators",
            "Write mle (maximum likelihood), moments or l_moments, or a formula in the sample x and its size n with "
            "mean, median, variance, sum, min and max.",
            example="median(x)",
        ),
    ],
    repetitions: Annotated[
        int,
        Number("Samples to draw", "More samples give steadier figures.", at_least=10, at_most=1_000_000, advanced=True),
    ] = 10_000,
    seed: Seed = None,
) -> Result:
    """Draw many samples from a known population, and see how far each estimator falls from the truth.

    Use it to choose between estimators, or to see how much one scatters at the sample size that you can afford.

    Method: Every estimator gets the same samples. `mle`, `moments` and `l_moments` fit all the family's parameters
    (but a binomial's trials) and work the target out from the fit. A column is drawn from with replacement, and its
    true variance has the number of rows as divisor. A sample in which an estimator does not exist is counted and left
    out of that estimator's figures; efficiency compares the samples in which both estimators exist.

    Returns: `true_value`, `best` (the lowest mean squared error), `n` and `repetitions`. Table `estimators`, with each
    one's `mean`, `bias` and its simulation error `bias_se`, `variance`, `mse`, `efficiency` (the first one's mean
    squared error over this one's), `failures`, and for a quantile `exceedance_probability`: the population's
    probability above the estimate, averaged over the samples.
    """
    written = list(dict.fromkeys(estimators))
    if len(written) > _MOST_ESTIMATORS:
        raise InputError("estimators", f"lists {len(written):,} estimators. Give at most {_MOST_ESTIMATORS}.")
    if n * repetitions > _MOST_VALUES:
        raise InputError("repetitions", f"is too many for samples of {n:,}. Give at most {_MOST_VALUES // n:,}.")
    source, n_dropped = _population(population, data, column)
    study = Study(source, n, target, quantile)
    with np.errstate(all="ignore"):
        truth = _true_value(study)
        estimates = study.run([study.estimator(text) for text in written], repetitions, np.random.default_rng(seed))
        for text, row in zip(written, estimates, strict=True):
            if not np.isfinite(row).any():
                raise InputError("estimators", f'has "{text[:60]}", which gives no number for any sample of {n:,}.')
        table = pd.DataFrame(
            {"estimator": text, **_figures(study, row, estimates[0], truth)}
            for text, row in zip(written, estimates, strict=True)
        )
        errors = np.array([_root_mean_square(row[np.isfinite(row)] - truth) for row in estimates])
        notes = [*_notes(study, table, estimates, truth), *blank_notes(n_dropped)]
    best = int(errors.argmin())
    return Result(
        summary=_summary(study, table, errors, truth),
        values={"true_value": truth, "best": written[best], "n": n, "repetitions": repetitions},
        tables={"estimators": table},
        notes=notes,
        draw=lambda: {"estimates": _chart(written, estimates, truth)},
        headline=["true_value", *(["best"] if len(written) > 1 else []), "n", "repetitions"],
        labels=_LABELS,
        percent=["estimators.exceedance_probability"],
    )


def _population(notation: str | None, data: pd.DataFrame | None, column: str | None) -> tuple[Family | Observed, int]:
    if column is None:
        if notation is None:
            raise InputError("population", "is missing. Give a distribution, or a column of data to draw from.")
        return read_distribution(notation, "population"), 0
    if notation is not None:
        raise InputError("column", "cannot be combined with a population. Leave one of the two out.")
    if data is None:
        raise InputError("data", f'is missing. Give the table that holds "{column}".')
    values = numbers(data, column)
    if not len(kept := np.sort(values[~np.isnan(values)])):
        raise InputError("column", f'"{column}" has no values to draw from.')
    return Observed(kept), len(values) - len(kept)


def _true_value(study: Study) -> float:
    if (study.target == "quantile") != (study.level is not None):
        problem = "is missing. Say which one to estimate." if study.level is None else "needs a quantile as the target."
        raise InputError("quantile", problem)
    if study.target not in (known := list(dict.fromkeys(["mean", "variance", "quantile", *study.population.values()]))):
        raise InputError("target", f"is {study.target}, which this population lacks. Choose from {', '.join(known)}.")
    if not np.isfinite(truth := study.figure_of(study.population)):
        raise InputError("target", f"is the {study.target}, which is not finite in this population. Try a quantile.")
    return float(truth)


def _root_mean_square(errors: Floats) -> float:
    return float(np.hypot.reduce(errors, initial=0) / np.sqrt(len(errors)))


def _figures(study: Study, estimates: Floats, first: Floats, truth: float) -> dict[str, float]:
    kept = estimates[np.isfinite(estimates)]
    both = np.isfinite(estimates) & np.isfinite(first)
    mean, sd = mean_and_sd(kept)
    theirs, own = (_root_mean_square(each[both] - truth) for each in (first, estimates))
    return {
        "mean": mean,
        "bias": mean - truth,
        "bias_se": sd / np.sqrt(len(kept)),
        "variance": np.square(sd),
        "mse": np.square(_root_mean_square(kept - truth)),
        "efficiency": 1.0 if own == theirs else np.square(np.divide(theirs, own)),
        **({} if study.level is None else {"exceedance_probability": study.population.survival(kept).mean()}),
        "failures": len(estimates) - len(kept),
    }


def _called(text: str) -> str:
    return FITTING.get(text, text)


def _summary(study: Study, table: pd.DataFrame, errors: Floats, truth: float) -> str:
    best, *others = np.argsort(errors, kind="stable")
    row = table.iloc[best]
    subject = _TARGETS[study.target].lower() if study.level is None else quantile_name(study.level)
    verb = "comes closest to" if others else "estimates"
    bias = f"a bias of {figure(row['bias'], 2)}" if abs(row["bias"]) > 3 * row["bias_se"] else "no clear bias"
    rivals = "".join(
        f' The next, "{_called(table["estimator"][at])}", is off by {figure(errors[at], 3)}.' for at in others[:1]
    )
    return (
        f'In samples of {study.n:,}, "{_called(row["estimator"])}" {verb} the true {subject} of {figure(truth)}: '
        f"it is typically off by {figure(errors[best], 3)} (root mean squared error), with {bias}.{rivals}"
    )


def _notes(study: Study, table: pd.DataFrame, estimates: Floats, truth: float) -> Iterator[str]:
    for text, failures, row in zip(table["estimator"], table["failures"], estimates, strict=True):
        if failures:
            share = percent(failures / len(row))
            yield f'"{_called(text)}" gave no estimate in {share} of the samples. Its figures are from the others.'
        errors = np.abs(row[np.isfinite(row)] - truth)
        if errors.max() > _root_mean_square(errors) * np.sqrt(max(0.1 * len(errors), 50)):
            yield f'A few wild estimates sway the figures of "{_called(text)}", so another seed will change them.'
    if isinstance(study.population, Observed):
        yield "The data stand in for the population, so no sample has a value beyond theirs."
    else:
        yield "The comparison holds for this population. An estimator that relies on its family may suffer in another."


def _chart(written: list[str], estimates: Floats, truth: float) -> Spec:
    spreads = pd.DataFrame(
        [np.quantile(row[np.isfinite(row)], [0.025, 0.25, 0.5, 0.75, 0.975]) for row in estimates],
        columns=["low", "q1", "median", "q3", "high"],
    ).assign(estimator=[_called(text) for text in written])
    y = category("estimator", "Estimator")
    low = number("low", "Estimate", scale={"zero": False, "padding": 12})
    return chart(
        "The middle 50% and 95% of estimates",
        *box_layers(y, low),
        marker_lines([("True value", truth)], title="Estimate"),
        data=spreads,
        height=max(80, 40 * len(written)),
    )
