"""Where each domain's rows lie in the design, kept only for the combinations that occur.

Rows are summed once into atoms: the rows of a domain that share their last-stage cluster and calibration cell.
Everything after that is proportional to the number of atoms, however many domains there are.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samplestats.core.arrays import divide
from samplestats.core.columns import Codes, Floats
from samplestats.surveys.design.codes import Crossing, cross, sums
from samplestats.surveys.design.domains import Domains
from samplestats.surveys.design.sample import Design, Stage


@dataclass(frozen=True)
class StageLayout:
    stage: Stage
    pairs: Crossing
    """Each atom's pair of a cluster and a domain."""
    blocks: Crossing
    """Each pair's block: a stratum and a domain."""
    domains: int

    @cached_property
    def sampled(self) -> Codes:
        return self.stage.sampled[self.blocks.outer]

    @cached_property
    def absent(self) -> Codes:
        """How many of each block's clusters hold no row of the domain."""
        return self.sampled - np.bincount(self.blocks.codes)

    @cached_property
    def df(self) -> Codes:
        return np.bincount(self.pairs.inner) - np.bincount(self.blocks.inner)

    def totals(self, by_atom: Floats) -> tuple[Floats, Floats]:
        """The total of each pair and of each block."""
        by_pair = sums(self.pairs.codes, by_atom, self.pairs.size)
        return by_pair, sums(self.blocks.codes, by_pair, self.blocks.size)

    def inflation(self, single_cluster: str) -> Floats:
        """What each domain's variance is multiplied by, to stand in for strata with one cluster."""
        if single_cluster != "average":
            return np.ones(self.domains)
        usable = np.bincount(self.blocks.inner[~self.stage.lonely[self.blocks.outer]], minlength=self.domains)
        return divide(np.bincount(self.blocks.inner).astype(np.float64), usable)


@dataclass(frozen=True)
class Layout:
    atom: Codes
    """Each used row's atom."""
    domain: Codes
    """Each atom's domain."""
    cell: Codes
    """Each atom's calibration cell; empty without a calibration."""
    stages: list[StageLayout]


def lay_out(design: Design, domains: Domains) -> Layout:
    last = design.stages[-1]
    clusters = len(last.stratum)
    atom, cluster, domain = _pairs(domains.pick(last.cluster), clusters, domains.codes, domains.size, last)
    cell = np.empty(0, dtype=np.intp)
    pairs = Crossing(np.arange(len(cluster)), cluster, domain)
    if calibration := design.calibration:
        atom, pair, cell = _pairs(atom, pairs.size, domains.pick(calibration.cell), len(calibration.start), last)
        pairs = pairs._replace(codes=pair)
    stages: list[StageLayout] = []
    for stage in reversed(design.stages):
        if stages:
            below = stages[0]
            pairs = below.blocks._replace(codes=below.blocks.codes[below.pairs.codes])
        blocks = cross(stage.stratum[pairs.outer], len(stage.sampled), pairs.inner, domains.size)
        stages.insert(0, StageLayout(stage, pairs, blocks, domains.size))
    return Layout(atom, pairs.inner[pairs.codes], cell, stages)


def _pairs(outer: Codes, outer_size: int, inner: Codes, inner_size: int, stage: Stage) -> Crossing:
    if len(stage.stratum) == len(stage.cluster):  # Each row is a cluster, so no two rows can share a pair.
        return Crossing(np.arange(len(outer)), outer, inner)
    return cross(outer, outer_size, inner, inner_size)
