"""A statistic between its control limits, and the signals read from it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats.core.columns import Floats

Flags = NDArray[np.bool_]

FALSE_ALARMS = 0.0027
"""The share of a steady, normal process's points that fall beyond three standard errors."""


@dataclass(frozen=True)
class Track:
    title: str
    statistic: Floats
    center: Floats | float
    error: Floats
    floor: float = -np.inf
    ceiling: Floats | float = np.inf

    def side(self, errors: float = 0) -> Floats:
        """1 for a point more than this many standard errors above the centre, -1 for one as far below, and else 0."""
        distance = self.statistic - self.center
        # A point exactly on a line must not be pushed over it by rounding.
        slack = 1e-14 * np.maximum(np.abs(self.statistic), np.abs(self.center))
        return np.where(np.abs(distance) > errors * self.error + slack, np.sign(distance), 0)

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "point": np.arange(1, len(self.statistic) + 1),
                "statistic": self.statistic,
                "center": self.center,
                "lower": np.maximum(self.center - 3 * self.error, self.floor),
                "upper": np.minimum(self.center + 3 * self.error, self.ceiling),
                "beyond": self.side(3) != 0,
            }
        )

    def run(self, length: int) -> Flags:
        return _among_last(self.side(), length, length)


def _among_last(signs: Floats, needed: int, window: int) -> Flags:
    """Points that share their sign with at least `needed` of the last `window`, themselves included."""
    found = np.zeros(len(signs), dtype=bool)
    for sign in (1, -1):
        so_far = np.append(0, np.cumsum(signs == sign))
        found |= (signs == sign) & (so_far[1:] - so_far[np.maximum(np.arange(len(signs)) + 1 - window, 0)] >= needed)
    return found


def _directions(track: Track) -> Floats:
    return np.append(0, np.sign(np.diff(track.statistic)))


RULES: dict[str, tuple[str, Callable[[Track], Flags]]] = {
    "two_of_three": ("Two of three past 2 standard errors", lambda track: _among_last(track.side(2), 2, 3)),
    "four_of_five": ("Four of five past 1 standard error", lambda track: _among_last(track.side(1), 4, 5)),
    "trend": ("Six in a row rising or falling", lambda track: _among_last(_directions(track), 5, 5)),
    "alternating": (
        "Fourteen in a row going up and down",
        lambda track: _among_last(_directions(track) * (-1) ** np.arange(len(track.statistic)), 13, 13),
    ),
}


def signalling(points: pd.DataFrame) -> "pd.Series[bool]":
    """Which rows of a chart's table break any of the rules that it applied."""
    return points[points.columns.intersection(["beyond", "run", *RULES])].any(axis=1)
