"""Rank tests, with the Hodges-Lehmann estimate of the shift."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.models.comparisons.groups import Group
from samplestats.models.comparisons.means import Figures
from samplestats.models.comparisons.pair_sums import PairSums

_EXACT_BELOW = 50


def mann_whitney(reference: Group, other: Group, confidence: float) -> Figures:
    x, y, n = reference.ordered, other.ordered, reference.n + other.n
    (_, rank_sum), ties = _rank_sums([x, y])
    statistic, pairs = rank_sum - other.n * (other.n + 1) / 2, reference.n * other.n
    exact = _u_distribution(reference.n, other.n) if not ties and max(reference.n, other.n) < _EXACT_BELOW else None
    variance = 0 if min(x[0], y[0]) == max(x[-1], y[-1]) else pairs / 12 * (n + 1 - ties / (n * (n - 1)))
    return {
        **_shift(PairSums(-x, y, np.zeros(len(x), dtype=np.intp)), variance, exact, confidence),
        "statistic": statistic,
        "p_value": _p_value(statistic, pairs, variance, exact),
        "rank_biserial": 2 * statistic / pairs - 1,
    }


def signed_rank(differences: Group, unit: float, confidence: float) -> Figures:
    ordered = _ten_digits(differences.ordered * unit) / unit
    (negative, positive), ties = _rank_sums([-ordered[ordered < 0][::-1], ordered[ordered > 0]])
    n, ranked = len(ordered), int(np.count_nonzero(ordered))
    if not ranked:
        raise InputError("column", "is the same in both groups for every subject, so there is nothing to rank.")
    exact = _v_distribution(n) if not ties and ranked == n < _EXACT_BELOW else None
    variance, with_zeros = (size * (size + 1) * (2 * size + 1) / 24 - ties / 48 for size in (ranked, n))
    return {
        **_shift(PairSums(ordered[::-1] / 2, ordered / 2, np.arange(n)[::-1]), with_zeros, exact, confidence),
        "statistic": positive,
        "p_value": _p_value(positive, positive + negative, variance, exact),
        "rank_biserial": (positive - negative) / (positive + negative),
    }


def kruskal_wallis(groups: Sequence[Group]) -> Figures:
    from scipy.special import chdtrc

    sums, ties = _rank_sums([group.ordered for group in groups])
    sizes = np.array([group.n for group in groups])
    n = int(sizes.sum())
    statistic = float(sizes @ (sums / sizes - (n + 1) / 2) ** 2) * 12 * (n - 1) / (n**3 - n - ties)
    df = len(groups) - 1
    return {"statistic": statistic, "df": df, "p_value": chdtrc(df, statistic), "epsilon_squared": statistic / (n - 1)}


def _rank_sums(sorted_parts: Sequence[Floats]) -> tuple[Floats, float]:
    """Each part's sum of midranks, and the sum of t³ - t over the ties."""
    values = np.concatenate(sorted_parts)
    order = np.argsort(values, kind="stable")  # It merges runs that are sorted already.
    ordered, ranks, ties = values[order], np.empty(len(values)), 0.0
    if (differs := ordered[1:] != ordered[:-1]).all():
        ranks[order] = np.arange(1.0, len(values) + 1)
    else:
        edges = np.flatnonzero(np.concatenate([[True], differs, [True]]))
        sizes = np.diff(edges)
        ranks[order] = np.repeat((edges[1:] + edges[:-1] + 1) / 2, sizes)
        tied = sizes[sizes > 1].astype(float)
        ties = float((tied**3 - tied).sum())
    parts = np.split(ranks, np.cumsum([len(part) for part in sorted_parts])[:-1])
    return np.array([part.sum() for part in parts]), ties


def _ten_digits(values: Floats) -> Floats:
    """So that 0.3 - 0.1 ties with 0.4 - 0.2."""
    sizes = np.maximum(np.abs(values), 1e-300)
    power = 10 ** np.floor(np.log10(sizes) + 2e-11)
    return np.sort((values / power).round(9) * power)


def _p_value(statistic: float, largest: float, variance: float, exact: Floats | None) -> float:
    nearer = min(statistic, largest - statistic)
    if exact is not None:
        return min(2 * float(exact[int(nearer)]), 1)
    return math.erfc(max(largest / 2 - nearer - 0.5, 0) / math.sqrt(2 * variance)) if variance > 0 else math.nan


def _shift(sums: PairSums, variance: float, exact: Floats | None, confidence: float) -> Figures:
    """The median of the sums, and the shifts that the test does not reject. Too few rows reject none."""
    from scipy.special import ndtri

    tail, size = (1 - confidence) / 2, sums.size
    if exact is None:
        depth = math.ceil(size / 2 + ndtri(tail) * math.sqrt(variance) - 0.5)
    else:
        depth = int(np.searchsorted(exact, tail * (1 - 1e-12)))
    below, above, *limits = sums.at([(size - 1) // 2, size // 2, *([depth - 1, size - depth] if depth > 0 else [])])
    lower, upper = limits or (math.nan, math.nan)
    return {"estimate": (below + above) / 2, "lower": lower, "upper": upper}


@lru_cache(maxsize=64)
def _u_distribution(m: int, n: int) -> Floats:
    """P(U <= u), from the Gaussian binomial coefficient. Python's integers keep its subtractions exact."""
    ways = np.zeros(m * n + 1, dtype=object)
    ways[0] = 1
    for size in range(1, m + 1):
        ways[n + size :] = ways[n + size :] - ways[: -(n + size)]
        for start in range(size):
            ways[start::size] = ways[start::size].cumsum()
    cumulative: Floats = (ways.cumsum() / math.comb(m + n, m)).astype(float)
    return cumulative


def _v_distribution(n: int) -> Floats:
    """P(V <= v) for the sum of the positive ranks."""
    ways = np.zeros(n * (n + 1) // 2 + 1)
    ways[0] = 1
    for rank in range(1, n + 1):
        ways[rank:] = ways[rank:] + ways[:-rank]
    cumulative: Floats = ways.cumsum() / 2**n
    return cumulative
