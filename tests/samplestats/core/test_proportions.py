import pytest
from scipy.stats import binomtest

from samplestats.core.proportions import exact_limits


def test_exact_limits_invert_the_binomial_test_up_to_the_ends_of_the_range():
    lower, upper = exact_limits([0, 3, 40], [40, 37, 0], 0.9)

    for events, *limits in zip([0, 3, 40], lower, upper, strict=True):
        assert limits == pytest.approx(binomtest(events, 40).proportion_ci(0.9))
