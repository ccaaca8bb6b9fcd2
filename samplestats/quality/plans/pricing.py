"""The Lagrangian dual of the design problem: a price on each risk, and the bound that no plan can beat."""

from dataclasses import dataclass

import numpy as np

from samplestats.core import progress
from samplestats.core.columns import Floats
from samplestats.quality.plans.lattice import Lattice
from samplestats.quality.plans.sampling import Counts

_ROUNDS = 60
_SCALING_ROUNDS = 5
_CLOSE_ENOUGH = 2e-4


@dataclass(frozen=True)
class Pricing:
    prices: Floats
    bound: float
    """No plan that keeps both risks inspects fewer items on average, even one that may toss coins."""
    plans: list[tuple[Counts, Floats]]
    """The plans met on the way, with their figures."""


def price_risks(lattice: Lattice, risks: Floats, single_n: int) -> Pricing:
    """Scale each price by how far its risk is missed, then close in with cutting planes inside a trust region."""
    prices = best = 0.2 * single_n / risks
    bound, plans = -np.inf, []
    for done in range(_ROUNDS):
        progress.report(done / 25, "Pricing the two risks")
        plan = lattice.cheapest(prices)
        figures = lattice.figures(plan)
        plans.append((plan, figures))
        if (value := figures[0] + prices @ (figures[1:] - risks)) > bound:
            best, bound = prices, value
        if bound > lattice.items:
            break
        if done < _SCALING_ROUNDS:
            prices = prices * np.clip(figures[1:] / risks, 0.25, 4)
            continue
        prices, hope = _most_hopeful(np.array([figures for _, figures in plans]), risks, best)
        if hope - bound <= _CLOSE_ENOUGH * abs(bound):
            break
    return Pricing(best, float(bound), plans)


def _most_hopeful(figures: Floats, risks: Floats, centre: Floats) -> tuple[Floats, float]:
    """The prices near `centre` at which the plans known so far leave the highest bound possible, and that bound."""
    from scipy.optimize import linprog

    slopes = (figures[:, 1:] - risks) * centre
    found = linprog(
        [0, 0, -1],
        A_ub=np.column_stack([-slopes, np.ones(len(figures))]),
        b_ub=figures[:, 0],
        bounds=[(0.4, 2.5), (0.4, 2.5), (None, None)],
    )
    return centre * found.x[:2], -found.fun
