import numpy as np
import pandas as pd
import pytest

from benchmarks.accuracy.bootstrap_coverage import CASES, coverage
from samplestats import bootstrap


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.population}-{case.n}")
def test_the_default_interval_of_a_mean_covers_as_often_as_promised(case):
    share, se = coverage(case, samples=300)

    assert case.target - 2 * se <= share <= 0.96


def test_the_fewest_resamples_allowed_cover_as_often_as_many():
    assert coverage(CASES[0], samples=300, resamples=39)[0] == pytest.approx(0.95, abs=0.012)


def test_bca_falls_short_in_the_smallest_sample_which_is_why_it_is_not_the_default():
    assert coverage(CASES[0], samples=200, interval="bca")[0] < 0.91


@pytest.mark.parametrize("interval", ["studentized", "bca"])
def test_an_interval_moves_with_its_sample_as_the_coverage_benchmark_assumes(interval):
    x = np.random.default_rng(1).lognormal(size=15)
    own, moved = (
        bootstrap(data=pd.DataFrame({"x": each}), column="x", interval=interval, seed=1).values
        for each in (x, 3 * x - 7)
    )

    assert [moved["lower"], moved["upper"]] == pytest.approx([3 * own["lower"] - 7, 3 * own["upper"] - 7])
