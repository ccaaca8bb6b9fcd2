"""The plan that inspects the fewest items while keeping both risks.

Priced risks give plans that are best for the risks they happen to have, which are seldom the ones asked for. From
those, a best-first search moves the plan's edges, a few at a time, to use up what is allowed and no more.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from samplestats.core import progress
from samplestats.core.columns import Floats
from samplestats.quality.limits import Limits
from samplestats.quality.plans.lattice import Lattice, Moves
from samplestats.quality.plans.pricing import Pricing, price_risks
from samplestats.quality.plans.requirement import Requirement, allowed
from samplestats.quality.plans.sampling import Counts
from samplestats.quality.plans.wald import item_by_item

_CLOSE_ENOUGH = 1.002
_WORK = 5000
_BEAM, _DEPTH, _OFFERS, _MOST_MOVES = 24, 4, 4, 400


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
        pricing = price_risks(lattice, risks, single_n)
    with progress.stage(0.6, 1, "Fitting the limits to the risks"):
        search = _Search(lattice, risks, pricing)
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


class _Search:
    def __init__(self, lattice: Lattice, risks: Floats, pricing: Pricing) -> None:
        self._lattice, self._risks, self._pricing = lattice, risks, pricing
        self._fines = np.maximum(2 * pricing.prices, 0.3 * pricing.bound / risks)
        self._queue: list[tuple[float, int, Counts]] = []
        self._seen: set[bytes] = set()
        self._order = count()
        self.best: Counts | None = None
        self._fewest = np.inf

    def run(self, single: Counts) -> None:
        for plan, figures in [*self._pricing.plans, (single, self._lattice.figures(single))]:
            self._record(plan, figures)
            self._offer(plan, float(self._merit(figures)))
        rounds = max(int(_WORK / (self._lattice.sweep_cost + 10)), 12)
        for done in range(4 * rounds):
            # The usual effort is stretched while no plan has been found, or a long one is still far from the bound.
            gap = self._fewest / self._pricing.bound
            if not self._queue or gap <= _CLOSE_ENOUGH or (done >= rounds and (gap < 1.015 or 400 > done > 100)):
                return
            progress.report(done / rounds)
            self._expand(heapq.heappop(self._queue)[2])

    def _expand(self, plan: Counts) -> None:
        figures = self._lattice.figures(plan)
        self._record(plan, figures)
        moves = self._promising(self._lattice.moves(plan))
        kept, hope = None, self._fewest
        for chosen, predicted in self._combinations(moves, figures):
            merit = self._merit(predicted)
            for at in np.argsort(merit)[:_OFFERS]:
                self._offer(self._moved(plan, moves, chosen[at]), float(merit[at]))
            items = np.where((predicted[:, 1:] <= self._risks).all(axis=1), predicted[:, 0], np.inf)
            if items.min() < hope:
                kept, hope = self._moved(plan, moves, chosen[items.argmin()]), items.min()
        if kept is not None:
            figures = self._lattice.figures(kept)
            self._record(kept, figures)
            self._offer(kept, float(self._merit(figures)))

    def _promising(self, moves: Moves) -> Moves:
        """The moves that change something, and of very many, those that waste least for the risk they shift."""
        worth = np.abs(moves.effect) @ np.concatenate([[1], self._fines])
        useful = np.flatnonzero(worth > 1e-7 * self._pricing.bound)
        waste = moves.effect[useful] @ np.concatenate([[1], self._pricing.prices]) / worth[useful]
        kept = useful[np.argsort(waste)[:_MOST_MOVES]]
        return Moves(moves.edge[kept], moves.item[kept], moves.effect[kept])

    def _combinations(self, moves: Moves, figures: Floats) -> Iterator[tuple[Counts, Floats]]:
        """The best sets of one, two, ... moves on different edges, with the figures if their effects simply add."""
        chosen, predicted = np.empty((1, 0), dtype=np.int64), figures[None]
        for _ in range(_DEPTH):
            free = (moves.edge[chosen][:, :, None] != moves.edge).all(axis=1)
            parent, move = np.nonzero(free)
            if not len(move):
                return
            predicted = predicted[parent] + moves.effect[move]
            merit = self._merit(predicted)
            keeping = np.where((predicted[:, 1:] <= self._risks).all(axis=1), merit, np.inf).argmin()
            near = np.argpartition(merit, min(4 * _BEAM, len(merit) - 1))[: 4 * _BEAM]
            # The same moves in another order have the same merit.
            distinct = np.unique(merit[near].round(9), return_index=True)[1]
            kept = np.append(near[distinct[:_BEAM]], keeping)
            chosen, predicted = np.column_stack([chosen[parent[kept]], move[kept]]), predicted[kept]
            yield chosen, predicted

    def _merit(self, figures: Floats) -> Floats:
        return np.asarray(figures[..., 0] + np.maximum(figures[..., 1:] - self._risks, 0) @ self._fines)

    def _moved(self, plan: Counts, moves: Moves, chosen: Counts) -> Counts:
        moved = plan.copy()
        moved.flat[moves.edge[chosen]] = moves.item[chosen]
        return self._lattice.tidy(moved)

    def _offer(self, plan: Counts, merit: float) -> None:
        if (key := self._lattice.reachable(plan).tobytes()) not in self._seen:
            self._seen.add(key)
            heapq.heappush(self._queue, (merit, next(self._order), plan))

    def _record(self, plan: Counts, figures: Floats) -> None:
        if figures[0] < self._fewest and (figures[1:] <= self._risks).all():
            self.best, self._fewest = plan, figures[0]
