"""Tests and measures of association in a table of counts, whole or in strata."""

import math

import numpy as np

from samplestats.core.arrays import divide
from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.core.intervals import z_for
from samplestats.core.proportions import share_limits
from samplestats.models.crosstabs.counts import expected_counts

_MOST_DF_IN_STRATA = 400


def pearson(table: Floats) -> tuple[float, int]:
    """The chi-square statistic and its degrees of freedom, for a table with no empty row or column."""
    expected = expected_counts(table)
    return float(((table - expected) ** 2 / expected).sum()), (len(table) - 1) * (table.shape[1] - 1)


def chi_square(table: Floats) -> dict[str, float]:
    from scipy.special import chdtrc

    statistic, df = pearson(table)
    cramers_v = math.sqrt(statistic / table.sum() / (min(table.shape) - 1))
    return {"statistic": statistic, "df": df, "p_value": chdtrc(df, statistic), "cramers_v": cramers_v}


def odds_ratios(tables: Floats) -> Floats:
    """NaN where the ratio is infinite or undefined."""
    return divide(tables[..., 0, 0] * tables[..., 1, 1], tables[..., 0, 1] * tables[..., 1, 0])


def _ratio_limits(ratio: float, log_variance: float, confidence: float) -> tuple[float, float]:
    factor = math.exp(z_for(confidence) * math.sqrt(log_variance))
    return ratio / factor, ratio * factor


def two_by_two(table: Floats, confidence: float) -> dict[str, float]:
    ratio = float(odds_ratios(table))
    lower, upper = _ratio_limits(ratio, (1 / table).sum() if table.all() else math.nan, confidence)
    share, low, high = share_limits(table[:, 1], table.sum(axis=1), confidence).values()
    gap = share[1] - share[0]
    return {
        "fisher_p_value": _fisher(table),
        "odds_ratio": ratio,
        "odds_ratio_lower": lower,
        "odds_ratio_upper": upper,
        # Newcombe's interval, which joins the two shares' own.
        "difference": gap,
        "difference_lower": gap - math.hypot(share[1] - low[1], high[0] - share[0]),
        "difference_upper": gap + math.hypot(high[1] - share[1], share[0] - low[0]),
    }


def _fisher(table: Floats) -> float:
    """The chance of a table no likelier than this. Tables too unlikely for a float to hold are skipped."""
    (a, b), (c, d) = table
    mean = (a + b) * (a + c) / table.sum()
    reach = int(40 * math.sqrt(expected_counts(table).min()) + 250)
    corner = np.arange(max(0, a - d, int(mean) - reach), min(a + b, a + c, int(mean) + reach) + 1)
    if not corner[0] <= a <= corner[-1]:
        return 0
    x = corner[:-1]
    logs = np.append(0, np.log((a + b - x) * (a + c - x) / ((x + 1) * (d - a + x + 1))).cumsum())
    chances = np.exp(logs - logs.max())
    return float(chances[logs <= logs[int(a - corner[0])] + 1e-7].sum() / chances.sum())


def stratified_test(layers: Floats) -> dict[str, float]:
    """Cochran, Mantel and Haenszel's test of general association, for a table of any shape."""
    from scipy.special import chdtrc

    size = (layers.shape[1] - 1) * (layers.shape[2] - 1)
    if size > _MOST_DF_IN_STRATA or layers.shape[0] * (layers.shape[1] ** 2 + layers.shape[2] ** 2) > 50_000_000:
        raise InputError("strata", "cannot be used with so many levels and groups. Merge some, or leave it out.")
    layers = layers[layers.sum(axis=(1, 2)) > 1]
    n = layers.sum(axis=(1, 2))[:, None, None]
    down, across = layers.sum(axis=2, keepdims=True) / n, layers.sum(axis=1, keepdims=True) / n
    excess = (layers - n * down * across).sum(axis=0)[1:, 1:].ravel()
    first, second = (p * np.eye(p.shape[1]) - p * p.mT for p in (down[:, 1:], across.mT[:, 1:]))
    covariance = np.tensordot(first * n**2 / (n - 1), second, (0, 0)).transpose(0, 2, 1, 3).reshape(size, size)
    statistic, df = quadratic_form(excess, covariance)
    return {"mh_statistic": statistic, "mh_df": df, "mh_p_value": chdtrc(df, statistic)}


def quadratic_form(excess: Floats, covariance: Floats) -> tuple[float, int]:
    """A chi-square statistic over the directions in which there is any variance, and their number."""
    variances, directions = np.linalg.eigh(covariance)
    kept = variances > 1e-11 * max(variances.max(), 1)
    statistic = float(((excess @ directions[:, kept]) ** 2 / variances[kept]).sum())
    return statistic if kept.any() else math.nan, int(kept.sum())


def mantel_haenszel(layers: Floats, confidence: float) -> dict[str, float]:
    """The common odds ratio, with Robins, Breslow and Greenland's interval."""
    a, b, c, d = layers.reshape(-1, 4).T
    n = a + b + c + d
    p, r, s = (a + d) / n, a * d / n, b * c / n
    top, bottom = float(r.sum()), float(s.sum())
    ratio, variance = top / bottom if bottom else math.nan, math.nan
    if top and bottom:
        variance = float(p @ r / top**2 + (p @ s + (1 - p) @ r) / (top * bottom) + (1 - p) @ s / bottom**2) / 2
    lower, upper = _ratio_limits(ratio, variance, confidence)
    side = 0 if math.isclose(top, bottom, rel_tol=1e-12) else top - bottom
    reversal = bool(side * (a.sum() * d.sum() - b.sum() * c.sum()) < 0)
    return {"mh_odds_ratio": ratio, "mh_lower": lower, "mh_upper": upper, "simpson_reversal": reversal}


def odds_ratios_differ(layers: Floats) -> bool:
    """Woolf's test at the 1% level, over the strata that are large enough for it."""
    from scipy.special import chdtri

    large = layers[layers.sum(axis=1).min(axis=1) * layers.sum(axis=2).min(axis=1) >= 3 * layers.sum(axis=(1, 2))] + 0.5
    if len(large) < 2:
        return False
    logs, weights = np.log(odds_ratios(large)), 1 / (1 / large).sum(axis=(1, 2))
    return bool(weights @ (logs - np.average(logs, weights=weights)) ** 2 > chdtri(len(large) - 1, 0.01))
