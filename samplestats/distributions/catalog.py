"""Every family by its name in the notation. A form lists each one's `label` and `parameters()`."""

from samplestats.distributions.bounded import Beta, Pert, Uniform
from samplestats.distributions.counts import Binomial, Geometric, Hypergeometric, NegativeBinomial, Poisson
from samplestats.distributions.family import Family, Parametric
from samplestats.distributions.joint import Dirichlet, NormalInverseGamma
from samplestats.distributions.positive import (
    ChiSquare,
    Exponential,
    F,
    Gamma,
    Gpd,
    InverseGamma,
    Lognormal,
    Pareto,
    Rayleigh,
    Weibull,
)
from samplestats.distributions.unbounded import Cauchy, Gev, Gumbel, Normal, StudentT

FAMILIES: dict[str, type[Family]] = {
    family.name: family
    for family in (
        *(Normal, Lognormal, Exponential, Gamma, InverseGamma, Weibull, Rayleigh, Beta, Uniform, Pert),
        *(StudentT, ChiSquare, F, Cauchy, Gumbel, Gev, Gpd, Pareto),
        *(Poisson, Binomial, Geometric, NegativeBinomial),
    )
}
"""The distributions of one number."""

DRAWABLE: dict[str, type[Family]] = {**FAMILIES, Hypergeometric.name: Hypergeometric}
"""What a simulation can draw from."""

NOTATIONS: dict[str, type[Parametric]] = {
    **DRAWABLE,
    **{joint.name: joint for joint in (NormalInverseGamma, Dirichlet)},
}
"""All that the notation can name. `dirichlet` lists no parameters, because its labels are the user's."""

USUAL_QUANTILES = [0.5, 0.1, 0.9]
"""What a reader is told of a fitted distribution, unless others are asked for."""
