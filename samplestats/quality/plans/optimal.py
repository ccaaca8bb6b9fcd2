"""The plan that inspects the fewest items while keeping both risks.

Priced risks give plans that are best for the risks they happen to have, which are seldom the ones asked for. They are
where the search starts.
"""

from dataclasses import dataclass

import numpy as np

from samplestats.core import progress
from samplestats.quality.limits import Limits
from samplestats.quality.plans.lattice import Lattice
from samplestats.quality.plans.pricing import Pricing
from samplestats.quality.plans.requirement import Requirement, allowed
from samplestats.quality.plans.search import Search
from samplestats.quality.plans.wald import item_by_item


@dataclass(frozen=True)
class Optimum:
    limits: Limits
    bound: float
    """The least mean number of items that any plan could need."""


def optimal_plan(wanted: Requirement, max_items: int, single: tuple[int, int]) -> Optimum | None:
    """The best plan found within `max_items`, given the single plan's sample size and acceptance number."""
    single_n, single_accept = single
    # Lots that outlast four single samples are too rare to change the mean.
    items = min(max_items, 4 * single_n + 20)
    # With little room beyond the single sample, the best plan waits for much stronger evidence.
    lattice = Lattice(wanted, items, margin=4 if items > 1.2 * single_n else 12)
    risks = np.array([allowed(wanted.alpha), allowed(wanted.beta)])
    with progress.stage(0, 0.6):
        pricing = Pricing(lattice, risks, single_n)
    with progress.stage(0.6, 1, "Fitting the limits to the risks"):
        search = Search(lattice, risks, pricing)
        if pricing.bound <= items:
            counts = np.arange(len(lattice.first))
            closing = single_n - (0 if wanted.sampling.counts_defects else single_accept - counts)
            opens = np.where(counts <= single_accept, 0, items + 1)
            search.run(lattice.tidy(np.array([opens, np.broadcast_to(closing, opens.shape)])))
    if search.best is not None:
        return Optimum(lattice.limits(search.best), pricing.bound)
    if single_n > max_items:
        return None
    return Optimum(_curtailed(wanted, single_n, single_accept), min(pricing.bound, single_n))


def _curtailed(wanted: Requirement, n: int, accept: int) -> Limits:
    """The single plan, stopped as soon as its verdict is certain."""
    left = np.arange(n)[::-1]
    certain = np.where(left > 0, -1, accept) if wanted.sampling.counts_defects else accept - left
    return item_by_item(certain, np.full(n, accept + 1), wanted.sampling)
