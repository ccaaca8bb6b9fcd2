from bisect import bisect_left
from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core import charts
from samplestats.core.columns import Floats
from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Kind, Mapping, Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.surveys.planning.rounding import NOISE, round_down

_STRATUM = Kind("Stratum")
_MOST_STRATA = 10_000
_MOST_DRAWN = 30
_EXAMPLE = {
    "allocation": "neyman",
    "n": 400,
    "sizes": {"Small firms": 8200, "Medium firms": 1400, "Large firms": 160},
    "sds": {"Small firms": 5, "Medium firms": 22, "Large firms": 140},
}


@method(title="Allocate a sample", question="How should I spread the sample over strata?", example=Example(_EXAMPLE))
def allocate_sample(
    *,
    sizes: Annotated[
        dict[str, int],
        Mapping(
            "Population sizes",
            "How many the population has in each stratum.",
            key=_STRATUM,
            value=Number("Size", at_least=1, at_most=1e11),
        ),
    ],
    allocation: Annotated[
        str,
        Choice(
            "Allocation",
            "Sampling more where answers vary most, and cost least, gives the most precise overall mean.",
            options={
                "proportional": "In proportion to size",
                "neyman": "By size and spread (Neyman)",
                "optimal": "By size, spread and cost",
            },
        ),
    ] = "proportional",
    n: Annotated[int | None, Number("Sample size", "The total to spread. Give this or the budget.", at_least=1)] = None,
    budget: Annotated[float | None, Number("Budget", "The total to spend on the sample.", above=0)] = None,
    sds: Annotated[
        dict[str, float] | None,
        Mapping(
            "Standard deviations",
            "How much the main measure varies within each stratum. A rough guess serves.",
            key=_STRATUM,
            value=Number("Standard deviation", at_least=0, below=1e100),
        ),
    ] = None,
    costs: Annotated[
        dict[str, float] | None,
        Mapping(
            "Costs",
            "What one response costs in each stratum.",
            key=_STRATUM,
            value=Number("Cost", above=0, below=1e100),
        ),
    ] = None,
    minimum: Annotated[
        int,
        Number("Least per stratum", "A stratum needs 2 for a standard error.", at_least=0, at_most=1e11, advanced=True),
    ] = 2,
) -> Result:
    """How many to sample in each stratum, for a fixed total or a fixed budget.

    Method: each stratum gets a common multiple of its size, its size times its standard deviation (Neyman), or that
    over the root of its cost (optimal), held between `minimum` and its whole population. A total is rounded by
    largest remainders, and a budget downwards.

    Returns: values `n`, `cost` and `se` (of the stratified mean, with the population correction); table `allocation`
    (`stratum`, `size`, `n_exact`, `n`, `weight`).

    Reference: Cochran (1977), Sampling Techniques, 3rd edition, chapter 5.
    """
    if not 0 < len(sizes) <= _MOST_STRATA:
        raise InputError("sizes", f"has {len(sizes):,} strata. Give 1 to {_MOST_STRATA:,}.")
    if (n is None) == (budget is None):
        raise InputError(None, "Give either the sample size (n) or the budget.")
    size = np.array(list(sizes.values()), dtype=np.float64)
    sd = _per_stratum("sds", sds, sizes, needed=allocation != "proportional")
    cost = _per_stratum("costs", costs, sizes, needed=allocation == "optimal" or budget is not None)
    measure, least = _measure(allocation, size, sd, cost), np.minimum(minimum, size)
    if n is not None:
        exact, whole = _spread_total(n, measure, least, size)
    else:
        assert budget is not None
        exact, whole = _spread_budget(budget, cost, measure, least, size)
    table = pd.DataFrame(
        {"stratum": list(sizes), "size": list(sizes.values()), "n_exact": exact, "n": whole.astype(int)}
    )
    table["weight"] = table["size"] / table["n"].where(table["n"] > 0)
    se = np.linalg.norm(size / size.sum() * sd * np.sqrt(1 / whole - 1 / size)) if sds and whole.all() else None
    total_cost = float(whole @ cost) if costs else None
    return Result(
        summary=_summary(table, None if se is None else float(se), total_cost),
        values={"n": int(whole.sum()), "cost": total_cost, "se": se},
        tables={"allocation": table},
        notes=_notes(table, allocation),
        draw=lambda: {"allocation": _chart(table)},
        headline=["n", "se", "cost"],
        labels={"n": "Sample", "n_exact": "Sample, unrounded", "size": "Population", "weight": "Base weight"},
    )


