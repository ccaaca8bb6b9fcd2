"""Notes on what the chosen test assumes and the data contradict."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from samplestats.core.columns import Floats
from samplestats.core.display import figure
from samplestats.models.comparisons.groups import Group, Groups
from samplestats.models.comparisons.means import many_means
from samplestats.models.comparisons.testing import RANKED
from samplestats.models.residuals.units import named_unit, repeats_notes, tying_unit

_ALARM = 0.01
_MOST_ROWS_HURT_BY_SKEW = 2_000


def assumption_notes(data: pd.DataFrame, groups: Groups, test: str, subject: str | None, *, tukey: bool) -> list[str]:
    samples = [groups.differences] if groups.differences else groups.each
    notes = [] if groups.differences else [*_repeats(data, groups, subject), *_spreads(groups, test, tukey=tukey)]
    if test in ("welch", "student", "paired") and _skewed(samples):
        what = "The changes are" if groups.differences else "The values are"
        notes.append(
            f"{what} skewed or have outliers, and are too few for that to average out, so the p-value and intervals "
            "are rough. Check them with a rank test, or compare logarithms."
        )
    if correlation := _autocorrelation(samples):
        notes.append(
            f"Each row's value is linked to that of the row before (autocorrelation {correlation:.2f}). If the rows "
            "are in time order they are not independent, and the intervals are too "
            f"{'narrow' if correlation > 0 else 'wide'}."
        )
    return notes


def _repeats(data: pd.DataFrame, groups: Groups, subject: str | None) -> list[str]:
    if subject is None:
        used = [groups.column, groups.by]
        subject = named_unit(data, groups.rows, used)
        if subject is None and len(data.columns) > len(used):
            residuals = np.concatenate([group.residuals for group in groups.each])
            tying = tying_unit(data, groups.rows, used, residuals)
            subject = tying[0] if tying else None
    elif data[subject].take(groups.rows).dropna().is_unique:
        return []
    return repeats_notes(subject, "Use a paired test or a mixed model.")


def _spreads(groups: Groups, test: str, *, tukey: bool) -> list[str]:
    """Brown and Forsythe's test, heeded only when the gap is large enough to matter."""
    judged = {name: group for name, group in zip(groups.names, groups.each, strict=True) if group.n > 2}
    if len(judged) < 2:
        return []
    sd = {name: math.sqrt(group.variance) * groups.unit for name, group in judged.items()}
    least, most = min(sd, key=sd.__getitem__), max(sd, key=sd.__getitem__)
    if sd[most] <= 1.3 * sd[least]:
        return []
    distances = [Group(np.abs(group.values - group.median)) for group in judged.values()]
    level = 0.05 if sd[most] > 2 * sd[least] else _ALARM
    if any(group.squares for group in distances) and many_means(distances, pooled=True)["p_value"] >= level:
        return []
    if test in RANKED and not tukey:
        effect = "A rank test can then react to spread as well as to level."
    elif test == "welch" and not tukey:
        effect = "Welch's test allows for that."
    else:
        effect = f"This comparison assumes equal ones. Use Welch's test{' with Holm for the pairs' if tukey else ''}."
    return [
        f"The groups have unequal variances: the standard deviation is {figure(sd[least], 3)} for {least} and "
        f"{figure(sd[most], 3)} for {most}. {effect}"
    ]


def _skewed(samples: Sequence[Group]) -> bool:
    """Skew beyond chance, in one group or all together, where Cochran's rule (n > 25 skew²) is not met."""
    from scipy.special import ndtri

    small = [group for group in samples if 4 < group.n < _MOST_ROWS_HURT_BY_SKEW and group.squares]
    if not small:
        return False
    n = np.array([group.n for group in small])
    skew = np.array([((group.residuals / math.sqrt(group.squares / group.n)) ** 3).mean() for group in small])
    z, harmful = skew / np.sqrt(6 * (n - 2) / ((n + 1) * (n + 3))), n < 25 * skew**2
    alone = harmful & (np.abs(z) > -ndtri(_ALARM / 2 / len(small)))
    return bool(alone.any() or (harmful.any() and abs(z.sum()) / math.sqrt(len(z)) > -ndtri(_ALARM / 2)))


def _autocorrelation(samples: Sequence[Group]) -> float | None:
    """At lag 1 within the groups, if it is clear. Rows that were sorted by their value say nothing of time."""
    series = [group for group in samples if group.n > 4 and group.squares and not _sorted(group.values)]
    if (n := sum(group.n for group in series)) < 12:
        return None
    correlation = sum(g.n * float(g.residuals[1:] @ g.residuals[:-1]) / g.squares + 1 for g in series) / n
    return correlation if abs(correlation) > max(0.1, 2.8 / math.sqrt(n)) else None


def _sorted(values: Floats) -> bool:
    return bool((values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all())
