import numpy as np
import pandas as pd
import pytest
from scipy import stats

from samplestats import InputError, variables_plan

FILL = {"mean_good": 500, "mean_bad": 498.5, "sigma": 2}
LOPSIDED = {**FILL, "alpha": 0.01, "beta": 0.2}


@pytest.mark.parametrize("params", [FILL, LOPSIDED, {**FILL, "boundaries": "wald"}, {**FILL, "sigma": 0.7}])
def test_the_stated_figures_are_those_of_simulated_lots(params):
    plan, lots = variables_plan(**params), 50_000
    limits = plan.tables["limits"]
    noise = np.random.default_rng(1).normal(0, params["sigma"], (lots, len(limits)))

    for mean, risk, asn, wrong in ((500, "producer_risk", "asn_good", 0), (498.5, "consumer_risk", "asn_bad", 1)):
        sums = (mean + noise).cumsum(axis=1)
        accepts = sums >= limits["accept"].to_numpy()
        stop = (accepts | (sums <= limits["reject"].to_numpy())).argmax(axis=1)
        stated = plan.values[risk]
        assert np.mean(accepts[np.arange(lots), stop] == wrong) == pytest.approx(stated, abs=4 * (stated / lots) ** 0.5)
        assert stop.mean() + 1 == pytest.approx(plan.values[asn], rel=0.015)


def test_calibrated_lines_use_up_both_risks_and_no_more():
    plan = variables_plan(**FILL).values

    assert 0.04999 < plan["producer_risk"] <= 0.05
    assert 0.09999 < plan["consumer_risk"] <= 0.1


def test_lopsided_risks_get_just_enough_more_items():
    plan = variables_plan(**LOPSIDED).values

    assert plan["meets_risks"]
    assert plan["max_items"] > 1.5 * plan["single_n"] + 1
    with pytest.raises(InputError, match="max_items"):
        variables_plan(**LOPSIDED, max_items=plan["max_items"] - 1)


def test_means_far_apart_are_told_by_one_reading():
    plan = variables_plan(mean_good=0, mean_bad=8, sigma=1).values

    assert plan["asn_mean"] == pytest.approx(1)
    assert plan["producer_risk"] == pytest.approx(stats.norm.sf(4))


@pytest.mark.parametrize(
    ("readings", "decision", "n"), [([510, None], "accept", 1), ([499, 480], "reject", 2), ([499], "continue", 1)]
)
def test_readings_are_followed_to_the_verdict(readings, decision, n):
    found = variables_plan(**FILL, data=pd.DataFrame({"ml": readings}), column="ml").values

    assert (found["decision"], found["n"]) == (decision, n)


def test_a_blank_reading_and_equal_means_are_refused():
    with pytest.raises(InputError, match='"ml" is blank in row 2'):
        variables_plan(**FILL, data=pd.DataFrame({"ml": [499, None, 510]}), column="ml")
    with pytest.raises(InputError, match="mean_bad"):
        variables_plan(mean_good=5, mean_bad=5, sigma=1)


def test_lax_risks_on_close_means_are_calibrated_within_the_usual_run():
    plan = variables_plan(mean_good=0, mean_bad=0.05, sigma=1, alpha=0.4, beta=0.4).values

    assert plan["max_items"] == 155
    assert (plan["producer_risk"], plan["consumer_risk"]) == pytest.approx((0.4, 0.4), rel=1e-4)
