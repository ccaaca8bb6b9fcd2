"""Interviews that went too fast."""

from statistics import NormalDist

import numpy as np

from samplestats.core.columns import Floats

FEWEST = 20
_Z = NormalDist().inv_cdf(0.005)


def speeders(seconds: Floats, answered: Floats) -> dict[int, float]:
    """By position, the interviews that are too fast, each with the seconds that its questions usually take.

    Give interviews of one mode, with NaN for a time that is not known. Fewer than `FEWEST` give no flag.

    Method: seconds per answer are taken as log-normal, fitted by median and MAD. An interview is too fast if it is
    below the fit's 0.5% point and also takes under half the median.
    """
    timed = np.flatnonzero((seconds >= 0) & (answered > 0))
    if len(timed) < FEWEST:
        return {}
    pace = np.log(np.maximum(seconds[timed], 0.1) / answered[timed])
    usual = np.median(pace)
    spread = np.median(np.abs(pace - usual)) / NormalDist().inv_cdf(0.75)
    fast = timed[pace < usual + min(_Z * spread, np.log(0.5))]
    return {int(at): float(np.exp(usual) * answered[at]) for at in fast}
