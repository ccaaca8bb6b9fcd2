from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.kinds import Column, Confidence
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.core.wording import blank_notes
from samplestats.models.crosstabs import association, findings
from samplestats.models.crosstabs.counts import Counts, read_counts
from samplestats.models.crosstabs.drawing import table_charts
from samplestats.models.residuals.units import named_unit, repeats_notes

_LABELS = {
    "statistic": "Chi-square",
    "cramers_v": "Strength of the link (Cramér's V)",
    "min_expected": "Smallest expected count",
    "fisher_p_value": "Fisher's exact p-value",
    "odds_ratio": "Overall odds ratio",
    "strata.odds_ratio": "Odds ratio",
    "odds_ratio_lower": "Odds ratio, lower limit",
    "odds_ratio_upper": "Odds ratio, upper limit",
    "difference": "Difference in shares",
    "difference_lower": "Difference, lower limit",
    "difference_upper": "Difference, upper limit",
    "mh_odds_ratio": "Odds ratio like with like",
    "mh_lower": "Odds ratio like with like, lower limit",
    "mh_upper": "Odds ratio like with like, upper limit",
    "mh_statistic": "Chi-square like with like",
    "mh_df": "Degrees of freedom like with like",
    "mh_p_value": "p-value like with like",
    "simpson_reversal": "Simpson's reversal",
    "share": "Share of the group",
}


def _repairs() -> pd.DataFrame:
    rng = np.random.default_rng(2)
    hard = rng.random(900) < 0.5
    expert = rng.random(900) < np.where(hard, 0.8, 0.2)
    fixed = rng.random(900) < np.where(hard, 0.42, 0.8) + 0.12 * expert
    return pd.DataFrame(
        {
            "crew": np.where(expert, "Specialists", "Generalists"),
            "job": np.where(hard, "Hard", "Routine"),
            "fixed": np.where(fixed, "yes", "no"),
        }
    )


@method(
    title="Compare shares",
    question="Are these two categories linked?",
    example=Example({"column": "fixed", "by": "crew", "strata": "job"}, _repairs),
)
def contingency(
    *,
    data: pd.DataFrame,
    column: Annotated[
        str,
        Column("Outcome", "The category whose shares you want to compare, such as pass or fail.", holds="categories"),
    ],
    by: Annotated[str, Column("Groups", "Which group each row is in.", holds="categories")],
    strata: Annotated[
        str | None,
        Column("Like with like", "Also compares the groups within each level of this column.", holds="categories"),
    ] = None,
    count: Annotated[
        str | None, Column("Counts", "How many each row stands for, if the rows are totals.", holds="numbers")
    ] = None,
    confidence: Confidence = 0.95,
) -> Result:
    """Cross two categories, test whether they are linked, and see whether a third explains or reverses the link.

    Ratios and differences are for the later level, in the later group against the first. Each column may have up to
    200 levels. For a weighted sample, use `survey_crosstab`.

    Method: Pearson's chi-square without continuity correction. A 2 x 2 table adds Fisher's exact test, the odds ratio
    with Woolf's interval and the difference in shares with Newcombe's. Strata add the Cochran-Mantel-Haenszel test
    and, for 2 x 2, the Mantel-Haenszel odds ratio with the Robins-Breslow-Greenland interval.

    Returns: values `n`, `n_dropped`, `statistic`, `df`, `p_value`, `cramers_v` and `min_expected`; for 2 x 2,
    `fisher_p_value`, and `odds_ratio` and `difference` with their limits; with strata, `mh_statistic`, `mh_df`,
    `mh_p_value`, `mh_odds_ratio`, `mh_lower`, `mh_upper` and `simpson_reversal`; tables `cells` and `strata`.

    Reference: Agresti (2013), Categorical Data Analysis, 3rd edition.
    """
    counts = read_counts(data, column, by, strata, count)
    found = association.chi_square(counts.pooled) | {"min_expected": counts.expected.min()}
    tables = {"cells": _cells(counts)}
    if counts.two_by_two:
        found |= association.two_by_two(counts.pooled, confidence)
    if strata is not None:
        found |= association.stratified_test(counts.layers)
        tables["strata"] = pd.DataFrame({"stratum": counts.strata, "n": counts.layers.sum(axis=(1, 2)).astype(int)})
        if counts.two_by_two:
            found |= association.mantel_haenszel(counts.layers, confidence)
            tables["strata"]["odds_ratio"] = association.odds_ratios(counts.layers)
    repeated = named_unit(data, counts.rows, [column, by, strata, count]) if strata is None else None
    return Result(
        summary=findings.summary(counts, found, confidence),
        values={"n": int(counts.pooled.sum()), "n_dropped": counts.n_dropped, **found},
        tables=tables,
        notes=[
            *repeats_notes(repeated, "If each unit is in every group, compare like with like in that column."),
            *findings.notes(counts, found),
            *blank_notes(counts.n_dropped),
        ],
        draw=lambda: table_charts(counts, confidence),
        headline=_headline(counts),
        labels=_LABELS | {"group": by, "level": column, "stratum": strata or "Stratum"},
        percent=["difference", "difference_lower", "difference_upper", "cells.share"],
    )


def _headline(counts: Counts) -> list[str]:
    if counts.two_by_two and counts.strata:
        return ["mh_odds_ratio", "odds_ratio", "mh_p_value", "n"]
    if counts.two_by_two:
        return ["difference", "odds_ratio", "fisher_p_value" if findings.is_sparse(counts) else "p_value", "n"]
    return ["cramers_v", "mh_p_value" if counts.strata else "p_value", "n"]


def _cells(counts: Counts) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "group": [group for group in counts.groups for _ in counts.levels],
            "level": counts.levels * len(counts.groups),
            "count": counts.pooled.ravel().astype(int),
            "share": (counts.pooled / counts.pooled.sum(axis=1, keepdims=True)).ravel(),
            "expected": counts.expected.ravel(),
            "adjusted_residual": counts.residuals.ravel(),
        }
    )
