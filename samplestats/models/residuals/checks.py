"""Checks of a model's assumptions. Each gives a note only for a fault that is both beyond chance and large."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from samplestats.core.columns import Codes, Floats
from samplestats.core.display import figure, percent
from samplestats.core.model_formula import as_written
from samplestats.core.model_matrix import Factor
from samplestats.core.wording import listed
from samplestats.models.residuals.one_way import LEVEL, MOST_COLUMNS, OneWay
from samplestats.models.residuals.record import Residuals
from samplestats.models.residuals.units import tying_unit

_ROWS_CHECKED = 3_000


def bands(values: Floats, count: int) -> Codes:
    """Groups of about equal size, from low values to high. Values equal but for rounding stay together."""
    values = ((values - values.min()) / (np.ptp(values) or 1)).round(7)
    cuts = np.sort(values)[np.arange(1, count) * len(values) // count]
    return sum(((values >= cut).astype(np.intp) for cut in cuts), np.zeros(len(values), dtype=np.intp))


def unequal_spread(residuals: Residuals) -> list[str]:
    """Brown and Forsythe's test, over each factor's levels and over thirds of each number and of the fitted values."""
    at = residuals.sample(_ROWS_CHECKED)
    at = at[np.argsort(residuals.standard[at])]
    ordered, found = residuals.standard[at], []
    groupings = {
        str(variable): value.codes[at] if isinstance(value, Factor) else bands(value[at], 3)
        for variable, value in list(residuals.predictors.items())[:MOST_COLUMNS]
    }
    if len(groupings) > 1:
        groupings[f"the size of {residuals.outcome}"] = bands(residuals.fitted[at], 3)
    for name, all_codes in groupings.items():
        kept = np.bincount(all_codes)[all_codes] >= 4
        if not kept.any():
            continue
        codes, values = all_codes[kept], ordered[kept]
        sizes, by_group = np.bincount(codes), values[np.argsort(codes.astype(np.int16), kind="stable")]
        starts = np.cumsum(sizes) - sizes
        medians = (by_group[starts + (sizes - 1) // 2] + by_group[starts + sizes // 2]) / 2
        test = OneWay.of(np.abs(values - medians[codes]), codes)
        spreads = test.means[sizes > 0]
        if test.p_value < 2 * LEVEL / len(groupings) and spreads.max() > 1.5 * spreads.min():
            found.append((test.p_value, name, spreads.max() / max(spreads.min(), 1e-9)))
    if not found:
        return []
    _, name, ratio = min(found)
    times = f"{figure(ratio, 2)} times" if ratio < 100 else "over 100 times"
    return [
        f"The variances are unequal: the scatter changes with {name}, and at its widest is {times} its narrowest. "
        "Intervals and p-values assume one spread, so they may mislead. Modelling the outcome's log often helps."
    ]


def curvature(residuals: Residuals) -> list[str]:
    """Whether the mean residual differs between fifths of a numeric predictor."""
    at = residuals.sample(_ROWS_CHECKED)
    numeric = [(variable, value) for variable, value in residuals.predictors.items() if not isinstance(value, Factor)]
    values, bent = np.clip(residuals.standard[at], -4, 4), {}
    for variable, value in numeric[:MOST_COLUMNS]:
        test = OneWay.of(values, bands(value[at], 5))
        if test.p_value < LEVEL / len(numeric) and test.share > 0.02:
            bent[variable.column] = test.p_value
    if not bent:
        return []
    name = min(bent, key=bent.__getitem__)
    written = as_written(name)
    return [
        f"The link with {name} bends in a way that the model misses. Try log({written}), add I({written}^2), "
        "or let an Additive model find the curve."
    ]


def long_tails(residuals: Residuals) -> list[str]:
    """Skewness and kurtosis, against their standard errors under normality."""
    values = residuals.standard[residuals.sample(_ROWS_CHECKED)]
    n, sd = len(values), values.std()
    if n < 8 or sd == 0:
        return []
    scores = (values - values.mean()) / sd
    squares = scores * scores
    skewness, kurtosis = squares @ scores / n, squares @ squares / n - 3
    if abs(skewness) > max(1, 3 * np.sqrt(6 / n)):
        shape = f"are skewed, with a long tail of {'high' if skewness > 0 else 'low'} values"
    elif kurtosis > max(2, 4 * np.sqrt(24 / n)):
        shape = "have more extreme values than a normal distribution gives"
    else:
        return []
    matters = (
        "so intervals and p-values are rough" if n < 200 else "though with so many rows the intervals suffer little"
    )
    return [f"The residuals {shape}, {matters}. Look at the normal quantile chart."]


def influence(residuals: Residuals, leverage: Floats, coefficients: int) -> list[str]:
    """Rows whose Cook's distance is above 1, and that are far out in the outcome or in the predictors."""
    distance = residuals.standard**2 * leverage / np.maximum(1 - leverage, 1e-8) / coefficients
    at = np.flatnonzero(distance > 1)
    at = at[(np.abs(residuals.standard[at]) > 2.5) | (leverage[at] > min(2.5 * leverage.mean(), 0.9))]
    if not len(at):
        return []
    rows = (residuals.rows[at[np.argsort(-distance[at])]] + 1).tolist()
    subject = f"Row {rows[0]} is" if len(rows) == 1 else f"Rows {listed(rows)} are"
    return [
        f"{subject} influential: leaving out one such row would move the coefficients a long way (Cook's distance "
        f"up to {figure(distance[at].max(), 2)}). Check for a slip in the data, and see if the finding holds without."
    ]


