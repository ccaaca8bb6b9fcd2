"""The sums of squares that make up a design's variance.

Each kind lists deviations, with the `domain` and `coefficient` of each. A domain's variance is the sum of its
coefficients times its squared deviations, and a covariance the same sum over products.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from samplestats.core.arrays import divide
from samplestats.core.columns import Codes, Floats
from samplestats.surveys.design.codes import sums
from samplestats.surveys.design.layout import Layout, StageLayout
from samplestats.surveys.design.matrices import Matrix, summing
from samplestats.surveys.design.replicates import Replicates

_NOTHING_LEFT = 1e-10


@dataclass(frozen=True)
class Scores:
    """A statistic, linearized in every domain."""

    values: Floats
    """Each atom's total of weight times linearized value."""
    shares: Floats | None
    """Each atom's share of its domain's denominator; None for a total."""
    slopes: Floats
    """Domains by target indicators, of which there are none without a calibration."""


class Squares(Protocol):
    domain: Codes
    coefficient: Floats

    def deviations(self, scores: Scores) -> Floats: ...


def jackknife_stretch(share_left: Floats) -> Floats:
    """A replicate of a ratio moves by the linearized deviation over the share of the denominator that it has left.

    A replicate with nothing left has no estimate, and is passed over.
    """
    return divide(1.0, np.where(np.abs(share_left) > _NOTHING_LEFT, share_left, 0), 0)


class WithinStrata:
    """Cluster totals about their stratum's mean. A block's clusters without rows of the domain share one entry."""

    def __init__(self, layout: StageLayout, inflation: Floats, *, jackknife: bool) -> None:
        self.layout, self.jackknife = layout, jackknife
        by_block = layout.stage.coefficient[layout.blocks.outer] * inflation[layout.blocks.inner]
        self.domain: Codes = np.concatenate([layout.pairs.inner, layout.blocks.inner])
        self.coefficient: Floats = np.concatenate([by_block[layout.blocks.codes], by_block * layout.absent])

    def deviations(self, scores: Scores) -> Floats:
        deviations = self._centred(scores.values)
        if self.jackknife and scores.shares is not None:
            growth = self.layout.sampled / np.maximum(self.layout.sampled - 1, 1)
            growth = np.concatenate([growth[self.layout.blocks.codes], growth])
            deviations *= jackknife_stretch(1 - growth * self._centred(scores.shares))
        return deviations

    def _centred(self, by_atom: Floats) -> Floats:
        by_pair, by_block = self.layout.totals(by_atom)
        means = by_block / self.layout.sampled
        return np.concatenate([by_pair - means[self.layout.blocks.codes], -means])


class LonelyStrata:
    """The `adjust` rule: a stratum's only cluster about the mean of all clusters in the domain's strata."""

    def __init__(self, layout: StageLayout, indicator_totals: Matrix | None) -> None:
        stage, blocks = layout.stage, layout.blocks
        self.layout, self.lonely = layout, stage.lonely[blocks.outer]
        self.domain: Codes = blocks.inner[self.lonely]
        self.coefficient: Floats = 1 - stage.fraction[blocks.outer[self.lonely]]
        self.clusters = np.bincount(blocks.inner, layout.sampled)
        self.indicators = None
        if indicator_totals is not None:
            by_stratum = summing(stage.stratum, len(stage.sampled)) @ indicator_totals
            self.indicators = by_stratum[blocks.outer].tocoo()

    def deviations(self, scores: Scores) -> Floats:
        domain, totals = self.layout.blocks.inner, self.layout.totals(scores.values)[1]
        if (found := self.indicators) is not None:
            totals = totals - sums(found.row, found.data * scores.slopes[domain[found.row], found.col], len(totals))
        means = sums(domain, totals, self.layout.domains) / self.clusters
        deviations: Floats = totals[self.lonely] - means[self.domain]
        return deviations


class CalibratedReplicates:
    """Jackknife replicates, each calibrated again, about the full sample's estimate."""

    def __init__(self, layout: Layout, replicates: Replicates, inflation: Floats) -> None:
        self.layout, self.replicates, self.domains = layout, replicates, len(inflation)
        pairs = layout.stages[0].pairs
        self.cluster = pairs.outer[pairs.codes]
        replicates.require_room(self.domains)
        self.domain: Codes = np.tile(np.arange(self.domains), len(replicates.dropped))
        self.coefficient: Floats = np.outer(replicates.coefficient, inflation).ravel()

    def deviations(self, scores: Scores) -> Floats:
        moves = self._totals(scores.values) - sums(self.layout.domain, scores.values, self.domains)
        return (moves if scores.shares is None else moves * jackknife_stretch(self._totals(scores.shares))).ravel()

    def _totals(self, by_atom: Floats) -> Floats:
        return self.replicates.totals(by_atom, self.cluster, self.layout.cell, self.layout.domain, self.domains)
