"""Families for amounts, sizes and durations, which cannot be negative."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from samplestats.distributions.accurate import beta_peak, log_power, off_zero, unit_gamma_log_density
from samplestats.distributions.family import Family, Real, Size, parameter, positive, weighted_sum
from samplestats.distributions.unbounded import Gev, Normal


@dataclass(eq=False)
class Positive(Family):
    domain = (0.0, np.inf)


@dataclass(eq=False)
class ByHazard(Positive):
    """A family whose survival function is exp(-cumulative hazard), with both directions in closed form."""

    def _hazard(self, x: Real) -> Real:
        raise NotImplementedError

    def _at_hazard(self, hazard: Real) -> Real:
        raise NotImplementedError

    def _cdf(self, x: Real) -> Real:
        return -np.expm1(-self._hazard(x))

    def _survival(self, x: Real) -> Real:
        return np.exp(-self._hazard(x))

    def _quantile(self, p: Real) -> Real:
        return self._at_hazard(-np.log1p(-p))

    def _draw(self, rng: np.random.Generator, size: Size) -> Real:
        return self._at_hazard(rng.standard_exponential(size))


@dataclass(eq=False)
class Lognormal(Positive):
    name, label = "lognormal", "Lognormal"
    log_mean: Real = parameter("Mean of the logarithm")
    log_sd: Real = positive("Standard deviation of the logarithm")

    @property
    def _logs(self) -> Normal:
        return Normal(self.log_mean, self.log_sd)

    def _log_density(self, x: Real) -> Real:
        logs = np.log(x)
        return self._logs._log_density(logs) - logs

    def _cdf(self, x: Real) -> Real:
        return self._logs._cdf(np.log(x))

    def _survival(self, x: Real) -> Real:
        return self._logs._survival(np.log(x))

    def _quantile(self, p: Real) -> Real:
        return np.exp(self._logs._quantile(p))

    def _moments(self) -> tuple[Real, Real]:
        mean = np.exp(self.log_mean + self.log_sd**2 / 2)
        return mean, mean**2 * np.expm1(self.log_sd**2)

    def _draw(self, rng: np.random.Generator, size: Size) -> Real:
        return np.exp(self._logs._draw(rng, size))


@dataclass(eq=False)
class Exponential(ByHazard):
    name, label = "exponential", "Exponential"
    rate: Real = positive("Rate", "One over the mean.")

    def log_likelihood(self, x: Real, counts: Real) -> Real:
        """It depends on the values only through their mean."""
        if not (x.size and (x >= 0).all()):
            return super().log_likelihood(x, counts)
        n = counts.sum(keepdims=True)
        return super().log_likelihood(weighted_sum(x, counts / n)[..., None], n)

    def _log_density(self, x: Real) -> Real:
        return np.log(self.rate) - self.rate * x

    def _hazard(self, x: Real) -> Real:
        return self.rate * x

    def _at_hazard(self, hazard: Real) -> Real:
        return hazard / self.rate

    def _moments(self) -> tuple[Real, Real]:
        return 1 / self.rate, 1 / self.rate**2


@dataclass(eq=False)
class GammaShaped(Positive):
    """The gamma distribution, however it is parameterised."""

    def shape_and_rate(self) -> tuple[Real, Real]:
        raise NotImplementedError

    def _log_density(self, x: Real) -> Real:
        shape, rate = self.shape_and_rate()
        return unit_gamma_log_density(x * (rate / shape), shape) + np.log(rate / shape)

    def _cdf(self, x: Real) -> Real:
        shape, rate = self.shape_and_rate()
        return special.gammainc(shape, rate * x)

    def _survival(self, x: Real) -> Real:
        shape, rate = self.shape_and_rate()
        return special.gammaincc(shape, rate * x)

    def _quantile(self, p: Real) -> Real:
        shape, rate = self.shape_and_rate()
        return special.gammaincinv(shape, p) / rate

    def _moments(self) -> tuple[Real, Real]:
        shape, rate = self.shape_and_rate()
        return shape / rate, shape / rate**2

    def _draw(self, rng: np.random.Generator, size: Size) -> Real:
        shape, rate = self.shape_and_rate()
        return rng.standard_gamma(shape, size) / rate


@dataclass(eq=False)
class Gamma(GammaShaped):
    name, label = "gamma", "Gamma"
    shape: Real = positive("Shape")
    rate: Real = positive("Rate", "The mean is the shape over the rate.")

    def shape_and_rate(self) -> tuple[Real, Real]:
        return self.shape, self.rate


@dataclass(eq=False)
class ChiSquare(GammaShaped):
    name, label = "chi_square", "Chi-square"
    df: Real = positive("Degrees of freedom")

    def shape_and_rate(self) -> tuple[Real, Real]:
        return self.df / 2, 0.5


@dataclass(eq=False)
class InverseGamma(Positive):
    name, label = "inverse_gamma", "Inverse gamma"
    shape: Real = positive("Shape")
    scale: Real = positive("Scale", "The rate of the gamma distribution that one over the value has.")

    def _log_density(self, x: Real) -> Real:
        y = self.scale / self.shape / x
        return unit_gamma_log_density(y, self.shape) + 2 * np.log(y) - np.log(self.scale / self.shape)

    def _cdf(self, x: Real) -> Real:
        return special.gammaincc(self.shape, self.scale / x)

    def _survival(self, x: Real) -> Real:
        return special.gammainc(self.shape, self.scale / x)

    def _quantile(self, p: Real) -> Real:
        return self.scale / special.gammainccinv(self.shape, p)

    def _moments(self) -> tuple[Real, Real]:
        mean = np.where(self.shape > 1, self.scale / (self.shape - 1), np.inf)
        return mean, np.where(self.shape > 2, mean**2 / (self.shape - 2), np.inf)

    def _draw(self, rng: np.random.Generator, size: Size) -> Real:
        return self.scale / rng.standard_gamma(self.shape, size)


@dataclass(eq=False)
class Weibull(ByHazard):
    name, label = "weibull", "Weibull"
    shape: Real = positive("Shape", "Above 1 the risk of failure grows with age; below 1 it falls.")
    scale: Real = positive("Scale", "63% of values lie below it.")

    def log_likelihood(self, x: Real, counts: Real) -> Real:
        """With the values' logarithms taken once for all members. Taken of ratios, they keep their digits."""
        if not (x.size and (x > 0).all()):
            return super().log_likelihood(x, counts)
        with np.errstate(all="ignore"):
            unit = x[..., -1:]
            logs = np.log(x / unit)
            terms = (logs - np.log(self.scale / unit)) * self.shape
            total = (1 - 1 / self.shape) * weighted_sum(terms, counts)[..., None]
            total += counts.sum() * np.log(self.shape / self.scale)
            return self._possible(total - weighted_sum(np.exp(terms, out=terms), counts)[..., None])

    def _log_density(self, x: Real) -> Real:
        return np.log(self.shape / self.scale) + log_power(x / self.scale, self.shape - 1) - self._hazard(x)

    def _hazard(self, x: Real) -> Real:
        return np.exp(self.shape * np.log(x / self.scale))

    def _at_hazard(self, hazard: Real) -> Real:
        return self.scale * np.exp(np.log(hazard) / self.shape)

    def _moments(self) -> tuple[Real, Real]:
        # 1 - x / scale has a generalised extreme value distribution, whose moments hold for a huge shape too.
        mean, variance = Gev(0.0, 1 / self.shape, -1 / self.shape)._moments()
        return self.scale * (1 - mean), self.scale**2 * variance


