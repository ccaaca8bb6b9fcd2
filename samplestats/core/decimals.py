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
    if spreads:
        scales, needs = sorted(spreads), [_showing(min(spreads), 2), _showing(max(largest, *spreads), 3)]
    else:
        # Among many figures on both sides of 0, some are near it by chance.
        by_chance = min(values) < 0 < max(values) and len(sizes) >= _MANY
        scales = sizes[len(sizes) // 2 :] if by_chance else sizes
        needs = [_showing(largest, 3), _showing(scales[0], 2), int(scales[0] < 1_000)]
        if (span := max(values) - min(values)) > 1e-9 * largest:
            needs.append(_showing(span, 2))
    decimals = max(*needs, at_least)
    return None if scales[-1] > _WIDEST_SPAN * scales[0] or decimals > _MOST_DECIMALS else decimals


def percent_decimals(fractions: Sequence[float], spreads: Sequence[float]) -> int:
    """Two where the shares lie close to 0% or 100% or are known closely, and otherwise one."""
    margins = [margin for each in fractions if (margin := min(abs(each), abs(1 - each)))]
    return 2 if min([*margins, *spreads, 1]) < 0.01 or median(margins or [1]) < 0.05 else 1


def _showing(size: float, digits: int) -> int:
    return digits - 1 - math.floor(math.log10(size))


def _are_exact(sizes: Sequence[float], decimals: int) -> bool:
    return all(math.isclose(size, round(size, decimals), rel_tol=1e-14) for size in sizes)
