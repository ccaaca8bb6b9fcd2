"""Runs the chosen test on all the groups, and on each pair of them."""

import math
from itertools import combinations

import numpy as np
import pandas as pd

from samplestats.core.errors import InputError
from samplestats.core.multiplicity import holm
from samplestats.core.progress import report
from samplestats.models.comparisons import means, ranks
from samplestats.models.comparisons.groups import Groups, pooled_variance
from samplestats.models.comparisons.means import Figures
from samplestats.models.comparisons.studentized_range import StudentizedRange

MATCHED = ("paired", "wilcoxon")
RANKED = ("mann_whitney", "wilcoxon", "kruskal_wallis")
_MOST_PAIRED_OFF = 50
_IN_UNITS = ("estimate", "se", "lower", "upper")


def check_testable(groups: Groups, test: str) -> None:
    many = len(groups.each) > 2
    if many and test in ("mann_whitney", "permutation"):
        instead = "Kruskal-Wallis" if test in RANKED else "Welch's test"
        raise InputError("test", f'takes two groups, but "{groups.by}" has {len(groups.each):,}. Use {instead}.')
    if all(group.constant for group in groups.each):
        if len({group.mean for group in groups.each}) == 1:
            raise InputError("column", f'"{groups.column}" is constant, so there is nothing to compare.')
        if test in ("welch", "student"):
            raise InputError("column", f'"{groups.column}" is constant within each group. Use a rank test.')
    for name, group in zip(groups.names, groups.each, strict=True):
        if test == "welch" and (group.n < 2 or (many and group.constant)):
            fault = "only one value" if group.n < 2 else "no spread"
            raise InputError(
                "by", f'has {fault} in the group "{name}", so Welch\'s test cannot weigh it. Choose another test.'
            )


def difference(groups: Groups, test: str, reference: int, other: int, confidence: float) -> Figures:
    """The two-group form of the test, in the data's units. A permutation test borrows Welch's interval."""
    pair = groups.each[reference], groups.each[other]
    if groups.differences and test == "paired":
        figures = means.paired_means(groups.differences, confidence)
    elif groups.differences:
        figures = ranks.signed_rank(groups.differences, groups.unit, confidence)
    elif test in RANKED:
        figures = ranks.mann_whitney(*pair, confidence)
    else:
        figures = means.two_means(*pair, confidence, pooled=test == "student")
    return {name: value * groups.unit if name in _IN_UNITS else value for name, value in figures.items()}


def overall(groups: Groups, test: str, confidence: float, resamples: int, seed: int | None) -> Figures:
    figures = difference(groups, test, 0, 1, confidence) if len(groups.each) == 2 else {}
    if test == "kruskal_wallis":
        return figures | ranks.kruskal_wallis(groups.each)
    if test == "permutation":
        p_value = means.permutation_p_value(groups.each[0], groups.each[1], resamples, np.random.default_rng(seed))
        del figures["df"]
        return figures | {"statistic": figures["estimate"], "p_value": p_value}
    return figures or means.many_means(groups.each, pooled=test == "student")


def pairwise_table(groups: Groups, test: str, how: str, found: Figures, confidence: float) -> pd.DataFrame:
    if len(groups.each) > _MOST_PAIRED_OFF:
        raise InputError("pairwise", f"takes at most {_MOST_PAIRED_OFF} groups. Merge some, or leave it out.")
    pairs = list(combinations(range(len(groups.each)), 2))
    if how == "tukey":
        table = _tukey(groups, pairs, confidence)
    else:
        rows = []
        for at, pair in enumerate(pairs):
            report(at / len(pairs), "Comparing pairs")
            rows.append(found if test == "permutation" else difference(groups, test, *pair, confidence))
        table = pd.DataFrame(rows, columns=["estimate", "lower", "upper", "p_value"])
        table["p_adjusted"] = holm(table["p_value"].to_numpy(float))
    names = pd.DataFrame([(groups.levels[b], groups.levels[a]) for a, b in pairs], columns=["group", "reference"])
    return names.join(table)


def _tukey(groups: Groups, pairs: list[tuple[int, int]], confidence: float) -> pd.DataFrame:
    variance, df = pooled_variance(groups.each)
    if groups.differences or not variance > 0:
        raise InputError("pairwise", "by Tukey's method needs separate groups with some spread. Use Holm's.")
    spread, rows = StudentizedRange(len(groups.each), df), []
    for first, second in ((groups.each[a], groups.each[b]) for a, b in pairs):
        se = math.sqrt(variance * (1 / first.n + 1 / second.n))
        rows.append(means.t_figures((second.mean - first.mean) * groups.unit, se * groups.unit, df, confidence))
    tests = pd.DataFrame(rows)
    margin = spread.quantile(confidence) / math.sqrt(2) * tests["se"]
    return tests[["estimate"]].assign(
        lower=tests["estimate"] - margin,
        upper=tests["estimate"] + margin,
        p_value=tests["p_value"],
        p_adjusted=spread.above(tests["statistic"].abs().to_numpy() * math.sqrt(2)),
    )
