"""The covariance matrix of several statistics of one domain."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samplestats.core.columns import Floats
from samplestats.surveys.design.domains import Domains
from samplestats.surveys.design.layout import StageLayout, lay_out
from samplestats.surveys.design.matrices import Matrix, TargetRegression, dense, side_by_side, summing, within_strata
from samplestats.surveys.design.replicates import Replicates
from samplestats.surveys.design.sample import Design, Stage


@dataclass(frozen=True)
class Joint:
    design: Design
    domain: Domains
    scores: Matrix
    """Used rows by statistics: weight times linearized value."""

    @property
    def df(self) -> int:
        return int(self._layout.df[0])

    def linearized(self, stretch: Floats | float = 1.0) -> Floats:
        """`stretch` multiplies each first-stage cluster's deviation, which gives the jackknife of a ratio."""
        first, *later = self.design.stages
        return sum((self._within(stage) for stage in later), self._with_lonely(self._within(first, stretch)))

    def replicated(self, moves: Floats) -> Floats:
        """The jackknife, from how far each of the design's `Replicates` moves each statistic."""
        return self._with_lonely(moves.T @ (Replicates(self.design).coefficient[:, None] * moves))

    @cached_property
    def _layout(self) -> StageLayout:
        return lay_out(self.design, self.domain).stages[0]

    @cached_property
    def _regression(self) -> TargetRegression | None:
        calibration = self.design.calibration
        return TargetRegression(calibration, self.design.weights) if calibration else None

    @cached_property
    def _to_residuals(self) -> Floats:
        """Turns the columns of `_totals` into residuals from the target regression."""
        identity = np.eye(self.scores.shape[1])
        if not (regression := self._regression):
            return identity
        cells = summing(self.domain.pick(regression.calibration.cell), len(regression.calibration.start))
        return np.vstack([identity, -regression.slopes(cells @ self.scores).T])

    def _totals(self, stage: Stage) -> Matrix:
        totals = summing(self.domain.pick(stage.cluster), len(stage.stratum)) @ self.scores
        return side_by_side(totals, self._regression.cluster_totals(stage)) if self._regression else totals

    def _within(self, stage: Stage, stretch: Floats | float = 1.0) -> Floats:
        return self._to_residuals.T @ within_strata(stage, self._totals(stage), stretch) @ self._to_residuals

    def _with_lonely(self, covariance: Floats) -> Floats:
        stage, held = self._layout.stage, self._layout.blocks.outer
        lonely = stage.lonely[held]
        if self.design.single_cluster == "adjust" and lonely.any():
            totals = dense(summing(stage.stratum, len(stage.sampled))[held] @ self._totals(stage)) @ self._to_residuals
            deviations = totals[lonely] - totals.sum(axis=0) / stage.sampled[held].sum()
            covariance = covariance + (deviations.T * (1 - stage.fraction[held][lonely])) @ deviations
        return covariance * float(self._layout.inflation(self.design.single_cluster)[0])
