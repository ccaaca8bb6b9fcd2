"""Slow and plain ways to work out plans, which share nothing with the library's."""

import math
from collections import defaultdict
from functools import cache

import numpy as np


@cache
def poisson_steps(p, most):
    """The last entry holds the whole tail."""
    chances = [
        chance for k in range(min(most, 60)) if (chance := math.exp(-p) * p**k / math.factorial(k)) > 1e-20 or k < p
    ]
    return [*enumerate(chances), (most, max(1 - sum(chances), 0))]


def steps(model, p, n, count, lot_size, most):
    """(added defects, chance) for the item after the first `n`."""
    if model == "poisson":
        return poisson_steps(p, most)
    if model == "hypergeometric":
        p = (round(p * lot_size) - count) / (lot_size - n)
    return [(added, chance) for added, chance in ((0, 1 - p), (1, p)) if chance > 0]


def walk(rows, p, model="binomial", lot_size=None):
    """The chance of acceptance and the mean number of items, item by item."""
    by_item = {row["n"]: row for row in rows}
    most = max(row["reject"] or 0 for row in rows) + max(row["accept"] or 0 for row in rows) + 1
    undecided, accepted, items = {0: 1.0}, 0.0, 0.0
    for n in range(max(by_item)):
        items += sum(undecided.values())
        after = defaultdict(float)
        for count, mass in undecided.items():
            for added, chance in steps(model, p, n, count, lot_size, most):
                after[min(count + added, most) if model == "poisson" else count + added] += mass * chance
        row = by_item.get(n + 1, {"accept": None, "reject": None})
        low = -1 if row["accept"] is None else row["accept"]
        accepted += sum(mass for count, mass in after.items() if count <= low)
        undecided = {count: mass for count, mass in after.items() if low < count < (row["reject"] or math.inf)}
    assert not undecided
    return accepted, items


def priced_minimum(p1, p2, prices, items):
    """The least of mean items plus priced risks over every binomial plan, by induction over the whole triangle."""
    later = None
    for n in range(items, -1, -1):
        count = np.arange(n + 1)
        good, bad = (p**count * (1 - p) ** (n - count) for p in (p1, p2))
        value = np.minimum(prices[0] * good, prices[1] * bad)
        later = value if later is None else np.minimum(value, (good + bad) / 2 + later[:-1] + later[1:])
    return later[0]
