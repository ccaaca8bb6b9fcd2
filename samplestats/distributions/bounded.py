"""Families whose values lie between two ends."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from samplestats.distributions.accurate import beta_survival, log_beta_kernel, log_power
from samplestats.distributions.family import Family, Real, Size, parameter, positive


@dataclass(eq=False)
class Beta(Family):
    name, label, domain = "beta", "Beta", (0.0, 1.0)
    alpha: Real = positive("Alpha", "Counts like a number of successes.")
    beta: Real = positive("Beta", "Counts like a number of failures.")

    def _log_density(self, x: Real) -> Real:
        a, b = self.alpha, self.beta
        density = log_power(x, a - 1) + special.xlog1py(b - 1, -x) - special.betaln(a, b)
        if np.any(a + b > 1e4):  # Those terms cancel, and the slower form is needed.
            return np.where((x > 0) & (x < 1), log_beta_kernel(a, b, x) - np.log(x * (1 - x)), density)
        return density

    def _cdf(self, x: Real) -> Real:
        return special.betainc(self.alpha, self.beta, x)

    def _survival(self, x: Real) -> Real:
        return beta_survival(self.alpha, self.beta, x)

    def _quantile(self, p: Real) -> Real:
        return special.betaincinv(self.alpha, self.beta, p)

    def _moments(self) -> tuple[Real, Real]:
        total = self.alpha + self.beta
        return self.alpha / total, self.alpha * self.beta / (total**2 * (total + 1))

    def _draw(self, rng: np.random.Generator, size: Size) -> Real:
        return rng.beta(self.alpha, self.beta, size)


@dataclass(eq=False)
class Uniform(Family):
    name, label = "uniform", "Uniform"
    min: Real = parameter("Minimum")
    max: Real = parameter("Maximum")

    def support(self) -> tuple[Real, Real]:
        return self.min, self.max

    def valid(self) -> NDArray[np.bool_]:
        return np.asarray(super().valid() & (self.min < self.max))

    def conflict(self) -> str | None:
        return None if self.valid() else "Give a min below the max."

    def _log_density(self, x: Real) -> Real:
        return np.zeros_like(x) - np.log(self.max - self.min)

    def _cdf(self, x: Real) -> Real:
        return (x - self.min) / (self.max - self.min)

    def _survival(self, x: Real) -> Real:
        return (self.max - x) / (self.max - self.min)

    def _quantile(self, p: Real) -> Real:
        return self.min + p * (self.max - self.min)

    def _moments(self) -> tuple[Real, Real]:
        return (self.min + self.max) / 2, (self.max - self.min) ** 2 / 12


@dataclass(eq=False)
class Pert(Family):
    name, label = "pert", "PERT"
    min: Real = parameter("Minimum")
    mode: Real = parameter("Most likely value")
    max: Real = parameter("Maximum")

    def support(self) -> tuple[Real, Real]:
        return self.min, self.max

    def valid(self) -> NDArray[np.bool_]:
        return np.asarray(super().valid() & (self.min < self.max) & (self.min <= self.mode) & (self.mode <= self.max))

    def conflict(self) -> str | None:
        return None if self.valid() else "Give a min below the max, and a mode between them."

    def unstretched(self) -> Beta:
        """The distribution of how far along the range a value lies."""
        alpha = 1 + 4 * self._share(self.mode)
        return Beta(alpha, 6 - alpha)

    def _share(self, x: Real) -> Real:
        return (x - self.min) / (self.max - self.min)

    def _stretched(self, share: Real) -> Real:
        return self.min + share * (self.max - self.min)

    def _log_density(self, x: Real) -> Real:
        return self.unstretched()._log_density(self._share(x)) - np.log(self.max - self.min)

    def _cdf(self, x: Real) -> Real:
        return self.unstretched()._cdf(self._share(x))

    def _survival(self, x: Real) -> Real:
        return self.unstretched()._survival(self._share(x))

    def _quantile(self, p: Real) -> Real:
        return self._stretched(self.unstretched()._quantile(p))

    def _moments(self) -> tuple[Real, Real]:
        mean, variance = self.unstretched()._moments()
        return self._stretched(mean), variance * (self.max - self.min) ** 2

    def _draw(self, rng: np.random.Generator, size: Size) -> Real:
        return self._stretched(self.unstretched()._draw(rng, size))
