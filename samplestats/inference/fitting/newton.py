"""Newton's method on many problems at once, each a row of one array."""

from collections.abc import Callable
from functools import cache
from itertools import combinations

import numpy as np

from samplestats.core.columns import Codes, Floats
from samplestats.distributions.family import Real
from samplestats.inference.fitting.sample import Sample

Derivatives = tuple[Floats, Floats, Floats]
"""Each row's value, gradient and matrix of second derivatives."""

Objective = Callable[[Floats, Codes], Derivatives]
"""Takes a point for each of the rows that are still unsolved, and those rows' numbers."""


def minimise(
    objective: Objective, start: Floats, sample: Sample, limits: tuple[Real, Real] = (-np.inf, np.inf)
) -> tuple[Floats, Floats]:
    """Each row's local minimum and the value there: NaN and inf for a row that finds none within `limits`.

    The objective is a mean over `sample`, in coordinates where a step of 1 is a large one.
    """
    tolerance, iterations = (1e-6 / sample.n, 50) if sample.simulated else (min(1e-11, 1e-8 / sample.n), 300)
    solution, lowest = np.full(start.shape, np.nan), np.full(len(start), np.inf)
    low, high = (np.broadcast_to(limit, start.shape) for limit in limits)
    rows, point, step = np.arange(len(start)), start, np.zeros(start.shape)
    value, gain, radius = lowest.copy(), lowest.copy(), np.ones(len(start))
    for _ in range(iterations):
        trial = point + step
        reached, gradient, hessian = objective(trial, rows)
        better = (reached < value) & np.isfinite(reached + gradient.sum(axis=1) + hessian.sum(axis=(1, 2)))
        if not better.all():
            gradient[~better], hessian[~better] = 0, 0
            radius = np.where(better, radius, np.abs(step).max(axis=1) / 3)
            trial = np.where(better[:, None], trial, point)
        point, value = trial, np.where(better, reached, value)
        newton = _downhill(gradient, hessian)
        gain = np.where(better, -(newton * gradient).sum(axis=1), gain)
        step = np.where(better[:, None], newton, step)
        length = np.abs(step).max(axis=1)
        step = step * np.minimum(1, radius / (length + 1e-300))[:, None]
        radius = np.where(better & (length > radius), 2 * radius, radius)
        # Rounding can hide the last gain, and then no step is found to be better.
        stuck = radius < 1e-7
        solved = (gain < tolerance) | (stuck & (gain < 1e4 * tolerance))
        lost = ((point < low) | (point > high)).any(axis=1)
        if (over := solved | stuck | lost).any():
            solved &= ~lost
            solution[rows[solved]] = (point + step * (length < 1e-2)[:, None])[solved]
            lowest[rows[solved]] = value[solved]
            if over.all():
                break
            on = ~over
            rows, point, step, low, high = rows[on], point[on], step[on], low[on], high[on]
            value, gain, radius = value[on], gain[on], radius[on]
    return solution, lowest


def _downhill(gradient: Floats, hessian: Floats) -> Real:
    """Newton's step, with any negative curvature taken as positive."""
    if gradient.shape[1] == 1:
        return -gradient / (np.abs(hessian[:, 0]) + 1e-100)
    curvature, axes = np.linalg.eigh(hessian)
    curvature = np.abs(curvature)
    along = (gradient[:, None] @ axes)[:, 0] / (curvature + 1e-15 * curvature.max(axis=1, keepdims=True) + 1e-100)
    return -(axes @ along[..., None])[..., 0]


def negated(value: Real, gradient: list[Real], hessian: list[list[Real]]) -> Derivatives:
    """A log-likelihood and its derivatives, given as columns, in the form that `minimise` takes."""
    return -value[:, 0], -np.array(gradient)[..., 0].T, -np.array(hessian)[..., 0].T


def best_of(solutions: Floats, values: Floats, sample: Sample) -> Floats:
    """The lowest of the minima that several starts found for the data. Simulated samples have one start each."""
    return solutions if sample.simulated else solutions[[values.argmin()]]


@cache
def _stencil(k: int) -> Floats:
    axes = np.eye(k)
    arms = np.array([*axes, *(axes[i] + axes[j] for i, j in combinations(range(k), 2))])
    return np.concatenate([np.zeros((1, k)), arms, -arms])[:, None]


def differences(function: Callable[[Floats], Floats], points: Floats, step: float) -> Derivatives:
    """Derivatives by central differences, from one call of `function` on all the points that they need."""
    k = points.shape[1]
    values = function(points + step * _stencil(k))
    ahead, behind = values[1 : 1 + len(values) // 2], values[1 + len(values) // 2 :]
    bends = (ahead + behind - 2 * values[0]) / step**2
    hessian = bends[:k].T[:, None] * np.eye(k)
    for arm, (i, j) in enumerate(combinations(range(k), 2), start=k):
        hessian[:, i, j] = hessian[:, j, i] = (bends[arm] - bends[i] - bends[j]) / 2
    return values[0], ((ahead[:k] - behind[:k]) / (2 * step)).T, hessian
