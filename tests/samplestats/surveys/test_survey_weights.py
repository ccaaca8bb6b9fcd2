import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from samplestats import InputError, survey_weights
from tests.samplestats.surveys.textbook import TARGETS, Textbook, random_sample

SAMPLE = random_sample(3)


def weights(data, **params):
    return survey_weights(data=data, **params).tables["weights"]["weight"].to_numpy()


def test_raking_agrees_with_iterative_proportional_fitting():
    params = {"targets": TARGETS, "targets_within": "wave"}

    assert weights(SAMPLE, weights="weight", **params) == pytest.approx(Textbook(SAMPLE, **params).weights, rel=1e-9)


def test_head_counts_set_the_total_and_levels_match_as_text():
    result = survey_weights(data=pd.DataFrame({"q": [1.0, 1.0, 1.0, 2.0]}), targets={"q": {"1": 30, 2: 70, 3: 0}})

    assert result.tables["weights"]["weight"].tolist() == pytest.approx([10, 10, 10, 70])
    assert result.values["n_effective"] == pytest.approx(100**2 / 5200)


def test_a_blank_keeps_its_weight_when_there_is_one_margin():
    data = pd.DataFrame({"q": ["a", "a", "a", "b", None]})

    assert weights(data, targets={"q": {"a": 0.5, "b": 0.5}}) == pytest.approx([2 / 3, 2 / 3, 2 / 3, 2, 1])


def test_a_blank_is_still_adjusted_on_the_other_margins():
    data = SAMPLE.assign(age=SAMPLE["age"].mask(SAMPLE["row"] % 7 == 0))

    raked = data.assign(w=weights(data, targets=TARGETS))

    assert raked["w"].sum() == pytest.approx(len(data))
    for column, shares in TARGETS.items():
        totals = raked.groupby(column)["w"].sum()
        assert (totals / totals.sum()).to_dict() == pytest.approx(shares, rel=1e-9)
    cells = raked.fillna({"age": "blank"}).groupby(["age", "sex"])["w"].mean().unstack()
    assert (cells["f"] / cells["m"]).tolist() == pytest.approx([cells["f"]["old"] / cells["m"]["old"]] * 3)


@settings(derandomize=True, deadline=None, max_examples=35)
@given(seed=st.integers(0, 10_000), low=st.floats(0, 0.8), high=st.floats(1.2, 6))
def test_bounds_are_met_whenever_linear_programming_says_they_can_be(seed, low, high):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.integers(3, size=(80, 3)), columns=[*"abc"])
    targets = {column: dict(enumerate(rng.dirichlet([12] * 3))) for column in data}
    indicators = np.array([data[column] == level for column in data for level in range(3)], float)
    totals = [80 * share for shares in targets.values() for share in shares.values()]

    if linprog(np.zeros(80), A_eq=indicators, b_eq=totals, bounds=(low, high)).success:
        raked = weights(data, targets=targets, bounds=[low, high])
        assert indicators @ raked == pytest.approx(totals, rel=1e-8)
        assert low - 1e-12 <= raked.min() <= raked.max() <= high + 1e-12
    else:
        with pytest.raises(InputError, match="bounds"):
            weights(data, targets=targets, bounds=[low, high])


def test_nested_margins_and_a_tiny_target_are_met():
    data = pd.DataFrame({"state": [*"aabbcc"], "region": [*"nnnnss"]})
    targets = {"state": {"a": 1, "b": 6_000_000, "c": 4_000_000}, "region": {"n": 6_000_001, "s": 4_000_000}}

    assert weights(data, targets=targets) == pytest.approx([0.5, 0.5, 3e6, 3e6, 2e6, 2e6], rel=1e-8)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"targets": {}}, "empty"),
        ({"targets": {"sex": {"F": 0.5, "m": 0.5}}}, 'no number for "f".*Did you mean "F"'),
        ({"targets": {"sex": {"f": 1, "m": 0}}}, 'give 0 to "m"'),
        ({"targets": TARGETS | {"age": {"old": 60, "young": 40}}}, "total of 1 .* but 100"),
        ({"targets": TARGETS, "targets_within": "sex"}, '"m" in "sex", which has no respondents where "sex" is f'),
        ({"targets": TARGETS | {"twin": {"f": 0.3, "m": 0.7}}}, "cannot all be met"),
        ({"targets": TARGETS, "bounds": [2, 3]}, "the first below 1"),
    ],
)
def test_bad_targets_name_their_cause(params, message):
    with pytest.raises(InputError, match=message):
        survey_weights(data=SAMPLE.assign(twin=SAMPLE["sex"]), **params)


def test_more_combinations_of_answers_than_an_integer_holds():
    data = pd.DataFrame(np.random.default_rng(0).integers(2, size=(2000, 50))).add_prefix("q")

    raked = weights(data, targets={column: {0: 0.48, 1: 0.52} for column in data})

    assert raked @ data.to_numpy() / 2000 == pytest.approx([0.52] * 50)
