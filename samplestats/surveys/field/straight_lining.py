"""Interviews that give one answer to a whole set of questions."""

import numpy as np

from samplestats.core.columns import Codes

FEWEST_ITEMS, FEWEST_ROWS = 5, 20
RARE = 0.004


def straight_liners(codes: Codes) -> dict[int, float]:
    """By position, the rows with one answer throughout where that is rare, each with its chance for an honest row.

    `codes` has a column for each question on the same scale, and -1 for no answer.

    Method: people who lean one way agree with themselves, so for each answer a beta-binomial model is fitted by
    moments to the rows that vary. A row is flagged if that gives its run a chance below `RARE`.
    """
    answered = (codes >= 0).sum(axis=1)
    top = codes.max(axis=1, initial=-1)
    straight = (answered >= FEWEST_ITEMS) & ((codes == top[:, None]).sum(axis=1) == answered)
    varied = (answered >= 2) & ~straight
    if varied.sum() < FEWEST_ROWS:
        return {}
    found, asked = {}, answered[varied]
    for level in np.unique(top[straight]):
        given = (codes[varied] == level).sum(axis=1)
        share = (given.sum() + 0.5) / (asked.sum() + 1)
        twice = (given * (given - 1)).sum() / (asked * (asked - 1)).sum()
        # Leaving out the straight rows hides some agreement, which the floor of 5% makes up for.
        agreement = np.clip((twice - share**2) / (share * (1 - share)), 0, 0.9) + 0.05
        steps, strength = np.arange(codes.shape[1]), 1 / agreement - 1
        chance = np.cumprod((strength * share + steps) / (strength + steps))
        for at in np.flatnonzero(straight & (top == level)):
            if chance[answered[at] - 1] < RARE:
                found[int(at)] = float(chance[answered[at] - 1])
    return found
