"""Families with a location and a scale, whose values may have either sign."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from samplestats.distributions.accurate import LOG_ROOT_TWO_PI, off_zero
from samplestats.distributions.family import Family, Real, Size, parameter, positive, weighted_sum


@dataclass(eq=False)
class Normal(Family):
    name, label = "normal", "Normal"
    mean: Real = parameter("Mean")
    sd: Real = positive("Standard deviation")

    def _log_density(self, x: Real) -> Real:
        return -0.5 * ((x - self.mean) / self.sd) ** 2 - (np.log(self.sd) + LOG_ROOT_TWO_PI)

    def _cdf(self, x: Real) -> Real:
        return special.ndtr((x - self.mean) / self.sd)

    def _survival(self, x: Real) -> Real:
        return special.ndtr((self.mean - x) / self.sd)

    def _quantile(self, p: Real) -> Real:
        return self.mean + self.sd * special.ndtri(p)

    def _moments(self) -> tuple[Real, Real]:
        return self.mean, self.sd**2

    def _draw(self, rng: np.random.Generator, size: Size) -> Real:
        return self.mean + self.sd * rng.standard_normal(size)


@dataclass(eq=False)
class LocationScale(Family):
    location: Real = parameter("Location")
    scale: Real = positive("Scale")

    def standardised(self, x: Real) -> Real:
        return (x - self.location) / self.scale


@dataclass(eq=False)
class StudentT(LocationScale):
    name, label = "student_t", "Student's t"
    df: Real = positive("Degrees of freedom", "The fewer, the heavier the tails.")

    def _log_density(self, x: Real) -> Real:
        constant = np.log(special.poch(self.df / 2, 0.5) / np.sqrt(self.df * np.pi) / self.scale)
        return constant - (self.df + 1) / 2 * np.log1p(self.standardised(x) ** 2 / self.df)

    def _cdf(self, x: Real) -> Real:
        return special.stdtr(self.df, self.standardised(x))

    def _survival(self, x: Real) -> Real:
        return special.stdtr(self.df, -self.standardised(x))

    def _quantile(self, p: Real) -> Real:
        return self.location + self.scale * np.copysign(special.stdtrit(self.df, p), p - 0.5)

    def _moments(self) -> tuple[Real, Real]:
        variance = np.where(self.df > 2, self.scale**2 * self.df / (self.df - 2), np.inf)
        return np.where(self.df > 1, self.location, np.nan), np.where(self.df > 1, variance, np.nan)

    def _draw(self, rng: np.random.Generator, size: Size) -> Real:
        return self.location + self.scale * rng.standard_t(self.df, size)


@dataclass(eq=False)
class Cauchy(LocationScale):
    name, label = "cauchy", "Cauchy"

    def _log_density(self, x: Real) -> Real:
        return -np.log(np.pi * self.scale) - np.log1p(self.standardised(x) ** 2)

    def _cdf(self, x: Real) -> Real:
        return np.arctan2(1, -self.standardised(x)) / np.pi

    def _survival(self, x: Real) -> Real:
        return np.arctan2(1, self.standardised(x)) / np.pi

    def _quantile(self, p: Real) -> Real:
        return self.location + self.scale * np.sign(p - 0.5) / np.tan(np.pi * np.minimum(p, 1 - p))

    def _moments(self) -> tuple[Real, Real]:
        return np.nan * self.location, np.nan * self.scale


@dataclass(eq=False)
class Gumbel(LocationScale):
    name, label = "gumbel", "Gumbel"

    def _log_density(self, x: Real) -> Real:
        z = self.standardised(x)
        return -np.log(self.scale) - z - np.exp(-z)

    def _cdf(self, x: Real) -> Real:
        return np.exp(-np.exp(-self.standardised(x)))

    def _survival(self, x: Real) -> Real:
        return -np.expm1(-np.exp(-self.standardised(x)))

    def _quantile(self, p: Real) -> Real:
        return self.location - self.scale * np.log(-np.log(p))

    def _moments(self) -> tuple[Real, Real]:
        return self.location + np.euler_gamma * self.scale, (np.pi * self.scale) ** 2 / 6


@dataclass(eq=False)
class Gev(LocationScale):
    name, label = "gev", "Generalised extreme value"
    shape: Real = parameter("Shape", "Above 0 the upper tail is heavy; below 0 it has an end.")

    def support(self) -> tuple[Real, Real]:
        end = self.location - self.scale / off_zero(self.shape)
        return np.where(self.shape > 0, end, -np.inf), np.where(self.shape < 0, end, np.inf)

    def log_likelihood(self, x: Real, counts: Real) -> Real:
        """In one working array. A value outside the support leaves no finite sum, so none needs checking."""
        with np.errstate(all="ignore"):
            shape = off_zero(self.shape)
            terms = (x - self.location) * (shape / self.scale)
            np.log1p(terms, out=terms)
            terms *= -1 / shape
            total = (1 + shape) * weighted_sum(terms, counts)[..., None] - counts.sum() * np.log(self.scale)
            return self._possible(total - weighted_sum(np.exp(terms, out=terms), counts)[..., None])

    def as_gumbel(self, x: Real) -> Real:
        shape = off_zero(self.shape)
        return np.log1p(shape * self.standardised(x)) / shape

    def _log_density(self, x: Real) -> Real:
        z = self.as_gumbel(x)
        return -np.log(self.scale) - (1 + self.shape) * z - np.exp(-z)

    def _cdf(self, x: Real) -> Real:
        return np.exp(-np.exp(-self.as_gumbel(x)))

    def _survival(self, x: Real) -> Real:
        return -np.expm1(-np.exp(-self.as_gumbel(x)))

    def _quantile(self, p: Real) -> Real:
        return self._at_exponential(-np.log(p))

    def _draw(self, rng: np.random.Generator, size: Size) -> Real:
        return self._at_exponential(rng.standard_exponential(size))

    def _at_exponential(self, exponential: Real) -> Real:
        shape = off_zero(self.shape)
        return self.location + np.expm1(-shape * np.log(exponential)) / shape * self.scale

    def _moments(self) -> tuple[Real, Real]:
        shape, zeta2, zeta3 = off_zero(self.shape), np.pi**2 / 6, special.zeta(3)
        # Near 0 the gamma functions cancel, and their series take over.
        near = np.abs(shape) < 1e-4
        first = np.where(near, shape * (np.euler_gamma + zeta2 * shape / 2), special.gammaln(1 - shape))
        second = np.where(near, shape**2 * (zeta2 + 2 * zeta3 * shape), special.gammaln(1 - 2 * shape) - 2 * first)
        mean = self.location + self.scale * np.expm1(first) / shape
        variance = self.scale**2 * np.exp(2 * first) * (np.expm1(second) / shape**2)
        return np.where(shape < 1, mean, np.inf), np.where(shape < 0.5, variance, np.inf)
