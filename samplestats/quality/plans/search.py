"""A best-first search that moves a plan's edges, a few at a time, to use up the risks allowed and no more."""

import heapq
from collections.abc import Iterator
from itertools import cycle

import numpy as np

from samplestats.core import progress
from samplestats.core.columns import Floats
from samplestats.quality.plans.lattice import Lattice, Moves
from samplestats.quality.plans.pricing import CLOSE_ENOUGH, Pricing
from samplestats.quality.plans.sampling import Counts

_WORK = 3000
_BEAM, _DEPTH, _OFFERS, _MOST_MOVES = 24, 4, 4, 400


class Search:
    def __init__(self, lattice: Lattice, risks: Floats, pricing: Pricing) -> None:
        self._lattice, self._risks, self._pricing = lattice, risks, pricing
        self._weights = np.array([1, *np.maximum(2 * pricing.prices, 0.3 * pricing.bound / risks)])
        """What an item, and an excess of each risk, counts against a plan."""
        self._waiting: dict[bytes, Counts] = {}
        self._queues: list[list[tuple[float, bytes]]] = [[], [], []]
        """These take turns: the least wasteful plans, those nearest to keeping the risks, and each new best."""
        self._seen: set[bytes] = set()
        self._visited: set[tuple[int, ...]] = set()
        self.best: Counts | None = None
        self._fewest = np.inf

    def run(self, single: Counts) -> None:
        for plan, figures in [*self._pricing.plans, (single, self._lattice.figures(single))]:
            self._record(plan, figures)
        done, turns = 0, cycle(self._queues)
        while self._waiting and done < self._rounds_due(self._fewest / self._pricing.bound):
            progress.report(1 - 0.1 ** (done / self._rounds_due(np.inf)))
            queue = next(turns)
            while queue and queue[0][1] not in self._waiting:
                heapq.heappop(queue)
            if queue:
                self._expand(self._waiting.pop(heapq.heappop(queue)[1]))
                done += 1

    def _rounds_due(self, gap: float) -> float:
        """The effort that a plan this far above the bound deserves. It is counted in work, so results repeat."""
        usual = _WORK / (self._lattice.sweep_cost + 10)
        if gap <= CLOSE_ENOUGH:
            return 0
        return max(usual / 5, 6) if gap < 1.01 else max(usual, 60)

    def _expand(self, plan: Counts) -> None:
        figures = self._lattice.figures(plan)
        self._record(plan, figures)
        moves = self._promising(self._lattice.moves(plan))
        kept, hope = None, self._fewest
        for chosen, predicted in self._combinations(moves, figures):
            offered = 0
            for at, cell in enumerate(self._cells(predicted)):
                if cell not in self._visited and offered < _OFFERS:
                    self._offer(self._moved(plan, moves, chosen[at]), predicted[at])
                    offered += 1
            items = np.where((predicted[:, 1:] <= self._risks).all(axis=1), predicted[:, 0], np.inf)
            if items.min() < hope:
                kept, hope = self._moved(plan, moves, chosen[items.argmin()]), items.min()
        if kept is not None:
            self._record(kept, self._lattice.figures(kept))

    def _promising(self, moves: Moves) -> Moves:
        """The moves that change something, and of very many, those that waste least for the risk they shift."""
        worth = np.abs(moves.effect) @ self._weights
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
        return np.asarray(figures[..., 0] + np.maximum(figures[..., 1:] - self._risks, 0) @ self._weights[1:])

    def _moved(self, plan: Counts, moves: Moves, chosen: Counts) -> Counts:
        moved = plan.copy()
        moved.flat[moves.edge[chosen]] = moves.item[chosen]
        return self._lattice.tidy(moved)

    def _cells(self, figures: Floats) -> list[tuple[int, ...]]:
        """Rounded figures. One plan to a cell keeps the search from dwelling on counts that hardly any lot reaches."""
        width = max(min(self._fewest, 1.5 * self._pricing.bound) - self._pricing.bound, 1e-9) / 40
        return list(map(tuple, (figures * self._weights // 2 ** np.floor(np.log2(width))).astype(int).tolist()))

    def _offer(self, plan: Counts, figures: Floats) -> bytes:
        self._visited.update(self._cells(figures[None]))
        if (key := self._lattice.reachable(plan).tobytes()) not in self._seen:
            self._seen.add(key)
            self._waiting[key] = plan
            merit, priced = self._merit(figures), figures[0] + self._pricing.prices @ (figures[1:] - self._risks)
            heapq.heappush(self._queues[0], (float(0.9 * priced + 0.1 * merit), key))
            heapq.heappush(self._queues[1], (float(merit), key))
        return key

    def _record(self, plan: Counts, figures: Floats) -> None:
        """Take note of a plan whose figures are exact."""
        key = self._offer(plan, figures)
        if figures[0] < self._fewest and (figures[1:] <= self._risks).all():
            self.best, self._fewest = plan, figures[0]
            self._queues[2][:] = [(0.0, key)]
