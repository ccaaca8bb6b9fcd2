"""Fitting beside SciPy: ranking ten families, and a test of fit that refits 999 samples."""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

import samplestats
from benchmarks.timing import Comparison, print_table, seconds

# SciPy gives every family a location. Held at 0, it fits the same models as we do, and fits them faster.
AT_ZERO = {"floc": 0}
TEN = {
    "normal": (stats.norm, {}),
    "lognormal": (stats.lognorm, AT_ZERO),
    "exponential": (stats.expon, AT_ZERO),
    "gamma": (stats.gamma, AT_ZERO),
    "inverse_gamma": (stats.invgamma, AT_ZERO),
    "weibull": (stats.weibull_min, AT_ZERO),
    "rayleigh": (stats.rayleigh, AT_ZERO),
    "gumbel": (stats.gumbel_r, {}),
    "gev": (stats.genextreme, {}),
    "student_t": (stats.t, {}),
}


def durations(n: int) -> pd.DataFrame:
    return pd.DataFrame({"x": np.random.default_rng(1).gamma(3, 2, n)})


def ranking(n: int, target: float) -> Comparison:
    data = durations(n)
    values = data["x"].to_numpy()

    def peer() -> list[float]:
        aics = []
        for family, fixed in TEN.values():
            estimates = family.fit(values, **fixed)
            aics.append(2 * (len(estimates) - len(fixed)) + 2 * family.nnlf(estimates, values))
        return sorted(aics)

    ours = seconds(lambda: samplestats.fit(data=data, column="x", distributions=list(TEN), resamples=0))
    return Comparison(f"Rank ten families, n = {n:,}", ours, "SciPy `.fit`", seconds(peer), target)


def fit_test(name: str, target: float) -> Comparison:
    data, (family, fixed) = durations(200), TEN[name]
    known = {"loc": 0} if fixed else {}
    ours = seconds(lambda: samplestats.fit(data=data, column="x", distributions=name, resamples=999, seed=1))
    peer = seconds(lambda: stats.goodness_of_fit(family, data["x"], known_params=known, n_mc_samples=999, rng=1))
    return Comparison(f"Test of a {name} fit, 999 refits, n = 200", ours, "SciPy `goodness_of_fit`", peer, target)


def comparisons() -> Iterator[Comparison]:
    yield ranking(200, 5)
    yield ranking(100_000, 20)
    yield fit_test("weibull", 50)
    for name in ("normal", "gamma", "gev"):
        yield fit_test(name, 2)


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # SciPy's searches leave the support.
        print_table(comparisons())