@dataclass(eq=False)
class Rayleigh(ByHazard):
    name, label = "rayleigh", "Rayleigh"
    scale: Real = positive("Scale", "The most likely value.")

    def _log_density(self, x: Real) -> Real:
        return np.log(x / self.scale) - np.log(self.scale) - self._hazard(x)

    def _hazard(self, x: Real) -> Real:
        return 0.5 * (x / self.scale) ** 2

    def _at_hazard(self, hazard: Real) -> Real:
        return self.scale * np.sqrt(2 * hazard)

    def _moments(self) -> tuple[Real, Real]:
        return self.scale * np.sqrt(np.pi / 2), (2 - np.pi / 2) * self.scale**2


@dataclass(eq=False)
class F(Positive):
    name, label = "f", "F"
    df1: Real = positive("Degrees of freedom of the numerator")
    df2: Real = positive("Degrees of freedom of the denominator")

    def _log_density(self, x: Real) -> Real:
        # 1 / x has the degrees of freedom swapped. With the smaller one first, nothing cancels.
        a, b = np.minimum(self.df1, self.df2) / 2, np.maximum(self.df1, self.df2) / 2
        swapped = self.df1 > self.df2
        beyond_one = np.where(swapped, 1 / x - 1, x - 1)
        power = log_power(x, np.where(swapped, -a, a) - 1)
        density = power - (a + b) * np.log1p(a / (a + b) * beyond_one) + beta_peak(a, b)
        return density if np.all(x) else np.where(x == 0, log_power(x, self.df1 / 2 - 1), density)

    def _cdf(self, x: Real) -> Real:
        return special.fdtr(self.df1, self.df2, x)

    def _survival(self, x: Real) -> Real:
        return special.fdtrc(self.df1, self.df2, x)

    def _quantile(self, p: Real) -> Real:
        return special.fdtri(self.df1, self.df2, p)

    def _moments(self) -> tuple[Real, Real]:
        mean = np.where(self.df2 > 2, self.df2 / (self.df2 - 2), np.inf)
        variance = 2 * mean**2 * (self.df1 + self.df2 - 2) / (self.df1 * (self.df2 - 4))
        return mean, np.where(self.df2 > 4, variance, np.inf)

    def _draw(self, rng: np.random.Generator, size: Size) -> Real:
        return rng.f(self.df1, self.df2, size)


