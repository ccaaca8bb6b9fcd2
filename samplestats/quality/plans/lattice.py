"""The points (items, count) on which optimal plans are sought, and the three sweeps that the search makes over them.

A good item keeps a lot at its count, so a recursion along one count is a cumulative sum. The sweeps therefore loop over
counts, of which there are few, and treat all items at once. Chances are held relative to a lot of in-between quality,
and each count's stretch is multiplied by that lot's chance of a run of good items (`decay`), which is what turns the
recursion into a plain sum.

A plan is an array of two rows by count: the first item at which the count no longer rejects, and the item at which it
accepts. Both rows rise. A count that always rejects opens one item after it would accept.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from samplestats.core.columns import Floats
from samplestats.quality.limits import MOST_DEFECTS, Limits
from samplestats.quality.plans.requirement import Requirement
from samplestats.quality.plans.sampling import Counts, LogChance
from samplestats.quality.plans.wald import WaldLines, item_by_item

OPENS, ACCEPTS = 0, 1

# Steps by which an edge is tried out: every small one, then about 40% apart.
_STRIDES = np.unique(np.round(1.4 ** np.arange(36)).astype(np.int64))
_SHIFTS = np.concatenate([-_STRIDES[::-1], _STRIDES])
# What accepting adds to (mean items, supplier's risk, buyer's risk), per chance under a good and under a bad lot.
_ON_ACCEPT = np.array([[0.0, -1.0, 0.0], [0.0, 0.0, 1.0]])


@dataclass(frozen=True)
class Moves:
    """Changes to one edge of a plan, each with its exact effect on (mean items, supplier's risk, buyer's risk)."""

    edge: Counts
    """Positions in the flattened plan."""
    item: Counts
    effect: Floats


@dataclass(frozen=True)
class _Stretch:
    """The items at which one count can be undecided."""

    first: int
    last: int
    decay: Floats
    chances: Floats
    """Under a good and under a bad lot, by item, times `decay`."""
    cost: Floats


class _Neighbours:
    """The values at the last few counts swept, to be weighed by the chance of jumping that far with one item."""

    def __init__(self, jumps: Floats, items: int, width: int = 1) -> None:
        self._jumps, self._width = np.tile(jumps[::-1], 2), width
        self._values = np.zeros((len(jumps), (items + 2) * width))
        self._filled = [slice(0)] * len(jumps)
        self._slot = 0

    def add(self, first: int, values: Floats) -> None:
        slot = self._slot
        self._values[slot, self._filled[slot]] = 0
        self._filled[slot] = slice(first * self._width, first * self._width + values.size)
        self._values[slot, self._filled[slot]] = values.ravel()
        self._slot = (slot + 1) % len(self._filled)

    def weighed(self, first: int, last: int) -> Floats:
        depth = len(self._filled)
        values = self._values[:, first * self._width : (last + 1) * self._width]
        if depth == 1:
            return np.asarray(self._jumps[0] * values[0])
        return self._jumps[depth - self._slot : 2 * depth - self._slot] @ values


class Lattice:
    def __init__(self, wanted: Requirement, items: int, margin: float) -> None:
        """`margin` is how far past the risks' own log odds the evidence may go before a verdict is forced."""
        self._sampling, self.items = wanted.sampling, items
        good, bad = (self._sampling.log_chance(p, items) for p in (wanted.p1, wanted.p2))
        rate = WaldLines.of(wanted).slope
        counts = np.arange(min(self._most_counts(wanted, margin) + 1, MOST_DEFECTS))
        earliest = np.minimum(counts, 1) if self._sampling.counts_defects else counts
        first = _first_item_below(margin - math.log(wanted.alpha), good, bad, earliest, counts, items)
        last = _first_item_below(math.log(wanted.beta) - margin, good, bad, earliest, counts, items)
        kept = int(np.searchsorted(np.maximum.accumulate(first), items, "right"))
        self.first = np.maximum.accumulate(first[:kept])
        log_stay = -rate if self._sampling.counts_defects else math.log1p(-rate)
        # A stretch so long that its decay would leave the range of floats is cut short.
        last = np.minimum(last[:kept], np.minimum(self.first + 1 + int(1000 / -log_stay), items))
        self.last = np.maximum.accumulate(np.maximum(last, np.maximum(self.first, 1)))
        self._jumps = self._jump_chances(rate, wanted.p2, kept)
        log_step = math.log(rate) - (0 if self._sampling.counts_defects else log_stay)
        self._stretches = []
        for count, (start, end) in enumerate(zip(self.first.tolist(), self.last.tolist(), strict=True)):
            n, middle = np.arange(start, end + 1), (start + end) // 2
            log_chances = np.column_stack([good(n, count), bad(n, count)])
            chances = np.exp(log_chances - count * log_step - middle * log_stay)
            decay = np.exp((n - middle) * log_stay)
            self._stretches.append(_Stretch(start, end, decay, chances, chances.mean(axis=1)))

    @property
    def sweep_cost(self) -> float:
        """The work of one sweep, in units of one short stretch."""
        return sum(1 + len(stretch.cost) / 400 for stretch in self._stretches)

    def tidy(self, plan: Counts) -> Counts:
        """The nearest plan whose rows rise and stay on the lattice."""
        opens = np.maximum.accumulate(np.clip(plan[OPENS], self.first, self.last + 1))
        opens[0] = 0
        accepts = np.clip(np.maximum(plan[ACCEPTS], opens - 1), np.maximum(self.first, 1), self.last)
        return np.array([opens, np.maximum.accumulate(accepts)])

    def cheapest(self, prices: Floats) -> Counts:
        """The plan with the least mean items plus priced risks, by backward induction. Rejecting is the zero."""
        plan = np.array([self.last + 1, self.last])
        above = _Neighbours(self._jumps, self.items)
        on_accept = np.array([-prices[0], prices[1]])
        for count, stretch in reversed(list(enumerate(self._stretches))):
            going_on = stretch.cost + stretch.decay * above.weighed(stretch.first + 1, stretch.last + 1)
            to_end = going_on[::-1].cumsum()[::-1]
            stopping = stretch.chances @ on_accept - to_end
            value = to_end + np.minimum.accumulate(stopping[::-1])[::-1]
            opens = int((value < 0).argmax()) if count else 0
            if value[opens] < 0 or not count:
                earliest = opens if count else 1
                plan[:, count] = stretch.first + opens, stretch.first + earliest + stopping[earliest:].argmin()
            above.add(stretch.first, np.minimum(value, 0) / stretch.decay)
        return self.tidy(plan)

    def figures(self, plan: Counts) -> Floats:
        """Mean items, the supplier's risk and the buyer's risk."""
        items, accepted = 0.0, np.zeros(2)
        for stretch, opens, accepts, _, present in self._forward(plan):
            if opens <= accepts:
                items += float(present[:-1] @ stretch.cost[opens:accepts])
                accepted += present[-1] * stretch.chances[accepts]
        return np.array([items, 1 - accepted[0], accepted[1]])

    def moves(self, plan: Counts) -> Moves:
        """Ways to move one edge without passing the same edge of the counts beside it."""
        swept = list(self._forward(plan))
        lowest = np.maximum(np.column_stack([[0, 1], plan[:, :-1]]), self.first) - self.first
        highest = np.minimum(np.column_stack([plan[:, 1:], [self.items + 1] * 2]), [self.last + 1, self.last])
        highest -= self.first
        above = _Neighbours(self._jumps, self.items, width=3)
        found = []
        for count, (stretch, opens, accepts, arriving, _) in reversed(list(enumerate(swept))):
            going_on = above.weighed(stretch.first + 1, stretch.last + 1).reshape(-1, 3) * stretch.decay[:, None]
            going_on[:, 0] += stretch.cost
            stopping = stretch.chances @ _ON_ACCEPT
            value = np.concatenate([going_on[:accepts], stopping[accepts : accepts + 1]])[::-1].cumsum(axis=0)[::-1]
            above.add(stretch.first + opens, value[opens:] / stretch.decay[opens : accepts + 1, None])
            if count:
                by_opening = np.zeros((accepts + 2, 3))
                by_opening[:-1] = (arriving[: accepts + 1, None] * value)[::-1].cumsum(axis=0)[::-1]
                to = _tries(opens, lowest[OPENS, count], min(highest[OPENS, count], accepts + 1))
                found.append((count, stretch.first + to, by_opening[to] - by_opening[opens]))
            if opens <= accepts:
                present = arriving[opens:].cumsum()[:, None]
                spent = present * going_on[opens:]
                by_accepting = present * stopping[opens:]
                by_accepting[1:] += spent[:-1].cumsum(axis=0)
                to = _tries(accepts, max(lowest[ACCEPTS, count], opens), highest[ACCEPTS, count])
                effect = by_accepting[to - opens] - by_accepting[accepts - opens]
                found.append((plan.shape[1] + count, stretch.first + to, effect))
        edges, items, effects = zip(*found, strict=True)
        return Moves(np.repeat(edges, [len(to) for to in items]), np.concatenate(items), np.concatenate(effects))

    def reachable(self, plan: Counts) -> Counts:
        """The plan without the counts that no undecided lot arrives at."""
        closed = plan[OPENS, 1:] > plan[ACCEPTS, :-1]
        return plan[:, : 1 + int(np.append(closed, True).argmax())]

    def limits(self, plan: Counts) -> Limits:
        opens, accepts = self.reachable(plan)
        n = np.arange(1, accepts[-1] + 1)
        return item_by_item(
            np.searchsorted(accepts, n, "right") - 1, np.searchsorted(opens, n, "right"), self._sampling
        )

    def _forward(self, plan: Counts) -> Iterator[tuple[_Stretch, int, int, Floats, Floats]]:
        """By count: its edges within its stretch, the lots arriving at each item, and those present between the edges.

        It ends with the first count that always rejects.
        """
        below = _Neighbours(self._jumps, self.items)
        for stretch, (opens, accepts) in zip(self._stretches, (plan - self.first).T.tolist(), strict=True):
            arriving = below.weighed(stretch.first, stretch.last)
            if stretch.first == 0:
                arriving[0] = 1
            arriving /= stretch.decay
            present = arriving[opens : accepts + 1].cumsum()
            yield stretch, opens, accepts, arriving, present
            if opens > accepts:
                return
            below.add(stretch.first + opens + 1, present[:-1] * stretch.decay[opens:accepts])

    def _most_counts(self, wanted: Requirement, margin: float) -> int:
        if size := self._sampling.finite_lot:
            return min(round(wanted.p1 * size), self.items)
        per_defect = math.log(wanted.p2 / wanted.p1)
        most = math.ceil(WaldLines.of(wanted).slope * self.items + (margin - math.log(wanted.alpha)) / per_defect)
        return most if self._sampling.counts_defects else min(most, self.items)

    def _jump_chances(self, rate: float, worst: float, counts: int) -> Floats:
        """The in-between lot's chance that one item adds 1, 2, ... for as far as even a bad lot can jump."""
        if not self._sampling.counts_defects:
            return np.array([rate])
        sizes = np.arange(1, counts + 1)
        likely = (sizes <= worst + 1) | (sizes * math.log(worst) - worst - gammaln(sizes + 1) > -40)
        return np.asarray(np.exp(sizes * math.log(rate) - rate - gammaln(sizes + 1))[likely])


def _tries(now: int, lowest: int, highest: int) -> Counts:
    to = now + _SHIFTS
    return to[(to >= lowest) & (to <= highest)]


def _first_item_below(
    level: float, good: LogChance, bad: LogChance, start: Counts, counts: Counts, items: int
) -> Counts:
    """By count, the first item at which the log likelihood ratio is down to `level`, or one past the last item."""
    low, high = start.copy(), np.full(len(counts), items + 1)
    while (low < high).any():
        middle = np.minimum((low + high) // 2, items)
        below = bad(middle, counts) - good(middle, counts) <= level
        low, high = np.where(below, low, middle + 1), np.where(below, middle, high)
    return high
