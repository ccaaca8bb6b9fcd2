"""From an expert's range to a prior."""

from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.display import figure
from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.distributions.bounded import Beta, Pert
from samplestats.distributions.catalog import FAMILIES
from samplestats.distributions.family import Family
from samplestats.distributions.notation import shortened, write
from samplestats.distributions.words import PARAMETER_CELLS
from samplestats.inference.bayes.beliefs import figures_of, in_words
from samplestats.inference.bayes.charts import range_chart
from samplestats.inference.bayes.matching import MATCHERS

_SHAPES = {
    "normal": "Normal: any number",
    "lognormal": "Lognormal: a positive amount",
    "gamma": "Gamma: a rate of events",
    "inverse_gamma": "Inverse gamma: a variance",
    "beta": "Beta: a share from 0 to 1",
    "pert": "PERT: least, most likely and most",
}
_LARGEST = 1e300
_RANGE, _PERT = {"distribution": tuple(MATCHERS)}, {"distribution": ("pert",)}


@method(
    title="State a prior",
    question="Which prior matches what I already know?",
    example=Example({"distribution": "beta", "lower": 0.01, "upper": 0.15, "confidence": 0.9}),
)
def elicit_prior(
    *,
    distribution: Annotated[str, Choice("Kind of quantity", "It sets the prior's shape.", options=_SHAPES)],
    lower: Annotated[float | None, Number("Low end", "Less than this would surprise you.", when=_RANGE)] = None,
    upper: Annotated[float | None, Number("High end", "More than this would surprise you.", when=_RANGE)] = None,
    min: Annotated[float | None, Number("Least possible", "It cannot be less than this.", when=_PERT)] = None,
    mode: Annotated[float | None, Number("Most likely", "Your single best guess.", when=_PERT)] = None,
    max: Annotated[float | None, Number("Most possible", "It cannot be more than this.", when=_PERT)] = None,
    confidence: Annotated[
        float, Number("How sure", "The chance that the true value is in the range.", above=0, below=1, percent=True)
    ] = 0.95,
) -> Result:
    """The distribution that has a stated range as its central interval.

    Use it to turn expert opinion into a prior for `bayes_update`. Look at the chart: if its middle or its tails
    surprise you, change the range or the kind of quantity.

    Method: Solves for the two parameters that leave equal probability below `lower` and above `upper`. A PERT
    distribution is a beta stretched from `min` to `max`, with its peak at `mode`.

    Returns: `prior` (in notation), `mean`, `sd`, `median`, `lower`, `upper`, and for PERT `alpha` and `beta`.
    Table `parameters`.

    Reference: O'Hagan and others (2006), Uncertain Judgements: Eliciting Experts' Probabilities.
    """
    given = {"lower": lower, "upper": upper, "min": min, "mode": mode, "max": max}
    needed = ("min", "mode", "max") if distribution == "pert" else ("lower", "upper")
    for name, value in given.items():
        if (value is None) == (name in needed):
            fault = "is missing" if value is None else "is not used"
            raise InputError(name, f"{fault}. A {distribution} prior takes {', '.join(needed)}.")
        if value is not None and abs(value) > _LARGEST:
            raise InputError(name, f"is beyond {_LARGEST:g}. Use a larger unit.")
    stated = [value for value in given.values() if value is not None]
    prior = _pert(*stated) if distribution == "pert" else _matching(distribution, *stated, confidence=confidence)

    figures = figures_of(prior, confidence)
    median, interval = in_words(figures)
    return Result(
        summary=(
            f"This prior is {figure(confidence * 100, 8)}% sure that the value is from {interval}, "
            f"and thinks it as likely to be above {median} as below."
        ),
        values={"prior": write(prior), **figures, **(prior.unstretched().values() if isinstance(prior, Pert) else {})},
        tables={"parameters": pd.DataFrame(prior.values().items(), columns=["parameter", "estimate"])},
        notes=_notes(prior),
        draw=lambda: {"prior": range_chart(prior, confidence, title="The prior", axis="Value")},
        headline=["median", "lower", "upper"],
        labels={"prior": "Prior, to use in an update", **PARAMETER_CELLS, **shortened("prior", prior)},
    )


def _pert(least: float, mode: float, most: float) -> Pert:
    if not least < most:
        raise InputError("max", f"is {most:g}. Give more than the least possible value, {least:g}.")
    if not least <= mode <= most:
        raise InputError("mode", f"is {mode:g}. Give a value from {least:g} to {most:g}.")
    return Pert(least, mode, most)


def _matching(distribution: str, lower: float, upper: float, *, confidence: float) -> Family:
    if not lower < upper:
        raise InputError("upper", f"is {upper:g}. Give more than the lower end, {lower:g}.")
    floor, ceiling = FAMILIES[distribution].domain
    if lower <= floor:
        raise InputError("lower", f"is {lower:g}. A {distribution} prior needs a positive value.")
    if upper >= ceiling:
        raise InputError("upper", f"is {upper:g}. A beta prior needs a share below 1, such as 0.3 for 30%.")
    tail = (1 - confidence) / 2
    with np.errstate(all="ignore"):
        prior = MATCHERS[distribution](lower, upper, tail)
    if not np.allclose([prior.cdf(lower), prior.survival(upper)], tail, rtol=1e-5, atol=0):
        raise InputError("distribution", "cannot match a range this narrow or this wide. Choose normal or lognormal.")
    return prior


def _notes(prior: Family) -> list[str]:
    if isinstance(prior, Pert):
        return ["Values outside the least and the most possible are ruled out, whatever data come later."]
    if isinstance(prior, Beta):
        return [f"This prior weighs as much as {figure(prior.alpha + prior.beta, 2)} trials."]
    return []
