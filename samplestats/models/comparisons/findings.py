"""The table of groups, and the comparison in words."""

import math

import numpy as np
import pandas as pd

from samplestats.core.display import figure, percent
from samplestats.core.wording import p_text
from samplestats.models.comparisons.groups import Group, Groups
from samplestats.models.comparisons.means import Figures, t_figures
from samplestats.models.comparisons.mentions import mentions
from samplestats.models.comparisons.testing import RANKED, difference


def group_table(groups: Groups, confidence: float, *, of_medians: bool) -> pd.DataFrame:
    limits = _median_limits if of_medians else _mean_limits
    figures = [(g.mean, math.sqrt(g.variance), g.median, *limits(g, confidence)) for g in groups.each]
    columns = dict(zip(["mean", "sd", "median", "lower", "upper"], np.array(figures).T * groups.unit, strict=True))
    return pd.DataFrame({"group": groups.levels, "n": [group.n for group in groups.each], **columns})


def _mean_limits(group: Group, confidence: float) -> tuple[float, float]:
    figures = t_figures(group.mean, math.sqrt(group.variance / group.n), group.n - 1, confidence)
    return figures["lower"], figures["upper"]


def _median_limits(group: Group, confidence: float) -> tuple[float, float]:
    from scipy.special import bdtrik

    tail = (1 - confidence) / 2
    if 0.5**group.n > tail:
        return math.nan, math.nan
    depth = int(bdtrik(tail, group.n, 0.5))
    return group.ordered[depth], group.ordered[-1 - depth]


def summary(groups: Groups, test: str, found: Figures, confidence: float) -> str:
    clear, names = found["p_value"] < 1 - confidence, groups.names
    called = mentions(groups.by, groups.levels)
    centres = [group.median if test in RANKED else group.mean for group in groups.each]
    subject = f"The {'typical value' if test in RANKED else 'mean'} of {groups.column}"
    if len(names) > 2:
        low, high = int(np.argmin(centres)), len(centres) - 1 - int(np.argmax(centres[::-1]))
        pairs = math.comb(len(names), 2)
        gap = difference(groups, test, low, high, 1 - (1 - confidence) / pairs)
        share = found.get("eta_squared", found.get("epsilon_squared", 0))
        return (
            f"{subject} {'differs' if clear else 'does not clearly differ'} by {groups.by} "
            f"({p_text(found['p_value'])}). The widest gap is {_size(gap, confidence)}, for {called[high]} over "
            f"{called[low]}. The groups account for {percent(share, 0)} of the variation"
            f"{' in rank' if test in RANKED else ''}."
        )
    low, high = (1, 0) if (found["estimate"] or found.get("rank_biserial", 0)) < 0 else (0, 1)
    gap = {"estimate": -found["estimate"], "lower": -found["upper"], "upper": -found["lower"]} if low else found
    finding = (
        f"{subject} is {_size(gap, confidence, ' higher')} "
        f"where {groups.by} is {names[high]} than where it is {names[low]}"
    )
    if clear:
        return f"{finding}, {p_text(found['p_value'])}.{_effect(groups, found, called[high])}"
    return f"There is no clear difference ({p_text(found['p_value'])}). {finding}."


def _size(gap: Figures, confidence: float, direction: str = "") -> str:
    estimate, lower, upper = (
        figure(gap[name], 3, beside=gap["upper"] - gap["lower"]) for name in ("estimate", "lower", "upper")
    )
    if math.isnan(gap["lower"]):
        return f"{estimate}{direction} (no interval can be given)"
    return f"{estimate}{direction} ({figure(confidence * 100)}% interval {lower} to {upper})"


def _effect(groups: Groups, found: Figures, higher: str) -> str:
    if "cohens_d" in found:
        d = abs(found["cohens_d"])
        size = "very small" if d < 0.2 else "small" if d < 0.5 else "medium" if d < 0.8 else "large"
        of = "the subjects' changes" if groups.differences else "the values within a group"
        return f" That is a {size} effect: {figure(d, 2)} times the standard deviation of {of}."
    if groups.differences:
        rises = np.count_nonzero(groups.differences.values * found["rank_biserial"] > 0)
        return f" It is higher with {higher} for {rises:,} of {groups.differences.n:,} subjects."
    if "rank_biserial" in found:
        chance = percent((abs(found["rank_biserial"]) + 1) / 2, 0)
        return f" Of two values, one from each group, that from {higher} is the higher {chance} of the time."
    return ""


def reading_notes(groups: Groups, test: str, pairwise: str | None) -> list[str]:
    notes = []
    if test == "permutation":
        notes.append("The p-value comes from reassigning the rows at random; the interval is Welch's.")
    if len(groups.each) > 2:
        pairs = {
            None: "To see which groups differ, ask for a comparison of each pair.",
            "holm": "In the table of pairs, the adjusted p-values allow for that too, but the intervals do not.",
            "tukey": "In the table of pairs, the intervals and adjusted p-values allow for that too.",
        }
        picked = f"The widest gap is picked from {math.comb(len(groups.each), 2):,} pairs"
        notes.append(f"{picked}, so its interval is widened to allow for the choice. {pairs[pairwise]}")
    return notes
