"""Rounding to whole people, where 700 / 0.35 is 2,000 whatever floating point makes of it."""

import math

NOISE = 1e-12


def round_up(value: float) -> int:
    return math.ceil(value - min(value * NOISE, 1e-3))


def round_down(value: float) -> int:
    return math.floor(value + min(value * NOISE, 1e-3))
