"""How many decimals a column of figures needs."""

import math
from collections.abc import Sequence
from statistics import median

_WIDEST_SPAN, _MOST_DECIMALS, _TYPED_DIGITS, _MANY = 1_000, 6, 5, 10
_NOISE = 1e-12
"""As a share of a column's largest figure, what is left of 0 after rounding errors."""


def shared_decimals(values: Sequence[float], spreads: Sequence[float], *, at_least: int = 0) -> int | None:
    """Enough to show two figures of the smallest spread, or else of the smallest value. None if they span many orders.

    Going by the spreads gives an estimate and its limits the same decimals.
    """
    largest = max(map(abs, values), default=0)
    if not 0 < largest < 1e15:
        return None
    sizes = sorted(abs(value) for value in values if abs(value) > _NOISE * largest)
    spreads = [each for each in spreads if each > _NOISE * largest]
    exact = next((at for at in range(_MOST_DECIMALS + 1) if _are_exact(sizes, at)), None)
    if exact == 0 or (exact and not spreads and exact <= _showing(largest, _TYPED_DIGITS)):
        return exact
    decimals = _by_spreads(largest, spreads) if spreads else _by_sizes(sizes, min(values), max(values))
    return None if decimals is None or decimals > _MOST_DECIMALS else max(decimals, at_least)


def _by_spreads(largest: float, spreads: Sequence[float]) -> int | None:
    are_the_spreads = largest == max(spreads)
    decimals = max(_showing(min(spreads), 2), 0 if are_the_spreads else _showing(max(largest, *spreads), 3))
    return None if decimals > max(_showing(max(spreads), 4), 0) else decimals


def _by_sizes(sizes: Sequence[float], lowest: float, highest: float) -> int | None:
    # Among many figures on both sides of 0, some are near it by chance.
    smallest = sizes[len(sizes) // 2] if lowest < 0 < highest and len(sizes) >= _MANY else sizes[0]
    if sizes[-1] > _WIDEST_SPAN * smallest:
        return None
    apart = _showing(highest - lowest, 2) if highest - lowest > 1e-9 * sizes[-1] else 0
    return max(_showing(sizes[-1], 3), _showing(smallest, 2), int(smallest < 1_000), apart)


def percent_decimals(fractions: Sequence[float], spreads: Sequence[float]) -> int:
    """Two where the shares lie close to 0% or 100% or are known closely, and otherwise one."""
    margins = [margin for each in fractions if (margin := min(abs(each), abs(1 - each)))]
    return 2 if min([*margins, *spreads, 1]) < 0.01 or median(margins or [1]) < 0.05 else 1


def _showing(size: float, digits: int) -> int:
    return digits - 1 - math.floor(math.log10(size))


def _are_exact(sizes: Sequence[float], decimals: int) -> bool:
    return all(math.isclose(size, round(size, decimals), rel_tol=1e-14) for size in sizes)
