"""A record's distribution by maximum likelihood or L-moments, with a location that may move in time."""

from dataclasses import dataclass, field

import numpy as np
from scipy import special

from samplestats.core.columns import Floats
from samplestats.distributions.family import Family, Real, parameter
from samplestats.distributions.unbounded import Gev, Gumbel
from samplestats.inference.bayes.default_priors import rough_member
from samplestats.inference.fitting import search
from samplestats.inference.fitting.anchored import Anchored, MovingAnchored
from samplestats.inference.fitting.coordinates import pick, stacked
from samplestats.inference.fitting.fitted import Fitted, fit_model, information_axes
from samplestats.inference.fitting.intervals import SPREADS, profile_limits
from samplestats.inference.fitting.model import Model
from samplestats.inference.fitting.observations import Observations
from samplestats.inference.fitting.sample import Sample
from samplestats.inference.tails.record import Record

# A distant level bends sharply over the likely members, so its extremes take a longer search than a quantile's.
_SPREADS = (*np.repeat(SPREADS, 2), 0.012, 0.012, 0.006, 0.003)


@dataclass(eq=False)
class MovingGev(Gev):
    """As a distribution, the one at time 0."""

    slope: Real = parameter("Slope")


@dataclass(eq=False)
class MovingGumbel(Gumbel):
    slope: Real = parameter("Slope")


_MOVING: dict[type[Family], type[Family]] = {Gev: MovingGev, Gumbel: MovingGumbel}


@dataclass(frozen=True)
class TimedSample(Sample):
    """Values in the order of their times, which are neither tallied nor condensed."""

    times: Floats = field(kw_only=True)

    @property
    def large(self) -> bool:
        return False

    def log_likelihood(self, member: Family) -> Real:
        return member.log_density(self.values - member.values()["slope"] * self.times).sum(axis=-1)


@dataclass(frozen=True)
class Tail:
    """A family for a record. Its members describe `record.values`; users' parameters are in the data's own terms."""

    record: Record
    family: type[Family]

    @property
    def model(self) -> Model:
        return Model(_MOVING[self.family] if self.record.trend else self.family)

    @property
    def sample(self) -> Sample:
        values, trend = self.record.values, self.record.trend
        return TimedSample(values[None], np.ones(len(values)), times=trend.offsets) if trend else Sample.tallied(values)

    @property
    def units(self) -> dict[str, float]:
        """What each of a member's parameters is multiplied by to give the user's."""
        sign, trend = self.record.sign, self.record.trend
        special_units = {"location": sign, "slope": sign / trend.span if trend else 0}
        return {name: special_units.get(name, 1) for name in self.model.free}

    def parameters(self, member: Family) -> dict[str, Real]:
        return {name: member.values()[name] * unit for name, unit in self.units.items()}

    def steady(self, member: Family) -> Family:
        """The member without its slope."""
        return self.family.of(*(member.values()[name] for name in self.family.parameters()))

    def fit_steady(self, estimator: str = "mle") -> Fitted | str:
        """The fit with no trend, or why there is none."""
        return fit_model(
            Model(self.family, estimator), Observations(self.record.name, Sample.tallied(self.record.values), 0)
        )

    def fit(self, estimator: str) -> Fitted | str:
        if not self.record.trend:
            return self.fit_steady(estimator)
        model, sample = self.model, self.sample
        if sample.n <= len(model.free) or not (starts := self.starts()):
            return f"needs at least {len(model.free) + 1} values that scatter around the trend"
        with np.errstate(all="ignore"):
            found = search.descend(search.unlikelihood, stacked(starts), model.free, sample)
            if isinstance(found, Gev):
                found.shape = np.where(found.shape >= -1, found.shape, np.nan)
            member = pick(search.lowest(search.unlikelihood, found, sample), 0)
        if not member.valid() or (axes := information_axes(member, model.free, sample)) is None:
            return "has no regular maximum of the likelihood with a trend"
        return Fitted(model, member, sample, float(sample.log_likelihood(member).item()), axes)

    def starts(self) -> list[Family]:
        """Members that hold the record, the likeliest first. There are none if the values do not scatter."""
        values, trend = self.record.values, self.record.trend
        if len(np.unique(values)) < 2:
            return []
        if not trend:
            return [rough] if (rough := rough_member(Model(self.family), Sample.tallied(values))) else []
        centred = trend.offsets - trend.offsets.mean()
        slope = centred @ (values - values.mean()) / (centred @ centred)
        if np.ptp(values - slope * centred) < 1e-9 * np.ptp(values):
            return []
        found = []
        for tilt in (slope, 0.0):
            level = Sample.tallied(values - tilt * trend.offsets)
            for family in dict.fromkeys([self.family, Gumbel]):
                if rough := rough_member(Model(family), level):
                    known = {"shape": 0.0, "slope": tilt} | rough.values()
                    found.append(self.model.family.of(*(known[name] for name in self.model.free)))
        return found

    def levels(self, member: Family, periods: Floats) -> Real:
        return member.quantile(1 - self.record.exceedance(periods))

    def profiled(self, fitted: Fitted, periods: Floats, confidence: float) -> Floats:
        """The levels' estimates, lower limits and upper limits as rows. Only a likelihood's maximum has limits."""
        limits = np.full((2, len(periods)), np.nan)
        if fitted.axes is not None:
            deviance = special.chdtri(1, 1 - confidence)
            limits = profile_limits(fitted, lambda member: self.levels(member, periods), deviance, _SPREADS)
            if isinstance(fitted.member, Gev):
                # Each search can only fall short of a limit, so the further of the two is the better.
                other = self._anchored_limits(fitted.member, periods, deviance)
                limits = np.array([np.fmin(limits[0], other[0]), np.fmax(limits[1], other[1])])
        return np.vstack([self.levels(fitted.member, periods), limits])

    def _anchored_limits(self, best: Gev, periods: Floats, deviance: float) -> Floats:
        trend = self.record.trend
        values = self.record.detrended(best)
        low, width = values.min(), np.ptp(values)
        scaled, middle = (values - low) / width, trend.offsets.mean() if trend else 0
        if trend:
            sample: Sample = TimedSample(scaled[None], np.ones(len(scaled)), times=trend.offsets - middle)
            member = MovingAnchored.like(best, low, low + width, 0.0)
        else:
            sample, member = Sample.tallied(scaled).condensed, Anchored.like(best, low, low + width)
        model = Model(type(member))
        if (axes := information_axes(member, model.free, sample)) is None:
            return np.full((2, len(periods)), np.nan)
        fitted = Fitted(model, member, sample, float(sample.log_likelihood(member).item()), axes)

        def levels(each: Family) -> Real:
            return self.levels(each, periods) - each.values().get("slope", 0) * middle

        return np.asarray(low + width * profile_limits(fitted, levels, deviance, _SPREADS))

    def trend_test(self) -> dict[str, float]:
        """The likelihood ratio test against no trend, where both fits exist."""
        if not self.record.trend:
            return {}
        moving, steady = self.fit("mle"), self.fit_steady()
        if isinstance(moving, str) or isinstance(steady, str):
            return {}
        statistic = max(2 * (moving.log_likelihood - steady.log_likelihood), 0)
        return {"statistic": statistic, "df": 1, "p_value": special.chdtrc(1, statistic)}
