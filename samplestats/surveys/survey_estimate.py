from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.columns import numbers
from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Column, Confidence, Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.surveys.design import parameters as shared
from samplestats.surveys.design.domains import read_domains
from samplestats.surveys.design.estimator import Estimator
from samplestats.surveys.design.sample import read_design
from samplestats.surveys.estimates import statistics
from samplestats.surveys.estimates.answers import answer_levels
from samplestats.surveys.estimates.example import DESIGN, simulated_poll
from samplestats.surveys.estimates.report import estimates_result

_MOST_QUANTILES = 200


@method(
    title="Survey estimate",
    question="What does this sample say about the population?",
    example=Example({"column": "trust", "statistic": "proportion", "by": "age", **DESIGN}, simulated_poll),
)
def survey_estimate(
    *,
    data: pd.DataFrame,
    column: Annotated[str, Column("Question", "The column to estimate.")],
    statistic: Annotated[
        str,
        Choice(
            "Estimate",
            "Shares suit answers that are categories. The others need numbers.",
            options={
                "proportion": "Share giving each answer",
                "mean": "Mean",
                "total": "Population total",
                "ratio": "Ratio of two totals",
                "quantile": "Median or other quantiles",
            },
        ),
    ] = "proportion",
    denominator: Annotated[
        str | None,
        Column("Divided by", "The column below the line.", holds="numbers", when={"statistic": ("ratio",)}),
    ] = None,
    quantiles: Annotated[
        list[float] | None,
        Number(
            "Quantiles",
            "The share of the population at or below each value wanted. Left out, the median.",
            at_least=0,
            at_most=1,
            percent=True,
            when={"statistic": ("quantile",)},
        ),
    ] = None,
    by: shared.By = None,
    weights: shared.Weights = None,
    strata: shared.Strata = None,
    clusters: shared.Clusters = None,
    fpc: shared.Fpc = None,
    single_cluster: shared.SingleCluster = "error",
    variance: shared.VarianceMethod = "linearization",
    targets: shared.Targets = None,
    targets_within: shared.TargetsWithin = None,
    bounds: shared.Bounds = None,
    interval: Annotated[
        str,
        Choice(
            "Interval for shares",
            "Korn-Graubard intervals stay reliable for rare answers and small groups.",
            options={"korn_graubard": "Korn-Graubard", "logit": "Logit", "wald": "Wald (plus or minus)"},
            advanced=True,
            when={"statistic": ("proportion",)},
        ),
    ] = "korn_graubard",
    confidence: Confidence = 0.95,
) -> Result:
    """Shares, means, totals, ratios and quantiles of a population, with intervals that respect the sample's design.

    Use it whenever rows have weights, or were drawn in strata or clusters. Rows outside a group, or with a blank
    answer, stay in the design, so split with `by` rather than filtering the rows first.

    Method: Taylor linearization, or the delete-one-cluster jackknife. With `targets` the sample is calibrated
    first, and the variance is that of the residuals. Limits use Student's t on clusters minus strata; quantiles get
    Woodruff's. The design effect compares with simple random sampling with replacement. A jackknife with `targets`
    calibrates every replicate again, and is refused beyond about 30 million clusters times weighting cells.

    Returns: values `n` and `n_dropped`; table `estimates` with the `by` columns, `level` or `quantile`, `estimate`,
    `se`, `lower`, `upper`, `df`, `n`, `deff` and `n_effective`.

    Reference: Lumley (2010), Complex Surveys; Korn and Graubard (1998), Survey Methodology 24(2); Woodruff (1952),
    Journal of the American Statistical Association 47.
    """
    _check_options(statistic, denominator, quantiles)
    design = read_design(
        data, weights, strata, clusters, fpc, single_cluster, variance, targets, targets_within, bounds
    )
    if statistic == "proportion":
        codes, levels = answer_levels(data, column)
        estimator = Estimator(design, read_domains(data, design, by, codes >= 0))
        table = statistics.proportion_table(estimator, codes, levels, interval, confidence)
        return estimates_result(pd.DataFrame(table), design, estimator.domains, column, confidence)

    values = numbers(data, column)
    divisor = numbers(data, denominator, "denominator") if denominator else values
    estimator = Estimator(design, read_domains(data, design, by, ~(np.isnan(values) | np.isnan(divisor))))
    if statistic == "quantile":
        subject, table = column, statistics.quantile_table(estimator, values, quantiles or [0.5], confidence)
    elif statistic == "ratio":
        subject = f"ratio of {column} to {denominator}"
        table = statistics.ratio_table(estimator, values, divisor, confidence)
        if np.isnan(table["estimate"]).all():
            raise InputError("denominator", f'"{denominator}" adds up to 0, so there is no ratio.')
    else:
        subject = f"{statistic} of {column}"
        table = statistics.mean_table(estimator, values, confidence, total=statistic == "total")
    notes = []
    if statistic == "total":
        notes.append("A total is the population's only if the weights add up to the population's size.")
    return estimates_result(pd.DataFrame(table), design, estimator.domains, subject, confidence, notes)


def _check_options(statistic: str, denominator: str | None, quantiles: list[float] | None) -> None:
    if statistic == "ratio" and denominator is None:
        raise InputError("denominator", "is missing. A ratio needs a column to divide by.")
    if statistic != "ratio" and denominator is not None:
        raise InputError("denominator", "is only used for a ratio. Estimate a ratio, or leave it out.")
    if quantiles and statistic != "quantile":
        raise InputError("quantiles", "are only used when estimating quantiles. Choose that, or leave them out.")
    if quantiles and (len(quantiles) > _MOST_QUANTILES or len(set(quantiles)) < len(quantiles)):
        raise InputError("quantiles", f"must differ from each other, and number at most {_MOST_QUANTILES}.")
