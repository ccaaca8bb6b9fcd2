"""A lot's defect rate, free of the bias that stopping early puts into defects over items.

The first item is an unbiased estimate under any stopping rule. Girshick, Mosteller and Savage (1946) average it over
every order of the items found that would have gone on as long. That needs only that all orders are equally likely,
so it holds for large lots, finite lots and counts of defects, and for several plans at work on the same items.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from samplestats.core.columns import Floats
from samplestats.quality.limits import Limits

_MOST_STEPS = 5_000_000


class Finding(NamedTuple):
    """What one item showed."""

    counts: tuple[int, ...]
    """What it added to each plan's count."""
    defects: int
    critical: bool = False
    """Whether it ended the inspection, whatever the plans said."""


class LotRate(NamedTuple):
    defective: float
    """The share of the lot's items that have a defect."""
    defects: float
    """Per item."""


def fraction_defective(limits: Limits, n: int, defective: int) -> float:
    """For a lot that one plan for defectives stopped after `n` items."""
    return _rate([limits], {Finding((0,), 0): n - defective, Finding((1,), 1): defective}).defective


def lot_rate(plans: Sequence[Limits], items: Sequence[Finding]) -> LotRate:
    """From a lot's items in order, up to the first verdict of any plan or the first critical defect."""
    # A critical item can only have come last, so it is not among those whose order is free.
    free = list(items[:-1] if items[-1].critical and len(items) > 1 else items)
    # Holding later items in place too costs precision and adds no bias.
    while _can_stop_before(plans, len(free)) and _steps(Counter(free)) > _MOST_STEPS:
        free = free[: len(free) * 3 // 4]
    return _rate(plans, Counter(free))


def _can_stop_before(plans: Sequence[Limits], n: int) -> bool:
    return any(plan.rows[0].n < n for plan in plans)


def _steps(found: Counter[Finding]) -> int:
    return found.total() * math.prod(sorted(number + 1 for number in found.values())[:-1])


def _rate(plans: Sequence[Limits], found: Mapping[Finding, int]) -> LotRate:
    kinds = sorted((kind for kind in found if found[kind]), key=lambda kind: -found[kind])
    numbers = [found[kind] for kind in kinds]
    first = np.array(numbers, float)
    if len(kinds) > 1 and _can_stop_before(plans, sum(numbers)):
        lasting = _lasting(plans, kinds, numbers)
        # No order lasts if a record was not made by this plan. All that is known then is the plain rate.
        first = first * lasting if lasting.any() else first
    defects = np.array([kind.defects for kind in kinds])
    return LotRate(min(float(first @ (defects > 0) / first.sum()), 1.0), float(first @ defects / first.sum()))


def _lasting(plans: Sequence[Limits], kinds: list[Finding], numbers: list[int]) -> Floats:
    """For each kind of first item, in proportion, the chance that a random order of the rest meets no earlier verdict.

    It works back from the last item. A state is the number drawn of each kind but the commonest, which is the rest.
    """
    drawn = np.indices([number + 1 for number in numbers[1:]])
    others, counts = drawn.sum(axis=0), np.array([kind.counts for kind in kinds])
    beyond_commonest = np.tensordot((counts[1:] - counts[0]).T, drawn, 1)
    rows = [{row.n: row for row in plan.rows} for plan in plans]
    total = sum(numbers)
    chance = np.ones(others.shape)
    for n in range(total - 1, 0, -1):
        earlier = chance * (numbers[0] - n + others)
        for axis, number in enumerate(numbers[1:]):
            earlier += np.roll(chance, -1, axis) * (number - drawn[axis])
        going_on = (others <= n) & (n - others <= numbers[0])
        for table, extra, each in zip(rows, beyond_commonest, counts[0], strict=True):
            if row := table.get(n):
                count = extra + n * each
                going_on &= (count > (-1 if row.accept is None else row.accept)) & (count < (row.reject or math.inf))
        chance = earlier * going_on
        chance /= chance.max() or 1
    starts = np.eye(len(kinds), dtype=int)[:, 1:]
    return np.array([chance[tuple(start)] for start in starts])
