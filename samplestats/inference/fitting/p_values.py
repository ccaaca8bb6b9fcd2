"""Where the data's distances from their fit rank among those of simulated samples.

Under rounding, or with a tail parameter, a distance depends on the estimates. The data's estimates are always in the
middle of the simulated ones, so their distance would too seldom be extreme, and the test would be lenient. Each
distance is therefore taken relative to what is usual at its own sample's estimates.
"""

import math
from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from scipy import special

from samplestats.core.columns import Floats

_FEWEST_SAMPLES_A_TERM = 4
_LEAST_LEFT_OPEN = 0.7
"""The share of the Kolmogorov-Smirnov distance's spread that the estimates must leave, for it to test anything."""


def p_values(distances: Floats, estimates: Sequence[Floats]) -> tuple[float, float]:
    """The data come first. The columns are Kolmogorov-Smirnov, Anderson-Darling and, under rounding, the mid-step one.

    `estimates` holds the parameters that sway the distances.
    """
    terms = _terms(estimates, len(distances))
    ks, darling, *mid_step = (_beyond_usual(column, terms) for column in distances.T)
    # A coarse first step can be the widest gap in every sample, and its height follows from the estimates alone.
    if mid_step and ks[1:].std() < _LEAST_LEFT_OPEN * distances[1:, 0].std():
        ks = mid_step[0]
    return _share_as_far(ks), _share_as_far(darling)


def _terms(estimates: Sequence[Floats], size: int) -> Floats:
    """Orthonormal columns that span the quadratics in the estimates' normal scores, if samples are enough."""
    if not estimates or size < _FEWEST_SAMPLES_A_TERM * math.comb(len(estimates) + 2, 2):
        return np.empty((size, 0))
    factors = [np.ones(size), *map(_normal_scores, estimates)]
    products = np.column_stack([a * b for a, b in combinations_with_replacement(factors, 2)])
    columns, lengths, _ = np.linalg.svd(products, full_matrices=False)
    return np.asarray(columns[:, lengths > 1e-8 * lengths[0]])


def _normal_scores(values: Floats) -> Floats:
    # Rounded samples tie, but sums taken in another order leave their estimates a last digit apart.
    ordered, slack = np.sort(values), 1e-12 * np.abs(values)
    ranks = np.searchsorted(ordered, values - slack) + np.searchsorted(ordered, values + slack, side="right")
    return np.asarray(special.ndtri(ranks / (2 * len(values))))


def _beyond_usual(distances: Floats, terms: Floats) -> Floats:
    """Standardised residuals from a regression on the terms, in which no one wild distance has much say."""
    if not terms.size or math.isnan(distances[0]):
        return distances
    capped = np.minimum(distances, 10 * np.median(distances))
    if not np.isfinite(capped).all():
        return distances
    usual = np.einsum("st,t->s", terms, np.einsum("st,s->t", terms, capped))
    return np.asarray((distances - usual) / np.sqrt(np.maximum(1 - np.square(terms).sum(axis=1), 0.01)))


def _share_as_far(distances: Floats) -> float:
    # Rounded samples can tie with the data, and a tie is as extreme.
    return math.nan if math.isnan(distances[0]) else float(np.mean(distances >= distances[0] - 1e-9))
