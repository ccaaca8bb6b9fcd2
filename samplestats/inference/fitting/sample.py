"""Sorted values with their counts: the data, or many simulated samples as the rows of one array."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from samplestats.core.columns import Codes, Floats
from samplestats.distributions.family import Family, Real, weighted_sum
from samplestats.inference.fitting.condensing import MOST_POINTS, bin_starts, by_rank, condense, condense_counts

Rule = Callable[[Floats, Floats], tuple[Floats, Floats]]

_SIMULATED_BINS = 50


def tally(values: Floats) -> tuple[Floats, Floats]:
    distinct, counts = np.unique(values, return_counts=True)
    return distinct, counts.astype(np.float64)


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

    def condensed(self, rule: Rule = condense) -> "Censored":
        if self.lower is None and self.upper is not None:
            return Censored(None, *rule(self.upper, self.counts))
        if self.upper is None and self.lower is not None:
            lower, counts = rule(self.lower, self.counts)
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
    def tallied(cls, exact: Floats, *censored: Censored) -> Self:
        values, counts = tally(exact)
        return cls(values[None], counts, tuple(part for part in censored if len(part.counts)))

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

    @property
    def reach(self) -> tuple[float, float]:
        """The lowest and the highest point that the support of a distribution must reach."""
        lows = [self.values[0], *(part.upper for part in self.censored if part.upper is not None)]
        highs = [self.values[0], *(part.lower for part in self.censored if part.lower is not None)]
        return np.concatenate(lows).min(initial=np.inf), np.concatenate(highs).max(initial=-np.inf)

    def scaled(self, origin: float, unit: float) -> "Sample":
        def end(values: Floats | None) -> Floats | None:
            return None if values is None else (values - origin) / unit

        parts = tuple(Censored(end(part.lower), end(part.upper), part.counts) for part in self.censored)
        return replace(self, values=(self.values - origin) / unit, censored=parts)

    def mean(self, terms: Real, factors: Real = None) -> Real:
        """The mean of each row of terms, or of their products with `factors`."""
        return weighted_sum(terms if factors is None else terms * factors, self.shares)[..., None]

    def mean_and_sd(self, terms: Real) -> tuple[Real, Real]:
        """With divisor n, and without overflow or underflow in any unit. The terms must be sorted."""
        first, width = terms[:, :1], terms[:, -1:] - terms[:, :1]
        scaled = terms - first
        scaled /= np.where(width == 0, 1, width)
        scaled -= (mean := self.mean(scaled))
        return first + width * mean, np.abs(width) * np.sqrt(self.mean(np.square(scaled, out=scaled)))

    def column_at(self, level: float) -> slice:
        """The column where the cumulative share reaches `level`."""
        at = min(int(np.searchsorted(self.through, level)), len(self.counts) - 1)
        return slice(at, at + 1)

    def log_likelihood(self, member: Family) -> Real:
        """For each row of the member's parameters. The last axis, along the values, is summed away."""
        total = member.log_likelihood(self.values, self.counts)
        for part in self.censored:
            total = total + weighted_sum(part.log_probability(member), part.counts)
        return total

    def rows(self, rows: Codes) -> "Sample":
        return self if len(self.values) in (1, len(rows)) else replace(self, values=self.values[rows])

    @cached_property
    def condensed(self) -> "Sample":
        """A few thousand weighted points over which any smooth function has all but the same sum."""
        return self._reduced(condense)

    @cached_property
    def condensed_counts(self) -> "Sample":
        return self._reduced(condense_counts)

    def _reduced(self, rule: Rule) -> "Sample":
        if len(self.values) > 1 or not self.large:
            return self
        values, counts = rule(self.values[0], self.counts)
        return Sample(values[None], counts, tuple(part.condensed(rule) for part in self.censored))

    @property
    def large(self) -> bool:
        return max(map(len, self.all_counts)) > MOST_POINTS

    def thinned(self) -> "Sample":
        """With evenly spaced ranges in place of all, for a rough fit. Ranges with two ends cannot be condensed."""
        parts = []
        for part in self.censored:
            every = 1 + len(part.counts) // 1000
            lower, upper = (None if end is None else end[::every] for end in (part.lower, part.upper))
            parts.append(Censored(lower, upper, part.counts[::every] * every))
        return replace(self, censored=tuple(parts))

    @cached_property
    def binned(self) -> "Sample":
        """Bins at their means, each of which keeps its place among the ranks. Few serve a simulated sample."""
        if len(self.counts) <= (_SIMULATED_BINS if self.simulated else MOST_POINTS):
            return self
        starts = by_rank(len(self.counts), _SIMULATED_BINS) if self.simulated else bin_starts(self.values[0])
        counts = np.add.reduceat(self.counts, starts)
        return replace(self, values=np.add.reduceat(self.values * self.counts, starts, axis=1) / counts, counts=counts)

    @cached_property
    def trimmed(self) -> "Sample":
        """Without the outer tenth at either end."""
        kept = slice(self.column_at(0.11).start, self.column_at(0.89).stop)
        return replace(self, values=self.values[:, kept], counts=self.counts[kept])
