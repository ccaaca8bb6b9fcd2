"""Fitting beside SciPy: ranking ten families, and a test of fit that refits 999 samples.

With `--calibration` it reports how often the simulated tests reject a true model instead.
"""

import sys
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

import samplestats
from benchmarks.timing import Comparison, print_table, seconds
from samplestats.distributions.notation import parse_family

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
TRUE_MODELS = [
    ("normal(mean=0, sd=1)", 10, None),
    ("weibull(shape=1.5, scale=10)", 200, None),
    ("weibull(shape=2, scale=10)", 60, 1),
    ("gamma(shape=2, rate=1)", 30, None),
    ("gev(location=0, scale=1, shape=0.1)", 100, None),
    ("lognormal(log_mean=0, log_sd=1)", 5000, None),
    ("lognormal(log_mean=2, log_sd=0.5)", 5000, 1),
]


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


def print_calibration(repetitions: int = 4000) -> None:
    print("| True model | n | Rounded to | Kolmogorov-Smirnov | Anderson-Darling |\n|---|--:|--:|--:|--:|")
    for notation, n, step in TRUE_MODELS:
        truth, rng, p_values = parse_family(notation, "truth"), np.random.default_rng(1), []
        for seed in range(repetitions):
            x = truth.draw(rng, n)
            data = pd.DataFrame({"x": np.maximum(np.round(x / step), 1) * step if step else x})
            fits = samplestats.fit(data=data, column="x", distributions=truth.name, resamples=39, seed=seed).tables[
                "fits"
            ]
            p_values.append(fits.loc[0, ["ks_p_value", "anderson_darling_p_value"]])
        ks, darling = (np.array(p_values) <= 0.05).mean(axis=0)
        print(f"| `{notation}` | {n:,} | {step or ''} | {ks:.1%} | {darling:.1%} |", flush=True)


if __name__ == "__main__":
    if "--calibration" in sys.argv:
        print_calibration()
    else:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # SciPy's searches leave the support.
            print_table(comparisons())
