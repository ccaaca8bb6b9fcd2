"""Interviews that are copies of each other, or nearly."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import gammaln

from samplestats.core.columns import Codes, Floats
from samplestats.core.progress import report

FEWEST_ANSWERS, MOST_QUESTIONS = 10, 120
DIFFERING = 0.15
NEIGHBOURS = 10
_LEVELS, _FITTED_ROWS, _CHUNK, _RIDGE = 10, 4_000, 5_000, 50


@dataclass(frozen=True)
class Twin:
    row: int
    same: int
    compared: int
    """The questions that either of the two answered."""


def near_duplicates(codes: Codes) -> dict[int, Twin]:
    """By position, the rows with a twin that differs in at most 15% of their answers, and not by chance.

    `codes` has a column for each question, and -1 for no answer. The first `MOST_QUESTIONS` that vary are compared.

    Method: split into one more band than the answers that may differ, twins agree on a whole band. Rows are sorted
    by each band and compared with their next `NEIGHBOURS`, so the work grows as n log n. A row is flagged if the
    chance that any other matches it so well is under 0.1%, where each answer's chance allows for the answers before
    it by a linear model.
    """
    if len(codes) < 2:
        return {}
    codes = codes[:, np.flatnonzero(np.ptp(codes, axis=0))[:MOST_QUESTIONS]].astype(np.int32)
    if codes.shape[1] < FEWEST_ANSWERS:
        return {}
    twin = _closest(codes)
    rows = np.flatnonzero(twin >= 0)
    own, other = codes[rows], codes[twin[rows]]
    compared, differing = ((own >= 0) | (other >= 0)).sum(axis=1), (own != other).sum(axis=1)
    ways = gammaln(compared + 1) - gammaln(differing + 1) - gammaln(compared - differing + 1)
    rarity = (_surprise(codes, rows) * ((own == other) & (own >= 0))).sum(axis=1) - ways
    flagged = (compared >= FEWEST_ANSWERS) & (differing <= DIFFERING * compared) & (rarity > np.log(1000 * len(codes)))
    return {
        int(rows[at]): Twin(int(twin[rows[at]]), int(compared[at] - differing[at]), int(compared[at]))
        for at in np.flatnonzero(flagged)
    }


def _closest(codes: Codes) -> Codes:
    """Each row's closest neighbour, or -1 if none is close enough."""
    n, width = codes.shape
    bands = int(DIFFERING * width) + 1
    twin, distance = np.full(n, -1), np.full(n, bands)
    # Each band takes questions from all over the form, since neighbouring ones are often skipped together.
    columns = np.argsort(np.arange(width) % bands, kind="stable")
    for band, start in enumerate(np.searchsorted(columns % bands, np.arange(bands))):
        report(band / bands)
        order = np.lexsort(codes[:, np.roll(columns, -start)].T[::-1])
        ordered = codes[order]
        for step in range(1, min(NEIGHBOURS + 1, n)):
            apart = np.count_nonzero(ordered[step:] != ordered[:-step], axis=1)
            for own, other in ((order[step:], order[:-step]), (order[:-step], order[step:])):
                closer = apart < distance[own]
                twin[own[closer]], distance[own[closer]] = other[closer], apart[closer]
    return twin


def _surprise(codes: Codes, rows: Codes) -> Floats:
    """Minus the log of each answer's chance in `rows`: the higher of its share and what earlier answers predict."""
    slots, share, within = np.empty(codes.shape, np.int32), np.empty((len(rows), codes.shape[1])), []
    for at, column in enumerate(codes.T):
        _, level, counts = np.unique(column, return_inverse=True, return_counts=True)
        rank = np.minimum(np.argsort(np.argsort(-counts, kind="stable")), _LEVELS - 1)
        slots[:, at], share[:, at] = at * _LEVELS + rank[level], counts[level[rows]] / len(codes)
        within.append((counts / np.bincount(rank, counts)[rank])[level[rows]])

    def indicators(chosen: Codes) -> Floats:
        table = np.zeros((len(chosen), codes.shape[1] * _LEVELS))
        np.put_along_axis(table, slots[chosen], 1, axis=1)
        return table

    fitted = indicators(np.arange(0, len(codes), -(-len(codes) // _FITTED_ROWS)))
    mean = fitted.mean(axis=0)
    root = np.linalg.cholesky((fitted - mean).T @ (fitted - mean) + _RIDGE * np.eye(len(mean)))
    question = np.arange(len(mean)) // _LEVELS
    slopes = solve_triangular(root.T, (root * (question[:, None] > question)).T)
    chance = np.column_stack(within)
    for start in range(0, len(rows), _CHUNK):
        part = rows[start : start + _CHUNK]
        predicted = mean + (indicators(part) - mean) @ slopes
        chance[start : start + _CHUNK] *= np.take_along_axis(predicted, slots[part], axis=1)
    surprise: Floats = -np.log(np.clip(chance, share, 1))
    return surprise
