import math
from bisect import bisect_right
from dataclasses import dataclass
from statistics import NormalDist
from typing import Annotated

import pandas as pd

from samplestats.core import charts
from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.core.kinds import Confidence, Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.surveys.planning.curve import size_chart, sizes_around
from samplestats.surveys.planning.rounding import NOISE, round_up

_LARGEST = 10**11


@dataclass(frozen=True)
class _Plan:
    unit_margin: float
    """The margin that a sample of one would have in an endless population."""
    population: float
    response_rate: float
    fixed_cost: float
    cost_per_complete: float
    cost_per_invitation: float

    def margin(self, n: int) -> float:
        return self.unit_margin * math.sqrt(1 / n - 1 / self.population)

    def invitations(self, n: int) -> int:
        return round_up(n / self.response_rate)

    def cost(self, n: int) -> float:
        return self.fixed_cost + n * self.cost_per_complete + self.invitations(n) * self.cost_per_invitation

    def size_for(self, margin: float) -> float:
        relative = margin / self.unit_margin
        if (inverse := relative * relative + 1 / self.population) < 1 / _LARGEST:
            raise InputError("margin", f"would take more than {_LARGEST:,} responses. Allow a wider one.")
        return 1 / inverse

    def most_affordable(self, budget: float) -> int:
        if not (self.cost_per_complete or self.cost_per_invitation):
            raise InputError("budget", "needs a cost per response or per invitation. Give at least one.")
        n = bisect_right(range(1, int(min(self.population, _LARGEST)) + 1), budget * (1 + NOISE), key=self.cost)
        if n == 0:
            raise InputError("budget", f"does not cover one response, which costs {figure(self.cost(1), 8)} in all.")
        return n


@method(
    title="Sample size",
    question="How many responses do I need, and what will they cost?",
    example=Example({"margin": 0.03, "deff": 1.4, "response_rate": 0.3, "cost_per_complete": 15}),
)
def sample_size(
    *,
    margin: Annotated[
        float | None,
        Number(
            "Margin of error",
            "Half the interval's width: 0.03 for 3 points of a share, or in the units of a mean. "
            "Give this, the responses or the budget.",
            above=0,
        ),
    ] = None,
    n: Annotated[
        int | None, Number("Responses", "To find the margin of a given sample.", at_least=1, at_most=_LARGEST)
    ] = None,
    budget: Annotated[float | None, Number("Budget", "To find the largest sample it pays for.", above=0)] = None,
    proportion: Annotated[
        float | None,
        Number("Expected share", "Left out, 50%, which needs the largest sample.", above=0, below=1, percent=True),
    ] = None,
    sd: Annotated[
        float | None, Number("Standard deviation", "To plan for a mean instead of a share.", above=0, below=1e100)
    ] = None,
    population_size: Annotated[
        int | None,
        Number("Population size", "It matters when much of it will be sampled.", at_least=2, at_most=_LARGEST),
    ] = None,
    deff: Annotated[
        float,
        Number("Design effect", "How far clusters and weights multiply the variance.", at_least=0.001, at_most=1000),
    ] = 1.0,
    response_rate: Annotated[
        float,
        Number("Response rate", "The share of those invited who respond.", at_least=1e-6, at_most=1, percent=True),
    ] = 1.0,
    fixed_cost: Annotated[float, Number("Fixed cost", "What the survey costs at any size.", at_least=0)] = 0.0,
    cost_per_complete: Annotated[float, Number("Cost per response", "For each completed one.", at_least=0)] = 0.0,
    cost_per_invitation: Annotated[float, Number("Cost per invitation", "Answered or not.", at_least=0)] = 0.0,
    confidence: Confidence = 0.95,
) -> Result:
    """The sample that a margin of error needs, the margin that a sample gives, or the sample that a budget buys.

    Give exactly one of `margin`, `n` and `budget`. The plan is for a share, unless `sd` is given.

    Method: the normal approximation, with the design effect and the finite population correction.

    Returns: values `n_exact` (for a margin), `n`, `margin` (at that n), `lower` and `upper` (for a share),
    `invitations` and `cost`.

    Reference: Cochran (1977), Sampling Techniques, 3rd edition, chapter 4.
    """
    if [margin, n, budget].count(None) != 2:
        raise InputError(None, "Give exactly one of the margin, the number of responses (n) and the budget.")
    if sd and proportion:
        raise InputError("sd", "is for a mean, and the expected proportion for a share. Give only one of them.")
    if margin and not sd and margin >= 1:
        raise InputError("margin", f"is {margin:g}. For a share give a fraction, such as 0.03 for 3 points.")
    population, share = population_size or math.inf, None if sd else proportion or 0.5
    if n and n > population:
        raise InputError("n", f"is {n:,}, more than the population of {population:,}.")
    spread = math.sqrt(share * (1 - share) / (1 - 1 / population)) if share else sd or 0
    unit_margin = -NormalDist().inv_cdf((1 - confidence) / 2) * math.sqrt(deff) * spread
    plan = _Plan(unit_margin, population, response_rate, fixed_cost, cost_per_complete, cost_per_invitation)
    exact = plan.size_for(margin) if margin else None
    size = n or (plan.most_affordable(budget) if budget else max(round_up(exact or 1), 1))
    reached = plan.margin(size)
    return Result(
        summary=_summary(plan, size, share, confidence),
        values={
            "n_exact": exact,
            "n": size,
            "margin": reached,
            "lower": share and max(share - reached, 0),
            "upper": share and min(share + reached, 1),
            "invitations": plan.invitations(size),
            "cost": plan.cost(size),
        },
        notes=_notes(plan, size, share, deff),
        draw=lambda: {"margin": _chart(plan, size, share)},
        headline=["n", "margin", "invitations", *(["cost"] if plan.cost(size) else [])],
        labels={"n": "Responses", "n_exact": "Responses, unrounded", "margin": "Margin of error"},
        percent=["margin", "lower", "upper"] if share else [],
    )


