"""`bootstrap` beside SciPy at its best batch size, and `describe` beside pandas.

A first argument divides every sample's size, for a quick trial.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

import samplestats
from benchmarks.timing import Comparison, print_table, seconds

RESAMPLES = 9_999
# SciPy is fastest when a batch of resamples fits one of the processor's caches.
VALUES_A_BATCH = (30_000, 100_000, 300_000, 1_000_000, 3_000_000)


def simulated(n: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    x = rng.gamma(3, size=n)
    return pd.DataFrame(
        {"x": x, "y": x + rng.lognormal(size=n), "answer": rng.integers(1, 6, n), "group": np.arange(n) % 2}
    )


def beside_scipy(
    work: str, data: pd.DataFrame, samples: list[pd.Series], compute: Callable, target: float = 2, **params: object
) -> Comparison:
    arrays = [sample.to_numpy(dtype=float) for sample in samples]
    paired = len(arrays) > 1 and "by" not in params
    peer = partial(stats.bootstrap, arrays, compute, paired=paired, vectorized=True, rng=1)
    batches = {min(max(values // len(data), 1), RESAMPLES) for values in VALUES_A_BATCH}
    trial = partial(peer, method="percentile", n_resamples=min(max(10**7 // len(data), 100), RESAMPLES))
    best = min(batches, key=lambda batch: seconds(partial(trial, batch=batch), budget=0.15))
    ours = partial(samplestats.bootstrap, data=data, resamples=RESAMPLES, seed=1, **{"interval": "bca", **params})
    theirs = partial(peer, method="BCa", n_resamples=RESAMPLES, batch=best)
    return Comparison(f"{work}, n = {len(data):,}", seconds(ours), f"SciPy BCa, batch {best}", seconds(theirs), target)


def ratio(y: np.ndarray, x: np.ndarray, axis: int) -> np.ndarray:
    return y.sum(axis) / x.sum(axis)


def difference(reference: np.ndarray, other: np.ndarray, axis: int) -> np.ndarray:
    return other.mean(axis) - reference.mean(axis)


def slope(y: np.ndarray, x: np.ndarray, axis: int) -> np.ndarray:
    x = x - x.mean(axis, keepdims=True)
    return np.vecdot(x, y, axis=axis) / np.vecdot(x, x, axis=axis)


def correlation(y: np.ndarray, x: np.ndarray, axis: int) -> np.ndarray:
    return slope(y, x, axis) * x.std(axis) / y.std(axis)


def described_by_pandas(data: pd.DataFrame, by: str | None) -> object:
    summary = data.y.describe()
    reach = 1.5 * (summary["75%"] - summary["25%"])
    outliers = data.y[~data.y.between(summary["25%"] - reach, summary["75%"] + reach)]
    groups = by and (data.groupby(by).y.describe(), data.groupby(by).y.skew())
    return summary, data.y.skew(), np.histogram(data.y, int(len(data) ** 0.5)), outliers, groups


def comparisons(shrink: int) -> Iterator[Comparison]:
    small, data, poll, large = simulated(100), *(simulated(n // shrink) for n in (10**4, 10**5, 10**6))
    y, pair, groups = [data.y], [data.y, data.x], [rows.y for _, rows in data.groupby("group")]
    yield beside_scipy("BCa mean", data, y, np.mean, 5, column="y")
    yield beside_scipy("BCa median", data, y, np.median, 200, statistic="median", column="y")
    yield beside_scipy("BCa mean of five-point answers", poll, [poll.answer], np.mean, 1000, column="answer")
    yield beside_scipy("BCa mean", small, [small.y], np.mean, column="y")
    yield beside_scipy("Studentized mean", data, y, np.mean, column="y", interval="studentized")
    yield beside_scipy("BCa standard deviation", data, y, partial(np.std, ddof=1), statistic="sd", column="y")
    yield beside_scipy(
        "BCa 90% quantile", data, y, partial(np.quantile, q=0.9), statistic="quantile", column="y", quantile=0.9
    )
    yield beside_scipy("BCa difference", data, groups, difference, statistic="difference", column="y", by="group")
    yield beside_scipy("BCa ratio", data, pair, ratio, statistic="ratio", column="y", denominator="x")
    yield beside_scipy("BCa correlation", data, pair, correlation, statistic="correlation", columns=["x", "y"])
    yield beside_scipy("BCa slope", data, pair, slope, statistic="slope", formula="y ~ x")
    for work, by in (("Describe", None), ("Describe five groups", "answer")):
        ours = seconds(partial(samplestats.describe, data=large, column="y", by=by))
        yield Comparison(
            f"{work}, n = {len(large):,}", ours, "pandas", seconds(partial(described_by_pandas, large, by))
        )


if __name__ == "__main__":
    print_table(comparisons(int(sys.argv[1]) if sys.argv[1:] else 1))
