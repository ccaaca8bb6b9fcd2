import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from samplestats import InputError, allocate_sample, power, response_rates, sample_size

quick = settings(derandomize=True, deadline=None, max_examples=40)


def test_three_points_take_the_familiar_1068():
    assert sample_size(margin=0.03).values["n"] == 1068  # 1.96² / 4 / 0.03² is 1067.07.


@quick
@given(margin=st.floats(0.005, 0.3), share=st.floats(0.05, 0.95), population=st.none() | st.integers(50, 10**6))
def test_the_size_is_the_smallest_that_reaches_the_margin(margin, share, population):
    plan = {"proportion": share, "population_size": population}
    found = sample_size(margin=margin, **plan).values

    assert found["margin"] <= margin < sample_size(n=found["n"] - 1, **plan).values["margin"]


@quick
@given(budget=st.floats(200, 1e6), rate=st.floats(0.05, 1))
def test_a_budget_buys_the_largest_sample_it_covers(budget, rate):
    plan = {"response_rate": rate, "fixed_cost": 100, "cost_per_complete": 7.1, "cost_per_invitation": 0.3}
    found = sample_size(budget=budget, **plan).values

    assert found["cost"] <= budget + 1e-6 < sample_size(n=found["n"] + 1, **plan).values["cost"]


@quick
@given(st.lists(st.tuples(st.integers(1, 500), st.floats(0, 50)), min_size=1, max_size=8), st.floats(0, 1))
def test_an_allocation_uses_the_whole_sample_within_its_limits(strata, fullness):
    sizes, sds = (dict(zip("abcdefgh", column, strict=False)) for column in zip(*strata, strict=True))
    most = np.array(list(sizes.values()))
    least = np.minimum(2, most)
    n = round(least.sum() + fullness * (most - least).sum())

    table = allocate_sample(allocation="neyman", n=n, sizes=sizes, sds=sds).tables["allocation"]

    assert (table["n"].sum(), table["n_exact"].sum()) == (n, pytest.approx(n))
    assert table["n"].between(least, most).all()
    assert ((table["n"] - table["n_exact"]).abs() < 1).all()


def test_four_times_the_cost_halves_a_stratums_sample():
    alike = {"a": 1000, "b": 1000}

    result = allocate_sample(allocation="optimal", budget=600, sizes=alike, sds=alike, costs={"a": 1, "b": 4})

    assert result.tables["allocation"]["n"].tolist() == [200, 100]
    assert result.values["se"] == pytest.approx(500 * np.sqrt(0.8 / 200 + 0.9 / 100))


def test_power_is_how_often_the_t_test_rejects():
    groups = np.random.default_rng(0).normal([[[0.0]], [[0.9]]], size=(2, 20_000, 8))

    rejected = (stats.ttest_ind(*groups, axis=1).pvalue < 0.05).mean()

    assert power(test="two_sample_t", effect_size=0.9, n=8).values["power"] == pytest.approx(rejected, abs=0.01)


@quick
@given(
    test=st.sampled_from(["one_sample_t", "paired_t", "two_sample_t", "two_proportions", "anova"]),
    alternative=st.sampled_from(["two_sided", "greater", "less"]),
    n=st.integers(8, 10**7),
    goal=st.floats(0.1, 0.99),
)
def test_solving_for_the_effect_and_for_n_agree(test, alternative, n, goal):
    plan = {"test": test, "power": goal} | ({"n_groups": 3} if test == "anova" else {"alternative": alternative})

    effect = power(n=n, **plan).values["effect_size"]

    assert power(effect_size=effect, **plan).values["n_exact"] == pytest.approx(n, rel=1e-6)


@pytest.mark.parametrize(("effect", "expected"), [(0, 0.05), (1e6, 1), (40, 1), (-40, 0), (-1e6, 0)])
def test_extreme_effects_have_the_limiting_power(effect, expected):
    result = power(test="paired_t", effect_size=effect, n=30, alternative="greater")

    assert result.values["power"] == pytest.approx(expected)


def test_response_rates_differ_in_how_they_count_the_unknown():
    counts = {"complete": 40, "partial": 10, "refusal": 30, "unknown_other": 40, "ineligible": 80}

    rates = response_rates(counts=counts).values

    assert [rates[f"rr{number}"] for number in range(1, 7)] == [40 / 120, 50 / 120, 0.4, 0.5, 0.5, 50 / 80]


def test_a_rate_without_a_base_does_not_exist():
    rates = response_rates(counts={"non_contact": 5}).values

    assert (rates["rr1"], rates["coop1"]) == (0, None)


@pytest.mark.parametrize(
    ("method", "params", "message"),
    [
        (sample_size, {"margin": 0.03, "n": 100}, "exactly one"),
        (sample_size, {"margin": 3}, "such as 0.03"),
        (sample_size, {"margin": 1e-200}, "wider"),
        (sample_size, {"budget": 100}, "needs a cost"),
        (sample_size, {"budget": 100, "fixed_cost": 99, "cost_per_complete": 2}, "does not cover one"),
        (allocate_sample, {"sizes": {"a": 5, "b": 5}, "n": 3}, "minimum"),
        (allocate_sample, {"sizes": {"a": 5}, "n": 6}, "more than the population"),
        (allocate_sample, {"sizes": {"a": 5, "b": 5}, "n": 5, "sds": {"a": 1}}, 'no number for "b"'),
        (power, {"test": "paired_t", "n": 10}, "exactly two"),
        (power, {"test": "paired_t", "effect_size": -1, "power": 0.8, "alternative": "greater"}, "direction"),
        (power, {"test": "paired_t", "effect_size": 1e-9, "power": 0.8}, "too small"),
        (power, {"test": "anova", "effect_size": 0.2, "n": 10}, "n_groups is missing"),
        (response_rates, {"counts": {"ineligible": 3}}, "no rate"),
    ],
)
def test_an_impossible_plan_names_its_cause(method, params, message):
    with pytest.raises(InputError, match=message):
        method(**params)