def _summary(plan: _Plan, n: int, share: float | None, confidence: float) -> str:
    margin = plan.margin(n)
    width = (
        f"{figure(margin * 100, 3)} points on a share of {percent(share)}"
        if share
        else f"{figure(margin, 3)} on the mean"
    )
    needs = [f"invite {plan.invitations(n):,}"] if plan.response_rate < 1 else []
    needs += [f"spend {figure(plan.cost(n), beside=0.1)}"] if plan.cost(n) else []
    return f"A sample of {n:,} gives a margin of ±{width}, at {figure(confidence * 100)}% confidence." + (
        f" Expect to {' and '.join(needs)}." if needs else ""
    )


def _notes(plan: _Plan, n: int, share: float | None, deff: float) -> list[str]:
    notes = []
    if plan.invitations(n) > plan.population:
        notes.append("At this response rate the plan needs more invitations than the population has members.")
    if share and n * min(share, 1 - share) / deff < 10:
        notes.append("Fewer than 10 are expected to give the rarer answer, so the margin is rough.")
    if deff == 1:
        notes.append("This assumes a simple random sample. Clusters and weights usually call for a larger one.")
    return [*notes, "The margin is for the whole sample. Subgroups, and changes between waves, have wider ones."]


def _chart(plan: _Plan, n: int, share: float | None) -> charts.Spec:
    rows = [(size, plan.margin(size), plan.cost(size)) for size in sizes_around(n, 1, plan.population)]
    y = (charts.share if share else charts.number)("margin", "Margin of error")
    tips = [charts.number("cost", "Cost")] if plan.cost(n) else []
    curve = pd.DataFrame(rows, columns=["n", "margin", "cost"])
    return size_chart("Margin of error by sample size", curve, n, "Responses", y, tips)
