"""A table of counts in words."""

import math
from collections.abc import Mapping

import numpy as np

from samplestats.core.display import figure, percent
from samplestats.core.proportions import share_limits
from samplestats.core.wording import p_text, with_interval
from samplestats.models.comparisons.mentions import mentions
from samplestats.models.crosstabs.association import odds_ratios_differ
from samplestats.models.crosstabs.counts import Counts


def is_sparse(counts: Counts) -> bool:
    """Cochran's rule."""
    return bool(counts.expected.min() < 1 or (counts.expected < 5).mean() > 0.2)


def summary(counts: Counts, found: Mapping[str, float], confidence: float) -> str:
    exact = counts.two_by_two and is_sparse(counts)
    p_value = found["fisher_p_value" if exact else "p_value"]
    names = f'"{counts.column}" and "{counts.by}"'
    pooled = (_two_shares if counts.two_by_two else _leading_cell)(counts, found, confidence)
    if counts.within is None or not found["mh_df"]:
        return f"The columns {names} are {_linked(p_value, confidence)}. {pooled}"
    within = f"{names} are {_linked(found['mh_p_value'], confidence)}"
    if found.get("mh_lower", 0) > 0:
        (first, second), (_, level) = _called(counts)
        ratio = {"estimate": found["mh_odds_ratio"], "lower": found["mh_lower"], "upper": found["mh_upper"]}
        times = with_interval(ratio, confidence, lambda value: figure(value, 3))
        chance = "" if found["mh_p_value"] < 1 - confidence else ", which could be chance"
        within = f"the odds of {level} for {second} are {times} times those for {first}{chance}"
    if counts.two_by_two:
        pooled = f"{_both_shares(counts)}."
    turn = "the picture reverses (Simpson's paradox): " if found.get("simpson_reversal") else ""
    return f"For the same {counts.within}, {within}. Taken all together, {turn}{pooled[0].lower()}{pooled[1:]}"


def _called(counts: Counts) -> tuple[list[str], list[str]]:
    return mentions(counts.by, counts.groups), [f'"{name}"' for name in mentions(counts.column, counts.levels)]


def _linked(p_value: float, confidence: float) -> str:
    return f"{'linked' if p_value < 1 - confidence else 'not clearly linked'} ({p_text(p_value)})"


def _both_shares(counts: Counts) -> str:
    (first, second), (_, level) = _called(counts)
    shares = counts.pooled[:, 1] / counts.pooled.sum(axis=1)
    return f"The share of {level} is {percent(shares[1])} for {second} and {percent(shares[0])} for {first}"


def _two_shares(counts: Counts, found: Mapping[str, float], confidence: float) -> str:
    gap, lower, upper = (figure(found[f"difference{end}"] * 100, 3) for end in ("", "_lower", "_upper"))
    interval = f"{figure(confidence * 100)}% interval {lower} to {upper}"
    return f"{_both_shares(counts)}, a difference of {gap} points ({interval})."


def _leading_cell(counts: Counts, found: Mapping[str, float], confidence: float) -> str:
    group, level = divmod(int(counts.residuals.argmax()), len(counts.levels))
    shares = share_limits(counts.pooled[:, level], counts.pooled.sum(axis=1), confidence)
    share = with_interval({name: values[group] for name, values in shares.items()}, confidence, percent)
    groups, levels = _called(counts)
    return (
        f"The share that stands out most is {levels[level]} for {groups[group]}: {share}, against "
        f"{percent(counts.pooled[:, level].sum() / counts.pooled.sum())} overall. On a scale from 0 to 1, the link "
        f"has a strength of {found['cramers_v']:.2f}."
    )


def notes(counts: Counts, found: Mapping[str, float]) -> list[str]:
    said = []
    if is_sparse(counts):
        remedy = "Go by Fisher's exact p-value." if counts.two_by_two else "Merge rare levels or groups."
        said.append(
            f"{np.count_nonzero(counts.expected < 5):,} of {counts.expected.size:,} cells have an expected count "
            f"below 5, so the chi-square p-value is rough. {remedy}"
        )
    if counts.two_by_two and math.isnan(found["odds_ratio_lower"]):
        said.append("A cell is empty, so the odds ratio is 0 or infinite and has no interval. Go by the shares.")
    if counts.within is not None and not found["mh_df"]:
        said.append(f'No level of "{counts.within}" has both different groups and different outcomes to compare.')
    elif counts.within is not None and counts.two_by_two and odds_ratios_differ(counts.layers):
        said.append(f'The odds ratio varies with "{counts.within}", so one common ratio hides much. Read the strata.')
    if found.get("simpson_reversal"):
        said.append(
            f'The groups differ in their mix of "{counts.within}". Go by the like-with-like figure if that was '
            f'settled before "{counts.by}", and by the overall one if it is a result of "{counts.by}".'
        )
    return said
