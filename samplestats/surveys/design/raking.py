"""Solves many raking problems at once, by Newton's method on the dual (Deville and Särndal, 1992).

Rows that share their weighting answers share a factor, so the solver sees one cell for each such combination.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from samplestats.core.arrays import divide
from samplestats.core.columns import Codes, Floats
from samplestats.surveys.design.codes import Mask, sums

_TOLERANCE = 1e-10
_MOST_STEPS = 100
_LARGEST_EXPONENT = 300.0


@dataclass(frozen=True)
class Cells:
    """Cells of `problems` separate problems that have the same targets.

    A slot is a level of a margin, or that margin's blank. A constraint is a column of `contrasts` (slots by
    constraints), whose weighted total must equal its entry in `goals`.
    """

    problem: Codes
    problems: int
    slots: Codes
    """Margins by cells."""
    contrasts: Floats
    goals: Floats

    @property
    def width(self) -> int:
        return len(self.contrasts)

    def slot_totals(self, values: Floats) -> Floats:
        """Problems by slots."""
        size, first = self.problems * self.width, self.problem * self.width
        totals: Floats = np.sum([sums(first + slots, values, size) for slots in self.slots], axis=0)
        return totals.reshape(self.problems, self.width)

    def inverse_gram(self, weights: Floats) -> Floats:
        """For each problem, the pseudo-inverse of the constraints' weighted cross-products."""
        width = self.width
        pairs = np.zeros(self.problems * width * width)
        for one, other in combinations(self.slots, 2):
            pairs += sums((self.problem * width + one) * width + other, weights, len(pairs))
        gram = pairs.reshape(-1, width, width)
        gram = gram + gram.transpose(0, 2, 1)
        gram[:, range(width), range(width)] = self.slot_totals(weights)
        gram = self.contrasts.T @ gram @ self.contrasts
        # Without this scaling a rare level would pass for a redundant one.
        scale = divide(1.0, np.sqrt(np.abs(gram.diagonal(axis1=1, axis2=2))), 0)
        scales = scale[:, :, None] * scale[:, None, :]
        inverse: Floats = np.linalg.pinv(gram * scales, rcond=1e-11, hermitian=True) * scales
        return inverse

    def spread(self, by_slot: Floats) -> Floats:
        """For each cell, the sum of its slots' values in its problem."""
        total: Floats = sum((by_slot[self.problem, slots] for slots in self.slots), np.zeros(len(self.problem)))
        return total


def factors(exponents: Floats, bounds: tuple[float, float]) -> Floats:
    return np.clip(np.exp(np.minimum(exponents, _LARGEST_EXPONENT)), *bounds)


def rake(cells: Cells, start: Floats, exponents: Floats, bounds: tuple[float, float]) -> tuple[Floats, Mask]:
    """Each cell's exponent, searched from `exponents`, and which problems were solved.

    `start` is the cells' share of their problem's starting weight.
    """
    # A level's constraint is its indicator less its target share, so its most negative entry is that share.
    sizes = np.where(cells.contrasts.min(axis=0) < 0, -cells.contrasts.min(axis=0), 1)
    for _ in range(_MOST_STEPS):
        factor = factors(exponents, bounds)
        gaps = cells.goals - cells.slot_totals(start * factor) @ cells.contrasts
        error = np.abs(gaps / sizes).max(axis=1)
        solved = error <= _TOLERANCE
        if solved.all() or np.abs(exponents).max() > 1e6:
            break
        # A cell held at a bound keeps a little slope, or a level held there entirely could never come back.
        held = (factor <= bounds[0]) | (factor >= bounds[1])
        slope = np.where(held, np.clip(error / 10, 1e-7, 0.01)[cells.problem], 1)
        step = np.einsum("pij,pj->pi", cells.inverse_gram(start * factor * slope), gaps * ~solved[:, None])
        move = cells.spread(step @ cells.contrasts.T)
        if np.abs(move).max() < 1e-14:
            break
        exponents = exponents + move * _step_lengths(cells, start, exponents, move, step @ cells.goals, bounds)
    return exponents, solved


def _step_lengths(
    cells: Cells, start: Floats, exponents: Floats, move: Floats, gain: Floats, bounds: tuple[float, float]
) -> Floats:
    """For each cell, how much of its problem's Newton step can be taken without raising the dual objective."""

    def objective(at: Floats) -> Floats:
        factor = np.maximum(factors(at, bounds), 1e-300)
        return sums(cells.problem, start * factor * (1 + at - np.log(factor)), cells.problems)

    lengths, before = np.ones(cells.problems), objective(exponents)
    for _ in range(50):
        after = objective(exponents + move * lengths[cells.problem]) - lengths * gain
        if not (worse := after > before + 1e-13 * (1 + np.abs(before))).any():
            break
        lengths[worse] /= 2
    return lengths[cells.problem]
