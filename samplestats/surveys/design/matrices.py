"""Variance as products of sparse matrices, for calibration and for statistics that need a whole covariance matrix."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from samplestats.core.columns import Codes, Floats
from samplestats.core.errors import InputError
from samplestats.surveys.design.calibration import Calibration
from samplestats.surveys.design.sample import Stage

Matrix = Any
"""A NumPy or a SciPy sparse array. SciPy ships no types."""

_MOST_INDICATORS = 5_000


def scatter(values: Floats, rows: Codes, columns: Codes, shape: tuple[int, int]) -> Matrix:
    """A sparse matrix in which values that share a place are summed."""
    from scipy.sparse import csr_array

    return csr_array((values, (rows, columns)), shape=shape)


def summing(codes: Codes, size: int, weights: Floats | None = None) -> Matrix:
    """The matrix that sums rows by their code."""
    from scipy.sparse import csc_array

    values = np.ones(len(codes)) if weights is None else weights
    return csc_array((values, codes, np.arange(len(codes) + 1)), shape=(size, len(codes))).tocsr()


def dense(matrix: Matrix) -> Floats:
    array: Floats = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    return array


def side_by_side(left: Matrix, right: Matrix) -> Matrix:
    from scipy.sparse import csr_array, hstack

    return hstack([csr_array(left), csr_array(right)], format="csr")


def scale_rows(matrix: Matrix, by: Floats) -> Matrix:
    return summing(np.arange(len(by)), len(by), by) @ matrix


def within_strata(stage: Stage, totals: Matrix, stretch: Floats | float = 1.0) -> Floats:
    """The covariance matrix of the column sums of cluster `totals`, with each deviation multiplied by `stretch`."""
    weight = stage.coefficient[stage.stratum] * stretch**2
    strata = len(stage.sampled)
    means = summing(stage.stratum, strata, 1 / stage.sampled[stage.stratum]) @ totals
    weighted = summing(stage.stratum, strata, weight) @ totals
    half = dense((weighted - scale_rows(means, np.bincount(stage.stratum, weight) / 2)).T @ means)
    return dense(totals.T @ scale_rows(totals, weight)) - half - half.T


@dataclass(frozen=True)
class TargetRegression:
    """The regression on the target indicators, whose residuals carry the variance after calibration."""

    calibration: Calibration
    weights: Floats

    @cached_property
    def indicators(self) -> Matrix:
        """Cells by indicators, of which each group has its own."""
        cells = self.calibration.cells
        count, width = len(cells.problem), cells.problems * cells.width
        if width > _MOST_INDICATORS:
            raise InputError(
                "targets", f"have more than {_MOST_INDICATORS:,} levels over all groups. Estimate fewer groups at once."
            )
        columns = (cells.problem * cells.width + cells.slots).ravel()
        return scatter(np.ones(len(columns)), np.tile(np.arange(count), len(cells.slots)), columns, (count, width))

    @cached_property
    def _solver(self) -> Floats:
        cells = self.calibration.cells
        return cells.contrasts @ cells.inverse_gram(self.calibration.start) @ cells.contrasts.T

    @cached_property
    def _starting_indicators(self) -> Matrix:
        # The fit uses the starting weights, and scores arrive multiplied by the final ones.
        return scale_rows(self.indicators, 1 / np.maximum(self.calibration.multipliers, 1e-300))

    def slopes(self, cell_scores: Matrix) -> Floats:
        """Statistics by indicators, from the weighted scores' totals (cells by statistics)."""
        moments = dense(cell_scores.T @ self._starting_indicators)
        by_group = moments.reshape(len(moments), len(self._solver), -1).transpose(1, 0, 2)
        return (by_group @ self._solver).transpose(1, 0, 2).reshape(moments.shape)

    def cluster_totals(self, stage: Stage) -> Matrix:
        """Clusters by indicators, with the final weights."""
        shape = (len(stage.stratum), len(self.calibration.start))
        return scatter(self.weights, stage.cluster, self.calibration.cell, shape) @ self.indicators
