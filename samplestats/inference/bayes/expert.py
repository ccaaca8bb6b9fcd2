"""An expert's range for a quantile, such as the median or the B10 life, as a prior.

The quantile takes the place of the parameter that stretches or shifts the family, so the expert's belief holds
whatever the shape turns out to be.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from samplestats.core.display import figure
from samplestats.core.errors import InputError
from samplestats.core.kinds import Number
from samplestats.distributions.family import Family, Real
from samplestats.distributions.words import quantile_name
from samplestats.inference.bayes.matching import MATCHERS
from samplestats.inference.mcmc.prior import Prior
from samplestats.inference.mcmc.span import Span
from samplestats.inference.mcmc.target import Values

QUANTILE = "quantile"
"""The name of the expert's quantile among the parameters."""

_REPLACED = {
    **dict.fromkeys(("weibull", "rayleigh", "inverse_gamma", "gpd"), "scale"),
    **dict.fromkeys(("exponential", "gamma"), "rate"),
    **dict.fromkeys(("student_t", "cauchy", "gumbel", "gev"), "location"),
    "lognormal": "log_mean",
    "normal": "mean",
}
_WHEN = {"distribution": tuple(_REPLACED)}

Lower = Annotated[
    float | None,
    Number("Expert's range: low end", "Such as of the median life. The range becomes a prior.", when=_WHEN),
]
Upper = Annotated[float | None, Number("Expert's range: high end", "More than this would be a surprise.", when=_WHEN)]
Level = Annotated[
    float,
    Number(
        "The range is for the quantile",
        "50% is the median. 10% is the B10 life, by which a tenth have failed.",
        above=0,
        below=1,
        percent=True,
        when=_WHEN,
    ),
]
Sureness = Annotated[
    float,
    Number(
        "How sure the expert is",
        "The chance that the true value is in the range.",
        above=0,
        below=1,
        percent=True,
        when=_WHEN,
    ),
]


@dataclass(frozen=True)
class ExpertRange:
    family: type[Family]
    level: float
    lower: float
    upper: float
    sureness: float

    @classmethod
    def read(
        cls, family: type[Family], level: float, lower: float | None, upper: float | None, sureness: float
    ) -> "ExpertRange | None":
        if lower is None and upper is None:
            return None
        if lower is None or upper is None:
            raise InputError("expert_lower" if lower is None else "expert_upper", "is missing. Give both ends.")
        if family.name not in _REPLACED:
            raise InputError(
                "distribution",
                f"is {family.name}, which takes no expert's range. Give priors, or choose {', '.join(_REPLACED)}.",
            )
        if lower <= family.domain[0]:
            raise InputError("expert_lower", f"is {lower:g}. A {family.name} distribution needs a positive value.")
        if not lower < upper:
            raise InputError("expert_upper", f"is {upper:g}. Give more than the low end, {lower:g}.")
        return cls(family, level, lower, upper, sureness)

    @property
    def replaced(self) -> str:
        return _REPLACED[self.family.name]

    @property
    def label(self) -> str:
        return quantile_name(self.level).capitalize()

    @property
    def prior(self) -> Prior:
        matcher = MATCHERS["lognormal" if self.family.domain[0] == 0 else "normal"]
        return Prior(matcher(self.lower, self.upper, (1 - self.sureness) / 2), Span(*self.family.domain))

    def solved(self, values: Values) -> Real:
        """The replaced parameter that gives the family this quantile, with these other parameters."""
        neutral = {self.replaced: float(self.replaced in ("scale", "rate"))}
        standard = self.family.of(*({**values, **neutral}[name] for name in self.family.parameters()))
        wanted, usual = values[QUANTILE], standard.quantile(self.level)
        with np.errstate(all="ignore"):
            match self.replaced:
                case "scale":
                    return wanted / usual
                case "rate":
                    return usual / wanted
                case "log_mean":
                    return np.log(wanted / usual)
        return wanted - usual

    def note(self) -> str:
        ends = " to ".join(figure(end, 10) for end in (self.lower, self.upper))
        return (
            f"The prior for the {self.label.lower()} is the expert's range: {ends}, "
            f"{figure(self.sureness * 100, 8)}% sure."
        )