@dataclass(eq=False)
class Gpd(ByHazard):
    name, label = "gpd", "Generalised Pareto"
    scale: Real = positive("Scale")
    shape: Real = parameter("Shape", "Above 0 the tail is heavy; below 0 it has an end.")

    def support(self) -> tuple[Real, Real]:
        return 0.0, np.where(self.shape < 0, -self.scale / off_zero(self.shape), np.inf)

    def _log_density(self, x: Real) -> Real:
        return -np.log(self.scale) - (1 + self.shape) * self._hazard(x)

    def _hazard(self, x: Real) -> Real:
        shape = off_zero(self.shape)
        return np.log1p(shape * (x / self.scale)) / shape

    def _at_hazard(self, hazard: Real) -> Real:
        shape = off_zero(self.shape)
        return self.scale * (np.expm1(shape * hazard) / shape)

    def _moments(self) -> tuple[Real, Real]:
        mean = np.where(self.shape < 1, self.scale / (1 - self.shape), np.inf)
        return mean, np.where(self.shape < 0.5, mean**2 / (1 - 2 * self.shape), np.inf)


@dataclass(eq=False)
class Pareto(ByHazard):
    name, label = "pareto", "Pareto"
    scale: Real = positive("Scale", "The smallest possible value.")
    shape: Real = positive("Shape", "The smaller, the heavier the tail.")

    def support(self) -> tuple[Real, Real]:
        return self.scale, np.inf

    def _log_density(self, x: Real) -> Real:
        return np.log(self.shape / self.scale) - (self.shape + 1) * np.log(x / self.scale)

    def _hazard(self, x: Real) -> Real:
        return self.shape * np.log(x / self.scale)

    def _at_hazard(self, hazard: Real) -> Real:
        return self.scale * np.exp(hazard / self.shape)

    def _moments(self) -> tuple[Real, Real]:
        mean = np.where(self.shape > 1, self.scale * self.shape / (self.shape - 1), np.inf)
        return mean, np.where(self.shape > 2, mean**2 / (self.shape * (self.shape - 2)), np.inf)
