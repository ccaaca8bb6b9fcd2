"""Interviewers whose respondents answer unlike the others'."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from samplestats.core.columns import Codes, Floats

FEWEST_INTERVIEWERS, FEWEST_ANSWERS = 3, 10
FALSE_ALARMS = 0.01
_USUAL_EFFECT = 0.01


@dataclass(frozen=True)
class Departure:
    interviewer: int
    question: int
    answer: int
    n: int
    share: float
    others_share: float
    p_value: float


def departures(codes: Codes, interviewer: Codes) -> list[Departure]:
    """The answers on which one interviewer stands out, the clearest first, and at most one for each question.

    `codes` has a column for each question. Both have -1 for none.

    Method: each interviewer's share is compared with the others' on the arcsine scale. Its variance adds to sampling
    error what the others vary by among themselves on that question, which allows for different areas. The p-values
    are corrected (Bonferroni) so that an honest team raises any flag in at most about `FALSE_ALARMS` of checks.
    """
    found, tests = [], 0
    for question, column in enumerate(codes.T):
        used = (column >= 0) & (interviewer >= 0)
        counts = np.zeros((interviewer.max(initial=0) + 1, column.max(initial=0) + 1))
        np.add.at(counts, (interviewer[used], column[used]), 1)
        people = np.flatnonzero(counts.sum(axis=1) >= FEWEST_ANSWERS)
        if len(people) < FEWEST_INTERVIEWERS:
            continue
        counts = counts[people]
        tests += len(people) * int(np.count_nonzero(counts.sum(axis=0)))
        for at, person in enumerate(people):
            others = np.delete(counts, at, axis=0)
            answer, p_value = _furthest(counts[at], others)
            n, others_share = counts[at].sum(), others[:, answer].sum() / others.sum()
            found.append(
                Departure(int(person), question, answer, int(n), counts[at, answer] / n, others_share, p_value)
            )
    return sorted((each for each in found if each.p_value * tests < FALSE_ALARMS), key=lambda each: each.p_value)


def _angles(counts: Floats) -> Floats:
    """Shares on a scale where their variance is 1 / n whatever their size."""
    angles: Floats = 2 * np.arcsin(np.sqrt((counts + 0.375) / (counts.sum(axis=-1, keepdims=True) + 0.75)))
    return angles


def _furthest(own: Floats, others: Floats) -> tuple[int, float]:
    angles, sampling = _angles(others), 1 / others.sum(axis=1)
    between = max(float(angles.var(axis=0, ddof=1).max() - sampling.mean()), 0) + _USUAL_EFFECT
    weight = 1 / (sampling + between)
    gap = _angles(own) - weight @ angles / weight.sum()
    answer = int(np.argmax(np.abs(gap) + 1e-9 * gap))
    t = abs(gap[answer]) / np.sqrt(1 / own.sum() + between + 1 / weight.sum())
    # Only the part of the variance that is between interviewers is estimated (Satterthwaite).
    df = (len(others) - 1) * (1 + 1 / own.sum() / between) ** 2
    return answer, float(2 * stdtr(df, -t))
