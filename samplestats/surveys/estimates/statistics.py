"""The table of estimates for each kind of statistic."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.arrays import divide, rescaled
from samplestats.core.columns import Codes, Floats
from samplestats.core.intervals import t_multiplier, wald
from samplestats.surveys.design.codes import cross, sums
from samplestats.surveys.design.domains import Columns, Domains
from samplestats.surveys.design.estimator import Estimator
from samplestats.surveys.estimates.intervals import proportion_limits


def proportion_table(
    estimator: Estimator, codes: Codes, levels: list[Any], interval: str, confidence: float
) -> Columns:
    tops = estimator.gather_levels(estimator.weights, estimator.domains.pick(codes), len(levels))
    return share_table(estimator, tops, levels, interval, confidence)


def share_table(
    estimator: Estimator, tops: Iterable[Floats], levels: list[Any], interval: str, confidence: float
) -> Columns:
    """`tops` are the gathered weights of each level's rows."""
    domains = estimator.domains
    domains.require_room(len(levels))
    base = estimator.gather(estimator.weights)
    p, se = np.empty((2, len(levels), domains.size))
    for at, gathered in enumerate(tops):
        estimate = estimator.ratio(gathered, base)
        p[at], se[at] = estimate.value, estimator.se(estimate)
    limits = proportion_limits(p, se, estimator.df, domains.n, interval, confidence)
    deff = divide(se**2 * (domains.n - 1), p * (1 - p))
    return _table(estimator, {"level": levels}, p, se, limits, deff)


def mean_table(estimator: Estimator, values: Floats, confidence: float, *, total: bool) -> Columns:
    domains, weights = estimator.domains, estimator.weights
    y, unit = rescaled(domains.pick(values))
    centred, centre = centre_by_domain(y, domains)
    weight = domains.sums(weights)
    mean = domains.sums(weights * centred) / weight
    spread = domains.sums(weights * (centred - mean[domains.codes]) ** 2) / weight
    if total:
        estimate = estimator.total(estimator.gather(weights * y))
        value, spread = estimate.value, spread * weight**2
    else:
        estimate = estimator.ratio(estimator.gather(weights * centred), estimator.gather(weights))
        value = centre + estimate.value
    se = estimator.se(estimate)
    deff = divide(se**2 * (domains.n - 1), spread)
    value, se = value * unit, se * unit
    return _table(estimator, {}, value, se, wald(value, se, estimator.df, confidence), deff)


def centre_by_domain(values: Floats, domains: Domains) -> tuple[Floats, Floats]:
    """Values less one of their domain's, and that one. A constant domain becomes exactly 0, and an offset vanishes."""
    centre = np.empty(domains.size)
    centre[domains.codes] = values
    return values - centre[domains.codes], centre


def ratio_table(estimator: Estimator, numerator: Floats, denominator: Floats, confidence: float) -> Columns:
    (top, top_unit), (bottom, bottom_unit) = (rescaled(estimator.domains.pick(y)) for y in (numerator, denominator))
    estimate = estimator.ratio(estimator.gather(estimator.weights * top), estimator.gather(estimator.weights * bottom))
    value, se = estimate.value * (top_unit / bottom_unit), estimator.se(estimate) * (top_unit / bottom_unit)
    return _table(estimator, {}, value, se, wald(value, se, estimator.df, confidence), np.full_like(se, np.nan))


def quantile_table(estimator: Estimator, values: Floats, probabilities: list[float], confidence: float) -> Columns:
    domains, weights = estimator.domains, estimator.weights
    domains.require_room(len(probabilities))
    y, base = domains.pick(values), estimator.gather(weights)
    distribution = _Distributions(y, weights, domains)
    t = t_multiplier(estimator.df, confidence)
    value, lower, upper = np.empty((3, len(probabilities), domains.size))
    for at, probability in enumerate(probabilities):
        value[at] = distribution.quantiles(np.full(domains.size, probability))
        below = estimator.ratio(estimator.gather(weights * (y <= value[at][domains.codes])), base)
        margin = t * estimator.se(below)
        lower[at], upper[at] = (
            distribution.quantiles(below.value - margin),
            distribution.quantiles(below.value + margin),
        )
    se, limits = (upper - lower) / (2 * t), {"lower": lower, "upper": upper}
    return _table(estimator, {"quantile": probabilities}, value, se, limits, np.full_like(se, np.nan))


class _Distributions:
    """Every domain's weighted distribution function, laid end to end so that one search serves them all."""

    def __init__(self, values: Floats, weights: Floats, domains: Domains) -> None:
        codes, distinct = pd.factorize(values, sort=True)
        steps = cross(domains.codes, domains.size, codes, len(distinct), ordered=True)
        self.values = distinct[steps.inner]
        self.reached = np.cumsum(sums(steps.codes, weights, steps.size) / domains.sums(weights)[steps.outer])
        self.last = np.cumsum(np.bincount(steps.outer)) - 1
        self.first = np.append(0, self.last[:-1] + 1)
        self.before = np.append(0, self.reached[self.last[:-1]])

    def quantiles(self, probability: Floats) -> Floats:
        """NaN for a probability outside 0 to 1."""
        # A share that equals the probability but for rounding has reached it.
        found = np.searchsorted(self.reached, self.before + probability - 1e-10)
        inside = (probability >= 0) & (probability <= 1)
        return np.where(inside, self.values[np.clip(found, self.first, self.last)], np.nan)


def _table(
    estimator: Estimator,
    keys: dict[str, list[Any]],
    estimate: Floats,
    se: Floats,
    limits: dict[str, Floats],
    deff: Floats,
) -> Columns:
    n = estimator.domains.n
    sizes = {"df": estimator.df, "n": n, "deff": deff, "n_effective": divide(n.astype(np.float64), deff)}
    return estimator.domains.columns(keys, {"estimate": estimate, "se": se, **limits, **sizes})
