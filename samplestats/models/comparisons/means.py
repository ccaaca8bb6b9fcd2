"""Tests of means: t, F and permutation. Each returns its figures by their names in the result."""

import math
from collections.abc import Sequence

import numpy as np

from samplestats.core.errors import InputError
from samplestats.core.progress import report
from samplestats.models.comparisons.groups import Group, pooled_variance

Figures = dict[str, float]

_MOST_DRAWS = 10_000_000_000
_DRAWS_A_BATCH = 1_000_000
_MOST_ROWS_SHUFFLED_TOGETHER = 500


def t_figures(estimate: float, se: float, df: float, confidence: float) -> Figures:
    """Where there is no spread to judge by, the test and the limits are NaN."""
    from scipy.special import stdtr, stdtrit

    se = se or math.nan
    margin = -stdtrit(df, (1 - confidence) / 2) * se
    return {
        "estimate": estimate,
        "se": se,
        "lower": estimate - margin,
        "upper": estimate + margin,
        "statistic": estimate / se,
        "df": df,
        "p_value": 2 * stdtr(df, -abs(estimate / se)),
    }


def two_means(reference: Group, other: Group, confidence: float, *, pooled: bool) -> Figures:
    variance, df = pooled_variance([reference, other])
    estimate = other.mean - reference.mean
    if not variance > 0:
        return t_figures(estimate, math.nan, df, confidence)
    d = estimate / math.sqrt(variance)
    unbiasing = math.exp(math.lgamma(df / 2) - math.lgamma((df - 1) / 2)) / math.sqrt(df / 2) if df > 1 else math.nan
    first, second = ((variance if pooled else group.variance) / group.n for group in (reference, other))
    welch_df = math.nan if min(reference.n, other.n) < 2 else _satterthwaite(first, second, reference.n, other.n)
    test = t_figures(estimate, math.sqrt(first + second), df if pooled else welch_df, confidence)
    return test | {"cohens_d": d, "hedges_g": d * unbiasing}


def _satterthwaite(first: float, second: float, n_first: int, n_second: int) -> float:
    share = first / (first + second)
    return 1 / (share**2 / (n_first - 1) + (1 - share) ** 2 / (n_second - 1))


def paired_means(differences: Group, confidence: float) -> Figures:
    sd = math.sqrt(differences.variance)
    # Values are near 1 in size, so a spread this small is what subtracting them rounded off.
    if sd < 4 * np.finfo(float).eps:
        raise InputError("column", "changes by the same amount for every subject, so there is no spread to judge by.")
    test = t_figures(differences.mean, sd / math.sqrt(differences.n), differences.n - 1, confidence)
    return test | {"cohens_d": differences.mean / sd}


def many_means(groups: Sequence[Group], *, pooled: bool) -> Figures:
    from scipy.special import fdtrc

    k, (variance, df_within) = len(groups), pooled_variance(groups)
    n, means = np.array([(group.n, group.mean) for group in groups]).T
    between = float(n @ (means - np.average(means, weights=n)) ** 2)
    if pooled:
        statistic, df = between / (k - 1) / variance, float(df_within)
    else:
        weights = n / [group.variance for group in groups]
        unevenness = float(((1 - weights / weights.sum()) ** 2 / (n - 1)).sum()) / (k**2 - 1)
        weighted = float(weights @ (means - np.average(means, weights=weights)) ** 2)
        statistic, df = weighted / (k - 1) / (1 + 2 * (k - 2) * unevenness), 1 / (3 * unevenness)
    return {
        "statistic": statistic,
        "df": k - 1,
        "df_denominator": df,
        "p_value": fdtrc(k - 1, df, statistic),
        "eta_squared": between / (between + variance * df_within),
    }


def permutation_p_value(reference: Group, other: Group, resamples: int, rng: np.random.Generator) -> float:
    """The difference in means is a multiple of one group's sum about the common mean, so only that is drawn."""
    smaller, larger = sorted((reference, other), key=lambda group: group.n)
    values = np.concatenate([smaller.values, larger.values])
    n, k = len(values), smaller.n
    if n * resamples > _MOST_DRAWS:
        raise InputError("resamples", f"is too many for {n:,} rows. Give at most {_MOST_DRAWS // n:,}, or use Welch.")
    rounding = 4 * k * np.finfo(float).eps * np.abs(values).max()
    values -= values.mean()
    threshold, hits, batch = abs(values[:k].sum()) - rounding, 0, max(_DRAWS_A_BATCH // n, 1)
    for done in range(0, resamples, batch):
        report(done / resamples, "Reassigning the rows")
        size = min(batch, resamples - done)
        if n <= _MOST_ROWS_SHUFFLED_TOGETHER:
            sums = rng.permuted(np.tile(values, (size, 1)), axis=1)[:, :k].sum(axis=1)
        else:
            sums = np.array([rng.choice(values, k, replace=False, shuffle=False).sum() for _ in range(size)])
        hits += int((np.abs(sums) >= threshold).sum())
    return (hits + 1) / (resamples + 1)
