"""The column that is estimated, read as levels or as numbers."""

from typing import Any

import pandas as pd

from samplestats.core.columns import Codes, levels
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
