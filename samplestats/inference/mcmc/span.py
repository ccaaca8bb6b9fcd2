"""The range of a parameter, and its one-to-one map onto the whole number line."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from samplestats.core.kinds import Number
from samplestats.distributions.family import Real


@dataclass(frozen=True)
class Span:
    low: float = -np.inf
    high: float = np.inf

    @classmethod
    def of(cls, kind: Number) -> "Span":
        """The range that a family declares for a parameter."""
        low = next((end for end in (kind.above, kind.at_least) if end is not None), -np.inf)
        return cls(low, next((end for end in (kind.below, kind.at_most) if end is not None), np.inf))

    def __and__(self, other: "Span") -> "Span":
        return Span(max(self.low, other.low), min(self.high, other.high))

    @property
    def empty(self) -> bool:
        return not self.low < self.high

    def __str__(self) -> str:
        return f"above {self.low:g}" if self.high == np.inf else f"from {self.low:g} to {self.high:g}"

    def at_an_end(self, value: Real) -> Real:
        """Where a value has all but lost its distance from an end to rounding."""
        return np.minimum(value - self.low, self.high - value) < np.maximum(1e-14 * np.abs(value), 1e-290)

    def to_line(self, value: Real) -> Real:
        if self.low == -np.inf:
            return value if self.high == np.inf else -np.log(self.high - value)
        return np.log(value - self.low) - (0 if self.high == np.inf else np.log(self.high - value))

    def from_line(self, point: Real) -> tuple[Real, Real]:
        """The value, and the logarithm of how fast it changes with the point."""
        if self.low == -np.inf:
            return (point, 0.0) if self.high == np.inf else (self.high - np.exp(-point), -point)
        if self.high == np.inf:
            return self.low + np.exp(point), point
        # Measuring from the nearer end keeps the digits of a value that is close to it.
        share = special.expit(-np.abs(point))
        gap = (self.high - self.low) * share
        return np.where(point < 0, self.low + gap, self.high - gap), np.log(gap) + np.log1p(-share)


POSITIVE = Span(0.0)
