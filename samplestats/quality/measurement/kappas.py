"""Agreement between raters beyond chance, with its standard error."""

import math
from typing import NamedTuple

import numpy as np

from samplestats.core.columns import Codes, Floats


class Agreement(NamedTuple):
    observed: float
    chance: float
    estimate: float | None = None
    se: float | None = None


def cross_table(codes: Codes, size: int) -> Codes:
    return np.bincount(codes[:, 0] * size + codes[:, 1], minlength=size**2).reshape(size, size)


def cohen(joint: Floats, n: int, power: int | None) -> Agreement:
    if len(joint) == 1:
        return Agreement(1, 1)
    positions = np.linspace(0, 1, len(joint))
    credit = np.eye(len(joint)) if power is None else 1 - np.abs(positions[:, None] - positions) ** power
    first, second = joint.sum(axis=1), joint.sum(axis=0)
    observed, chance = float((joint * credit).sum()), float(first @ credit @ second)
    kappa = (observed - chance) / (1 - chance)
    influence = credit - ((credit @ second)[:, None] + first @ credit) * (1 - kappa)
    variance = (joint * (influence - (joint * influence).sum()) ** 2).sum() / n
    return Agreement(observed, chance, kappa, math.sqrt(variance) / (1 - chance) if n > 1 else None)


def many_raters(codes: Codes, confirming: Codes, size: int, coefficient: str) -> Agreement:
    if size == 1:
        return Agreement(1, 1)
    n, given = len(codes), codes >= 0
    raters = given.sum(axis=1)
    paired = raters > 1
    by_item = confirming.sum(axis=1) / np.maximum(raters * (raters - 1), 1)
    weights = given / raters[:, None]
    shares = np.bincount(codes[given], weights[given]) / n
    luck = shares if coefficient == "fleiss" else (1 - shares) / (size - 1)
    observed, chance = float(by_item[paired].mean()), float(shares @ luck)
    estimate = (observed - chance) / (1 - chance)
    chance_by_item = (luck[codes] * weights).sum(axis=1)
    linearised = (by_item - chance * paired) / paired.mean() - 2 * (1 - estimate) * (chance_by_item - chance)
    return Agreement(
        observed, chance, estimate, linearised.std(ddof=1) / (1 - chance) / math.sqrt(n) if n > 1 else None
    )
