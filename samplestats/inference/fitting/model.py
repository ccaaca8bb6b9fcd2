"""A family, its fixed parameters and an estimator: all that it takes to turn samples into fitted members."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from samplestats.distributions.bounded import Uniform
from samplestats.distributions.counts import Binomial
from samplestats.distributions.family import Family, Real
from samplestats.distributions.positive import Gpd, Pareto
from samplestats.distributions.unbounded import Gev
from samplestats.inference.fitting import complete, matching, profiles, search
from samplestats.inference.fitting.condensing import MOST_POINTS
from samplestats.inference.fitting.coordinates import moved, stacked
from samplestats.inference.fitting.sample import Sample
from samplestats.inference.fitting.starts import starts

ESTIMATORS = {
    "mle": "Maximum likelihood",
    "moments": "Moments",
    "l_moments": "L-moments",
    "least_squares": "Least squares",
}

_ENDS: dict[type[Family], tuple[str, ...]] = {Uniform: ("min", "max"), Pareto: ("scale",)}
_FEW_POINTS = 500


@dataclass(frozen=True)
class Model:
    family: type[Family]
    estimator: str = "mle"
    fixed: Mapping[str, Real] = field(default_factory=dict)

    @property
    def free(self) -> list[str]:
        return [name for name in self.family.parameters() if name not in self.fixed]

    @property
    def ends(self) -> list[str]:
        """The free parameters that are ends of the support."""
        return [name for name in _ENDS.get(self.family, ()) if name not in self.fixed]

    @property
    def inner(self) -> list[str]:
        """The free parameters along which the likelihood is smooth."""
        return [name for name in self.free if name not in self.ends]

    def estimate(self, sample: Sample) -> Family:
        """A member with a row of parameters for each row of the sample. It is not `valid` where no estimate exists."""
        with np.errstate(all="ignore"):
            if not self.free:
                return self.family.of(
                    *(np.full((len(sample.values), 1), self.fixed[name]) for name in self.family.parameters())
                )
            if self.estimator == "mle":
                return self._most_likely(sample)
            if self.estimator == "least_squares":
                return self._least_squares(sample)
            return self._matched(sample, matching.MOMENTS if self.estimator == "moments" else matching.L_MOMENTS)

    def smooth(self, sample: Sample) -> Sample:
        """The sample that a numerical search can use in its place."""
        return sample.condensed_counts if self.family.discrete else sample.condensed

    def _most_likely(self, sample: Sample) -> Family:
        if not sample.censored and self.family is Binomial:
            return self._binomial(sample)
        if not sample.censored and not self.fixed:
            return complete.ESTIMATORS[self.family](sample)
        sample, loss = self.smooth(sample), search.unlikelihood
        origins = starts(self.family, self.fixed, sample)
        if sample.censored and not self.ends and max(len(part.counts) for part in sample.censored) > 2 * MOST_POINTS:
            rough = self._most_likely(sample.thinned())
            if not rough.valid().all():
                return rough
            origins = [rough] if np.isfinite(loss(rough, sample)).all() else origins
        if sample.censored and self.ends:
            # The ends move out first, so that the censored values are possible too.
            outwards = [0.1 if name == "max" else -0.1 if name in self.ends else 0.0 for name in self.free]
            return search.crawl(loss, moved(origins[0], self.free, np.array(outwards)), self.free, sample)
        if not self.inner:
            return origins[0]
        if sample.simulated:
            return _regular(search.descend(loss, origins[-1 if self.family in (Gev, Gpd) else 0], self.inner, sample))
        found = search.lowest(loss, _regular(search.descend(loss, stacked(origins), self.inner, sample)), sample)
        # Newton's steps can leap over a shallow maximum into a spike, and a small sample can have several maxima.
        if not found.valid() or sum(map(len, sample.all_counts)) <= _FEW_POINTS or profiles.cornered(found, sample):
            return search.lowest(loss, stacked([found, *profiles.maxima(self.family, self.fixed, sample)]), sample)
        return found

    def _least_squares(self, sample: Sample) -> Family:
        origins, loss = starts(self.family, self.fixed, sample), search.squared_distance
        binned = sample if self.family.discrete and sample.simulated else sample.binned
        if sample.simulated:
            return search.descend(loss, origins[0], self.free, binned)
        # Outliers drag the other starts to where the sum of squares is level.
        origins += starts(self.family, self.fixed, sample.trimmed)
        found = search.lowest(loss, search.descend(loss, stacked(origins), self.free, binned), binned)
        if self.family in (Uniform, Pareto, Gpd, Gev):
            start = found if found.valid() else search.lowest(loss, stacked(origins), binned)
            return search.crawl(loss, start, self.free, binned)
        return found

    def _matched(self, sample: Sample, measures: matching.Measures) -> Family:
        if self.family is Binomial:
            return self._binomial(sample)
        if not self.fixed:
            return matching.matched(self.family, sample, measures)
        return matching.matched_in_part(starts(self.family, self.fixed, sample)[-1], self.free, sample, measures)

    def _binomial(self, sample: Sample) -> Binomial:
        return Binomial(self.fixed["trials"], np.minimum(sample.mean(sample.values) / self.fixed["trials"], 1))


def _regular(member: Family) -> Family:
    """NaN in place of a shape below -1, where the likelihood is unbounded."""
    if isinstance(member, Gev | Gpd):
        return replace(member, shape=np.where(member.shape >= -1, member.shape, np.nan))
    return member
