"""Summary figures of sorted values, for any number of groups at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from samplestats.core.columns import Codes, Floats
from samplestats.core.histograms import ROUNDING


def summarise(ordered: Floats, sizes: Codes) -> dict[str, NDArray[Any]]:
    """Each figure for each group. The groups, none empty, follow one another in `ordered`, each sorted."""
    starts = np.cumsum(sizes) - sizes
    low, q1, median, q3, high = (_quantile(ordered, starts, sizes, level) for level in (0, 0.25, 0.5, 0.75, 1))
    mean, sd, skewness = _moments(ordered, starts, sizes, centre=median, span=high - low)
    with np.errstate(over="ignore"):
        variance = sd**2
    figures = {"mean": mean, "sd": sd, "variance": variance, "se": sd / np.sqrt(sizes)}
    figures |= {"min": low, "q1": q1, "median": median, "q3": q3, "max": high, "skewness": skewness}
    figures |= {"lower_fence": q1 - 1.5 * (q3 - q1), "upper_fence": q3 + 1.5 * (q3 - q1)}
    below, above = (_each_row(limit, sizes) for limit in outlier_limits(figures["lower_fence"], figures["upper_fence"]))
    far = np.flatnonzero((ordered < below) | (ordered > above))
    outliers = np.diff(np.searchsorted(far, starts), append=len(far))
    return {**figures, "n_outliers": outliers, "bins": np.sqrt(sizes).astype(np.intp)}


def outlier_limits(lower_fence: Floats, upper_fence: Floats) -> tuple[Floats, Floats]:
    """The fences, moved out just enough that a value on one does not count as beyond it."""
    slack = ROUNDING * np.maximum(np.abs(lower_fence), np.abs(upper_fence))
    slack = np.minimum(slack, (upper_fence - lower_fence) / 1000)
    return lower_fence - slack, upper_fence + slack


def _each_row(by_group: Floats, sizes: Codes) -> Floats:
    return by_group if len(sizes) == 1 else np.repeat(by_group, sizes)


def _quantile(ordered: Floats, starts: Codes, sizes: Codes, level: float) -> Floats:
    place = (sizes - 1) * level
    below, above = ordered[starts + np.floor(place).astype(np.intp)], ordered[starts + np.ceil(place).astype(np.intp)]
    return np.asarray(below + (place % 1) * (above - below))


def _moments(
    ordered: Floats, starts: Codes, sizes: Codes, *, centre: Floats, span: Floats
) -> tuple[Floats, Floats, Floats]:
    """Mean, sd and skewness, from values centred and scaled so that no unit or offset costs digits."""
    unit = np.ldexp(1.0, np.frexp(span)[1] - 1)
    scaled = ordered - _each_row(centre, sizes)
    scaled /= _each_row(unit, sizes)
    shift = np.add.reduceat(scaled, starts) / sizes
    scaled -= _each_row(shift, sizes)
    powers = scaled * scaled
    with np.errstate(divide="ignore", invalid="ignore"):
        sd = np.sqrt(np.add.reduceat(powers, starts) / (sizes - 1))
        powers *= scaled
        skewness = sizes / ((sizes - 1.0) * (sizes - 2.0)) * np.add.reduceat(powers, starts) / sd**3
    return centre + shift * unit, sd * unit, np.where(sizes > 2, skewness, np.nan)
