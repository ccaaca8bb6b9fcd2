"""The Lagrangian dual of the design problem: a price on each risk, and the bound that no plan can beat."""

import numpy as np

from samplestats.core import progress
from samplestats.core.columns import Floats
from samplestats.quality.plans.lattice import Lattice
from samplestats.quality.plans.sampling import Counts

CLOSE_ENOUGH = 1.002
"""A plan this near the bound ends the search."""

_SCALING_ROUNDS, _CUTTING_ROUNDS = 8, 50


class Pricing:
    def __init__(self, lattice: Lattice, risks: Floats, single_n: int) -> None:
        self._lattice, self._risks = lattice, risks
        self.prices = 0.2 * single_n / risks
        self.bound = -np.inf
        """No plan that keeps both risks inspects fewer items on average, even one that may toss coins."""
        self.plans: list[tuple[Counts, Floats]] = []
        """The plans met on the way, with their figures."""
        self._fewest = np.inf
        self._scale(np.full(_SCALING_ROUNDS, 0.9985))
        self._cut()
        # A long plan's single steps are too small to mend a risk, so the search needs a start that keeps both.
        self._scale(1 - 0.002 * 1.6 ** np.arange(_SCALING_ROUNDS), enough=1.01)

    def _scale(self, aims: Floats, enough: float = CLOSE_ENOUGH) -> None:
        """Scale each price by how far its risk is from the aim. A risk falls roughly as its price rises."""
        prices = self.prices
        for aim in aims:
            if self._settled(enough):
                return
            prices = prices * np.clip(self._try(prices)[1:] / (aim * self._risks), 0.25, 4)

    def _cut(self) -> None:
        """Close in on the best prices by cutting planes, which cope with the jumps in a short plan's risks."""
        for _ in range(_CUTTING_ROUNDS):
            if self._settled(CLOSE_ENOUGH):
                return
            prices, hope = self._most_hopeful()
            if hope - self.bound <= 2e-4 * abs(self.bound):
                return
            self._try(prices)

    def _settled(self, enough: float) -> bool:
        return self.bound > self._lattice.items or self._fewest <= enough * self.bound

    def _try(self, prices: Floats) -> Floats:
        progress.report(1 - 0.85 ** len(self.plans), "Pricing the two risks")
        plan = self._lattice.cheapest(prices)
        figures = self._lattice.figures(plan)
        self.plans.append((plan, figures))
        if (value := float(figures[0] + prices @ (figures[1:] - self._risks))) > self.bound:
            self.prices, self.bound = prices, value
        if (figures[1:] <= self._risks).all():
            self._fewest = min(self._fewest, figures[0])
        return figures

    def _most_hopeful(self) -> tuple[Floats, float]:
        """The nearby prices at which the known plans leave room for the highest bound, and that bound."""
        from scipy.optimize import linprog

        figures = np.array([figures for _, figures in self.plans])
        slopes = (figures[:, 1:] - self._risks) * self.prices
        found = linprog(
            [0, 0, -1],
            A_ub=np.column_stack([-slopes, np.ones(len(figures))]),
            b_ub=figures[:, 0],
            bounds=[(0.4, 2.5), (0.4, 2.5), (None, None)],
        )
        return self.prices * found.x[:2], -found.fun
