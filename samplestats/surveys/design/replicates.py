"""The jackknife after calibration, which has no closed form: every replicate is calibrated again."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samplestats.core.arrays import divide
from samplestats.core.columns import Codes, Floats
from samplestats.core.errors import InputError
from samplestats.core.progress import report
from samplestats.surveys.design.calibration import Calibration
from samplestats.surveys.design.codes import sums
from samplestats.surveys.design.matrices import dense, scatter, summing
from samplestats.surveys.design.raking import factors, rake
from samplestats.surveys.design.sample import Design, Stage

_MOST_FIGURES = 30_000_000
_BATCH_FIGURES = 500_000


def too_many_replicates(count: int, work: str) -> InputError:
    return InputError(
        "variance",
        f"cannot be the jackknife here: it would {work} {count:,} times, which is past its limit for data of this "
        "size. Use linearization, which agrees closely with so many clusters.",
    )


@dataclass(frozen=True)
class Replicates:
    """One replicate for each first-stage cluster whose stratum adds variance."""

    design: Design

    @property
    def stage(self) -> Stage:
        return self.design.stages[0]

    @cached_property
    def dropped(self) -> Codes:
        """The cluster that each replicate leaves out."""
        return np.flatnonzero(self.stage.coefficient[self.stage.stratum] > 0)

    @cached_property
    def stratum(self) -> Codes:
        return self.stage.stratum[self.dropped]

    @cached_property
    def growth(self) -> Floats:
        """What the rest of each replicate's stratum is multiplied by."""
        sampled = self.stage.sampled[self.stratum]
        return sampled / (sampled - 1)

    @cached_property
    def coefficient(self) -> Floats:
        return (1 - self.stage.fraction[self.stratum]) / self.growth

    @cached_property
    def adjustments(self) -> Floats:
        """Replicates by cells: what calibrating again multiplies the final weights by."""
        calibration = self.design.calibration
        assert calibration
        count, cells = len(self.dropped), calibration.cells
        each = len(cells.problem) + cells.problems * cells.width**2
        if count * each > _MOST_FIGURES:
            raise too_many_replicates(count, "weight the sample to its targets")
        shape = (len(self.stage.stratum), len(cells.problem))
        start = divide(self.design.weights, calibration.multipliers[calibration.cell], 0)
        by_cluster = scatter(start, self.stage.cluster, calibration.cell, shape)
        by_stratum = summing(self.stage.stratum, len(self.stage.sampled)) @ by_cluster
        adjustments, step = np.empty((count, shape[1])), max(_BATCH_FIGURES // each, 1)
        for first in range(0, count, step):
            report(first / count, "Weighting each replicate")
            batch = slice(first, first + step)
            stratum, growth = dense(by_stratum[self.stratum[batch]]), self.growth[batch, None]
            starts = calibration.start - stratum + growth * (stratum - dense(by_cluster[self.dropped[batch]]))
            adjustments[batch] = _calibrate_again(calibration, np.where(starts > 1e-12 * calibration.start, starts, 0))
        return adjustments

    def require_room(self, columns: int) -> None:
        if len(self.dropped) * columns > _MOST_FIGURES // 3:
            raise too_many_replicates(len(self.dropped), f"estimate {columns:,} groups")

    def weights(self, replicate: int) -> Floats:
        """Every row's weight in one replicate."""
        by_cluster = np.where(self.stage.stratum == self.stratum[replicate], self.growth[replicate], 1)
        by_cluster[self.dropped[replicate]] = 0
        weights: Floats = self.design.weights * by_cluster[self.stage.cluster]
        calibration = self.design.calibration
        return weights * self.adjustments[replicate, calibration.cell] if calibration else weights

    def totals(self, weighted: Floats, cluster: Codes, cell: Codes, column: Codes, columns: int) -> Floats:
        """Replicates by columns: the totals of values that carry the final weights."""
        count, cells = self.adjustments.shape
        totals: Floats = self.adjustments @ scatter(weighted, cell, column, (cells, columns))
        shape = (len(self.stage.sampled) * cells, columns)
        by_stratum = scatter(weighted, self.stage.stratum[cluster] * cells + cell, column, shape)
        for stratum in np.unique(self.stratum):
            inside = np.flatnonzero(self.stratum == stratum)
            own = self.adjustments[inside] @ by_stratum[stratum * cells : (stratum + 1) * cells]
            totals[inside] += (self.growth[inside, None] - 1) * own
        replicate = np.full(len(self.stage.stratum), -1)
        replicate[self.dropped] = np.arange(count)
        drops = replicate[cluster] >= 0
        at = replicate[cluster[drops]]
        lost = weighted[drops] * self.adjustments[at, cell[drops]] * self.growth[at]
        return totals - sums(at * columns + column[drops], lost, totals.size).reshape(totals.shape)


def _calibrate_again(calibration: Calibration, starts: Floats) -> Floats:
    count, cells = len(starts), calibration.cells
    problem = (np.arange(count)[:, None] * cells.problems + cells.problem).ravel()
    batch = replace(cells, problem=problem, problems=count * cells.problems, slots=np.tile(cells.slots, count))
    group_totals = sums(problem, starts.ravel(), batch.problems)[problem]
    shares = divide(starts.ravel(), group_totals, 0)
    exponents, solved = rake(batch, shares, np.tile(calibration.exponents, count), calibration.bounds)
    if not solved.all():
        raise InputError(
            "variance",
            "cannot be the jackknife here: with one of the clusters left out, the targets cannot be met. "
            "Merge thin levels, or use linearization.",
        )
    multipliers = (factors(exponents, calibration.bounds) / group_totals).reshape(starts.shape)
    return divide(multipliers * calibration.totals[cells.problem], calibration.multipliers, 0)
