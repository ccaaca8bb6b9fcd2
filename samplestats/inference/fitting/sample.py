"""Sorted values with their counts: the data, or many simulated samples as the rows of one array."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import special

from samplestats.core.columns import Codes, Floats
from samplestats.distributions.family import Family, Real

_BINS = 1200
_WIDEST_GAPS = 100


@dataclass(frozen=True)
class Censored:
    """Values known only to lie above `lower` and at most at `upper`. `None` is an open end."""

    lower: Floats | None
    upper: Floats | None
    counts: Floats

    def log_probability(self, member: Family) -> Real:
        if self.lower is None:
            return member.log_tail(self.upper, upper=False)
        if self.upper is None:
            return member.log_tail(self.lower, upper=True)
        return member.log_between(self.lower, self.upper)

    def condensed(self) -> "Censored":
        if self.lower is None and self.upper is not None:
            return Censored(None, *condense(self.upper, self.counts))
        if self.upper is None and self.lower is not None:
            lower, counts = condense(self.lower, self.counts)
            return Censored(lower, None, counts)
        return self


@dataclass(frozen=True)
class Sample:
    """Figures come as columns, one row a sample, so that they broadcast against `values` and serve as parameters."""

    values: Floats
    """A sorted row for each sample."""
    counts: Floats
    """How often the value in each column occurs."""
    censored: tuple[Censored, ...] = ()
    simulated: bool = field(default=False, kw_only=True)
    """A simulated sample needs neither the last digits nor a search from several starts."""

    @classmethod
    def drawn(cls, values: Floats) -> Self:
        return cls(np.sort(values), np.ones(values.shape[1]), simulated=True)

    @property
    def all_counts(self) -> list[Floats]:
        return [self.counts, *(part.counts for part in self.censored)]

    @cached_property
    def n(self) -> int:
        return round(sum(float(counts.sum()) for counts in self.all_counts))

    @cached_property
    def shares(self) -> Floats:
        return self.counts / self.n

    @cached_property
    def through(self) -> Floats:
        """The share of the sample up to and including each column."""
        return np.cumsum(self.counts) / self.n

    @cached_property
    def positions(self) -> Floats:
        """The mean of (j - 1/2) / n over the ranks j of each column."""
        return self.through - self.shares / 2

    @property
    def smallest(self) -> Floats:
        return self.values[:, :1]

    @property
    def largest(self) -> Floats:
        return self.values[:, -1:]

    def mean(self, terms: Real, factors: Real = None) -> Real:
        """The mean of each row of terms, or of their products with `factors`."""
        # Unlike a matrix product, `einsum` gives the same bits on any number of threads.
        return np.einsum("...j,j->...", terms if factors is None else terms * factors, self.shares)[..., None]

    def mean_and_sd(self, terms: Real) -> tuple[Real, Real]:
        """With divisor n, and without overflow or underflow in any unit. The terms must be sorted."""
        first, width = terms[:, :1], terms[:, -1:] - terms[:, :1]
        scaled = (terms - first) / np.where(width == 0, 1, width)
        mean = self.mean(scaled)
        return first + width * mean, np.abs(width) * np.sqrt(self.mean((scaled - mean) ** 2))

    def column_at(self, level: float) -> slice:
        """The column where the cumulative share reaches `level`."""
        at = min(int(np.searchsorted(self.through, level)), len(self.counts) - 1)
        return slice(at, at + 1)

    def log_likelihood(self, member: Family) -> Real:
        """For each row of the member's parameters. The last axis, along the values, is summed away."""
        total = np.einsum("...j,j->...", member.log_density(self.values), self.counts)
        for part in self.censored:
            total = total + np.einsum("...j,j->...", part.log_probability(member), part.counts)
        return total

    def rows(self, rows: Codes) -> "Sample":
        return self if len(self.values) in (1, len(rows)) else replace(self, values=self.values[rows])

    @cached_property
    def condensed(self) -> "Sample":
        """A few thousand weighted points over which any smooth function has all but the same sum."""
        if len(self.values) > 1 or max(map(len, self.all_counts)) <= 3 * _BINS:
            return self
        values, counts = condense(self.values[0], self.counts)
        return replace(self, values=values[None], counts=counts, censored=tuple(p.condensed() for p in self.censored))

    @cached_property
    def binned(self) -> "Sample":
        """At most a few thousand bins at their means, each of which keeps its place among the ranks."""
        if self.condensed is self:
            return self
        starts = bin_starts(self.values[0])
        counts = np.add.reduceat(self.counts, starts)
        return replace(self, values=np.add.reduceat(self.values * self.counts, starts, axis=1) / counts, counts=counts)

    @cached_property
    def trimmed(self) -> "Sample":
        """Without the outer tenth at either end."""
        kept = slice(self.column_at(0.11).start, self.column_at(0.89).stop)
        return replace(self, values=self.values[:, kept], counts=self.counts[kept])


def bin_starts(values: Floats) -> Codes:
    """Where to cut sorted values into bins: single values at either end, and no bin across a wide gap."""
    size = len(values)
    by_rank = (size * special.expit(np.linspace(-1, 1, _BINS) * np.log(size))).astype(np.intp)
    gaps = np.diff(values) * np.minimum(np.arange(1, size), np.arange(size - 1, 0, -1))
    by_gap = np.argpartition(gaps, -_WIDEST_GAPS)[-_WIDEST_GAPS:] + 1
    return np.unique(np.concatenate([[0, 1, size - 1], by_rank, by_gap]))


def condense(values: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """Replace each bin by the two weighted points that keep its first three moments: a Gauss rule."""
    if len(values) <= 3 * _BINS:
        return values, counts
    starts = bin_starts(values)
    sizes = np.diff(starts, append=len(values))
    # Positive data may span many magnitudes, and then the densities are smooth in the logarithm only.
    logged = values[0] > 0
    first, last = values[starts], values[starts + sizes - 1]
    offsets = np.log(values / np.repeat(first, sizes)) if logged else values - np.repeat(first, sizes)
    width = np.maximum(offsets[starts + sizes - 1], np.finfo(float).tiny)
    offsets /= np.repeat(width, sizes)
    total = np.add.reduceat(counts, starts)
    mean = np.add.reduceat(counts * offsets, starts) / total
    offsets -= np.repeat(mean, sizes)
    squares = counts * offsets**2
    variance = np.maximum(np.add.reduceat(squares, starts) / total, 1e-300)
    lean = np.add.reduceat(squares * offsets, starts) / total / (2 * variance)
    reach = np.sqrt(variance + lean**2)
    sides = np.array([[-1.0], [1.0]])
    nodes = np.where(sizes > 1, width * (mean + lean + sides * reach), 0)
    points = np.clip(first * np.exp(nodes) if logged else first + nodes, first, last)
    return points.T.ravel(), (total * (1 - sides * lean / reach) / 2).T.ravel()
