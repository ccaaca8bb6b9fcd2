from dataclasses import replace
from typing import Annotated

import pandas as pd

from samplestats.core.errors import InputError
from samplestats.core.kinds import Column, Confidence
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.core.wording import p_text
from samplestats.surveys.design import parameters as shared
from samplestats.surveys.design.domains import read_domains
from samplestats.surveys.design.estimator import Estimator
from samplestats.surveys.design.sample import read_design
from samplestats.surveys.estimates.answers import answer_levels
from samplestats.surveys.estimates.association import rao_scott
from samplestats.surveys.estimates.example import DESIGN, simulated_poll
from samplestats.surveys.estimates.report import estimates_result
from samplestats.surveys.estimates.statistics import proportion_table


@method(
    title="Survey crosstab",
    question="Do groups answer this question differently?",
    example=Example({"column": "trust", "by": "age", **DESIGN}, simulated_poll),
)
def survey_crosstab(
    *,
    data: pd.DataFrame,
    column: Annotated[str, Column("Question", "The answers to compare.", holds="categories")],
    by: Annotated[str, Column("Groups", "The column whose groups are compared.", holds="categories")],
    weights: shared.Weights = None,
    strata: shared.Strata = None,
    clusters: shared.Clusters = None,
    fpc: shared.Fpc = None,
    single_cluster: shared.SingleCluster = "error",
    variance: shared.VarianceMethod = "linearization",
    targets: shared.Targets = None,
    targets_within: shared.TargetsWithin = None,
    bounds: shared.Bounds = None,
    confidence: Confidence = 0.95,
) -> Result:
    """Each group's answers, with a test of whether the groups differ that respects the sample's design.

    An ordinary chi-square test on weighted or clustered rows finds differences too easily. Use this one instead.

    Method: Pearson's statistic on the weighted table, scaled to the rows with both answers, with the second-order
    Rao-Scott correction, referred to an F distribution. Shares get Korn-Graubard intervals.

    Returns: values `n`, `n_dropped`, `chi_square`, `statistic` (F), `df`, `df_denominator` and `p_value`; table
    `estimates`, as from `survey_estimate`.

    Reference: Rao and Scott (1984), Annals of Statistics 12(1).
    """
    if by == column:
        raise InputError("by", f'is "{by}", the question itself. Choose another column.')
    design = read_design(
        data, weights, strata, clusters, fpc, single_cluster, variance, targets, targets_within, bounds
    )
    codes, levels = answer_levels(data, column)
    groups = read_domains(data, design, [by], codes >= 0)
    test = rao_scott(design, groups, groups.pick(codes))
    table = pd.DataFrame(proportion_table(Estimator(design, groups), codes, levels, "korn_graubard", confidence))
    result = estimates_result(table, design, groups, column, confidence, _thin_cells(table))
    return replace(
        result,
        summary=f"{_verdict(test['p_value'], column, by, confidence)} {result.summary}",
        values={**result.values, **test},
        headline=["p_value", "n"],
        labels={
            **result.labels,
            "chi_square": "Chi-square, uncorrected",
            "statistic": "Rao-Scott F",
            "df_denominator": "Denominator degrees of freedom",
        },
    )


def _verdict(p_value: float | None, column: str, by: str, confidence: float) -> str:
    if p_value is None:
        return "The design leaves no variation to test the groups against."
    if p_value < 1 - confidence:
        return f"Answers to {column} differ by {by} ({p_text(p_value)})."
    return f"The differences in {column} by {by} could be sampling error ({p_text(p_value)})."


def _thin_cells(table: pd.DataFrame) -> list[str]:
    overall = (table["estimate"] * table["n"]).groupby(table["level"]).transform("mean") / table["n"].mean()
    thin = (overall * table["n"])[overall > 0] < 5
    return ["Many cells expect fewer than 5 answers, so the p-value is rough."] if thin.mean() > 0.2 else []
