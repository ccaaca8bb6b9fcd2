"""Changes between two waves. `later` marks the rows of the later one; the other used rows are the earlier."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from samplestats.core.arrays import rescaled
from samplestats.core.columns import Codes, Floats
from samplestats.core.intervals import t_test, wald
from samplestats.surveys.design.codes import Mask
from samplestats.surveys.design.domains import Columns
from samplestats.surveys.design.estimator import Estimator
from samplestats.surveys.estimates.statistics import centre_by_domain


def share_changes(estimator: Estimator, later: Mask, codes: Codes, levels: list[Any], confidence: float) -> Columns:
    estimator.domains.require_room(len(levels))
    sides, codes = _wave_weights(estimator, later), estimator.domains.pick(codes)
    tops = zip(*(estimator.gather_levels(weights, codes, len(levels)) for weights in sides), strict=True)
    return _table(estimator, later, {"level": levels}, _compare(estimator, sides, tops), confidence)


def indicator_changes(
    estimator: Estimator, later: Mask, hits: Iterable[Mask], levels: list[Any], confidence: float
) -> Columns:
    """For shares that may overlap. `hits` are the used rows that count towards each level."""
    sides = _wave_weights(estimator, later)
    tops = ([estimator.gather(weights * rows) for weights in sides] for rows in hits)
    return _table(estimator, later, {"level": levels}, _compare(estimator, sides, tops), confidence)


def mean_changes(estimator: Estimator, later: Mask, values: Floats, confidence: float) -> Columns:
    y, unit = rescaled(estimator.domains.pick(values))
    centred, centre = centre_by_domain(y, estimator.domains)
    sides = _wave_weights(estimator, later)
    figures = _compare(estimator, sides, [[estimator.gather(weights * centred) for weights in sides]])
    figures[:2] += centre
    with np.errstate(over="ignore"):  # A covariance too large for a float is reported as blank.
        figures[-1] *= unit
        figures *= unit
    return _table(estimator, later, {}, figures, confidence)


def _wave_weights(estimator: Estimator, later: Mask) -> list[Floats]:
    is_later = estimator.domains.pick(later)
    return [estimator.weights * ~is_later, estimator.weights * is_later]


def _compare(estimator: Estimator, sides: list[Floats], tops: Iterable[Iterable[Floats]]) -> Floats:
    """From, to, change, standard error and covariance, each as levels by domains."""
    bases, figures = [estimator.gather(weights) for weights in sides], []
    for pair in tops:
        before, after = (estimator.ratio(top, base) for top, base in zip(pair, bases, strict=True))
        change = after - before
        figures.append(
            [before.value, after.value, change.value, estimator.se(change), estimator.covariance(before, after)]
        )
    return np.array(figures).transpose(1, 0, 2)


def _table(
    estimator: Estimator, later: Mask, keys: dict[str, list[Any]], figures: Floats, confidence: float
) -> Columns:
    domains, (before, after, change, se, covariance) = estimator.domains, figures
    n_to = np.bincount(domains.codes[domains.pick(later)], minlength=domains.size)
    return domains.columns(
        keys,
        {
            "estimate_from": before,
            "estimate_to": after,
            "estimate": change,
            "se": se,
            **wald(change, se, estimator.df, confidence),
            **t_test(change, se, estimator.df),
            "df": estimator.df,
            "covariance": covariance,
            "n_from": domains.n - n_to,
            "n_to": n_to,
        },
    )
