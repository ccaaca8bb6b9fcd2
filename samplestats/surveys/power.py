import math
from typing import Annotated

import pandas as pd

from samplestats.core import charts
from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.surveys.planning.curve import size_chart, sizes_around
from samplestats.surveys.planning.planned_test import LARGEST_N, PlannedTest
from samplestats.surveys.planning.rounding import round_up

_TESTS = {
    "two_proportions": "Two shares",
    "two_sample_t": "The means of two groups",
    "paired_t": "The same people measured twice",
    "one_sample_t": "One mean against a fixed value",
    "anova": "The means of several groups",
}
_UNITS = {"one_sample_t": "observations", "paired_t": "pairs"}
_EFFECTS = {"two_proportions": "Cohen's h", "anova": "Cohen's f"}


@method(
    title="Power",
    question="Is the study large enough to see the effect?",
    example=Example({"test": "two_proportions", "proportions": [0.4, 0.45], "power": 0.8}),
)
def power(
    *,
    test: Annotated[str, Choice("Comparison", "What the study will compare.", options=_TESTS)],
    proportions: Annotated[
        list[float] | None,
        Number(
            "The two shares",
            "The reference share, then the other. They take the place of the effect size.",
            at_least=0,
            at_most=1,
            percent=True,
            when={"test": ("two_proportions",)},
        ),
    ] = None,
    n_groups: Annotated[
        int | None,
        Number("Groups", "How many groups are compared.", at_least=2, at_most=1000, when={"test": ("anova",)}),
    ] = None,
    effect_size: Annotated[
        float | None,
        Number(
            "Effect size",
            "The difference in standard deviations: 0.2 is small and 0.8 large (0.1 and 0.4 for several groups). "
            "Give two of the effect, the sample size and the power.",
        ),
    ] = None,
    n: Annotated[
        int | None, Number("Sample size", "In each group, or the number of pairs.", at_least=1, at_most=LARGEST_N)
    ] = None,
    power: Annotated[
        float | None, Number("Power", "The chance of finding the effect, often 80%.", above=0, below=1, percent=True)
    ] = None,
    alpha: Annotated[
        float,
        Number(
            "Significance level",
            "The chance of a false alarm when there is no effect.",
            at_least=1e-12,
            below=1,
            percent=True,
            advanced=True,
        ),
    ] = 0.05,
    alternative: Annotated[
        str,
        Choice(
            "Direction",
            "Test one direction only if the other would be of no interest.",
            options={"two_sided": "Either way", "greater": "An increase", "less": "A decrease"},
            advanced=True,
        ),
    ] = "two_sided",
) -> Result:
    """The sample size, the power or the smallest effect that a study can find, from the other two.

    Effects are Cohen's d for t tests (for pairs, in standard deviations of the differences), h for two shares and f
    for several means. Groups are equal in size.

    Method: the noncentral t and F distributions; for shares, the normal distribution of their arcsine roots.
    A two-sided test counts both tails.

    Returns: values `n_exact` (when n is solved), `n`, `effect_size` and `power` (at that n).

    Reference: Cohen (1988), Statistical Power Analysis for the Behavioral Sciences, 2nd edition.
    """
    effect = _effect(test, effect_size, proportions)
    planned = PlannedTest(test, alpha, alternative, _groups(test, n_groups, alternative))
    if power is not None and power <= alpha:
        raise InputError("power", f"must be above the significance level of {percent(alpha)}.")
    if n is not None and n < planned.smallest_n:
        raise InputError("n", f"is {n}. This test needs at least {planned.smallest_n}.")
    exact = None
    if n is None and effect is not None and power is not None:
        exact = planned.size_for(effect, power)
        n = round_up(exact)
    elif effect is None and n is not None and power is not None:
        effect = planned.effect_for(n, power)
    elif effect is None or n is None or power is not None:
        raise InputError(None, "Give exactly two of the effect size, the sample size (n) and the power.")
    reached, measure = planned.power(effect, n), _EFFECTS.get(test, "Cohen's d")
    found = f"an effect of {figure(effect, 3)} ({measure})"
    if proportions:
        found = f"a difference between {percent(proportions[0])} and {percent(proportions[1])}"
    return Result(
        summary=(
            f"With {n:,} {_UNITS.get(test, 'in each group')}, the chance of finding {found} is {percent(reached)}, "
            f"at the {figure(alpha * 100)}% significance level."
        ),
        values={"n_exact": exact, "n": n, "effect_size": effect, "power": reached},
        notes=["This assumes simple random samples. With clusters or weights, multiply the size by the design effect."],
        draw=lambda: {"power": _chart(planned, effect, n)},
        headline=["n", "power", "effect_size"],
        labels={"n": _size_label(test), "n_exact": "Unrounded", "effect_size": f"Effect size ({measure})"},
        percent=["power"],
    )


def _effect(test: str, effect_size: float | None, proportions: list[float] | None) -> float | None:
    if not proportions:
        if test == "anova" and (effect_size or 0) < 0:
            raise InputError("effect_size", "cannot be negative for several groups.")
        return effect_size
    if test != "two_proportions" or effect_size is not None:
        raise InputError("proportions", "are only for comparing two shares, in place of an effect size.")
    if len(proportions) != 2:
        raise InputError("proportions", "must be two: the reference share, then the other.")
    reference, other = (2 * math.asin(math.sqrt(share)) for share in proportions)
    return other - reference


def _groups(test: str, n_groups: int | None, alternative: str) -> int:
    if test != "anova":
        if n_groups is not None:
            raise InputError("n_groups", "is only for the means of several groups (anova). Leave it out.")
        return 1 if test in _UNITS else 2
    if n_groups is None:
        raise InputError("n_groups", "is missing. Say how many groups are compared.")
    if alternative != "two_sided":
        raise InputError("alternative", "has no meaning for several groups. Leave it out.")
    return n_groups


def _size_label(test: str) -> str:
    return _UNITS.get(test, "size of each group").capitalize()


def _chart(planned: PlannedTest, effect: float, n: int) -> charts.Spec:
    sizes = sizes_around(n, planned.smallest_n)
    curve = pd.DataFrame({"n": sizes, "power": [planned.power(effect, size) for size in sizes]})
    y = charts.share("power", "Power", scale={"domain": [0, 1]})
    return size_chart("Power by sample size", curve, n, _size_label(planned.test), y)
