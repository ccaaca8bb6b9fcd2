"""A sequential plan from a requirement, within the sizes that can be worked out."""

import math
from dataclasses import asdict, dataclass

from samplestats.core.errors import InputError
from samplestats.quality.limits import MOST_DEFECTS, Limits
from samplestats.quality.plans.optimal import optimal_plan
from samplestats.quality.plans.requirement import Requirement
from samplestats.quality.plans.single import smallest_single
from samplestats.quality.plans.wald import WaldLines

MOST_SINGLE_ITEMS = 100_000
MOST_ITEMS_TIMES_DEFECTS = 20_000_000


@dataclass(frozen=True)
class Design:
    limits: Limits
    single_n: int
    values: dict[str, float]
    """What describes this kind of boundary: Wald's lines, or the bound on an optimal plan."""


def design_sequential(wanted: Requirement, boundaries: str, max_items: int | None) -> Design:
    single_n, single_accept = smallest_single(wanted)
    if single_n > MOST_SINGLE_ITEMS or single_n * single_accept > MOST_ITEMS_TIMES_DEFECTS:
        raise InputError(
            "p2",
            f"calls for a single sample of {single_n:,} items that accepts up to {single_accept:,}. Sequential plans "
            f"go up to {MOST_SINGLE_ITEMS:,} such items, and {MOST_ITEMS_TIMES_DEFECTS:,} for the two numbers "
            "multiplied. Move the quality levels apart, allow larger risks or use the single plan.",
        )
    items = max_items or math.ceil(1.5 * single_n)
    items = min(items, wanted.sampling.lot_size or items)
    if boundaries == "wald":
        lines = WaldLines.of(wanted)
        if lines.slope * items >= MOST_DEFECTS:
            raise InputError("max_items", f"lets the count pass {MOST_DEFECTS:,}. Give a smaller number.")
        return Design(lines.limits(items, wanted.sampling), single_n, asdict(lines))
    if optimum := optimal_plan(wanted, items, (single_n, single_accept)):
        return Design(optimum.limits, single_n, {"asn_bound": optimum.bound})
    if items == wanted.sampling.lot_size:
        raise InputError(
            "max_items",
            f"cannot pass the lot's {items:,} items, and no plan that short was found to keep both risks. "
            "Plan for the exact lot (the hypergeometric model), or inspect every item.",
        )
    raise InputError(
        "max_items", f"is {items:,}, and no plan that short was found to keep both risks. Allow {single_n:,} or more."
    )
