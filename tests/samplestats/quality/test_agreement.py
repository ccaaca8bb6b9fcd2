import pandas as pd
import pytest

from samplestats import InputError, agreement

# 20 and 15 agreements, and 5 and 10 disagreements.
TWO = pd.DataFrame({"a": ["ok"] * 25 + ["bad"] * 25, "b": ["ok"] * 20 + ["bad"] * 5 + ["ok"] * 10 + ["bad"] * 15})


def rate(data, **params):
    return agreement(data=data, columns=list(data), **params)


@pytest.mark.parametrize(("coefficient", "chance"), [("cohen", 0.5), ("fleiss", 0.505), ("gwet_ac1", 0.495)])
def test_each_coefficient_corrects_for_its_own_idea_of_chance(coefficient, chance):
    assert rate(TWO, coefficient=coefficient).values["estimate"] == pytest.approx((0.7 - chance) / (1 - chance))


@pytest.mark.parametrize("params", [{"weighting": "quadratic"}, {"coefficient": "fleiss"}, {"coefficient": "gwet_ac1"}])
def test_the_standard_error_is_close_to_the_jackknife(params):
    data = pd.concat([TWO, pd.DataFrame({"a": ["mid"] * 10, "b": ["mid", "ok"] * 5})], ignore_index=True)
    left_out = pd.Series([rate(data.drop(index=row), **params).values["estimate"] for row in data.index])

    assert rate(data, **params).values["se"] == pytest.approx(left_out.std(ddof=0) * 59**0.5, rel=0.04)


def test_spelling_and_type_do_not_make_a_disagreement():
    data = pd.DataFrame({"a": [1, 2, None], "b": ["1", "2", "Pass"], "c": pd.Categorical(["1 ", "2", "pass"])})

    assert rate(data).values["estimate"] == pytest.approx(1)


def test_ordered_grades_are_weighed_in_their_own_order():
    grades = pd.CategoricalDtype(["low", "mid", "high"], ordered=True)
    numbered = pd.DataFrame({"a": [0, 1, 2, 2, 0], "b": [0, 2, 2, 1, 1]})
    named = numbered.apply(lambda codes: pd.Categorical.from_codes(codes, dtype=grades))

    assert rate(named, weighting="linear").values == rate(numbered, weighting="linear").values


def test_ratings_that_are_all_the_same_give_no_coefficient():
    assert rate(pd.DataFrame({"a": ["ok"] * 5, "b": "ok"})).values["estimate"] is None


@pytest.mark.parametrize(
    ("data", "params", "cause"),
    [
        (TWO[["a"]], {}, "different raters"),
        (TWO.assign(c="ok"), {"coefficient": "cohen"}, "two raters"),
        (TWO, {"coefficient": "fleiss", "weighting": "linear"}, "weighting"),
        (TWO.assign(b=None), {}, "no item"),
        (TWO.assign(b=None), {"coefficient": "fleiss"}, "no item"),
    ],
)
def test_ratings_that_cannot_be_compared_are_refused(data, params, cause):
    with pytest.raises(InputError, match=cause):
        rate(data, **params)
