from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Column, Confidence, Number, Seed
from samplestats.core.registry import Example, method
from samplestats.core.result import FEW_ROWS, Result
from samplestats.core.wording import blank_notes
from samplestats.models.comparisons import findings, testing
from samplestats.models.comparisons.assumptions import assumption_notes
from samplestats.models.comparisons.drawing import comparison_charts
from samplestats.models.comparisons.groups import Groups, read_groups

_TESTS = {
    "welch": "Means of separate groups (Welch)",
    "student": "Means of separate groups with equal spread (Student)",
    "paired": "Means of the same subjects measured twice (paired t)",
    "mann_whitney": "Ranks of two separate groups (Mann-Whitney)",
    "kruskal_wallis": "Ranks of several separate groups (Kruskal-Wallis)",
    "wilcoxon": "Ranks of the same subjects measured twice (Wilcoxon)",
    "permutation": "Means of two groups, by shuffling (permutation)",
}
_STATISTICS = {"mann_whitney": "U", "wilcoxon": "V", "kruskal_wallis": "H", "permutation": "Test statistic"}


def _harvests() -> pd.DataFrame:
    rng = np.random.default_rng(3)
    weights = rng.normal(np.repeat([21, 24.5, 20], 18), 2.5).round(1)
    return pd.DataFrame({"fertiliser": np.repeat(["Compost", "Mineral", "Untreated"], 18), "harvest": weights})


@method(
    title="Compare groups",
    question="Did the groups differ?",
    example=Example({"column": "harvest", "by": "fertiliser", "pairwise": "holm"}, _harvests),
)
def compare_groups(
    *,
    data: pd.DataFrame,
    column: Annotated[str, Column("Measurement", "The numbers to compare.", holds="numbers")],
    by: Annotated[str, Column("Groups", "Which group each row is in.", holds="categories")],
    test: Annotated[
        str, Choice("Compare", "Ranks suit ratings, and small groups with outliers.", options=_TESTS)
    ] = "welch",
    subject: Annotated[
        str | None,
        Column(
            "Subject",
            "Who or what was measured, with a row in each group.",
            holds="categories",
            when={"test": testing.MATCHED},
        ),
    ] = None,
    pairwise: Annotated[
        str | None,
        Choice(
            "Compare each pair",
            "With three or more groups, finds which ones differ.",
            options={"holm": "With the same test (Holm)", "tukey": "Assuming equal spread (Tukey)"},
            when={"test": ("welch", "student", "kruskal_wallis")},
        ),
    ] = None,
    confidence: Confidence = 0.95,
    resamples: Annotated[
        int,
        Number(
            "Shuffles",
            "More give a steadier p-value.",
            at_least=1,
            at_most=10_000_000,
            advanced=True,
            when={"test": ("permutation",)},
        ),
    ] = 9_999,
    seed: Seed = None,
) -> Result:
    """Test whether a measurement differs between groups, and say by how much.

    A difference is the later group less the first. The notes warn of unequal variances, skew in small groups,
    autocorrelation in row order and repeated measures. It takes 1,000 groups, or 50 when each pair is compared.

    Method: Welch's or Student's t, or their F for three or more groups; the paired t; rank tests, exact under 50 rows
    without ties and otherwise normal with tie and continuity corrections; or random reassignment. Rank tests estimate
    the Hodges-Lehmann shift, exactly at any size. Pairs get Holm's adjustment or the Tukey-Kramer method.

    Returns: values `n`, `n_dropped`, `statistic`, `p_value`, for two groups `estimate`, `lower` and `upper`, and as
    the test allows `se`, `df`, `df_denominator`, `cohens_d`, `hedges_g`, `rank_biserial`, `eta_squared` or
    `epsilon_squared`; tables `groups` and `pairwise`.

    Reference: Welch (1951), Biometrika 38; Hodges and Lehmann (1963), Annals of Mathematical Statistics 34(2).
    """
    matched, ranked = test in testing.MATCHED, test in testing.RANKED
    if matched and subject is None:
        raise InputError("subject", "is missing. A paired test needs the column that says who was measured twice.")
    groups = read_groups(data, column, by, subject if matched else None)
    testing.check_testable(groups, test)
    found = testing.overall(groups, test, confidence, resamples, seed)
    tables = {"groups": findings.group_table(groups, confidence, of_medians=ranked)}
    if pairwise:
        tables["pairwise"] = testing.pairwise_table(groups, test, pairwise, found, confidence)
    thin = min(group.n for group in groups.each) < FEW_ROWS
    dropped = len(data) - len(groups.rows)
    unmatched = [f"Rows left out for a blank or for lack of a partner: {dropped:,}."] if dropped else []
    return Result(
        summary=findings.summary(groups, test, found, confidence),
        values={"n": len(groups.rows) // (1 + matched), "n_dropped": dropped, **found},
        tables=tables,
        notes=[
            *assumption_notes(data, groups, test, subject, tukey=pairwise == "tukey"),
            *findings.reading_notes(groups, test, pairwise),
            *(unmatched if matched else blank_notes(dropped)),
        ],
        draw=lambda: comparison_charts(groups, tables["groups"], found, tables.get("pairwise"), of_medians=ranked),
        headline=[name for name in ("estimate", "eta_squared", "epsilon_squared") if name in found] + ["p_value", "n"],
        labels=_labels(groups, test),
        percent=["eta_squared", "epsilon_squared"],
        row_level=[
            "values",
            *(["changes"] if matched else []),
            *([*tables, *["differences"] * (len(tables) > 1 or len(groups.each) == 2)] if thin else []),
        ],
    )


def _labels(groups: Groups, test: str) -> dict[str, str]:
    centre = "Median" if test in testing.RANKED else "Mean"
    return {
        **({"n": "Pairs"} if groups.differences else {}),
        "estimate": f"Difference, {groups.names[1]} less {groups.names[0]}",
        "statistic": _STATISTICS.get(test, "t" if len(groups.each) == 2 else "F"),
        "df_denominator": "Degrees of freedom within groups",
        "cohens_d": "Cohen's d",
        "hedges_g": "Hedges' g",
        "rank_biserial": "Rank-biserial correlation",
        "eta_squared": "Variation explained (η²)",
        "epsilon_squared": "Variation in rank explained (ε²)",
        "group": groups.by,
        "groups.lower": f"{centre}, lower limit",
        "groups.upper": f"{centre}, upper limit",
        "pairwise": "Pairs of groups",
        "reference": "Compared with",
        "pairwise.estimate": "Difference",
        "p_adjusted": "Adjusted p-value",
    }
