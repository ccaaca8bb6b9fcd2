"""A posterior to draw from: a likelihood and independent priors over named parameters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from samplestats.core import progress
from samplestats.core.columns import Floats
from samplestats.inference.mcmc.prior import Prior
from samplestats.inference.mcmc.span import Span

Values = Mapping[str, Floats]
"""Each parameter's values as a column, one row a draw, so that they broadcast against a row of data."""

# Arrays of this many numbers stay in the processor's cache.
BLOCK = 32_000


@dataclass(frozen=True)
class Target:
    log_likelihood: Callable[[Values], Floats]
    """One number for each row of the values, constants included. NaN counts as impossible, and nothing warns."""
    priors: Mapping[str, Prior]
    size: int = 1
    """How many terms the likelihood sums, which sets how many draws it is given at once."""
    bounds: Mapping[str, Span] = field(default_factory=dict)
    """Outside these the likelihood is 0, as when a parameter must exceed every value."""
    starts: Sequence[Mapping[str, float]] = ()
    """Good guesses, such as the most likely values. Without any, peaks are sought from many draws of the priors."""
    words: Mapping[str, str] = field(default_factory=dict)
    """What readers call the parameters that they did not name themselves."""
    derived: Callable[[Values], Values] = lambda values: {}
    """Further parameters that follow from those with priors, and are reported beside them."""

    @cached_property
    def spans(self) -> dict[str, Span]:
        return {name: prior.span & self.bounds.get(name, Span()) for name, prior in self.priors.items()}

    def widened(self) -> Self:
        return replace(self, priors={name: prior.widened() for name, prior in self.priors.items()})

    def reach(self, name: str) -> tuple[float, float]:
        """The middle and the spread of a parameter's prior along its coordinate."""
        points = self.spans[name].to_line(self.priors[name].quantile(np.linspace(0.02, 0.98, 25)))
        if not len(inside := points[np.isfinite(points)]):
            return 0.0, 1.0
        return float(inside[len(inside) // 2]), float(np.ptp(inside)) / 3.5 or 1.0

    def points(self, values: Values) -> Floats:
        """The values as rows of coordinates that have no ends."""
        return np.hstack([span.to_line(values[name]) for name, span in self.spans.items()])

    def values(self, points: Floats) -> tuple[dict[str, Floats], Floats]:
        """The parameters at rows of coordinates, and the log Jacobian of that map."""
        values, log_jacobian = {}, np.zeros(len(points))
        for (name, span), coordinate in zip(self.spans.items(), points.T, strict=True):
            value, slope = span.from_line(coordinate)
            values[name] = value[:, None]
            log_jacobian += slope
        return values, log_jacobian

    def log_prior(self, values: Values) -> Floats:
        return np.asarray(sum(prior.log_density(values[name][:, 0]) for name, prior in self.priors.items()))

    def log_posterior(self, values: Values) -> Floats:
        """Prior times likelihood, as a density of the parameters themselves."""
        total = self.log_prior(values)
        rows = max(BLOCK // self.size, 1)
        for start in range(0, len(total), rows):
            block = slice(start, start + rows)
            total[block] += self.log_likelihood({name: value[block] for name, value in values.items()})
            if len(total) * self.size > 500 * BLOCK:
                progress.report(start / len(total))
        return np.where(np.isfinite(total), total, -np.inf)

    def log_density(self, points: Floats) -> Floats:
        """Prior times likelihood, as a density of the coordinates."""
        values, log_jacobian = self.values(points)
        return np.asarray(np.fmax(self.log_posterior(values) + log_jacobian, -np.inf))
