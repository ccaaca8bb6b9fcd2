"""Data, reduced to what each conjugate prior needs in order to learn from them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

import numpy as np
from scipy import special

from samplestats.distributions.accurate import LOG_ROOT_TWO_PI
from samplestats.distributions.bounded import Beta
from samplestats.distributions.counts import Binomial, NegativeBinomial, Poisson
from samplestats.distributions.family import Family, Parametric, Real
from samplestats.distributions.joint import Dirichlet, Joint, NormalInverseGamma
from samplestats.distributions.positive import Gamma, InverseGamma
from samplestats.distributions.unbounded import Normal, StudentT
from samplestats.inference.conjugate.beta_binomial import BetaBinomial

Belief = TypeVar("Belief", bound=Parametric)

WIDER = 4
"""A prior is widened by dividing its weight by this, which about doubles its spread."""


@dataclass(frozen=True)
class Evidence(Generic[Belief]):
    """`n` observations. Mappings are keyed by the name of an unknown."""

    unknown: ClassVar[str]
    """The one unknown of a prior that is not joint."""
    n: int

    def unknowns(self, belief: Belief) -> Mapping[str, Family]:
        if isinstance(belief, Joint):
            return belief.marginals()
        assert isinstance(belief, Family)
        return {self.unknown: belief}

    def update(self, prior: Belief) -> Belief:
        raise NotImplementedError

    def widen(self, prior: Belief) -> Belief:
        raise NotImplementedError

    def log_marginal_likelihood(self, prior: Belief) -> Real:
        raise NotImplementedError

    def likelihoods(self) -> Mapping[str, Family]:
        """The distributions whose densities have the shape of each unknown's (profile) likelihood."""
        raise NotImplementedError

    def predict(self, belief: Belief, future: int) -> Mapping[str, Family]:
        """The total or the mean of `future` observations."""
        raise NotImplementedError

    def outcome(self, unknowns: Mapping[str, Real], future: int) -> Family:
        """What `predict` would give if the unknowns had these values. Labels have no one such distribution."""
        raise NotImplementedError

    def observed(self) -> Mapping[str, float]:
        """What `predict` predicts, as it was in these data."""
        raise NotImplementedError


@dataclass(frozen=True)
class Successes(Evidence[Beta]):
    unknown = "p"
    successes: int

    def update(self, prior: Beta) -> Beta:
        return Beta(prior.alpha + self.successes, prior.beta + (self.n - self.successes))

    def widen(self, prior: Beta) -> Beta:
        return Beta(prior.alpha / WIDER, prior.beta / WIDER)

    def log_marginal_likelihood(self, prior: Beta) -> Real:
        return _log_dirichlet_multinomial([prior.alpha, prior.beta], [self.successes, self.n - self.successes])

    def likelihoods(self) -> Mapping[str, Family]:
        return {"p": self.update(Beta(1, 1))}

    def predict(self, belief: Beta, future: int) -> Mapping[str, Family]:
        return {"p": BetaBinomial(future, belief.alpha, belief.beta)}

    def outcome(self, unknowns: Mapping[str, Real], future: int) -> Family:
        return Binomial(future, unknowns["p"])

    def observed(self) -> Mapping[str, float]:
        return {"p": self.successes}


@dataclass(frozen=True)
class Counts(Evidence[Gamma]):
    unknown = "rate"
    total: float
    squares: float
    log_factorials: float

    def update(self, prior: Gamma) -> Gamma:
        return Gamma(prior.shape + self.total, prior.rate + self.n)

    def widen(self, prior: Gamma) -> Gamma:
        return Gamma(prior.shape / WIDER, prior.rate / WIDER)

    def log_marginal_likelihood(self, prior: Gamma) -> Real:
        rates = prior.shape * np.log1p(self.n / prior.rate) + self.total * np.log(prior.rate + self.n)
        return _log_rising(prior.shape, self.total) - rates - self.log_factorials

    def likelihoods(self) -> Mapping[str, Family]:
        return {"rate": Gamma(self.total + 1, self.n)}

    def predict(self, belief: Gamma, future: int) -> Mapping[str, Family]:
        return {"rate": NegativeBinomial(belief.shape, belief.rate / (belief.rate + future))}

    def outcome(self, unknowns: Mapping[str, Real], future: int) -> Family:
        return Poisson(future * unknowns["rate"])

    def observed(self) -> Mapping[str, float]:
        return {"rate": self.total}