def outliers(residuals: Residuals) -> list[str]:
    """For models without a leverage for each row: the largest residual, against the spread of all the others."""
    from scipy.special import stdtr

    values, n = residuals.standard, len(residuals.standard)
    at = int(np.abs(values).argmax())
    rest = (values @ values - values[at] ** 2 * n / (n - 1)) / max(n - 2, 1)
    score = abs(values[at]) / np.sqrt(max(rest, 1e-12))
    # In a large sample one row must lie very far out before it moves anything.
    if n < 8 or 2 * n * stdtr(n - 2, -score) > LEVEL or score**2 < n / 50:
        return []
    return [f"Row {residuals.rows[at] + 1} lies far from its fitted value and is influential. Check it for a slip."]


def varying_slopes(residuals: Residuals, groups: Codes, name: str) -> list[str]:
    """Whether a line of its own for each group, in one numeric predictor, accounts for much of the residuals."""
    from scipy.special import fdtrc

    sizes = np.bincount(groups)

    def within(values: Floats) -> Floats:
        centred: Floats = values - (np.bincount(groups, values) / sizes)[groups]
        return centred

    values, found = within(residuals.standard), []
    numeric = [(variable, value) for variable, value in residuals.predictors.items() if not isinstance(value, Factor)]
    for variable, value in numeric[:MOST_COLUMNS]:
        x = within((value - value.min()) / (np.ptp(value) or 1))
        squares = np.bincount(groups, x * x)
        sloped = squares > 1e-18
        gained, total = (np.bincount(groups, x * values)[sloped] ** 2 / squares[sloped]).sum(), values @ values
        df, df_left = int(sloped.sum()) - 1, len(values) - len(sizes) - int(sloped.sum())
        if df > 0 and df_left > 3 and gained < total:
            statistic = gained / df / ((total - gained) / df_left)
            if statistic > 1.5 and fdtrc(df, df_left, statistic) < LEVEL / len(numeric):
                found.append((statistic, str(variable), str(replace(variable, column=as_written(variable.column)))))
    if not found:
        return []
    _, slope, written = max(found)
    return [
        f"The slope in {slope} differs from one {name} to another, which the model leaves out, so its interval is "
        f"too narrow. Write the random part as ({written} | {as_written(name)})."
    ]


def dependence(residuals: Residuals, data: pd.DataFrame, in_model: Collection[str]) -> list[str]:
    """Rows that are not independent. Repeats of one unit often stand together, so they explain autocorrelation."""
    return _repeated_units(residuals, data, in_model) or autocorrelation(residuals)


def autocorrelation(residuals: Residuals) -> list[str]:
    values = residuals.standard - residuals.standard.mean()
    correlation = values[1:] @ values[:-1] / (values @ values or 1)
    if correlation < max(0.15, 2.6 / np.sqrt(len(values))):
        return []
    # Sorting by the outcome, even within groups, makes neighbours alike. In a time series a predictor climbs with it.
    numeric = (value for value in residuals.predictors.values() if not isinstance(value, Factor))
    if _mostly_sorted(residuals.y) and not any(map(_mostly_sorted, numeric)):
        return []
    return [
        f"Neighbouring rows have similar residuals (autocorrelation {figure(correlation, 2)}). If the rows are in "
        "order of time or place they are not independent, and the intervals are too narrow. Add the trend, or the "
        "batch that the rows came in, to the model."
    ]


def _mostly_sorted(values: Floats) -> bool:
    directions = np.sign(np.diff(values))
    return bool(abs(directions.sum()) > 0.5 * np.count_nonzero(directions))


def _repeated_units(residuals: Residuals, data: pd.DataFrame, in_model: Collection[str]) -> list[str]:
    if not (found := tying_unit(data, residuals.rows, in_model, residuals.standard)):
        return []
    name, share = found
    return [
        f"Rows with the same {name} resemble each other ({percent(share, 0)} of the unexplained variation), yet they "
        f"are treated as independent. If they are repeated measures on one unit, the intervals are wrong: use a Mixed "
        f"model with + (1 | {as_written(name)}). Otherwise add {name} to the model."
    ]
