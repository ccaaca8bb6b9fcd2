"""Totals and ratios in every domain at once, with their variances and covariances.

After calibration a domain's residuals are spread over all rows. They are never formed: the variance of
scores less fitted values is expanded into the scores' own squares and a correction as small as the targets.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from samplestats.core.arrays import divide
from samplestats.core.columns import Codes, Floats
from samplestats.core.errors import InputError
from samplestats.core.progress import report
from samplestats.surveys.design.codes import sums
from samplestats.surveys.design.domains import Domains
from samplestats.surveys.design.layout import StageLayout, lay_out
from samplestats.surveys.design.matrices import TargetRegression, dense, scatter, summing, within_strata
from samplestats.surveys.design.replicates import Replicates
from samplestats.surveys.design.sample import Design
from samplestats.surveys.design.squares import CalibratedReplicates, LonelyStrata, Scores, Squares, WithinStrata

_BLOCK_FIGURES = 4_000_000
_MOST_SLOPES = 20_000_000


@dataclass(frozen=True)
class Estimate:
    """A statistic in every domain, with what its variance is made of."""

    value: Floats
    deviations: list[Floats]
    slopes: Floats
    correction: Floats
    noise: Floats
    """A variance this small is rounding error."""

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(
            self.value - other.value,
            [mine - theirs for mine, theirs in zip(self.deviations, other.deviations, strict=True)],
            self.slopes - other.slopes,
            self.correction - other.correction,
            self.noise + other.noise,
        )


class _Fitted:
    """What the fitted values of the target regression add to one stage's variance."""

    def __init__(self, layout: StageLayout, regression: TargetRegression, inflation: Floats) -> None:
        stage = layout.stage
        self.layout, self.inflation = layout, inflation[:, None]
        self.by_cluster = regression.cluster_totals(stage)
        self.by_stratum = summing(stage.stratum, len(stage.sampled)) @ self.by_cluster
        self.covariance = within_strata(stage, self.by_cluster)

    def correction(self, scores: Scores) -> Floats:
        stage, pairs, blocks, domains = self.layout.stage, self.layout.pairs, self.layout.blocks, self.layout.domains
        by_pair, by_block = self.layout.totals(scores.values)
        coefficient = stage.coefficient[blocks.outer]
        clusters = scatter(by_pair * coefficient[blocks.codes], pairs.inner, pairs.outer, (domains, len(stage.stratum)))
        means = by_block * coefficient / self.layout.sampled
        strata = scatter(means, blocks.inner, blocks.outer, (domains, len(stage.sampled)))
        shared = dense(clusters @ self.by_cluster) - dense(strata @ self.by_stratum)
        return self.inflation * (scores.slopes @ self.covariance / 2 - shared)


class Estimator:
    def __init__(self, design: Design, domains: Domains) -> None:
        self.domains, self.weights = domains, domains.pick(design.weights)
        self._layout = layout = lay_out(design, domains)
        self._regression = regression = design.calibration and TargetRegression(design.calibration, design.weights)
        if regression and domains.size * regression.indicators.shape[1] > _MOST_SLOPES:
            raise InputError("by", f"gives {domains.size:,} groups, too many with these targets. Split by fewer.")
        first = layout.stages[0]
        self.df: Codes = first.df
        inflations = [first.inflation(design.single_cluster), *(np.ones(domains.size) for _ in layout.stages[1:])]
        stages = list(zip(layout.stages, inflations, strict=True))
        self._unknown = np.isnan(inflations[0])
        self._squares: list[Squares]
        self._fitted: list[_Fitted] = []
        if design.jackknife and regression:
            self._squares = [CalibratedReplicates(layout, Replicates(design), inflations[0])]
        else:
            self._squares = [WithinStrata(stage, by, jackknife=design.jackknife) for stage, by in stages]
            self._fitted = [_Fitted(stage, regression, by) for stage, by in stages] if regression else []
        if design.single_cluster == "adjust" and first.stage.lonely.any():
            self._squares.append(LonelyStrata(first, regression and regression.cluster_totals(first.stage)))

    def gather(self, weighted: Floats) -> Floats:
        """Weighted values of the used rows, summed into the form that `total` and `ratio` take."""
        return sums(self._layout.atom, weighted, len(self._layout.domain))

    def gather_levels(self, weights: Floats, codes: Codes, levels: int) -> Iterator[Floats]:
        """`gather` of the weights at each level in turn, in as few passes as memory allows."""
        atom, atoms = self._layout.atom, len(self._layout.domain)
        step = max(_BLOCK_FIGURES // atoms, 1)
        for first in range(0, levels, step):
            report(first / levels, "Estimating")
            count = min(step, levels - first)
            rows = slice(None) if count == levels else np.flatnonzero((codes >= first) & (codes < first + count))
            places = (codes[rows] - first) * atoms + atom[rows]
            yield from sums(places, weights[rows], count * atoms).reshape(count, atoms)

    def total(self, gathered: Floats) -> Estimate:
        return self._estimate(self._by_domain(gathered), gathered, None)

    def ratio(self, top: Floats, bottom: Floats) -> Estimate:
        """NaN in a domain whose denominator is 0."""
        domain, denominator = self._layout.domain, self._by_domain(bottom)
        value = divide(self._by_domain(top), denominator)
        inverse = divide(1.0, denominator, 0)[domain]
        residual = top - np.nan_to_num(value)[domain] * bottom
        residual[np.abs(residual) <= 1e-12 * np.abs(top)] = 0
        return self._estimate(value, residual * inverse, bottom * inverse)

    def covariance(self, one: Estimate, other: Estimate) -> Floats:
        total: Floats = (one.slopes * other.correction + other.slopes * one.correction).sum(axis=1)
        for squares, left, right in zip(self._squares, one.deviations, other.deviations, strict=True):
            total += sums(squares.domain, squares.coefficient * left * right, self.domains.size)
        return np.where(self._unknown | np.isnan(one.value + other.value), np.nan, total)

    def se(self, estimate: Estimate) -> Floats:
        variance = self.covariance(estimate, estimate)
        # The correction is a difference of sums, so it is only as exact as they are large.
        noise = estimate.noise + 1e-11 * np.abs(estimate.slopes * estimate.correction).sum(axis=1)
        return np.sqrt(np.where(variance <= noise, 0, variance))

    def _by_domain(self, gathered: Floats) -> Floats:
        return sums(self._layout.domain, gathered, self.domains.size)

    def _estimate(self, value: Floats, values: Floats, shares: Floats | None) -> Estimate:
        slopes = np.empty((self.domains.size, 0))
        if regression := self._regression:
            shape = (len(regression.calibration.start), self.domains.size)
            slopes = regression.slopes(scatter(values, self._layout.cell, self._layout.domain, shape))
        scores = Scores(values, shares, slopes)
        correction = sum((fitted.correction(scores) for fitted in self._fitted), np.zeros_like(slopes))
        # A replicate meets its targets only as closely as the raking converged.
        precision = 1e-9 if regression and not self._fitted else 1e-13
        noise = (precision * self._by_domain(np.abs(values))) ** 2
        return Estimate(value, [squares.deviations(scores) for squares in self._squares], slopes, correction, noise)
