"""Numerical searches that serve any family, with any parameters fixed, from a starting member."""

from collections.abc import Callable, Sequence

import numpy as np

from samplestats.core.columns import Codes, Floats
from samplestats.distributions.family import Family, Real
from samplestats.inference.fitting.coordinates import moved, pick
from samplestats.inference.fitting.newton import Derivatives, differences, gauss_newton, minimise
from samplestats.inference.fitting.sample import Sample

Residuals = Callable[[Family, Codes], Real]
"""Takes a member for each of the rows that are still unsolved, and those rows' numbers."""

_FURTHEST = 200.0


def most_likely(start: Family, free: Sequence[str], sample: Sample) -> Family:
    """The local maximum of the likelihood from each row of `start`, or NaN where there is none."""

    def objective(origin: Family, point: Floats, rows: Codes) -> Derivatives:
        part = sample.rows(rows)
        return differences(lambda steps: -part.log_likelihood(moved(origin, free, steps)) / sample.n, point, 1e-4)

    return _search(objective, start, free, sample)


def least_squares(start: Family, free: Sequence[str], sample: Sample, residuals: Residuals, weights: Floats) -> Family:
    """The local minimum of a weighted sum of squares from each row of `start`, or NaN where there is none."""

    def objective(origin: Family, point: Floats, rows: Codes) -> Derivatives:
        return gauss_newton(lambda steps: residuals(moved(origin, free, steps), rows), point, weights)

    return _search(objective, start, free, sample)


def most_likely_with_ends(start: Family, free: Sequence[str], sample: Sample) -> Family:
    """The maximum where a parameter is an end of the support, at which the likelihood has corners and cliffs."""
    from scipy.optimize import minimize

    def loss(steps: Floats, origin: Family) -> float:
        return -float(sample.log_likelihood(moved(origin, free, steps)).item())

    # The simplex can collapse in a corner, so it is set up afresh.
    for size in (0.3, -0.03, 0.003):
        simplex = np.vstack([np.zeros(len(free)), size * np.eye(len(free))])
        options = {"initial_simplex": simplex, "xatol": 1e-11, "fatol": 1e-8, "maxfev": 1000}
        start = moved(start, free, minimize(loss, simplex[0], (start,), method="Nelder-Mead", options=options).x)
    return start


def _search(
    objective: Callable[[Family, Floats, Codes], Derivatives], start: Family, free: Sequence[str], sample: Sample
) -> Family:
    size = max(len(sample.values), *(value.size for value in start.values().values()))

    def from_(origin: Family) -> tuple[Family, Floats]:
        steps, _ = minimise(
            lambda point, rows: objective(pick(origin, rows), point, rows),
            np.zeros((size, len(free))),
            sample,
            (-_FURTHEST, _FURTHEST),
        )
        return moved(origin, free, steps), steps

    found, steps = from_(start)
    if sample.simulated or not (np.abs(steps) > 1).any():
        return found
    # Steps are scaled to the start, so far from it the differences were taken on the wrong scale.
    return from_(found)[0]
