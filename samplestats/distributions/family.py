"""What every family of distributions can do.

A family is a class, and a distribution is an instance: `Gamma(shape=2, rate=0.5).cdf(x)`. Parameters may be
arrays, which broadcast against each other and against `x`, so that one instance stands for many distributions.
"""

from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from samplestats.core.kinds import Number

Real: TypeAlias = Any
"""A number or an array of numbers, as broadcasting decides."""

Size = int | tuple[int, ...]


def parameter(label: str, help: str = "", **ends: Any) -> Real:
    """Declare a family's parameter, with the ends of its range as `Number` takes them."""
    return field(metadata={"kind": Number(label, help, **ends)})


def positive(label: str, help: str = "") -> Real:
    return parameter(label, help, above=0)


def weighted_sum(terms: Real, weights: Real) -> Real:
    """Along the last axis. Unlike a matrix product, `einsum` gives the same bits on any number of threads."""
    return np.einsum("...j,j->...", terms, weights)


@dataclass(eq=False)
class Parametric:
    """Something that the notation names, with its parameters as fields."""

    name: ClassVar[str]
    label: ClassVar[str]

    def __post_init__(self) -> None:
        # NumPy's floats give inf or NaN where Python's raise or turn complex.
        for name in self.parameters():
            setattr(self, name, np.asarray(getattr(self, name), dtype=np.float64)[()])

    @classmethod
    @cache
    def parameters(cls) -> dict[str, Number]:
        """Each parameter's label and range, in the notation's order."""
        return {each.name: each.metadata["kind"] for each in fields(cls) if each.metadata}

    @classmethod
    def of(cls, *values: Real) -> Self:
        """The member with these parameters, in the notation's order."""
        return cls(*values)

    def values(self) -> dict[str, Real]:
        return {name: getattr(self, name) for name in self.parameters()}

    def conflict(self) -> str | None:
        """What is wrong with single parameter values that are each within their range."""
        return None


@dataclass(eq=False)
class Family(Parametric):
    """A distribution of one number. No method warns, whatever the parameters and arguments."""

    discrete: ClassVar[bool] = False
    domain: ClassVar[tuple[float, float]] = (-np.inf, np.inf)
    """The range that holds the support of every member."""

    def support(self) -> tuple[Real, Real]:
        return self.domain

    def valid(self) -> NDArray[np.bool_]:
        """Where the parameters are within their ranges."""
        allowed: Real = np.True_
        for name, kind in self.parameters().items():
            value = getattr(self, name)
            allowed = allowed & np.isfinite(value)
            for end, inside in (
                (kind.above, np.greater),
                (kind.at_least, np.greater_equal),
                (kind.below, np.less),
                (kind.at_most, np.less_equal),
            ):
                if end is not None:
                    allowed = allowed & inside(value, end)
        return np.asarray(allowed)

    def log_density(self, x: Real) -> Real:
        """The log density, or log probability of a count: -inf outside the support or the parameters' ranges."""
        x = np.asarray(x, dtype=np.float64)
        with np.errstate(all="ignore"):
            low, high = self.support()
            density = np.fmax(self._log_density(x), -np.inf)
            possible = (x >= low) & (x <= high)
        if self.discrete:
            possible = possible & (x == np.floor(x))
        if not (valid := self.valid()).all():
            possible = possible & valid
        return density if possible.all() else np.where(possible, density, -np.inf)[()]

    def log_likelihood(self, x: Real, counts: Real) -> Real:
        """Of values that each occur `counts` times. Their last axis is summed away."""
        return weighted_sum(self.log_density(x), counts)

    def density(self, x: Real) -> Real:
        with np.errstate(over="ignore"):
            return np.exp(self.log_density(x))

    def cdf(self, x: Real) -> Real:
        """The probability of `x` or less."""
        return self._tail(x, upper=False)

    def survival(self, x: Real) -> Real:
        """The probability of more than `x`, which stays accurate far into the tail."""
        return self._tail(x, upper=True)

    def log_tail(self, x: Real, *, upper: bool) -> Real:
        """The logarithm of `survival` if `upper`, else of `cdf`, which is finite even where those underflow."""
        tail = self._tail(x, upper=upper)
        with np.errstate(all="ignore"):
            if np.all(tail):
                return np.log(tail)
            # So far out the density falls exponentially, and the tail is the density over its rate of fall.
            outward = 1.0 if upper else -1.0
            start, step = (x + upper, 1.0) if self.discrete else (x, 1e-9 * np.abs(x))
            density = self.log_density(start)
            fall = (density - self.log_density(start + outward * step)) / step
            far = density - np.log(-np.expm1(-fall) if self.discrete else fall)
            return np.where(tail == 0, np.fmax(far, -np.inf), np.log(tail))

    def log_between(self, lower: Real, upper: Real) -> Real:
        """The log probability of a value above `lower` and at most `upper`."""
        near: Real = self.log_tail(upper, upper=False)
        far: Real = self.log_tail(lower, upper=False)
        if (right := far > -0.01).any():
            # Cumulative probabilities near 1 have too few digits to subtract.
            near = np.where(right, self.log_tail(lower, upper=True), near)
            far = np.where(right, self.log_tail(upper, upper=True), far)
        with np.errstate(all="ignore"):
            between = np.fmax(near + np.log(-np.expm1(far - near)), -np.inf)
            if self.discrete or not (narrow := near - far < 1e-4).any():
                return between
            # The difference of the tails has lost its digits, and the density is all but level.
            return np.where(narrow, self.log_density((lower + upper) / 2) + np.log(upper - lower), between)

    def quantile(self, p: Real) -> Real:
        """The smallest value whose cumulative probability reaches `p`."""
        with np.errstate(all="ignore"):
            return self._quantile(np.asarray(p, dtype=np.float64))[()]

    def draw(self, rng: np.random.Generator, size: Size) -> NDArray[np.float64]:
        """Random values. The parameters must broadcast to `size`."""
        with np.errstate(all="ignore"):
            return np.asarray(self._draw(rng, size), dtype=np.float64)

    def moments(self) -> tuple[Real, Real]:
        """The mean and the variance: inf where one diverges, NaN where it is undefined."""
        with np.errstate(all="ignore"):
            mean, variance = np.broadcast_arrays(*self._moments())
        return mean[()], variance[()]

    def _possible(self, total: Real) -> Real:
        """A column of log-likelihoods from a family's own short cut, in the form that `log_likelihood` gives."""
        return np.where(self.valid() & np.isfinite(total), total, -np.inf)[..., 0]

    def _tail(self, x: Real, *, upper: bool) -> Real:
        x = np.floor(x, dtype=np.float64) if self.discrete else np.asarray(x, dtype=np.float64)
        with np.errstate(all="ignore"):
            low, high = self.support()
            tail = self._survival(x) if upper else self._cdf(x)
        below, above = (x < low if self.discrete else x <= low), x >= high
        if below.any() or above.any():
            tail = np.where(below, float(upper), np.where(above, float(not upper), tail))
        return tail[()]

    # A family gives these formulas, which need to hold only inside its support.

    def _log_density(self, x: Real) -> Real:
        raise NotImplementedError

    def _cdf(self, x: Real) -> Real:
        raise NotImplementedError

    def _survival(self, x: Real) -> Real:
        raise NotImplementedError

    def _quantile(self, p: Real) -> Real:
        raise NotImplementedError

    def _moments(self) -> tuple[Real, Real]:
        raise NotImplementedError

    def _draw(self, rng: np.random.Generator, size: Size) -> Real:
        return self._quantile(rng.random(size))
