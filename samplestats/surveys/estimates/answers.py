"""The column that is estimated, read as levels or as numbers."""

import math
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.columns import Codes, Floats, levels
from samplestats.core.errors import InputError

_MOST_LEVELS = 1_000


def answer_levels(data: pd.DataFrame, column: str) -> tuple[Codes, list[Any]]:
    codes, found = levels(data[column])
    if len(found) > _MOST_LEVELS:
        raise InputError(
            "column",
            f'"{column}" has {len(found):,} different answers, and shares can be given for {_MOST_LEVELS:,}. '
            "Group the answers, or estimate a mean.",
        )
    return codes, found


def rescaled(values: Floats) -> tuple[Floats, float]:
    """Values in a unit in which their squares neither overflow nor vanish, and that unit. No digit is lost."""
    unit = math.ldexp(1, math.frexp(float(np.abs(values).max()))[1] - 1)
    return values / unit, unit
