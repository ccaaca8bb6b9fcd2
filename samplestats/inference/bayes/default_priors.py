"""Weak priors for parameters that were given none. They are scaled to the data, so the unit does not matter."""

import numpy as np

from samplestats.distributions.bounded import Beta, Uniform
from samplestats.distributions.counts import NegativeBinomial, Poisson
from samplestats.distributions.family import Family
from samplestats.distributions.positive import Exponential, F, Gamma, Gpd, Lognormal, Weibull
from samplestats.distributions.unbounded import Cauchy, Gev, Gumbel, Normal, StudentT
from samplestats.inference.fitting.coordinates import pick
from samplestats.inference.fitting.model import Model
from samplestats.inference.fitting.sample import Sample
from samplestats.inference.mcmc.prior import Prior
from samplestats.inference.mcmc.span import Span

_SPREADS = 10
_LOG_SD = 2.0
"""Within a factor of 50 either way, with 95% probability."""

_SIMPLER: dict[type[Family], type[Family]] = {Gev: Gumbel, Gpd: Exponential, StudentT: Normal, Cauchy: Normal}


def rough_member(model: Model, sample: Sample) -> Family | None:
    """The most likely member, or one like it where the likelihood has no regular maximum."""
    if (member := pick(model.estimate(sample), 0)).valid():
        return member
    if model.family not in _SIMPLER or not (simple := rough_member(Model(_SIMPLER[model.family]), sample)):
        return None
    first, *rest = simple.values().values()
    values = [1 / first, 0] if model.family is Gpd else [first, *rest, 5 if model.family is StudentT else 0]
    return model.family.of(*(dict(zip(model.family.parameters(), values, strict=False)) | dict(model.fixed)).values())


def default_prior(family: type[Family], name: str, rough: Family | None, sample: Sample) -> Prior | None:
    """None where the data give no scale to go by."""
    if name == "shape" and family in (Gev, Gpd):
        # Below -1 the likelihood has spikes without bound, where the range ends on a value.
        return Prior(Normal(0, 0.5), Span(-1))
    belief = _default(family, name, rough, sample)
    return Prior(belief, Span.of(family.parameters()[name])) if belief and belief.valid() else None


def _default(family: type[Family], name: str, rough: Family | None, sample: Sample) -> Family | None:
    if name == "p":
        return Beta(1, 1)
    if family is StudentT and name == "df":
        return Gamma(2, 0.1)
    if family is NegativeBinomial:
        return Lognormal(0 if rough is None else np.log(min(rough.values()[name], 20)), _LOG_SD)
    if family is Poisson and sample.values.size:
        # Close to Jeffreys' prior. One centred on the estimate would be too sure of itself after no events.
        return Gamma(0.5, 0.01 / max(sample.values.max(), 1))
    return None if rough is None else _around(rough, name)


def _around(rough: Family, name: str) -> Family:
    values = rough.values()
    if rough.parameters()[name].above != 0:
        spread = rough.max - rough.min if isinstance(rough, Uniform) else list(values.values())[1]
        return Normal(values[name], _SPREADS * spread)
    if isinstance(rough, F):
        return Lognormal(np.log(min(values[name], 1000)), _LOG_SD)
    # With a small shape the values span many magnitudes, and so does what they leave open about the scale.
    stretch = max(1, 1 / rough.shape) if isinstance(rough, Weibull) and name == "scale" else 1
    return Lognormal(np.log(values[name]), _LOG_SD * stretch)
