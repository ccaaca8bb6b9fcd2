"""Climbing to the peaks of a density from several starts at once, whatever its scale along each direction."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samplestats.core.columns import Floats
from samplestats.inference.fitting.newton import differences

Density = Callable[[Floats], Floats]

_LENGTHS = np.array([0, 1, 0.5, 2, 0.2, 6, 0.05, 30, 1e-2, 1e-3, 1e-5])[:, None, None]
_STEP = 0.01


@dataclass(frozen=True)
class Peaks:
    points: Floats
    heights: Floats
    axes: Floats
    """For each peak, uncorrelated steps of one standard deviation as rows."""
    reached: NDArray[np.bool_]


def climb(log_density: Density, starts: Floats, axes: Floats, *, tolerance: float, steps: int) -> Peaks:
    """Newton's method, with derivatives taken along the axes that the last curvature gave."""
    count, k = starts.shape
    peaks = Peaks(starts.copy(), np.full(count, -np.inf), np.tile(axes, (count, 1, 1)), np.zeros(count, dtype=bool))
    for _ in range(steps):
        if not (rows := np.flatnonzero(~peaks.reached)).size:
            break
        here, axes = peaks.points[rows], peaks.axes[rows]

        def around(moves: Floats, here: Floats = here, axes: Floats = axes) -> Floats:
            points = here + np.einsum("sri,rij->srj", moves, axes)
            return log_density(points.reshape(-1, k)).reshape(len(moves), -1)

        height, slope, bend = differences(around, np.zeros(here.shape), _STEP)
        smooth = np.isfinite(slope.sum(axis=1) + bend.sum(axis=(1, 2)))
        # Beside a cliff, or with steps that are far too long, all that can be done is to take shorter ones.
        slope[~smooth], bend[~smooth] = 0, -100 * np.eye(k)
        curvature, directions = np.linalg.eigh(-bend)
        curvature = np.clip(np.abs(curvature), 1e-2, 1e8)
        turn = (directions / np.sqrt(curvature)[:, None]).mT
        uphill = np.einsum("rij,rj->ri", turn, slope)
        newton = np.einsum("ri,rij->rj", uphill, turn)
        heights = around(_LENGTHS * newton)
        peaks.points[rows] += np.einsum("ri,rij->rj", _LENGTHS[heights.argmax(axis=0), 0] * newton, axes)
        peaks.heights[rows], peaks.axes[rows] = heights.max(axis=0), turn @ axes
        settled = smooth & (curvature.max(axis=1) < 100)
        peaks.reached[rows] = settled & (peaks.heights[rows] - height < tolerance)
    return peaks
