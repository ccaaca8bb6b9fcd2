"""What is believed about one parameter before the data."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from samplestats.core.errors import InputError
from samplestats.distributions.family import Family, Real
from samplestats.distributions.notation import parse_family
from samplestats.inference.mcmc.span import Span


@dataclass(frozen=True)
class Prior:
    """A distribution cut to the values that the parameter can take, and scaled up to hold all the probability."""

    distribution: Family
    allowed: Span = field(default_factory=Span)

    @cached_property
    def span(self) -> Span:
        return self.allowed & Span(*map(float, self.distribution.support()))

    @cached_property
    def _shares(self) -> tuple[float, float]:
        below, through = self.distribution.cdf([self.allowed.low, self.allowed.high])
        return float(below), float(through - below)

    @property
    def kept(self) -> float:
        """The distribution's probability of the values that are allowed."""
        return self._shares[1]

    def log_density(self, value: Real) -> Real:
        """For values within the span."""
        return self.distribution.log_density(value) - np.log(self.kept)

    def quantile(self, p: Real) -> Real:
        return self.distribution.quantile(self._shares[0] + self.kept * np.asarray(p))

    def widened(self) -> "Prior":
        return _Widened(self.distribution, self.allowed)


@dataclass(frozen=True)
class _Widened(Prior):
    """Every value twice as far from the median: on the log scale for an amount, and in log odds for a share."""

    @cached_property
    def _narrow(self) -> Prior:
        return Prior(self.distribution, self.allowed)

    @cached_property
    def _scale(self) -> Span:
        return self.allowed & Span(*self.distribution.domain)

    @cached_property
    def _median(self) -> float:
        with np.errstate(all="ignore"):
            return float(np.nan_to_num(self._scale.to_line(self._narrow.quantile(0.5)), posinf=30, neginf=-700))

    def _stretched(self, value: Real) -> Real:
        with np.errstate(all="ignore"):
            return self._scale.from_line(2 * self._scale.to_line(value) - self._median)[0]

    @cached_property
    def span(self) -> Span:
        return Span(*map(float, self._stretched(np.array([self._narrow.span.low, self._narrow.span.high]))))

    def log_density(self, value: Real) -> Real:
        with np.errstate(all="ignore"):
            point = self._scale.to_line(value)
            narrow, slope = self._scale.from_line((point + self._median) / 2)
            return self._narrow.log_density(narrow) + slope - self._scale.from_line(point)[1] - np.log(2)

    def quantile(self, p: Real) -> Real:
        return self._stretched(self._narrow.quantile(p))


def read_prior(text: str, name: str, allowed: Span, parameter: str = "priors") -> Prior:
    """The prior in notation for the parameter `name`. Errors name `parameter`."""
    try:
        prior = Prior(parse_family(text, parameter))
    except InputError as error:
        raise InputError(parameter, f"for {name} {error.problem}") from None
    if prior.distribution.discrete:
        raise InputError(parameter, f"for {name} is a distribution of counts. Give a continuous one, such as gamma.")
    prior = replace(prior, allowed=allowed)
    if prior.kept < 1e-6:
        raise InputError(parameter, f"for {name} has next to no probability {allowed}, where {name} must lie. Move it.")
    return prior
