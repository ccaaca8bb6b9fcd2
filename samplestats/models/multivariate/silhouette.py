"""Silhouette widths: how much nearer a point is to its own cluster than to the next."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from samplestats.core.arrays import divide
from samplestats.core.columns import Codes, Floats
from samplestats.core.progress import report

MOST_EXACT, SCORED = 10_000, 3_000
_COMPARED, _COMPARED_A_CLUSTER, _CELLS_A_BLOCK = 2_000, 30, 500_000


def silhouettes(x: Floats, partitions: Sequence[Codes], rng: np.random.Generator) -> tuple[Codes, list[Floats]]:
    """The rows scored, and their widths under each partition. The partitions share one pass over the distances.

    Past `MOST_EXACT` rows, a sample of them is scored against a sample of each cluster.
    """
    from scipy.spatial.distance import cdist

    scored, members = np.arange(len(x)), [np.ones(len(x), dtype=bool)] * len(partitions)
    if len(x) > MOST_EXACT:
        shuffled = rng.permutation(len(x))
        scored, members = np.sort(shuffled[-SCORED:]), [_sampled(labels, shuffled) for labels in partitions]
    compared = np.flatnonzero(np.logical_or.reduce(members))
    belongs = [
        np.eye(labels.max() + 1)[labels[compared]] * member[compared, None]
        for labels, member in zip(partitions, members, strict=True)
    ]
    together, others, blocks, size = np.hstack(belongs), x[compared], [], _CELLS_A_BLOCK // len(compared) + 1
    for start in range(0, len(scored), size):
        report(start / len(scored), "Measuring how well the clusters stand apart")
        blocks.append(cdist(x[scored[start : start + size]], others) @ together)
    sums = np.split(np.vstack(blocks), np.cumsum([each.shape[1] for each in belongs])[:-1], axis=1)
    return scored, [
        _widths(total, each.sum(axis=0), labels[scored], member[scored].astype(float))
        for total, each, labels, member in zip(sums, belongs, partitions, members, strict=True)
    ]


def _sampled(labels: Codes, shuffled: Codes) -> NDArray[np.bool_]:
    member, in_order = np.zeros(len(labels), dtype=bool), labels[shuffled]
    member[shuffled[:_COMPARED]] = True
    for cluster in np.flatnonzero(np.bincount(in_order[:_COMPARED], minlength=labels.max() + 1) < _COMPARED_A_CLUSTER):
        member[shuffled[in_order == cluster][:_COMPARED_A_CLUSTER]] = True
    return member


def _widths(sums: Floats, sizes: Floats, own: Codes, counts_itself: Floats) -> Floats:
    rows, mates, means = np.arange(len(own)), sizes[own] - counts_itself, sums / sizes
    means[rows, own] = np.inf
    inside, outside = divide(sums[rows, own], mates, 0), means.min(axis=1)
    return np.where(mates > 0, divide(outside - inside, np.maximum(inside, outside), 0), 0)
