import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

import samplestats
from samplestats import InputError

IN_SCIPY = {
    "normal": stats.norm,
    "lognormal": lambda log_mean, log_sd: stats.lognorm(log_sd, scale=math.exp(log_mean)),
    "gamma": lambda shape, rate: stats.gamma(shape, scale=1 / rate),
    "inverse_gamma": lambda shape, scale: stats.invgamma(shape, scale=scale),
    "beta": stats.beta,
}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from(list(IN_SCIPY)), st.floats(-14, 4), st.floats(0.001, 12), st.floats(0.2, 0.9999))
def test_the_prior_leaves_equal_tails_outside_the_range(distribution, start, width, confidence):
    lower, upper = special.expit([start, start + width])

    result = samplestats.elicit_prior(distribution=distribution, lower=lower, upper=upper, confidence=confidence)
    prior = IN_SCIPY[distribution](*result.tables["parameters"]["estimate"])

    assert [prior.cdf(lower), prior.sf(upper)] == pytest.approx([(1 - confidence) / 2] * 2, rel=1e-5)
    assert result.to_json()


def test_a_pert_mean_weighs_the_most_likely_value_four_times():
    assert samplestats.elicit_prior(distribution="pert", min=1, mode=2, max=9).values["mean"] == pytest.approx(3)


def test_the_prior_can_be_updated_as_it_is_written():
    prior = samplestats.elicit_prior(distribution="beta", lower=0.1, upper=0.4).values["prior"]

    unchanged = samplestats.bayes_update(distribution="binomial", prior=prior, successes=0, trials=0).values

    assert [unchanged["lower"], unchanged["upper"]] == pytest.approx([0.1, 0.4])


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"distribution": "normal", "lower": 2, "upper": 2}, "more than the lower"),
        ({"distribution": "normal", "lower": -1e308, "upper": 1e308}, "larger unit"),
        ({"distribution": "gamma", "lower": 0, "upper": 2}, "positive"),
        ({"distribution": "beta", "lower": 2, "upper": 30}, "0.3 for 30%"),
        ({"distribution": "gamma", "lower": 1, "upper": 1 + 1e-12}, "this narrow"),
        ({"distribution": "gamma", "lower": 1}, "upper is missing"),
        ({"distribution": "pert", "min": 1, "mode": 0, "max": 2}, "from 1 to 2"),
        ({"distribution": "pert", "min": 1, "mode": 1, "max": 2, "lower": 1}, "lower is not used"),
    ],
)
def test_a_range_that_the_family_cannot_have_is_refused(params, cause):
    with pytest.raises(InputError, match=cause):
        samplestats.elicit_prior(**params)
