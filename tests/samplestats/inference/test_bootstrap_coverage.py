import pytest

from benchmarks.bootstrap_coverage import CASES, coverage

SAMPLES = 1000


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.population}-{case.n}")
def test_the_default_interval_of_a_mean_covers_as_often_as_promised(case):
    chance = 2 * (case.target * (1 - case.target) / SAMPLES) ** 0.5

    assert case.target - chance <= coverage(case, samples=SAMPLES, resamples=999) <= 0.97


def test_bca_falls_short_in_the_smallest_sample_which_is_why_it_is_not_the_default():
    assert coverage(CASES[0], samples=500, resamples=999, interval="bca") < 0.92
