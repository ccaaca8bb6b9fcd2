"""A family, its fixed parameters and an estimator: all that it takes to turn samples into fitted members."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from samplestats.core.columns import Floats
from samplestats.distributions.bounded import Uniform
from samplestats.distributions.counts import Binomial, NegativeBinomial
from samplestats.distributions.family import Family, Real
from samplestats.distributions.positive import F, Gpd, Pareto
from samplestats.distributions.unbounded import Gev, Gumbel, StudentT
from samplestats.inference.fitting import complete, matching, search
from samplestats.inference.fitting.coordinates import moved, pick, stacked
from samplestats.inference.fitting.sample import Sample

ESTIMATORS = {
    "mle": "Maximum likelihood",
    "moments": "Moments",
    "l_moments": "L-moments",
    "least_squares": "Least squares",
}

_ENDS: dict[type[Family], tuple[str, ...]] = {Uniform: ("min", "max"), Pareto: ("scale",)}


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
        return sample if self.family.discrete else sample.condensed

    def _most_likely(self, sample: Sample) -> Family:
        if not sample.censored and self.family is Binomial:
            return self._binomial(sample)
        if not sample.censored and not self.fixed:
            return complete.ESTIMATORS[self.family](sample)
        sample = self.smooth(sample)
        starts = self._starts(_filled_in(sample, self.family))
        if sample.censored and self.ends:
            return search.most_likely_with_ends(self._covering(starts[0]), self.free, sample)
        if not self.inner:
            return starts[0]
        if sample.simulated:
            return _regular(search.most_likely(starts[-1], self.inner, sample))
        found = _regular(search.most_likely(stacked(starts), self.inner, sample))
        return pick(found, np.argmax(sample.log_likelihood(found), keepdims=True))

    def _least_squares(self, sample: Sample) -> Family:
        starts, binned = self._starts(sample), sample if self.family.discrete else sample.binned

        def residuals(member: Family, rows: Real) -> Real:
            return member.cdf(binned.rows(rows).values) - binned.positions

        if sample.simulated:
            return search.least_squares(starts[-1], self.free, binned, residuals, binned.shares)
        # Outliers drag the other starts to where the sum of squares is level.
        starts += self._starts(sample.trimmed)
        found = search.least_squares(stacked(starts), self.free, binned, residuals, binned.shares)
        distance = np.where(found.valid(), binned.mean(residuals(found, [0]) ** 2), np.inf)
        return pick(found, np.argmin(distance[:, 0], keepdims=True))

    def _matched(self, sample: Sample, measures: matching.Measures) -> Family:
        if self.family is Binomial:
            return self._binomial(sample)
        if self.fixed:
            return matching.matched_in_part(self._starts(sample)[-1], self.free, sample, measures)
        return matching.matched(self.family, sample, measures)

    def _binomial(self, sample: Sample) -> Binomial:
        return Binomial(self.fixed["trials"], np.minimum(sample.mean(sample.values) / self.fixed["trials"], 1))

    def _starts(self, sample: Sample) -> list[Family]:
        """Members to search from. The last one is the safest: its support is the widest and its shape is plain."""
        if self.family is Binomial:
            return [Binomial(self.fixed["trials"], np.clip(self._binomial(sample).p, 1e-9, 1 - 1e-9))]
        if self.family in (Gev, Gpd, StudentT):
            starts = [complete.ESTIMATORS[self.family](sample)] if not sample.simulated else []
            starts.append(self._plain(sample))
        else:
            starts = [complete.ESTIMATORS[self.family](sample)]
        return [self._holding_fixed(_off_limit(start), sample) for start in starts]

    def _plain(self, sample: Sample) -> Family:
        if self.family is Gpd:
            return Gpd(sample.mean(sample.values), 0.0)
        q1, median, q3 = (sample.values[:, sample.column_at(level)] for level in (0.25, 0.5, 0.75))
        sd = sample.mean_and_sd(sample.values)[1]
        if self.family is StudentT:
            return StudentT(median, np.where(q3 > q1, (q3 - q1) / 1.5, sd), 5.0)
        gumbel = complete.ESTIMATORS[Gumbel](sample)
        return Gev.of(*gumbel.values().values(), 0.0)

    def _holding_fixed(self, start: Family, sample: Sample) -> Family:
        values = start.values() | dict(self.fixed)
        if isinstance(start, Gev | Gpd) and "shape" in self.fixed and "scale" not in self.fixed:
            # A scale this large keeps every value inside the support.
            reach = -self.fixed["shape"] * (sample.values - values.get("location", 0.0))
            values["scale"] = np.maximum(values["scale"], 1.5 * reach.max(axis=1, keepdims=True))
        elif isinstance(start, Gev) and "shape" in self.fixed and "location" not in self.fixed:
            edge = np.minimum if values["shape"] > 0 else np.maximum
            extreme = sample.smallest if values["shape"] > 0 else sample.largest
            values["location"] = edge(values["location"], extreme) if values["shape"] else values["location"]
        elif isinstance(start, NegativeBinomial) and self.fixed:
            mean, size, p = start.moments()[0], values["size"], values["p"]
            values |= {"p": size / (size + mean)} if "size" in self.fixed else {"size": mean * p / (1 - p)}
        return start.of(*values.values())

    def _covering(self, start: Family) -> Family:
        """The member with its free ends moved out, so that the censored values are possible too."""
        steps = np.array([0.1 if name == "max" else -0.1 if name in self.ends else 0.0 for name in self.free])
        return moved(start, self.free, steps)


def _filled_in(sample: Sample, family: type[Family]) -> Sample:
    """A complete sample to start from, with each censored value at its known end or in the middle of two."""
    if not sample.censored:
        return sample
    low, high = family.domain
    values: list[Floats] = [sample.values[0]]
    for part in sample.censored:
        ends = [np.clip(end, low, high) for end in (part.lower, part.upper) if end is not None]
        values.append(np.mean(ends, axis=0))
    filled, counts = np.concatenate(values), np.concatenate(sample.all_counts)
    filled = np.ceil(filled) if family.discrete else filled
    order = np.argsort(filled)
    order = order[family.discrete | ((filled[order] > low) & (filled[order] < high))]
    return replace(sample, values=filled[None, order], counts=counts[order], censored=())


def _off_limit(start: Family) -> Family:
    """At its simpler limit a family's likelihood is level, so that no search could leave it."""
    if isinstance(start, NegativeBinomial):
        p = np.minimum(start.p, 0.9)
        return NegativeBinomial(start.moments()[0] * p / (1 - p), p)
    if isinstance(start, StudentT):
        return replace(start, df=np.minimum(start.df, 50))
    if isinstance(start, F):
        most = 50 * np.minimum(start.df1, start.df2)
        return F(np.minimum(start.df1, most), np.minimum(start.df2, most))
    return start


def _regular(member: Family) -> Family:
    """NaN in place of a shape below -1, where the likelihood is unbounded."""
    if isinstance(member, Gev | Gpd):
        return replace(member, shape=np.where(member.shape >= -1, member.shape, np.nan))
    return member