@dataclass(frozen=True)
class MeanWithKnownSd(Evidence[Normal]):
    unknown = "mean"
    mean: float
    sd: float
    squares: float | None
    """The sum of squared deviations, or None where only the mean was reported."""

    def update(self, prior: Normal) -> Normal:
        se = self.sd / np.sqrt(self.n)
        both = np.hypot(prior.sd, se)
        return Normal(prior.mean * (se / both) ** 2 + self.mean * (prior.sd / both) ** 2, prior.sd / both * se)

    def widen(self, prior: Normal) -> Normal:
        return Normal(prior.mean, prior.sd * np.sqrt(WIDER))

    def log_marginal_likelihood(self, prior: Normal) -> Real:
        of_mean = self.predict(prior, self.n)["mean"].log_density(self.mean)
        if self.squares is None:
            return of_mean
        constant = (self.n - 1) * (LOG_ROOT_TWO_PI + np.log(self.sd)) + np.log(self.n) / 2
        return of_mean - constant - self.squares / self.sd / self.sd / 2

    def likelihoods(self) -> Mapping[str, Family]:
        return {"mean": Normal(self.mean, self.sd / np.sqrt(self.n))}

    def predict(self, belief: Normal, future: int) -> Mapping[str, Family]:
        return {"mean": Normal(belief.mean, np.hypot(belief.sd, self.sd / np.sqrt(future)))}

    def outcome(self, unknowns: Mapping[str, Real], future: int) -> Family:
        return Normal(unknowns["mean"], self.sd / np.sqrt(future))

    def observed(self) -> Mapping[str, float]:
        return {"mean": self.mean}


@dataclass(frozen=True)
class MeanAndSpread(Evidence[NormalInverseGamma]):
    mean: float
    squares: float

    def update(self, prior: NormalInverseGamma) -> NormalInverseGamma:
        strength, gap = prior.strength + self.n, self.mean - prior.mean
        scale = prior.scale + (self.squares + prior.strength * self.n / strength * gap**2) / 2
        return NormalInverseGamma(prior.mean + gap * self.n / strength, strength, prior.shape + self.n / 2, scale)

    def widen(self, prior: NormalInverseGamma) -> NormalInverseGamma:
        return NormalInverseGamma(prior.mean, prior.strength / WIDER, prior.shape / WIDER, prior.scale / WIDER)

    def log_marginal_likelihood(self, prior: NormalInverseGamma) -> Real:
        posterior = self.update(prior)
        scales = prior.shape * np.log(posterior.scale / prior.scale) + self.n / 2 * np.log(posterior.scale)
        constant = np.log1p(self.n / prior.strength) / 2 + self.n * LOG_ROOT_TWO_PI
        return _log_rising(prior.shape, self.n / 2) - scales - constant

    def likelihoods(self) -> Mapping[str, Family]:
        if self.n < 3 or not self.squares:  # No density has that shape.
            return {}
        return {
            "mean": StudentT(self.mean, np.sqrt(self.squares / (self.n * (self.n - 1))), self.n - 1),
            "variance": InverseGamma(self.n / 2 - 1, self.squares / 2),
        }

    def predict(self, belief: NormalInverseGamma, future: int) -> Mapping[str, Family]:
        scale = np.sqrt(belief.scale / belief.shape * (1 / belief.strength + 1 / future))
        return {"mean": StudentT(belief.mean, scale, 2 * belief.shape)}

    def outcome(self, unknowns: Mapping[str, Real], future: int) -> Family:
        return Normal(unknowns["mean"], np.sqrt(unknowns["variance"] / future))

    def observed(self) -> Mapping[str, float]:
        return {"mean": self.mean}


@dataclass(frozen=True)
class Tallies(Evidence[Dirichlet]):
    counts: Mapping[str, int]
    """For every label of the prior, in its order."""

    def update(self, prior: Dirichlet) -> Dirichlet:
        return Dirichlet({label: weight + self.counts[label] for label, weight in prior.weights.items()})

    def widen(self, prior: Dirichlet) -> Dirichlet:
        return Dirichlet({label: weight / WIDER for label, weight in prior.weights.items()})

    def log_marginal_likelihood(self, prior: Dirichlet) -> Real:
        return _log_dirichlet_multinomial(list(prior.weights.values()), list(self.counts.values()))

    def likelihoods(self) -> Mapping[str, Family]:
        return {label: Beta(count + 1, self.n - count + 1) for label, count in self.counts.items()}

    def predict(self, belief: Dirichlet, future: int) -> Mapping[str, Family]:
        return {label: BetaBinomial(future, *share.values().values()) for label, share in belief.marginals().items()}

    def observed(self) -> Mapping[str, float]:
        return self.counts


def _log_rising(start: Real, steps: Real) -> Real:
    """log Γ(start + steps) - log Γ(start), in a form that does not cancel when `start` is huge."""
    return special.gammaln(steps) - special.betaln(start, steps) if steps else 0.0


def _log_dirichlet_multinomial(weights: list[float], counts: list[int]) -> Real:
    def log_ways(weight: float, count: int) -> Real:
        return -np.log(float(count)) - special.betaln(weight, count) if count else 0.0

    return sum(map(log_ways, weights, counts)) - log_ways(sum(weights), sum(counts))
