"""Population targets, checked and matched to the answers in the data."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.columns import Codes, Floats, level_text, levels
from samplestats.core.errors import InputError
from samplestats.core.kinds import LevelValue
from samplestats.core.parameters import suggest
from samplestats.surveys.design.parameters import TargetNumbers

_MOST_LEVELS = 1_000


@dataclass(frozen=True)
class Margin:
    column: str
    levels: list[Any]
    shares: Floats
    codes: Codes
    """Each cell's level. A blank comes after the last one."""


def population_total(targets: TargetNumbers) -> float | None:
    """The population that the targets add up to, or None where they are shares."""
    if sum(map(len, targets.values())) > _MOST_LEVELS:
        raise InputError("targets", f"have more than {_MOST_LEVELS:,} levels. Merge some.")
    totals = {column: math.fsum(numbers.values()) for column, numbers in targets.items()}
    first, total = next(iter(totals.items()))
    for column, other in totals.items():
        if other == 0:
            raise InputError("targets", f'for "{column}" have a total of 0. Give a share or a count for each answer.')
        if not math.isclose(other, total, rel_tol=1e-6):
            raise InputError(
                "targets",
                f'have a total of {total:,.10g} for "{first}" but {other:,.10g} for "{column}". '
                "Make each question's targets add up to 1, or to the same population.",
            )
    return None if math.isclose(total, 1, rel_tol=1e-6) else total


def match_margin(series: "pd.Series[Any]", numbers: dict[LevelValue, float]) -> Margin:
    column = str(series.name)
    wanted = {level_text(level): number for level, number in numbers.items()}
    if len(wanted) < len(numbers):
        raise InputError("targets", f'for "{column}" name one level twice. Give each level once.')
    codes, found = levels(series)
    texts = [level_text(level) for level in found]
    for text in texts:
        if text not in wanted:
            raise InputError(
                "targets",
                f'have no number for "{text}", which is an answer to "{column}". Add one, or merge it with another '
                f"level. {suggest(text, wanted)}",
            )
        if wanted[text] == 0:
            raise InputError(
                "targets", f'give 0 to "{text}" in "{column}", which has respondents. Merge it, or remove those rows.'
            )
    for text, number in wanted.items():
        if number > 0 and text not in texts:
            raise no_respondents(text, column)
    shares = np.array([wanted[text] for text in texts])
    return Margin(column, found, shares / shares.sum(), np.where(codes < 0, len(found), codes))


def no_respondents(level: object, column: str, where: str = "") -> InputError:
    return InputError(
        "targets", f'include "{level}" in "{column}", which has no respondents{where}. Merge it with another level.'
    )


def checked_bounds(bounds: list[float] | None) -> tuple[float, float]:
    if not bounds:
        return 0.0, math.inf
    if len(bounds) != 2 or not bounds[0] <= 1 <= bounds[1] or bounds[0] == bounds[1]:
        raise InputError("bounds", "must be two numbers, the first below 1 and the second above it, such as 0.3 and 3.")
    return bounds[0], bounds[1]
