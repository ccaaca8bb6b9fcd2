"""What values are drawn from: a distribution in notation, or the data themselves."""

from dataclasses import dataclass

import numpy as np

from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.distributions.catalog import DRAWABLE
from samplestats.distributions.family import Family, Real, Size
from samplestats.distributions.notation import parse_family
from samplestats.inference.bayes.prediction import tame

FAMILY_NAMES = tuple(DRAWABLE)


def read_distribution(text: str, parameter: str) -> Family:
    distribution = parse_family(text, parameter, FAMILY_NAMES)
    if not tame(distribution):
        raise InputError(parameter, "gives counts too large to draw. Use a normal distribution in its place.")
    return distribution


@dataclass(frozen=True)
class Observed:
    """The population in which each of some values is as likely as the next."""

    ordered: Floats

    def values(self) -> dict[str, float]:
        return {"min": self.ordered[0], "max": self.ordered[-1]}

    def moments(self) -> tuple[float, float]:
        return float(self.ordered.mean()), float(self.ordered.var())

    def quantile(self, p: float) -> float:
        return float(np.quantile(self.ordered, p, method="inverted_cdf"))

    def survival(self, x: Floats) -> Real:
        return 1 - np.searchsorted(self.ordered, x, side="right") / len(self.ordered)

    def draw(self, rng: np.random.Generator, size: Size) -> Floats:
        return self.ordered[rng.integers(len(self.ordered), size=size)]


def mean_and_sd(values: Floats) -> tuple[float, float]:
    """Without overflow or underflow in any unit."""
    centre = values[len(values) // 2]
    unit = max(values.max() - centre, centre - values.min()) or 1.0
    scaled = (values - centre) / unit
    return float(centre + unit * scaled.mean()), float(unit * scaled.std(ddof=min(len(values) - 1, 1)))
