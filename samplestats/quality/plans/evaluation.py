"""The exact behaviour of any table of limits.

Given the count after n items, every order of them is as likely at one quality as at another. So one pass through the
table finds the share of orders that arrive at each point undecided, and each quality is then a weighted sum.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from samplestats.core import progress
from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.quality.limits import Limits
from samplestats.quality.plans.sampling import Counts, LogChance, Sampling

MOST_POINTS = 10_000_000
_MOST_STEPS = 500_000_000


class Performance(NamedTuple):
    p_accept: float
    asn: float
    aoq: float
    ati: float | None


@dataclass(frozen=True)
class _Points:
    """Points (items, count) of a plan, with the log of the number of undecided orders that reach each."""

    row: Counts
    n: Counts
    count: Counts
    log_orders: Floats

    def chances(self, chance: LogChance) -> Floats:
        return np.exp(self.log_orders + chance(self.n, self.count))


class Evaluation:
    def __init__(self, limits: Limits, sampling: Sampling) -> None:
        if sampling.finite_lot and limits.longest_run > sampling.finite_lot:
            raise InputError("lot_size", f"is below the {limits.longest_run:,} items that these limits can call for.")
        self._sampling = sampling
        self._items = np.array([row.n for row in limits.rows])
        self._can_reject = np.array([row.reject is not None for row in limits.rows])
        accepted, going_on = _walk(limits, sampling)
        self._accepted, self._going_on = self._points(accepted), self._points(going_on)

    def at(self, p: float) -> Performance:
        size = self._sampling.lot_size
        chance = self._sampling.log_chance(p, int(self._items[-1]))
        accepted = self._accepted.chances(chance)
        p_accept = min(float(accepted.sum()), 1.0)
        asn = float(self._items[0] + np.diff(self._items) @ self._undecided(chance, accepted)[:-1])
        if size is None:
            return Performance(p_accept, asn, p * p_accept, None)
        inspected = np.minimum(self._accepted.n, size)
        missed = round(p * size) - self._accepted.count if self._sampling.finite_lot else p * (size - inspected)
        return Performance(
            p_accept, asn, float(accepted @ missed) / size, float(accepted @ inspected) + size * (1 - p_accept)
        )

    def _undecided(self, chance: LogChance, accepted: Floats) -> Floats:
        """The chance of going on past each row.

        A row without a rejection number lets through counts too high to have been tracked, so the figure there is
        carried on from the last row that had one, less what has been accepted since.
        """
        rows = len(self._items)
        tracked = np.bincount(self._going_on.row, self._going_on.chances(chance), rows)
        gone = np.cumsum(np.bincount(self._accepted.row, accepted, rows))
        last_known = np.maximum.accumulate(np.where(self._can_reject, np.arange(rows), -1))
        return np.asarray(np.where(last_known >= 0, (tracked + gone)[last_known], 1.0) - gone)

    def _points(self, stretches: list[tuple[int, int, Floats]]) -> _Points:
        sizes = np.array([len(shares) for _, _, shares in stretches], dtype=np.int64)
        row = np.repeat(np.array([row for row, _, _ in stretches], dtype=np.int64), sizes)
        firsts = np.array([first for _, first, _ in stretches], dtype=np.int64)
        count = np.arange(sizes.sum()) + np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes)
        shares = np.concatenate([np.empty(0), *(shares for _, _, shares in stretches)])
        reached = shares > 0
        row, count = row[reached], count[reached]
        n = self._items[row]
        return _Points(row, n, count, np.log(shares[reached]) + self._sampling.log_orders(n, count))


def quality_accepted(limits: Limits, sampling: Sampling, chance: float) -> float | None:
    """The quality that is accepted with this chance."""
    from scipy.optimize import brentq

    plan = Evaluation(limits, sampling)
    worst = 20.0 + 2 * max(row.accept or 0 for row in limits.rows) if sampling.counts_defects else 1 - 1e-9
    if plan.at(worst).p_accept >= chance:
        return None
    return float(brentq(lambda quality: plan.at(quality).p_accept - chance, 0, worst))


def _walk(limits: Limits, sampling: Sampling) -> tuple[list[tuple[int, int, Floats]], list[tuple[int, int, Floats]]]:
    """Where lots are accepted and where they go on, as (row, first count, share of orders at each count from it)."""
    ceiling = max(max(row.reject or 0, (row.accept or 0) + 1) for row in limits.rows)
    log_factorial = gammaln(np.arange(max(limits.longest_run, ceiling) + 2) + 1.0)
    accepted, going_on = [], []
    shares, first, drawn, points, steps = np.ones(1), 0, 0, 0, 0
    for index, row in enumerate(limits.rows):
        end = row.reject or ceiling
        if not sampling.counts_defects:
            end = min(end, first + len(shares) + row.n - drawn)
        if end <= first or not len(shares):
            break
        if row.n == drawn + 1 and not sampling.counts_defects:
            shares = _one_item(shares, first, row.n)[: end - first]
        else:
            steps += len(shares) * (end - first)
            shares = _many_items(shares, np.arange(first, end), drawn, row.n, sampling, log_factorial)
        if row.accept is not None and row.accept >= first:
            passed = row.accept + 1 - first
            accepted.append((index, first, shares[:passed]))
            shares, first = shares[passed:], first + passed
        going_on.append((index, first, shares))
        drawn, points = row.n, points + len(shares)
        if points > MOST_POINTS or steps > _MOST_STEPS:
            raise InputError("limits", "leave too many counts undecided to work through. Use a shorter plan.")
        if index % 2000 == 1999:
            progress.report(index / len(limits.rows), "Working out the exact risks")
    return accepted, going_on


def _one_item(shares: Floats, first: int, n: int) -> Floats:
    """Of the orders with d defectives in n items, d/n end with a defective."""
    ends_defective = np.arange(first, first + len(shares) + 1) / n
    after = np.zeros(len(shares) + 1)
    after[:-1] = shares * (1 - ends_defective[:-1])
    after[1:] += shares * ends_defective[1:]
    return after


def _many_items(shares: Floats, counts: Counts, drawn: int, n: int, sampling: Sampling, factorial: Floats) -> Floats:
    """Weigh each earlier count by its chance given the later one, which is binomial or hypergeometric."""
    if drawn == 0:
        return np.ones(len(counts))
    after = np.zeros(len(counts))
    block = 256
    for start in range(0, len(shares), block):
        part = shares[start : start + block]
        before = counts[0] + start + np.arange(len(part))[:, None]
        added = counts - before
        possible = added >= 0 if sampling.counts_defects else (added >= 0) & (added <= n - drawn)
        added = added * possible
        log_chance = factorial[counts] - factorial[before] - factorial[added]
        if sampling.counts_defects:
            log_chance += before * np.log(drawn / n) + added * np.log1p(-drawn / n)
        else:
            log_chance += factorial[n - counts] - factorial[drawn - before] - factorial[n - drawn - added]
            log_chance += factorial[drawn] + factorial[n - drawn] - factorial[n]
        after += part @ np.exp(np.where(possible, log_chance, -np.inf))
    return after
