"""Arithmetic on arrays that stays finite."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samplestats.core.columns import Codes, Floats


def divide(top: Floats | float, bottom: NDArray[Any], otherwise: float = np.nan) -> Floats:
    """A quotient, and `otherwise` where the divisor is 0."""
    quotient = np.full(np.broadcast(top, bottom).shape, otherwise, dtype=np.float64)
    np.divide(top, bottom, out=quotient, where=bottom != 0)
    return quotient


def unit_of(values: Floats) -> float:
    """A power of two near the largest size among the values. Dividing by it loses nothing."""
    return math.ldexp(1, math.frexp(max(float(values.max()), -float(values.min())))[1] - 1)


def rescaled(values: Floats) -> tuple[Floats, float]:
    """Values in a unit in which their squares neither overflow nor vanish, and that unit. No digit is lost."""
    unit = unit_of(values)
    return values / unit, unit


def evenly(size: int, most: int) -> Codes:
    """At most so many evenly spaced positions, the first and the last among them."""
    return np.linspace(0, size - 1, min(size, most)).round().astype(np.intp)
