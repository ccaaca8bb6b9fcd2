"""What every method that fits a family asks for."""

from typing import Annotated

from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Column, Flag, Level, Number
from samplestats.distributions.words import PARAMETER_WORDS
from samplestats.inference.fitting.eligibility import FITTED

_MOST_FIGURES = 20

FAMILY_LABELS = {name: family.label for name, family in FITTED.items()}
PARAMETER = Choice(
    "Parameter",
    options={name: PARAMETER_WORDS[name] for family in FITTED.values() for name in family.parameters()},
)

Quantiles = Annotated[
    list[float] | None,
    Number("Quantiles", "Find the value that this share of values stays below.", above=0, below=1, percent=True),
]
Thresholds = Annotated[
    list[float] | None, Number("Thresholds", "Find the probability that a value exceeds each of these.")
]


def _censoring(label: str, help: str) -> Column:
    return Column(label, help, holds="numbers", advanced=True)


RIGHT_CENSORED = Column(
    "Not yet failed (right-censored)",
    "The column that marks rows whose true value is higher, such as parts that are still running.",
    holds="categories",
)
CENSORED_VALUES = Level(
    "Marked by", "What that column holds in those rows. Left out, it is 1 or yes.", of="right_censored"
)
ALL_EXACT = Flag(
    "No value is censored", "Say yes if a column only looks as if it marked what has not failed.", advanced=True
)
LEFT_CENSORED = _censoring("Below a limit (left-censored)", "A column that is 1 where the true value is lower.")
LOWER_COLUMN = _censoring("Lower ends", "In place of one column, for values known as ranges. A blank is open.")
UPPER_COLUMN = _censoring("Upper ends", "The ranges' other ends. Equal ends are an exact value.")


def check_figures(quantiles: list[float] | None, thresholds: list[float] | None, **others: list[float] | None) -> None:
    for name, asked in {"quantiles": quantiles, "thresholds": thresholds, **others}.items():
        if asked and len(asked) > _MOST_FIGURES:
            raise InputError(name, f"lists {len(asked):,} numbers. Give at most {_MOST_FIGURES}.")
