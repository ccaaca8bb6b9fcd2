"""Which distribution fits the data?"""

from dataclasses import replace
from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core import progress
from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Column, Confidence, Kind, LevelValue, Mapping, Number, Seed
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.distributions.catalog import USUAL_QUANTILES
from samplestats.distributions.notation import shortened, write
from samplestats.inference.fitting import findings, inputs, plots, tables
from samplestats.inference.fitting.comparison import Comparison, compare
from samplestats.inference.fitting.eligibility import models_to_try
from samplestats.inference.fitting.model import ESTIMATORS
from samplestats.inference.fitting.observations import read_observations

_LEVELS_OF_THE_DATA = [0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99]


def _repair_times() -> pd.DataFrame:
    return pd.DataFrame({"minutes": np.random.default_rng(3).gamma(3, 14, 120).round(1)})


def _with_mle(censoring: Kind) -> Kind:
    return replace(censoring, when={"estimator": ("mle",)})


@method(
    title="Fit a distribution",
    question="Which distribution fits?",
    example=Example(
        {
            "column": "minutes",
            "distributions": ["gamma", "lognormal", "weibull", "normal"],
            "quantiles": [0.95],
            "seed": 1,
        },
        _repair_times,
    ),
)
def fit(
    *,
    data: pd.DataFrame,
    column: Annotated[str | None, Column("Column", "The measurements or counts to fit.", holds="numbers")] = None,
    right_censored: Annotated[str | None, _with_mle(inputs.RIGHT_CENSORED)] = None,
    censored_values: Annotated[list[LevelValue] | None, _with_mle(inputs.CENSORED_VALUES)] = None,
    distributions: Annotated[
        list[str] | None,
        Choice("Distributions", "Left out, every one that can hold the data is tried.", options=inputs.FAMILY_LABELS),
    ] = None,
    quantiles: inputs.Quantiles = None,
    thresholds: inputs.Thresholds = None,
    estimator: Annotated[
        str,
        Choice(
            "Estimator",
            "Maximum likelihood is the most precise. L-moments are steadier on small samples with heavy tails.",
            options=ESTIMATORS,
            advanced=True,
        ),
    ] = "mle",
    fixed: Annotated[
        dict[str, dict[str, float]] | None,
        Mapping(
            "Fixed parameters",
            "Parameters that are known, such as the binomial's number of trials.",
            key=Choice("Distribution", options=inputs.FAMILY_LABELS),
            value=Mapping("Parameters", key=inputs.PARAMETER, value=Number("Value")),
            advanced=True,
        ),
    ] = None,
    all_exact: Annotated[bool | None, inputs.ALL_EXACT] = None,
    left_censored: Annotated[str | None, _with_mle(inputs.LEFT_CENSORED)] = None,
    lower_column: Annotated[str | None, _with_mle(inputs.LOWER_COLUMN)] = None,
    upper_column: Annotated[str | None, _with_mle(inputs.UPPER_COLUMN)] = None,
    resamples: Annotated[
        int,
        Number(
            "Simulated samples",
            "How many samples are drawn from each fit and refitted to test it. 0 skips these tests.",
            at_least=0,
            at_most=100_000,
            advanced=True,
        ),
    ] = 999,
    confidence: Confidence = 0.95,
    seed: Seed = None,
) -> Result:
    """Fit families of distributions to a column, test each fit, and rank them.

    Use it to choose a model for durations, sizes, losses or counts, and to read off a quantile or the probability of
    exceeding a limit. Values may be censored. The result does not depend on the unit, except for the families that
    have no scale: beta, chi-square, F and those for counts.

    Method: Families are ranked by AIC. It flatters the uniform and Pareto, which end on the data, and the chi-square
    and F, which have no scale, so one of these is recommended only if it leads every other that passes its test by 10.
    The Kolmogorov-Smirnov and Anderson-Darling p-values come from samples that are
    drawn from the fit and refitted. For rounded data they are drawn from the fit to the rounding intervals, and rounded
    too. Under rounding, and for the GEV, GPD and Student's t, each statistic is ranked after its regression on the
    sample's own estimates is taken off. Where rounding all but fixes the Kolmogorov-Smirnov distance, its test measures
    from the middle of each step. Above 1,000 values, samples of 500 give the statistics' limiting distributions, and
    rounded data are first spread at random over their intervals. Standard errors come from the observed information and
    intervals from the profile likelihood (from exact pivots for the uniform and Pareto); with another estimator, both
    come from the refitted samples. A range of counts includes its ends.

    Returns: `n`, `n_censored`, `best` (the lowest AIC), `recommended` and its `notation`. Tables `figures` (of the
    recommended fit), `fits`, `parameters`, `qq` and `skipped`; `quantiles` and `exceedances` when asked for, under each
    fit and from the data alone (`empirical`). Otherwise a fit that was chosen among several gets three usual quantiles.

    Reference: Stute, González Manteiga and Presedo Quindimil (1993), Metrika 40, 243-256; Hosking (1990), Journal
    of the Royal Statistical Society B 52, 105-124.
    """
    assert seed is not None
    levels, limits = quantiles or [], thresholds or []
    inputs.check_figures(levels, limits)
    models = models_to_try(distributions, estimator, fixed or {})
    observations = read_observations(
        data,
        column=column,
        right_censored=right_censored,
        censored_values=censored_values,
        left_censored=left_censored,
        lower_column=lower_column,
        upper_column=upper_column,
        all_exact=all_exact,
    )
    if observations.n_censored and estimator != "mle":
        raise InputError("estimator", "cannot use censored values. Choose maximum likelihood (mle).")
    if len(observations.recorded) == 1 and not distributions:
        raise InputError("column", f'"{column}" is constant: it has the same value in every row, so no spread to fit.')

    asked_for_tails = bool(levels or limits)
    with progress.stage(0, 0.7 if asked_for_tails else 0.95):
        comparison = compare(observations, models, resamples=resamples, seed=seed)
    with progress.stage(0.7 if asked_for_tails else 0.95, 1):
        tails = _tails(comparison, levels, limits, confidence, seed)
    best = comparison.best.fitted
    figures = {} if comparison.nothing_fits else {"figures": tables.figures_of(comparison.best, tails.get("quantiles"))}
    return Result(
        summary=observations.warned(findings.summary(comparison, tails, confidence, asked=asked_for_tails)),
        values={
            "recommended": best.name,
            "best": comparison.by_score[0].fitted.name,
            "notation": write(best.member),
            "n": observations.sample.n,
            "n_censored": observations.n_censored,
            "n_dropped": observations.n_dropped,
        },
        tables={
            **figures,
            "fits": tables.fits(comparison),
            "parameters": tables.parameters(comparison),
            **tails,
            "qq": tables.qq(comparison),
            "skipped": tables.skipped(comparison),
        },
        main_tables=1 + len(figures),
        notes=findings.notes(comparison),
        draw=lambda: plots.draw(comparison, confidence),
        headline=["recommended", "n", *(["n_censored"] if observations.n_censored else [])],
        labels={
            "recommended": "Best distribution",
            "best": "Lowest AIC",
            "n_censored": "Censored values",
            **tables.LABELS,
            **shortened("notation", *(each.fitted.member for each in comparison.candidates)),
        },
        percent=tables.PERCENT,
        row_level=_row_level(comparison, tails),
    )


