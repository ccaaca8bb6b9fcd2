import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samplestats import InputError, evaluate_plan
from tests.samplestats.quality.plan_oracle import walk


@st.composite
def tables(draw):
    rows = []
    for n in sorted(draw(st.sets(st.integers(1, 30), min_size=1, max_size=8))):
        accept = draw(st.none() | st.integers(0, 5))
        rows.append({"n": n, "accept": accept, "reject": draw(st.none() | st.integers((accept or 0) + 1, 8))})
    final = draw(st.integers(0, 6))
    return [*rows[:-1], {"n": rows[-1]["n"], "accept": final, "reject": final + 1}]


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    rows=tables(),
    model=st.sampled_from(["binomial", "poisson", "hypergeometric"]),
    p=st.sampled_from([0, 0.03, 0.2, 0.6, 1]),
)
def test_any_table_gives_the_figures_of_a_walk_item_by_item(rows, model, p):
    found = evaluate_plan(limits=rows, fractions=[p], model=model, lot_size=30).tables["curve"].iloc[0]

    assert (found["p_accept"], found["asn"]) == pytest.approx(walk(rows, p, model, 30), abs=1e-9)


def test_outgoing_quality_counts_only_what_was_not_inspected():
    plan = evaluate_plan(limits=[{"n": 10, "accept": 0, "reject": 1}], fractions=[0.1], lot_size=100)

    found = plan.tables["curve"].iloc[0]
    assert found["aoq"] == pytest.approx(0.9**10 * 0.1 * 90 / 100)
    assert found["ati"] == pytest.approx(10 + (1 - 0.9**10) * 90)


def test_left_to_itself_the_curve_runs_from_sure_acceptance_to_near_sure_rejection():
    curve = evaluate_plan(limits=[{"n": 2000, "accept": 1, "reject": 2}]).tables["curve"]

    assert curve["p_accept"].iloc[0] == pytest.approx(1)
    assert 0.001 < curve["p_accept"].iloc[-1] <= 0.005


def test_an_exact_lot_smaller_than_the_plan_is_refused():
    with pytest.raises(InputError, match="lot_size"):
        evaluate_plan(limits=[{"n": 50, "accept": 0, "reject": 1}], model="hypergeometric", lot_size=40)
