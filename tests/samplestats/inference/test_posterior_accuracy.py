import numpy as np
import pytest

from benchmarks.accuracy.posterior_accuracy import CASES, TARGET

SEEDS = 6


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_median_and_limits_agree_with_quadrature(case):
    errors = case.errors(0.95, range(SEEDS))
    chance = 2 * errors.std(axis=0) / np.sqrt(SEEDS)

    assert (np.abs(errors.mean(axis=0)) <= TARGET + chance).all()
    assert np.abs(errors).max() < 0.3
