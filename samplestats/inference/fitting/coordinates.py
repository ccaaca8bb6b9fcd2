"""Moving a family's parameters in steps that mean the same in any unit, and never leave their ranges."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from samplestats.core.columns import Codes, Floats
from samplestats.distributions.bounded import Beta, Uniform
from samplestats.distributions.counts import Binomial, NegativeBinomial, Poisson
from samplestats.distributions.family import Family, Real
from samplestats.distributions.positive import ChiSquare, F, Gamma, InverseGamma, Lognormal, Pareto, Weibull
from samplestats.distributions.unbounded import LocationScale, Normal, StudentT

ENDLESS = 1e12
"""Stands for the infinite degrees of freedom at which a family turns into a simpler one."""

_TOGETHER: dict[type[Family], tuple[str, str]] = {
    Gamma: ("shape", "rate"),
    InverseGamma: ("shape", "scale"),
    Beta: ("alpha", "beta"),
}
"""Pairs whose ratio the data fix far better than their size."""


def moved(member: Family, free: Sequence[str], steps: Floats) -> Family:
    """The member after a step along each free parameter. The steps' last axis follows `free`."""
    step = {name: steps[..., at, None] for at, name in enumerate(free)}
    if isinstance(member, NegativeBinomial) and len(free) == 2:
        return _moved_negative_binomial(member, step["size"], step["p"])
    values = member.values()
    if (pair := _TOGETHER.get(type(member))) and len(free) == 2:
        values[pair[1]] = values[pair[1]] * np.exp(step[pair[0]])
        values[pair[0]] = values[pair[0]] * np.exp(step.pop(pair[0]))
    for name, length in step.items():
        if name == "p":
            values[name] = special.expit(special.logit(values[name]) + length * _unit(member, name))
        elif isinstance(member, StudentT | F) and name.startswith("df"):
            values[name] = 1 / _through_zero(1 / values[name], length)
        elif member.parameters()[name].above == 0:
            values[name] = values[name] * np.exp(length * _unit(member, name))
        else:
            values[name] = values[name] + length * _unit(member, name)
    return member.of(*values.values())


def endless(member: Family) -> list[str]:
    """The parameters of a single member that have run off to the simpler family at their limit."""
    if isinstance(member, NegativeBinomial):
        return ["size", "p"] if 1 - member.p < 1e-7 else []
    if isinstance(member, StudentT | F):
        return [name for name, value in member.values().items() if name.startswith("df") and value > 1e7]
    return []


def pick(member: Family, rows: Codes | int) -> Family:
    """Some rows of a member whose parameters are columns, or one row as plain numbers."""
    values = member.values().values()
    if isinstance(rows, int):
        return member.of(*(value.flat[rows] if value.size > 1 else value.flat[0] for value in values))
    return member.of(*(value[rows] if value.size > 1 else value for value in values))


def stacked(members: Sequence[Family]) -> Family:
    """Single members as the rows of one."""
    rows = np.array([[value.item() for value in member.values().values()] for member in members])
    return members[0].of(*rows.T[..., None])


def _through_zero(value: Real, step: Real) -> Real:
    """A positive value as a square, so that a best value of 0 is an ordinary optimum and not an edge."""
    return np.sinh(np.arcsinh(np.sqrt(np.maximum(value - 1 / ENDLESS, 0))) + step) ** 2 + 1 / ENDLESS


def _moved_negative_binomial(member: NegativeBinomial, along_mean: Real, along_spread: Real) -> NegativeBinomial:
    mean, variance = member.moments()
    p = 1 / (1 + _through_zero((1 - member.p) / member.p, along_spread))
    return NegativeBinomial(mean * np.exp(along_mean * np.minimum(np.sqrt(variance) / mean, 1)) * p / (1 - p), p)


def _unit(member: Family, name: str) -> Real:
    """About how far a parameter, or its logarithm, must move to change the distribution markedly."""
    match member, name:
        case Normal(sd=unit), "mean":
            return unit
        case Lognormal(log_sd=unit), "log_mean":
            return unit
        case LocationScale(scale=unit), "location" | "slope":
            return unit
        case Uniform(min=low, max=high), _:
            return high - low
        case Weibull(shape=shape) | Pareto(shape=shape), "scale":
            return 1 / shape
        case Gamma(shape=size) | InverseGamma(shape=size) | ChiSquare(df=size) | Poisson(rate=size), _:
            return 1 / np.sqrt(1 + size)
        case Beta(alpha=alpha, beta=beta), _:
            return 1 / np.sqrt(1 + np.minimum(alpha, beta))
        case Binomial() | NegativeBinomial(), _:
            mean, variance = member.moments()
            return 1 / np.sqrt(1 + np.minimum(variance, mean**2 / variance))
    return 1.0
