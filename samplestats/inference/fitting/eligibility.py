"""Which families are tried, and why one cannot hold the data."""

from collections.abc import Mapping, Sequence

import numpy as np

from samplestats.core.display import figure
from samplestats.core.errors import InputError
from samplestats.distributions.bounded import Beta, Pert
from samplestats.distributions.catalog import FAMILIES
from samplestats.distributions.counts import Binomial
from samplestats.distributions.notation import build, check_value
from samplestats.distributions.positive import Exponential, Gpd, Positive
from samplestats.distributions.unbounded import Cauchy
from samplestats.inference.fitting.model import Model
from samplestats.inference.fitting.observations import Observations

FITTED = {name: family for name, family in FAMILIES.items() if family is not Pert}


def models_to_try(names: Sequence[str] | None, estimator: str, fixed: Mapping[str, Mapping[str, float]]) -> list[Model]:
    for name, values in fixed.items():
        if names and name not in names:
            raise InputError("fixed", f"names {name}, which is not among the distributions to fit.")
        for parameter, value in values.items():
            check_value(FITTED[name], parameter, value, "fixed")
        if len(values) == len(FITTED[name].parameters()):
            build(FITTED[name], values, "fixed")
        elif name == Binomial.name and "trials" in values:
            build(Binomial, {**values, "p": 0.5}, "fixed")
    names = names or [name for name in FITTED if name != Binomial.name or name in fixed]
    return [Model(FITTED[name], estimator, fixed.get(name, {})) for name in dict.fromkeys(names)]


def obstacle(model: Model, observations: Observations) -> str | None:
    """Why the model cannot be fitted, as the end of a sentence about the family."""
    if model.family is Cauchy and model.estimator in ("moments", "l_moments"):
        return "has no moments to match"
    if reason := cannot_hold(model, observations):
        return reason
    if len(observations.recorded) < (needed := len(model.free)):
        return f"needs at least {needed} different values"
    return None


def cannot_hold(model: Model, observations: Observations) -> str | None:
    """Why no member of the family could have given the data."""
    if model.family is Binomial and "trials" not in model.fixed:
        return "needs its number of trials among the fixed parameters"
    if model.family.discrete and not observations.are_counts:
        return "needs counts: whole numbers from 0"
    return _outside_support(model, observations)


def _outside_support(model: Model, observations: Observations) -> str | None:
    family, sample = model.family, observations.sample
    exact = sample.values[0]
    smallest, largest = (exact[0], exact[-1]) if exact.size else (np.inf, -np.inf)
    ceiling = min((part.upper.min() for part in sample.censored if part.upper is not None), default=np.inf)
    floor = max((part.lower.max() for part in sample.censored if part.lower is not None), default=-np.inf)
    low, high = min(smallest, ceiling), max(largest, floor)
    if family is Beta and (low <= 0 or high >= 1):
        return f"needs positive values below 1, but the data reach {figure(low if low <= 0 else high)}"
    if family in (Exponential, Gpd) and smallest == 0 < ceiling:
        return None
    if issubclass(family, Positive) and low <= 0:
        return f"needs positive values, but the data go down to {figure(low)}"
    if family is Binomial and high > model.fixed["trials"]:
        return f"has {figure(model.fixed['trials'])} trials, but the data reach {figure(high)}"
    return None
