"""Quantiles of resamples, found from order statistics without sorting any resample."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from samplestats.core.arrays import unit_of
from samplestats.core.columns import Codes, Floats
from samplestats.core.progress import report
from samplestats.inference.resampling.design import Design
from samplestats.inference.resampling.statistic import Replicates, Statistic
from samplestats.inference.resampling.threads import check_workload, in_order, stream

_ROWS_A_TASK = 200_000


@dataclass(frozen=True, kw_only=True)
class Quantile(Statistic):
    level: float
    ordered: Floats
    owners: Codes
    """The unit that each of the ordered values belongs to."""

    @classmethod
    def of(cls, x: Floats, level: float, design: Design) -> "Quantile":
        order, unit = np.argsort(x), unit_of(x)
        ordered, owners = x[order] / unit, design.unit[order]
        return cls(design=design, level=level, ordered=ordered, owners=owners, unit=unit)

    def replicate(self, resamples: int, seed: int, *, with_errors: bool) -> Replicates:
        levels = np.array([self.level])
        if with_errors:
            # The distance between the quantiles two binomial standard errors to either side measures the error.
            reach = 2 * np.sqrt(self.level * (1 - self.level) / self.design.units)
            levels = np.clip(self.level + np.array([0, -reach, reach]), 0, 1)
        ranks, share = _ranks(np.array([len(self.ordered)]), levels)
        own = self._between(ranks, share)[:, 0]
        if self.design.clustered or len(self.design.sizes) > 1:
            values = self._by_counting(levels, resamples, seed)
        else:
            values = self._between(self._by_order_statistics(ranks[..., 0], resamples, seed), share)
        return Replicates(own[0], values[0], (own[2] - own[1], values[2] - values[1]) if with_errors else None)

    def jackknife(self) -> Floats:
        """Without a unit, a rank moves up by one place for each of the unit's values that it has to pass."""
        rows = np.bincount(self.owners)
        ranks, share = _ranks(len(self.ordered) - rows, np.array([self.level]))
        others_below = np.arange(len(self.ordered))
        if self.design.clustered:
            by_owner = np.argsort(self.owners, kind="stable")
            others_below[by_owner] -= np.arange(len(by_owner)) - np.repeat(np.cumsum(rows) - rows, rows)
        for rank in ranks[:, 0]:
            rank += np.bincount(self.owners[others_below <= rank[self.owners]], minlength=len(rows))
        return np.asarray(self._between(ranks, share)[0])

    def _between(self, places: Codes, share: Floats) -> Floats:
        below, above = self.ordered[places]
        return np.asarray(below + share * (above - below))

    def _by_order_statistics(self, ranks: Codes, resamples: int, seed: int) -> Codes:
        """Where the resamples' values of these ranks lie in the data.

        A resample is the data at n uniform positions, and the gaps between sorted uniforms are Dirichlet.
        """
        n, rng = len(self.ordered), stream(seed)
        wanted, which = np.unique(ranks, return_inverse=True)
        gaps = np.stack([rng.standard_gamma(gap, resamples) for gap in np.diff(wanted, prepend=-1, append=n)])
        report(1, "Resampling")
        reached = np.cumsum(gaps, axis=0)
        return np.asarray(np.minimum(reached[:-1] * (n / reached[-1]), n - 1).astype(np.intp)[which])

    def _by_counting(self, levels: Floats, resamples: int, seed: int) -> Floats:
        n = len(self.ordered)
        check_workload(5 * n, resamples)
        step = max(_ROWS_A_TASK // n, 1)
        starts = range(0, resamples, step)
        tasks = (partial(self._counted, levels, min(step, resamples - at), stream(seed, at)) for at in starts)
        values = np.empty((len(levels), resamples))
        for at, some in zip(starts, in_order(tasks, draws=n * resamples), strict=True):
            values[:, at : at + step] = some
            report((at + step) / resamples, "Resampling")
        return values

    @cached_property
    def _owners_in_runs(self) -> Codes:
        """The owners in about sqrt(n) equal runs, filled up with a unit that is never drawn."""
        length = int(np.sqrt(len(self.owners))) + 1
        return np.pad(self.owners, (0, -len(self.owners) % length), constant_values=self.design.units).reshape(
            -1, length
        )

    def _counted(self, levels: Floats, resamples: int, rng: np.random.Generator) -> Floats:
        """Count how often each value is drawn, find the run that holds each rank, then search that run."""
        design, each = self.design, np.arange(resamples)
        drawn = (rng.random((resamples, design.units)) * np.repeat(design.sizes, design.sizes)).astype(np.intp)
        drawn += np.repeat(design.starts, design.sizes)
        drawn += each[:, None] * (design.units + 1)
        counts = np.bincount(drawn.ravel(), minlength=resamples * (design.units + 1)).reshape(resamples, -1)
        copies = counts.take(self._owners_in_runs, axis=1)
        in_run = copies.sum(axis=2)
        reached = in_run.cumsum(axis=1)
        ranks, share = _ranks(reached[:, -1], levels)
        run = (reached <= ranks[..., None]).sum(axis=-1)
        ranks_in_run = ranks - (reached - in_run)[each, run]
        within = (copies[each, run].cumsum(axis=-1) <= ranks_in_run[..., None]).sum(axis=-1)
        return self._between(run * copies.shape[2] + within, share)


def _ranks(sizes: Codes, levels: Floats) -> tuple[Codes, Floats]:
    """The ranks (from 0) below and above each level in samples of each size, and how far between them it lies."""
    place = np.multiply.outer(levels, sizes - 1)
    below = np.floor(place)
    return np.stack([below, np.ceil(place)]).astype(np.intp), place - below
