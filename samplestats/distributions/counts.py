"""Families for counts: 0, 1, 2 and so on."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from samplestats.distributions.accurate import beta_survival, log_beta_kernel, unit_gamma_log_density
from samplestats.distributions.family import Family, Real, Size, parameter, positive


@dataclass(eq=False)
class Count(Family):
    discrete, domain = True, (0.0, np.inf)

    def _quantile(self, p: Real) -> Real:
        """Bisection inside the bracket that Cantelli's inequality gives."""
        mean, variance = self._moments()
        top = self.support()[1]
        inner = np.where(p < 1, p, 0.5)
        short = np.fmax(np.floor(mean - np.sqrt(variance * (1 - inner) / inner)) - 1, -1)
        enough = np.minimum(np.ceil(mean + np.sqrt(variance * inner / (1 - inner))), top)
        # A cumulative probability that equals the level must reach it, whichever way it was rounded.
        level = inner * (1 - 1e-14)
        while True:
            middle = np.floor((short + enough) / 2)
            if not (undecided := (short < middle) & (middle < enough)).any():
                return np.where(p < 1, enough, top)
            reached = self.cdf(middle) >= level
            short, enough = np.where(undecided & ~reached, middle, short), np.where(undecided & reached, middle, enough)


@dataclass(eq=False)
class Poisson(Count):
    name, label = "poisson", "Poisson"
    rate: Real = positive("Rate", "The mean count.")

    def _log_density(self, x: Real) -> Real:
        # As a function of the rate this is a gamma density, in a form that holds for huge counts.
        return unit_gamma_log_density(self.rate / (x + 1), x + 1) - np.log1p(x)

    def _cdf(self, x: Real) -> Real:
        return special.gammaincc(x + 1, self.rate)

    def _survival(self, x: Real) -> Real:
        return special.gammainc(x + 1, self.rate)

    def _moments(self) -> tuple[Real, Real]:
        return self.rate, self.rate

    def _draw(self, rng: np.random.Generator, size: Size) -> Real:
        return rng.poisson(self.rate, size)


@dataclass(eq=False)
class Binomial(Count):
    name, label = "binomial", "Binomial"
    trials: Real = parameter("Trials", at_least=1)
    p: Real = parameter("Probability of success", at_least=0, at_most=1)

    def support(self) -> tuple[Real, Real]:
        return 0.0, self.trials

    def conflict(self) -> str | None:
        return "Give a whole number of trials." if self.trials % 1 else None

    def _log_density(self, x: Real) -> Real:
        inner = log_beta_kernel(x, self.trials - x, self.p) + np.log(self.trials / (x * (self.trials - x)))
        ends = special.xlogy(x, self.p) + special.xlog1py(self.trials - x, -self.p)
        return np.where((x > 0) & (x < self.trials), inner, ends)

    def _cdf(self, x: Real) -> Real:
        return beta_survival(x + 1, self.trials - x, self.p)

    def _survival(self, x: Real) -> Real:
        return special.betainc(x + 1, self.trials - x, self.p)

    def _moments(self) -> tuple[Real, Real]:
        return self.trials * self.p, self.trials * self.p * (1 - self.p)

    def _draw(self, rng: np.random.Generator, size: Size) -> Real:
        return rng.binomial(self.trials.astype(np.int64), self.p, size)


@dataclass(eq=False)
class Geometric(Count):
    name, label = "geometric", "Geometric"
    p: Real = parameter("Probability of success", "The count is of failures before a success.", above=0, at_most=1)

    def _log_density(self, x: Real) -> Real:
        return np.log(self.p) + special.xlog1py(x, -self.p)

    def _cdf(self, x: Real) -> Real:
        return -np.expm1(special.xlog1py(x + 1, -self.p))

    def _survival(self, x: Real) -> Real:
        return np.exp(special.xlog1py(x + 1, -self.p))

    def _moments(self) -> tuple[Real, Real]:
        return (1 - self.p) / self.p, (1 - self.p) / self.p**2

    def _draw(self, rng: np.random.Generator, size: Size) -> Real:
        return rng.geometric(self.p, size) - 1


@dataclass(eq=False)
class NegativeBinomial(Count):
    name, label = "negative_binomial", "Negative binomial"
    size: Real = positive("Size", "The count is of failures before this many successes.")
    p: Real = parameter("Probability of success", above=0, at_most=1)

    def _log_density(self, x: Real) -> Real:
        density = log_beta_kernel(self.size, x + 1, self.p) - np.log((self.size + x) * (1 - self.p))
        return np.where(x == 0, self.size * np.log(self.p), density)

    def _cdf(self, x: Real) -> Real:
        return special.betainc(self.size, x + 1, self.p)

    def _survival(self, x: Real) -> Real:
        return beta_survival(self.size, x + 1, self.p)

    def _moments(self) -> tuple[Real, Real]:
        mean = self.size * (1 - self.p) / self.p
        return mean, mean / self.p

    def _draw(self, rng: np.random.Generator, size: Size) -> Real:
        return rng.negative_binomial(self.size, self.p, size)


@dataclass(eq=False)
class Hypergeometric(Count):
    name, label = "hypergeometric", "Hypergeometric"
    population: Real = parameter("Population size", "Such as the items in a lot.", at_least=1, below=1e9)
    successes: Real = parameter("Successes in the population", "Such as its defective items.", at_least=0)
    draws: Real = parameter("Items drawn", "None of them is put back.", at_least=1)

    def support(self) -> tuple[Real, Real]:
        return np.maximum(self.draws + self.successes - self.population, 0), np.minimum(self.draws, self.successes)

    def conflict(self) -> str | None:
        if any(value % 1 for value in self.values().values()):
            return "Give whole numbers."
        too_many = max(self.successes, self.draws) > self.population
        return "Neither the successes nor the draws can outnumber the population." if too_many else None

    @property
    def _scipy(self) -> Real:
        from scipy.stats import hypergeom

        return hypergeom(self.population, self.successes, self.draws)

    def _log_density(self, x: Real) -> Real:
        return self._scipy.logpmf(x)

    def _cdf(self, x: Real) -> Real:
        return self._scipy.cdf(x)

    def _survival(self, x: Real) -> Real:
        return self._scipy.sf(x)

    def _moments(self) -> tuple[Real, Real]:
        share, left = self.successes / self.population, self.population - self.draws
        return self.draws * share, self.draws * share * (1 - share) * left / np.maximum(self.population - 1, 1)

    def _draw(self, rng: np.random.Generator, size: Size) -> Real:
        good, bad, drawn = (n.astype(np.int64) for n in (self.successes, self.population - self.successes, self.draws))
        return rng.hypergeometric(good, bad, drawn, size)
