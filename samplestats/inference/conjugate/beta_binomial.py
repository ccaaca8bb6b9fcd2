"""The number of successes in some trials, when their probability is itself beta-distributed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samplestats.core.columns import Floats
from samplestats.distributions.family import Family, Real, parameter, positive


@dataclass(eq=False)
class BetaBinomial(Family):
    """It tabulates every outcome, so its parameters are single numbers and its cost grows with `trials`."""

    name, label, discrete = "beta_binomial", "Beta-binomial", True
    trials: Real = parameter("Trials", at_least=0)
    alpha: Real = positive("Alpha")
    beta: Real = positive("Beta")

    def support(self) -> tuple[Real, Real]:
        return 0.0, self.trials

    @cached_property
    def _probabilities(self) -> Floats:
        """From the ratio of each to the last, which keeps its digits however large alpha and beta are."""
        k = np.arange(self.trials)
        steps = np.log((self.trials - k) / (k + 1)) + np.log(self.alpha + k) - np.log(self.beta + (self.trials - k - 1))
        logs = np.concatenate([[0], np.cumsum(steps)])
        weights = np.exp(logs - logs.max())
        return np.asarray(weights / weights.sum())

    def _log_density(self, x: Real) -> Real:
        return np.log(self._probabilities.take(x.astype(np.intp), mode="clip"))

    def _cdf(self, x: Real) -> Real:
        return np.cumsum(self._probabilities).take(x.astype(np.intp), mode="clip")

    def _survival(self, x: Real) -> Real:
        return np.cumsum(self._probabilities[::-1])[::-1].take(x.astype(np.intp) + 1, mode="clip")

    def _quantile(self, p: Real) -> Real:
        # A cumulative probability that equals the level must reach it, whichever way it was rounded.
        return np.minimum(np.searchsorted(np.cumsum(self._probabilities), p * (1 - 1e-11)), self.trials)

    def _moments(self) -> tuple[Real, Real]:
        total = self.alpha + self.beta
        mean = self.trials * self.alpha / total
        return mean, mean * self.beta / total * (total + self.trials) / (total + 1)
