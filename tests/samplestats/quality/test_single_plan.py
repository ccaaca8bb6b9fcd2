import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from samplestats import InputError, single_plan


def at_most(model, accept, n, p):
    if model == "hypergeometric":
        return stats.hypergeom.cdf(accept, 300, round(p * 300), n)
    return stats.poisson.cdf(accept, n * p) if model == "poisson" else stats.binom.cdf(accept, n, p)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    model=st.sampled_from(["binomial", "poisson", "hypergeometric"]),
    p1=st.floats(0.02, 0.2),
    ratio=st.floats(2.2, 4.5),
    alpha=st.floats(0.01, 0.3),
    beta=st.floats(0.01, 0.3),
)
def test_no_smaller_sample_keeps_both_risks(model, p1, ratio, alpha, beta):
    plan = single_plan(p1=p1, p2=p1 * ratio, alpha=alpha, beta=beta, model=model, lot_size=300).values
    n, accept = np.arange(1, plan["n"] + 1)[:, None], np.arange(plan["accept"] + 3)

    keeps = (1 - at_most(model, accept, n, p1) <= alpha) & (at_most(model, accept, n, p1 * ratio) <= beta)

    assert np.argwhere(keeps)[0].tolist() == [plan["n"] - 1, plan["accept"]]
    assert plan["consumer_risk"] == pytest.approx(at_most(model, plan["accept"], plan["n"], p1 * ratio))


def test_a_risk_that_is_met_exactly_counts_as_kept():
    # Nine of ten items miss the only defective one time in ten.
    plan = single_plan(p1=0.01, p2=0.1, beta=0.1, model="hypergeometric", lot_size=10)

    assert plan.values["n"] == 9
    assert plan.summary.startswith("Inspect 9 items and accept the lot if you find no defective items.")


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"p1": 0.1, "p2": 0.05}, "p2"),
        ({"p1": 1, "p2": 5}, "p2.*fraction"),
        ({"p1": 0.1, "p2": 0.1001}, "p2 is too close"),
        ({"p1": 1e-8, "p2": 1e-7}, "p2 is too close"),
        ({"p1": 0.1, "p2": 0.2, "alpha": 0.5, "beta": 0.5}, "coin"),
        ({"p1": 0.01, "p2": 0.02, "model": "hypergeometric", "lot_size": 10}, "lot_size"),
    ],
)
def test_a_requirement_that_no_plan_serves_is_refused(params, cause):
    with pytest.raises(InputError, match=cause):
        single_plan(**params)
