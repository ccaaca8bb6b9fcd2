"""How probable a model made the data, before it saw them: exactly where that can be done, else from the sampler."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from samplestats.distributions.bounded import Beta
from samplestats.distributions.counts import Binomial, Poisson
from samplestats.distributions.family import Family, Real
from samplestats.distributions.positive import Gamma
from samplestats.inference.bayes.family_model import FamilyModel
from samplestats.inference.conjugate.evidence import Counts, Successes
from samplestats.inference.mcmc.posterior import Posterior
from samplestats.inference.mcmc.sampler import ImpossibleDataError, sample
from samplestats.inference.mcmc.target import Target, Values


@dataclass(frozen=True)
class Marginal:
    log_likelihood: float
    se: float = 0
    """The Monte Carlo error of `log_likelihood`."""
    draws: Callable[[int], Values] = lambda count: {}
    """Gives this many draws from the posterior."""
    failure: str | None = None


def marginal_of(model: FamilyModel, effective_draws: int, rng: np.random.Generator, *, wider: bool = False) -> Marginal:
    if model.obstacle:
        return Marginal(-np.inf)
    if not model.model.free:
        return Marginal(float(model.sample.log_likelihood(model.member({})).item()))
    if not wider and (exact := _conjugate(model, rng)):
        return exact
    target = model.target()
    try:
        posterior = sample(target.widened() if wider else target, effective_draws=effective_draws, rng=rng)
    except ImpossibleDataError:
        return Marginal(-np.inf)

    def draws(count: int) -> Values:
        rows = np.linspace(0, len(posterior.states) - 1, count).astype(np.intp)
        return {name: value[rows] for name, value in posterior.draws.items()}

    sampled = Marginal(
        posterior.log_marginal_likelihood, posterior.log_marginal_likelihood_se, draws, posterior.failure
    )
    if len(target.priors) > 1 or posterior.failure:
        return sampled
    # A grid can step over a narrow second peak, which the draws would show.
    integral = _integral(posterior.proposal.target, posterior)
    return Marginal(integral, 0, draws) if abs(integral - sampled.log_likelihood) < 5 * sampled.se else sampled


def _integral(target: Target, posterior: Posterior) -> float:
    """Over one parameter by the trapezoid rule, whose error on a smooth density falls exponentially with the step."""
    low, middle, high = np.quantile(posterior.batch.points[posterior.states], [0.25, 0.5, 0.75])
    nodes, step = np.linspace(-12, 12, 2_001, retstep=True)
    heights = target.log_density((middle + (high - low) * np.sinh(nodes))[:, None])
    return float(special.logsumexp(heights, b=(high - low) * np.cosh(nodes) * step))


def _conjugate(model: FamilyModel, rng: np.random.Generator) -> Marginal | None:
    """Counts under their conjugate prior, which may hold much of its probability too near 0 or 1 to integrate."""
    sample, family = model.sample, model.model.family
    if sample.censored or len(model.priors) > 1:
        return None
    ((name, prior),) = model.priors.items()
    values, counts, belief = sample.values[0], sample.counts, prior.distribution
    total, posterior = float((values * counts).sum()), Family()
    if family is Binomial and isinstance(belief, Beta):
        trials = model.model.fixed["trials"]
        pooled = Successes(round(trials * sample.n), round(total))
        arrangements = (_log_choose(trials, values) * counts).sum() - _log_choose(pooled.n, pooled.successes)
        log_likelihood, posterior = pooled.log_marginal_likelihood(belief) + arrangements, pooled.update(belief)
    elif family is Poisson and isinstance(belief, Gamma):
        events = Counts(sample.n, total, 0, float((special.gammaln(values + 1) * counts).sum()))
        log_likelihood, posterior = events.log_marginal_likelihood(belief), events.update(belief)
    else:
        return None
    return Marginal(float(log_likelihood), 0, lambda count: {name: posterior.draw(rng, (count, 1)).clip(1e-300)})


def _log_choose(n: Real, k: Real) -> Real:
    return -np.log1p(n) - special.betaln(k + 1, n - k + 1)
