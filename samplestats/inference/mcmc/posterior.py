"""Draws from a posterior, and what follows from them alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samplestats.core.arrays import evenly
from samplestats.core.columns import Codes, Floats
from samplestats.distributions.words import in_prose
from samplestats.inference.mcmc.diagnostics import diagnose
from samplestats.inference.mcmc.peaks import climb
from samplestats.inference.mcmc.proposal import Batch, Proposal, worth

CHAINS = 4
_HIGHEST_R_HAT = 1.01
_MOST_NEGLECTED = 0.003


@dataclass(frozen=True)
class Posterior:
    """Look at `failure` before giving any figure."""

    proposal: Proposal
    batch: Batch
    states: Codes
    """The row of the batch at each step, chain after chain."""
    wanted: int

    @cached_property
    def proposed(self) -> dict[str, Floats]:
        """The parameters at each row of the batch."""
        target = self.proposal.target
        values = {name: self.batch.values[:, at, None] for at, name in enumerate(target.priors)}
        return {**values, **target.derived(values)}

    @cached_property
    def draws(self) -> dict[str, Floats]:
        """Each parameter's draws as a column, chain after chain."""
        return {name: value[self.states] for name, value in self.proposed.items()}

    @property
    def words(self) -> Mapping[str, str]:
        return self.proposal.target.words

    def called(self, name: str) -> str:
        return in_prose(name, self.words)

    def thinning(self, most: int) -> Codes:
        """The rows of at most this many draws, evenly spaced."""
        return evenly(len(self.states), most)

    def thinned(self, most: int) -> dict[str, Floats]:
        return {name: value[self.thinning(most)] for name, value in self.draws.items()}

    @cached_property
    def _diagnoses(self) -> dict[str, tuple[float, float]]:
        with np.errstate(all="ignore"):
            return {name: diagnose(value.reshape(CHAINS, -1)) for name, value in self.draws.items()}

    @property
    def ess(self) -> dict[str, float]:
        return {name: ess for name, (ess, _) in self._diagnoses.items()}

    @property
    def r_hat(self) -> dict[str, float]:
        return {name: r_hat for name, (_, r_hat) in self._diagnoses.items()}

    @property
    def failure(self) -> str | None:
        """Why the draws cannot be trusted, as part of a sentence. None once they have converged."""
        for name, (ess, r_hat) in self._diagnoses.items():
            if ess < 1:
                return f"the draws of {self.called(name)} got stuck on a few values"
            if ess < self.wanted:
                worth_so_many = f"are worth {int(ess):,} independent ones"
                return f"the draws of {self.called(name)} {worth_so_many}, not the {self.wanted:,} needed"
            if not r_hat < _HIGHEST_R_HAT:
                return f"the chains disagree about {self.called(name)}"
        for name, span in self.proposal.target.spans.items():
            if span.at_an_end(self.draws[name]).mean() > _MOST_NEGLECTED:
                return f"{self.called(name)} piles up closer to an end of its range than numbers can tell apart"
        heaviest = np.partition(self.batch.weights, -20)[-20:]
        # A neglected place does no harm once there are so many proposals that no few of them matter.
        if min(self.batch.coverage(self.batch.log_proposal).neglected, heaviest.sum()) > _MOST_NEGLECTED:
            return "the chains seldom reach a part of the posterior that matters"
        return None

    @property
    def log_marginal_likelihood(self) -> float:
        """By importance sampling, from every proposal."""
        return self.batch.log_mean_weight

    @property
    def log_marginal_likelihood_se(self) -> float:
        return float(np.sqrt(max(1 / worth(self.batch.weights) - 1 / len(self.batch), 0)))

    @property
    def highest(self) -> dict[str, float]:
        """The proposal at which the joint density of the parameters themselves is highest."""
        return {name: value[self.batch.log_posterior.argmax()].item() for name, value in self.proposed.items()}

    @cached_property
    def mode(self) -> dict[str, float] | None:
        """The peak of that density. None if it rises without end, or ends at a cliff."""
        target, learnt, best = self.proposal.target, self.proposal.learnt, self.batch.log_posterior.argmax()
        start = self.batch.points[[best]]
        with np.errstate(all="ignore"):
            peak = climb(
                lambda points: target.log_posterior(target.values(points)[0]),
                start,
                learnt.axes[learnt.nearest(start)[0]],
                tolerance=1e-6,
                steps=30,
            )
            if not peak.reached[0] or peak.heights[0] > self.batch.log_posterior[best] + 5 + len(target.priors):
                return None
            values = target.values(peak.points)[0]
            return {name: value.item() for name, value in {**values, **target.derived(values)}.items()}
