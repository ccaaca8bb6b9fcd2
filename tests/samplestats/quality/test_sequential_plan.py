import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

from samplestats import InputError, sequential_plan
from tests.samplestats.quality.plan_oracle import priced_minimum, walk

EXERCISE = {"p1": 0.1, "p2": 0.2, "alpha": 0.1, "beta": 0.1, "model": "poisson"}


def rows_of(plan):
    return plan.to_dict()["tables"]["limits"]


def test_a_plan_that_misses_a_risk_says_so_first():
    plan = sequential_plan(**EXERCISE, boundaries="wald")

    assert walk(rows_of(plan), 0.2, "poisson")[0] == pytest.approx(plan.values["consumer_risk"])
    assert plan.values["meets_risks"] is False
    assert plan.summary.startswith("This plan misses our (buyer's) risk")
    assert "accepts a bad lot 10.46% of the time (10% allowed)" in plan.summary


@settings(derandomize=True, deadline=None, max_examples=20)
@given(
    model=st.sampled_from(["binomial", "poisson", "hypergeometric"]),
    p1=st.floats(0.005, 0.2),
    ratio=st.floats(2.5, 12),
    alpha=st.sampled_from([0.001, 0.01, 0.05, 0.1, 0.3]),
    beta=st.sampled_from([0.001, 0.01, 0.05, 0.1, 0.3]),
    size=st.integers(20, 400),
)
def test_an_optimal_plan_always_keeps_both_risks(model, p1, ratio, alpha, beta, size):
    p2, lot_size = min(max(p1 * ratio, 0.05), 0.9), size if model == "hypergeometric" else None
    assume(round(p1 * size) < round(p2 * size))

    plan = sequential_plan(p1=p1, p2=p2, alpha=alpha, beta=beta, model=model, lot_size=lot_size)

    (good, asn_good), (bad, asn_bad) = (walk(rows_of(plan), p, model, lot_size) for p in (p1, p2))
    assert 1 - good <= alpha + 1e-10
    assert bad <= beta + 1e-10
    assert plan.values["meets_risks"]
    assert plan.values["asn_mean"] == pytest.approx((asn_good + asn_bad) / 2)
    assert plan.values["asn_bound"] - 1e-6 <= plan.values["asn_mean"] <= plan.values["single_n"] + 1e-6


def test_too_few_items_for_the_risks_is_refused_with_a_number_that_will_do():
    with pytest.raises(InputError, match=r"max_items.*Allow 101 or more"):
        sequential_plan(**EXERCISE, max_items=60)


def test_a_lot_too_small_for_a_large_lot_plan_is_pointed_to_the_exact_model():
    with pytest.raises(InputError, match="hypergeometric"):
        sequential_plan(p1=0.01, p2=0.06, lot_size=50)


def test_a_plan_past_the_stated_size_is_refused():
    with pytest.raises(InputError, match="go up to 100,000"):
        sequential_plan(p1=1e-5, p2=3e-5)


def test_the_search_reports_progress_that_only_rises():
    reported = []

    sequential_plan(p1=0.02, p2=0.05, progress=lambda fraction, doing: reported.append(fraction))

    assert len(set(reported)) > 5
    assert reported == sorted(reported)


@pytest.mark.parametrize(
    ("p1", "p2", "alpha", "beta", "items"),
    [(0.01, 0.06, 0.05, 0.1, 165), (0.1, 0.25, 0.002, 0.2, 120), (0.3, 0.5, 0.05, 0.1, 54)],
)
def test_an_optimal_plan_is_within_one_percent_of_an_independent_bound(p1, p2, alpha, beta, items):
    risks = np.array([alpha, beta])

    def dual(log_prices):
        return np.exp(log_prices) @ risks - priced_minimum(p1, p2, np.exp(log_prices), items)

    bound = -minimize(dual, np.log(20 / risks), method="Nelder-Mead", options={"xatol": 0.01, "fatol": 0.005}).fun
    plan = sequential_plan(p1=p1, p2=p2, alpha=alpha, beta=beta, max_items=items).values

    assert bound <= plan["asn_mean"] <= 1.01 * bound
    assert plan["asn_bound"] == pytest.approx(bound, rel=0.003)


@pytest.mark.parametrize(
    "params",
    [
        {"p1": 0.3, "p2": 0.33},
        {"p1": 1e-4, "p2": 1e-3},
        {"p1": 0.02, "p2": 0.048, "model": "poisson", "max_items": 352},
        {"p1": 0.009, "p2": 0.018, "alpha": 0.001, "model": "poisson", "max_items": 2988},
    ],
    ids=["many counts", "rare defects", "tight cap", "cap at the single sample"],
)
def test_long_and_tightly_capped_plans_stay_near_the_bound(params):
    plan = sequential_plan(**params).values

    assert plan["meets_risks"]
    assert plan["asn_mean"] <= 1.02 * plan["asn_bound"]


def test_a_tiny_plan_is_the_best_of_all_tables():
    # An integer program over every table of up to 20 items finds this one: accept 0 of 2 or 1 of 5, reject at 2.
    best = [{"n": n, "accept": {2: 0, 5: 1}.get(n), "reject": 2} for n in range(2, 6)]

    plan = sequential_plan(p1=0.11, p2=0.71, alpha=0.1, beta=0.1, max_items=20)

    assert plan.values["asn_mean"] == pytest.approx((walk(best, 0.11)[1] + walk(best, 0.71)[1]) / 2)
