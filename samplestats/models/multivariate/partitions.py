"""Ways to split points into clusters. A partition gives each point's cluster, from 0."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats.core.columns import Codes, Floats
from samplestats.core.errors import InputError
from samplestats.core.progress import report

MOST_MERGED = 10_000
_MOST_SEARCHED_WHOLE, _SAMPLED, _FEW_ROWS = 10_000, 4_000, 1_000
_STARTS, _REFINED, _MOST_STEPS = 100, 50, 100
_ROUGH_STARTS, _ROUGH_REFINED = 25, 3
ROUGH_ROWS = range(200, 2_001)


def distinct_rows(x: Floats) -> int:
    return len(pd.unique((x * np.sqrt(np.arange(2, x.shape[1] + 2) + np.pi)).sum(axis=1)))


def centres_of(x: Floats, labels: Codes, k: int = 0) -> Floats:
    """An empty cluster is put at the origin."""
    sizes = np.maximum(np.bincount(labels, minlength=k), 1)
    centres: Floats = np.array([np.bincount(labels, column, k) for column in x.T]).T / sizes[:, None]
    return centres


def within_squares(x: Floats, labels: Codes) -> float:
    return float(((x - centres_of(x, labels)[labels]) ** 2).sum())


def largest_first(labels: Codes) -> Codes:
    """Renumbered by size; equal sizes go by their earliest row."""
    codes = pd.factorize(labels)[0]
    return np.argsort(np.argsort(-np.bincount(codes), kind="stable"))[codes]


def k_means(x: Floats, k: int, rng: np.random.Generator) -> Codes:
    few = len(x) <= _FEW_ROWS
    return best_of(x, _best_of_few_rows(x, k, rng, _STARTS, _REFINED) if few else _best_of_many_rows(x, k, rng))


def rough_k_means(x: Floats, k: int, rng: np.random.Generator) -> Codes:
    """Good enough to choose among numbers of clusters. It pays for `ROUGH_ROWS`."""
    return best_of(x, _best_of_few_rows(x, k, rng, _ROUGH_STARTS, _ROUGH_REFINED))


def best_of(x: Floats, found: list[Codes]) -> Codes:
    return min(map(largest_first, found), key=lambda labels: within_squares(x, labels))


def _best_of_few_rows(x: Floats, k: int, rng: np.random.Generator, starts: int, refined: int) -> list[Codes]:
    """The k-means++ starts run side by side: one at a time, the calls would cost far more than the arithmetic."""
    from scipy.spatial.distance import cdist

    drawn, nearest = [rng.integers(len(x), size=starts)], np.full((starts, len(x)), np.inf)
    for _ in range(k - 1):
        nearest = np.minimum(nearest, cdist(x[drawn[-1]], x, "sqeuclidean"))
        drawn.append((nearest / rng.exponential(size=nearest.shape)).argmax(axis=1))
    centres, labels, moving = x[np.transpose(drawn)], np.full(nearest.shape, -1), np.arange(starts)
    with_ones = np.column_stack([x, np.ones(len(x))])
    for done in range(_MOST_STEPS):
        report(done / _MOST_STEPS, f"Looking for {k} clusters")
        now = _nearest(with_ones, centres[moving])
        sums = (now[:, None] == np.arange(k, dtype=np.int8)[:, None]).astype(float) @ with_ones
        sizes = sums[..., -1:]
        centres[moving] = np.where(sizes, sums[..., :-1] / np.maximum(sizes, 1), centres[moving])
        moved = (now != labels[moving]).any(axis=1)
        labels[moving] = now
        if not len(moving := moving[moved]):
            break
    squares = [((x - own[each]) ** 2).sum() for own, each in zip(centres, labels, strict=True)]
    best = np.unique(squares, return_index=True)[1][:refined]
    return [_transferred(x, labels[at], k) for at in best]


def _nearest(with_ones: Floats, centres: Floats) -> NDArray[np.int8]:
    """For each start and row. A pass for each cluster is several times as fast as `argmin` along a short axis."""
    terms = np.concatenate([-2 * centres, (centres**2).sum(axis=2, keepdims=True)], axis=2)
    least = terms[:, 0] @ with_ones.T
    nearest = np.zeros(least.shape, dtype=np.int8)
    for at in range(1, centres.shape[1]):
        distance = terms[:, at] @ with_ones.T
        np.maximum(nearest, (distance < least) * np.int8(at), out=nearest)
        np.minimum(least, distance, out=least)
    return nearest


def _best_of_many_rows(x: Floats, k: int, rng: np.random.Generator) -> list[Codes]:
    """25 starts, on a weighted sample where there are very many rows. The two best are finished on all rows."""
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    (searched, weights), fits = _stand_in(x, k, rng), []
    # On a busy machine, threads that wait for each other at every short step take many times as long as one.
    with threadpool_limits(1):
        for done in range(5):
            report(done / 5, f"Looking for {k} clusters")
            search = KMeans(k, n_init=5, tol=1e-5, random_state=rng.integers(2**32))
            fits.append(search.fit(searched, sample_weight=weights))
        fits.sort(key=lambda fit: fit.inertia_)
        tolerance = 0 if weights is None else 1e-6
        return [KMeans(k, init=fit.cluster_centers_, n_init=1, tol=tolerance).fit(x).labels_ for fit in fits[:2]]


def _stand_in(x: Floats, k: int, rng: np.random.Generator) -> tuple[Floats, Floats | None]:
    """A lightweight coreset: far points are drawn more often and weigh less, so that small far clusters are kept."""
    if len(x) <= _MOST_SEARCHED_WHOLE:
        return x, None
    squares = np.einsum("ij,ij->i", x, x)
    chances = (1 / len(x) + squares / squares.sum()) / 2
    drawn = rng.choice(len(x), _SAMPLED, p=chances)
    return (x[drawn], 1 / chances[drawn]) if distinct_rows(x[drawn]) > k else (x, None)


def _transferred(x: Floats, labels: Codes, k: int) -> Codes:
    """Hartigan's moves of single points, which get out of many of the local optima that Lloyd's steps stop in."""
    from scipy.spatial.distance import cdist

    rows = np.arange(len(x))
    for _ in range(_MOST_STEPS):
        sizes, squares = np.bincount(labels, minlength=k), cdist(x, centres_of(x, labels, k), "sqeuclidean")
        saved = squares[rows, labels] * (sizes / np.maximum(sizes - 1, 1))[labels]
        gains = saved[:, None] - squares * sizes / (sizes + 1)
        gains[rows, labels] = 0
        row, cluster = divmod(int(gains.argmax()), k)
        if gains[row, cluster] <= 1e-12 * saved.sum():
            break
        labels[row] = cluster
    return labels


def merge_tree(x: Floats, linkage: str) -> Floats:
    """A linkage matrix, in SciPy's form."""
    if len(x) > MOST_MERGED:
        raise InputError(
            "algorithm",
            f"compares every pair of rows when it is hierarchical, and so takes at most {MOST_MERGED:,} of them. "
            f"Use k-means for these {len(x):,}.",
        )
    import fastcluster

    report(0, "Merging the rows")
    # Two of the linkages can work from the points, without a table of all their distances.
    tree: Floats = (fastcluster.linkage_vector if linkage in ("ward", "single") else fastcluster.linkage)(x, linkage)
    return tree


def cut(tree: Floats, k: int) -> Codes:
    """Cut by the order of the merges, since tied heights would leave too few clusters."""
    from scipy.cluster.hierarchy import fcluster

    in_order = tree.copy()
    in_order[:, 2] = np.arange(len(tree))
    return largest_first(fcluster(in_order, len(tree) - k + 0.5, "distance"))
