"""Self-regenerative Markov chains: each proposal is independent, and is repeated as often as its weight says.

The posterior is thus evaluated on whole arrays, and a proposal is worth about twice what it is to Metropolis-Hastings.
See Sahu and Zhigljavsky (2003), Bernoulli 9, 395-422.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from samplestats.core import progress
from samplestats.core.columns import Codes, Floats
from samplestats.core.errors import InputError
from samplestats.inference.mcmc.posterior import CHAINS, Posterior
from samplestats.inference.mcmc.prior import Prior
from samplestats.inference.mcmc.proposal import Batch, Coverage, Proposal, first_proposal, normalised, worth
from samplestats.inference.mcmc.target import Target

_ROUNDS = 30
_FEWEST_DRAWS = 4_000
_MOST_DRAWS = 1_500_000
_MOST_TERMS = 4e9
"""Draws times the terms of the likelihood: a few minutes' work."""


class ImpossibleDataError(InputError):
    """No values that the priors allow could have given the data."""


def sample(target: Target, *, effective_draws: int, rng: np.random.Generator) -> Posterior:
    """Draw until every parameter has this effective sample size, or until that is out of reach: see `failure`."""
    most = int(min(_MOST_DRAWS, 300 * max(effective_draws, 1_000), max(_MOST_TERMS / target.size, 3 * effective_draws)))
    with np.errstate(all="ignore"):
        with progress.stage(0, 0.1, "Finding the posterior"):
            proposal = first_proposal(target, rng)
        if proposal is None:
            raise ImpossibleDataError(
                "priors", "allow no values under which these data are possible. Widen or move them."
            )
        proposal, batch = _learn(proposal, effective_draws, most, rng)
        while True:
            states = _repeats(batch.weights, len(batch) // (2 * CHAINS) * 2 * CHAINS, rng)
            posterior = Posterior(proposal, batch, states, effective_draws)
            shortfall = effective_draws / max(min(posterior.ess.values()), 1)
            if posterior.failure is None or len(batch) >= most or len(batch) * shortfall > 10 * most:
                return posterior
            more = len(batch) * (min(shortfall, 4) - 0.9 if shortfall > 1 else 0.5)
            with progress.stage(0.9, 1, "Drawing"):
                batch += proposal.batch(rng, int(min(more, most - len(batch))) + CHAINS)


def with_priors(
    posterior: Posterior, priors: Mapping[str, Prior], rng: np.random.Generator
) -> dict[str, Floats] | None:
    """Draws under other priors, such as `widened` ones: reweighted where that is safe. None without convergence."""
    target, batch = posterior.proposal.target, posterior.batch
    other = replace(target, priors={**target.priors, **priors}, starts=[posterior.highest])
    if all(span & target.spans[name] == span for name, span in other.spans.items()):
        with np.errstate(all="ignore"):
            change = other.log_prior(posterior.proposed) - target.log_prior(posterior.proposed)
            weights = normalised(np.fmax(batch.log_weights + change, -np.inf))
        if worth(weights) > 1_000 and weights.max() < 0.005:
            rows = _repeats(weights, _FEWEST_DRAWS, rng)
            return {name: value[rows] for name, value in posterior.proposed.items()}
    again = sample(other, effective_draws=1_000, rng=rng)
    return None if again.failure else again.draws


def _learn(proposal: Proposal, effective_draws: int, most: int, rng: np.random.Generator) -> tuple[Proposal, Batch]:
    """Improve the proposal until a full-sized batch from it shows no neglected tail.

    R-hat and the effective sample size cannot see a tail that no chain has visited, but the weights rise towards it.
    """
    recent: list[Batch] = []
    spent, passes, k = 0, 0, len(proposal.target.priors)
    for attempt in range(_ROUNDS):
        with progress.stage(0.9 - 0.8 / (attempt + 1), 0.9 - 0.8 / (attempt + 2), "Drawing"):
            batch = proposal.scouts(rng, 400 * (k + 1) * min(attempt + 1, 5))
            coverage = batch.coverage(proposal.mixture.log_density(batch.points))
            passes += _suffices(coverage, attempt)
            # Where learning was slow the posterior is a long ridge, whose end scouts can miss by luck once.
            if passes > (attempt > 2) and _suffices(coverage, attempt):
                needed = max(effective_draws * (2.2 / coverage.efficiency - 0.7), _FEWEST_DRAWS)
                batch = proposal.batch(rng, int(min(needed, most)))
                if _suffices(batch.coverage(batch.log_proposal), attempt + 1):
                    return proposal, batch
        recent = [*recent[-2:], batch]
        proposal = proposal.improved(recent, rng)
        if (spent := spent + len(batch)) > most:
            break
    return proposal, proposal.batch(rng, min(25 * _FEWEST_DRAWS, most))


def _suffices(coverage: Coverage, attempt: int) -> bool:
    """The longer the learning takes, the less efficiency it holds out for."""
    return coverage.efficiency > 0.6 * 0.8**attempt and coverage.neglected < 0.001


def _repeats(weights: Floats, length: int, rng: np.random.Generator) -> Codes:
    """Rows in order, each as often as its weight says, with what rounding leaves carried on to the next."""
    through = np.cumsum(weights)
    return np.asarray(np.searchsorted(through, (np.arange(length) + rng.random()) * (through[-1] / length)))
