"""Numerical searches that serve any family, with any parameters fixed, from a starting member."""

from collections.abc import Callable, Sequence

import numpy as np

from samplestats.core import progress
from samplestats.core.columns import Codes, Floats
from samplestats.distributions.family import Family, Real
from samplestats.inference.fitting.coordinates import moved, pick
from samplestats.inference.fitting.newton import Derivatives, differences, minimise
from samplestats.inference.fitting.sample import Sample

Loss = Callable[[Family, Sample], Real]
"""A mean over each row of the sample, for the member's row of parameters."""

_FURTHEST = 200.0


def unlikelihood(member: Family, sample: Sample) -> Real:
    return -sample.log_likelihood(member) / sample.n


def squared_distance(member: Family, sample: Sample) -> Real:
    """From the plotting positions. Tied values share their mean position, which changes the sum by a constant."""
    return sample.mean((member.cdf(sample.values) - sample.positions) ** 2)[..., 0]


def descend(loss: Loss, start: Family, free: Sequence[str], sample: Sample) -> Family:
    """The local minimum from each row of `start`, or NaN where there is none."""
    size = max(len(sample.values), *(value.size for value in start.values().values()))

    def from_(origin: Family) -> tuple[Family, Floats]:
        def objective(point: Floats, rows: Codes) -> Derivatives:
            if not sample.simulated:
                progress.report(0)  # One search can be long, and this lets it be cancelled.
            near, part = pick(origin, rows), sample.rows(rows)
            return differences(lambda steps: loss(moved(near, free, steps), part), point, 1e-4)

        steps, _ = minimise(objective, np.zeros((size, len(free))), sample, (-_FURTHEST, _FURTHEST))
        return moved(origin, free, steps), steps

    found, steps = from_(start)
    if sample.simulated or not (np.abs(steps) > 1).any():
        return found
    # Steps are scaled to the start, so far from it the differences were taken on the wrong scale.
    return from_(found)[0]


def crawl(loss: Loss, start: Family, free: Sequence[str], sample: Sample) -> Family:
    """The minimum from one start, without derivatives: an end of the support makes corners and cliffs in a loss."""
    from scipy.optimize import minimize

    def at(steps: Floats, origin: Family) -> float:
        return float(np.fmin(loss(moved(origin, free, steps), sample), 1e300).item())

    # The simplex can collapse in a corner, so it is set up afresh.
    for size in (0.3, -0.03, 0.003):
        simplex = np.vstack([np.zeros(len(free)), size * np.eye(len(free))])
        options = {"initial_simplex": simplex, "xatol": 1e-8, "fatol": 1e-8 / sample.n, "maxfev": 400}
        start = moved(start, free, minimize(at, simplex[0], (start,), method="Nelder-Mead", options=options).x)
    return start


def lowest(loss: Loss, members: Family, sample: Sample) -> Family:
    """The best of the members that several starts led to."""
    losses = np.where(members.valid()[:, 0], np.fmin(loss(members, sample), np.inf), np.inf)
    return pick(members, np.argmin(losses, keepdims=True))