def _tails(
    comparison: Comparison, levels: list[float], limits: list[float], confidence: float, seed: int
) -> dict[str, pd.DataFrame]:
    """Unasked, the usual quantiles of a family that was chosen among several, or of the data if none fits."""
    candidates = comparison.candidates
    if comparison.nothing_fits:
        candidates, levels = candidates if levels or limits else [], levels or _LEVELS_OF_THE_DATA
    elif not (levels or limits):
        if len(candidates) == 1:
            return {}
        candidates, levels = [comparison.best], USUAL_QUANTILES
    return tables.tails(comparison, candidates, levels=levels, thresholds=limits, confidence=confidence, seed=seed)


def _row_level(comparison: Comparison, tails: dict[str, pd.DataFrame]) -> list[str]:
    """A family that ends on the data has their extremes as parameters, and a reason for skipping one quotes them."""
    ending = [bool(each.fitted.model.ends) for each in comparison.candidates]
    names = [each.fitted.name for each in comparison.candidates if each.fitted.model.ends]
    hidden = {
        "qq": True,
        "skipped.reason": True,
        "parameters": any(ending),
        "fits.notation": any(ending),
        "density": any(ending[: plots.SHOWN]),
        "notation": ending[0],
        "figures": ending[0],
        **{name: table["distribution"].isin(names).any() for name, table in tails.items()},
    }
    return [name for name, gives_away in hidden.items() if gives_away]
