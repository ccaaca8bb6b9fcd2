"""The parameters that the methods which sample a posterior share."""

from typing import Annotated

from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Distribution, Mapping, Number
from samplestats.distributions.catalog import FAMILIES
from samplestats.inference.fitting.inputs import FAMILY_LABELS, PARAMETER

_MOST_DRAWS = 100_000

FAMILY = Choice("Distribution", "The family that the values come from.", options=FAMILY_LABELS)
PRIOR = Distribution("Prior", families=tuple(name for name, family in FAMILIES.items() if not family.discrete))
FIXED = Mapping(
    "Fixed parameters",
    "Parameters that are known, such as the binomial's number of trials.",
    key=PARAMETER,
    value=Number("Value"),
    advanced=True,
)

EffectiveDraws = Annotated[
    int,
    Number(
        "Effective draws",
        "Sampling goes on until the draws are worth this many independent ones.",
        at_least=100,
        at_most=_MOST_DRAWS,
        advanced=True,
    ),
]


def draws_needed(effective_draws: int, confidence: float) -> int:
    """Enough that 50 independent draws fall beyond each limit of an interval, or 20 of the very widest."""
    if round(40 / (1 - confidence)) > 4 * _MOST_DRAWS:
        raise InputError("confidence", "is too close to 100% for limits that come from draws. Give at most 99.99%.")
    return max(effective_draws, min(round(100 / (1 - confidence)), 4 * _MOST_DRAWS))