def _per_stratum(parameter: str, given: dict[str, float] | None, sizes: dict[str, int], *, needed: bool) -> Floats:
    if not given:
        if needed:
            raise InputError(parameter, "are needed for this allocation. Give one for each stratum.")
        return np.ones(len(sizes))
    for stratum in (*sizes, *given):
        if stratum not in given:
            raise InputError(parameter, f'have no number for "{stratum}". Give one for each stratum.')
        if stratum not in sizes:
            raise InputError(parameter, f'name "{stratum}", which has no population size.')
    return np.array([given[stratum] for stratum in sizes])


def _measure(allocation: str, size: Floats, sd: Floats, cost: Floats) -> Floats:
    if allocation == "proportional":
        return size
    # A stratum that does not vary gets more than its minimum only once all the others are sampled whole.
    neyman = size * np.maximum(sd / (sd.max() or 1), 1e-30)
    return neyman if allocation == "neyman" else neyman / np.sqrt(cost)


def _fill(amount: float, price: Floats, measure: Floats, least: Floats, most: Floats) -> Floats:
    """The clipped multiple of `measure` that uses up `amount`. What it uses is linear between the clipping points."""

    def used(multiple: float) -> float:
        return float(np.clip(multiple * measure, least, most) @ price)

    points = np.unique(np.concatenate([least / measure, most / measure])).tolist()
    at = bisect_left(points, amount, key=used)
    around = points[max(at - 1, 0) : at + 1]
    return np.clip(float(np.interp(amount, [used(point) for point in around], around)) * measure, least, most)


def _spread_total(n: int, measure: Floats, least: Floats, size: Floats) -> tuple[Floats, Floats]:
    if n < int(least.sum()):
        raise InputError("n", f"is {n:,}, but the minimum in each stratum takes {least.sum():,.0f}. Raise it.")
    if n > int(size.sum()):
        raise InputError("n", f"is {n:,}, more than the population of {size.sum():,.0f}.")
    exact = _fill(n, np.ones_like(size), measure, least, size)
    whole = _rounded_down(exact)
    whole[np.argsort((whole - exact).round(9), kind="stable")[: n - int(whole.sum())]] += 1
    return exact, whole


def _spread_budget(budget: float, cost: Floats, measure: Floats, least: Floats, size: Floats) -> tuple[Floats, Floats]:
    if budget * (1 + NOISE) < (floor := float(least @ cost)):
        raise InputError("budget", f"is too small: the minimum in each stratum costs {figure(floor, 8)}.")
    exact = _fill(budget, cost, measure, least, size)
    if not (whole := _rounded_down(exact)).any():
        raise InputError("budget", "is too small to sample anyone.")
    return exact, whole


def _rounded_down(exact: Floats) -> Floats:
    return np.array([round_down(value) for value in exact], dtype=np.float64)


def _summary(table: pd.DataFrame, se: float | None, cost: float | None) -> str:
    largest, total = table.nlargest(3, "n"), table["n"].sum()
    parts = ", ".join(f"{n:,} from {stratum}" for stratum, n in zip(largest["stratum"], largest["n"], strict=True))
    rest = f" and {total - largest['n'].sum():,} from the rest" if len(table) > 3 else ""
    summary = f"Sample {total:,} ({percent(total / table['size'].sum())} of the population): {parts}{rest}."
    if se is not None:
        summary += f" The mean will have a standard error of {figure(se, 3)}."
    return summary if cost is None else f"{summary} It costs {figure(cost, beside=0.1)}."


def _notes(table: pd.DataFrame, allocation: str) -> list[str]:
    notes = []
    if (whole := table["n"] == table["size"]).any():
        notes.append(
            f"Sampled whole: {', '.join(table['stratum'][whole].head(10))}{', …' if whole.sum() > 10 else '.'}"
        )
    if ((table["n"] < 2) & ~whole).any():
        notes.append("A stratum with fewer than 2 gives no standard error, and one with none is not represented.")
    if allocation != "proportional":
        notes.append("Strata are sampled at different rates, so analyse the results with the base weights.")
    return [*notes, "These are completed responses. Invite more to allow for those who do not respond."]


def _chart(table: pd.DataFrame) -> charts.Spec:
    shares = table[["size", "n"]].set_axis(["Population", "Sample"], axis=1)
    shown = (shares / shares.sum()).assign(stratum=table["stratum"]).nlargest(_MOST_DRAWN, "Sample")
    whose = charts.category("whose", "Share of", ["Population", "Sample"])
    bars = charts.layer(
        "bar",
        x=charts.share("share", "Share"),
        y=charts.category("stratum", "Stratum"),
        yOffset=whose,
        color=whose | {"scale": {"range": [charts.MUTED, charts.ACCENT]}},
    )
    title = "Sample beside population" + (f" (largest {_MOST_DRAWN} strata)" if len(table) > _MOST_DRAWN else "")
    data = shown.melt("stratum", var_name="whose", value_name="share")
    return charts.chart(title, bars, data=data, height=max(40 * len(shown), 80))
