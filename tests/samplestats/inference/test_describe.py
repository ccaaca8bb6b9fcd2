import numpy as np
import pandas as pd
import pytest
import vl_convert
from hypothesis import given, settings
from hypothesis import strategies as st

import samplestats
from samplestats import InputError


def describe(values, **params):
    return samplestats.describe(data=pd.DataFrame({"x": values}), column="x", **params)


def test_every_group_agrees_with_pandas():
    rng = np.random.default_rng(1)
    data = pd.DataFrame({"x": rng.gamma(2, size=300), "n": rng.choice(["b", "a", "c"], 300)}, index=range(900, 0, -3))
    groups = samplestats.describe(data=data, column="x", by="n").tables["groups"].set_index("group")
    expected = data.groupby("n")["x"]

    for ours, theirs in {"mean": "mean", "sd": "std", "se": "sem", "median": "median", "skewness": "skew"}.items():
        assert groups[ours].to_dict() == pytest.approx(expected.agg(theirs).to_dict())
    assert groups["q3"].to_dict() == pytest.approx(expected.quantile(0.75).to_dict())


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.integers(-50, 50), min_size=2, max_size=40).filter(lambda xs: min(xs) < max(xs)))
def test_decimals_on_an_edge_or_a_fence_fall_where_exact_arithmetic_puts_them(tenths):
    whole = np.array(tenths)
    bins = int(len(whole) ** 0.5)
    exact = np.minimum((whole - whole.min()) * bins // np.ptp(whole), bins - 1)
    q1, q3 = np.quantile(whole, [0.25, 0.75])
    beyond = (whole < q1 - 1.5 * (q3 - q1)) | (whole > q3 + 1.5 * (q3 - q1))

    result = describe(whole / 10)

    assert result.tables["histogram"]["count"].tolist() == np.bincount(exact, minlength=bins).tolist()
    assert result.values["n_outliers"] == beyond.sum()


def test_outliers_are_named_by_their_row_in_the_frame_as_given():
    result = describe(pd.array([None, 1, 2, 3, 4, 100], dtype="Int64"))

    assert result.to_dict()["tables"]["outliers"] == [{"row": 6, "value": 100}]
    assert (result.values["n"], result.values["n_dropped"]) == (5, 1)


def test_rows_without_a_group_and_groups_without_values_are_left_out():
    data = pd.DataFrame({"x": [1, 2, None, 50, None], "g": [1, 1, 1, None, 2]})
    result = samplestats.describe(data=data, column="x", by="g")

    assert (result.values["max"], result.values["n_dropped"]) == (2, 3)
    assert result.tables["groups"][["group", "n", "n_dropped"]].to_numpy().tolist() == [[1, 2, 1]]


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_unit_does_not_matter(unit):
    values = describe(np.array([1, 2, 6]) * unit).values

    assert values["sd"] / unit == pytest.approx(7**0.5)
    assert values["skewness"] == pytest.approx(1.5 * 18 / 7**1.5)


@pytest.mark.parametrize(("values", "sd"), [([0.1], None), ([0.1] * 7, 0)])
def test_a_constant_has_no_skewness_and_still_draws(values, sd):
    result = describe(values)

    assert [result.values[name] for name in ("mean", "sd", "skewness", "n_outliers")] == [0.1, sd, None, 0]
    assert all("<svg" in vl_convert.vegalite_to_svg(spec) for spec in result.charts.values())


@pytest.mark.parametrize(("values", "cause"), [([], "no numbers"), ([None], "no numbers"), ([1, "two"], "row 2")])
def test_a_column_without_usable_numbers_is_refused(values, cause):
    with pytest.raises(InputError, match=cause):
        describe(values)


def test_charts_stay_small_however_many_rows_and_groups():
    rng = np.random.default_rng(2)
    data = pd.DataFrame({"x": rng.standard_cauchy(100_000), "g": rng.integers(100, size=100_000)})

    assert len(str(samplestats.describe(data=data, column="x", by="g").charts)) < 100_000


@pytest.mark.parametrize("method", ["describe", "capability", "fit"])
def test_a_histogram_counts_every_value_and_gives_away_neither_extreme(method):
    x = np.random.default_rng(1).normal(50, 3, 200)
    params = {"capability": {"usl": 70}, "fit": {"distributions": "normal", "resamples": 0}}.get(method, {})

    result = getattr(samplestats, method)(data=pd.DataFrame({"x": x}), column="x", **params)

    bars = pd.DataFrame(result.charts["density" if method == "fit" else "histogram"]["layer"][0]["data"]["values"])
    edges = np.append(bars.iloc[:, 0], bars.iloc[-1, 1])
    assert (edges % 1 == 0).all()
    assert bars.iloc[:, 2].tolist() == pytest.approx(np.histogram(x, edges, density=method == "fit")[0])
    assert edges[0] < x.min() < x.max() < edges[-1]


def test_the_figures_of_a_few_values_are_row_level():
    data = pd.DataFrame({"x": [11.5, 12, 13, 14, 15, 16, 77.25], "g": list("aaaaaab")})

    grouped, alone = (
        samplestats.describe(data=data, column="x", by="g"),
        samplestats.describe(data=data[6:], column="x"),
    )

    assert {"min", "max", "sd", "skewness", "groups", "histogram.lower", "histogram.upper"} < set(grouped.row_level)
    assert alone.values.keys() - set(alone.row_level) == {"n", "n_dropped"}
    assert "77" not in grouped.summary + alone.summary
