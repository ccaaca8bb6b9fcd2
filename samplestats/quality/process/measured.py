"""Control charts for measurements."""

import numpy as np
import pandas as pd

from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.quality.process.readings import Readings
from samplestats.quality.process.track import Track


def mean_track(readings: Readings, column: str, center: float, sigma: float) -> Track:
    title = column if readings.subgroups is None else f"Mean {column}"
    return Track(title, readings.means, center, sigma / np.sqrt(readings.sizes))


def spread_track(readings: Readings, sigma: float) -> Track:
    spread = readings.spread
    return Track(spread.name, spread.observed, spread.expected * sigma, spread.error * sigma, floor=0)


def ewma_track(means: Track, column: str, center: float, smoothing: float) -> Track:
    smoothed = pd.Series(np.append(center, means.statistic)).ewm(alpha=smoothing, adjust=False).mean().to_numpy()[1:]
    settled = 1 - (1 - smoothing) ** (2 * np.arange(1, len(smoothed) + 1))
    return Track(f"Smoothed {column}", smoothed, center, means.error * np.sqrt(smoothing / (2 - smoothing) * settled))


def cusum_table(means: Track, allowance: float, threshold: float) -> pd.DataFrame:
    """The means, which have no limits of their own here, with the two sums that signal in their place."""
    if not means.error.all():
        raise InputError("sigma", "is needed, because the readings do not vary. Give the process's known value.")
    z = (means.statistic - means.center) / means.error
    high, low = _never_below_zero(z - allowance), _never_below_zero(-z - allowance)
    beyond = np.maximum(high, low) > threshold + 1e-9
    return means.table().assign(lower=np.nan, upper=np.nan, beyond=beyond, cusum_high=high, cusum_low=low)


def _never_below_zero(steps: Floats) -> Floats:
    """A sum that is held at zero equals the free sum less the lowest that it has been."""
    free = np.cumsum(steps)
    return free - np.minimum(np.minimum.accumulate(free), 0)
