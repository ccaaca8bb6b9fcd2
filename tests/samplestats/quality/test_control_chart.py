import math

import numpy as np
import pandas as pd
import pytest
import vl_convert

from samplestats import InputError, control_chart
from samplestats.quality.process.constants import range_moments, sd_moments

CHARTS = ["individuals", "xbar_r", "xbar_s", "ewma", "cusum", "p", "np", "laney_p", "c", "u"]


def chart_of(values, chart="individuals", **params):
    data = pd.DataFrame({"x": values, "group": np.arange(len(values)) // 3, "items": 100})
    columns = {"subgroup": "group"} if chart.startswith("xbar") else {}
    columns |= {"size": "items"} if chart in ("p", "np", "laney_p", "u") else {}
    return control_chart(data=data, chart=chart, column="x", **columns, **params)


def flagged(result, column):
    points = result.tables["points"]
    return points["point"][points[column]].tolist()


def test_the_constants_match_algebra_and_the_published_table():
    assert range_moments(2) == pytest.approx((2 / math.sqrt(math.pi), math.sqrt(2 - 4 / math.pi)))
    assert range_moments(25) == pytest.approx((3.931, 0.708), abs=5e-4)
    assert sd_moments(2)[0] == pytest.approx(math.sqrt(2 / math.pi))


@pytest.mark.parametrize("chart", CHARTS)
def test_limits_frozen_from_a_baseline_can_be_given_back(chart):
    values = [*np.random.default_rng(0).poisson(12, 57), 40, 41, 43]
    first = chart_of(values, chart, baseline=15)
    sigma = first.values.get("sigma") or first.values.get("sigma_z")

    again = chart_of(values, chart, center=first.values["center"], sigma=sigma)

    pd.testing.assert_frame_equal(again.tables["points"], first.tables["points"])
    assert first.tables["points"]["beyond"].iloc[-1]
    assert "Signal" in vl_convert.vegalite_to_svg(first.charts["points"])


@pytest.mark.parametrize(
    ("rule", "values", "points"),
    [
        ("two_of_three", [2.5, 0, 2.5, 0, 0, -2.5, 2.5], [3]),
        ("four_of_five", [-1.5, -1.5, 0, -1.5, -1.5, 1.5], [5]),
        ("trend", [1, 0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.5], [7]),
        ("alternating", [1, -1] * 7 + [-1], [14]),
    ],
)
def test_each_rule_flags_the_point_that_completes_its_pattern(rule, values, points):
    assert flagged(chart_of(values, center=0, sigma=1, rules=[rule]), rule) == points


def test_a_point_on_the_centre_ends_a_run_and_one_on_a_limit_is_inside():
    result = chart_of([0.4, 0.4, 0.3, 0.4, 0.4, 0.6, 0.4], center=0.1 + 0.2, sigma=0.1, run_length=3)

    assert flagged(result, "run") == [6, 7]
    assert flagged(result, "beyond") == []


def test_cusums_restart_from_zero_but_not_after_a_signal():
    points = chart_of([-2, 3, 3, 3, 0], "cusum", center=0, sigma=1).tables["points"]

    assert points["cusum_high"].tolist() == [0, 2.5, 5, 7.5, 7]
    assert points["beyond"].tolist() == [False, False, False, True, True]


def test_hours_that_come_round_each_day_are_said_to_be_pooled():
    data = pd.DataFrame({"hour": [8, 8, 9, 9] * 2, "x": [1, 2, 1, 2, 5, 6, 5, 6]})
    pooled, apart = (control_chart(data=rows, chart="xbar_r", column="x", subgroup="hour") for rows in (data, data[:4]))

    assert ["comes up again" in result.notes[0] for result in (pooled, apart)] == [True, False]


def test_a_subgroup_of_one_is_charted_but_gives_no_spread():
    result = chart_of([1, 2, 4, None, None, 9], "xbar_r")

    assert result.values["sigma"] == pytest.approx(math.sqrt(math.pi))  # A range of 3, over d2(3) = 3 / sqrt(pi).
    assert (len(result.tables["points"]), len(result.tables["spread"]), result.values["n_dropped"]) == (2, 1, 2)


@pytest.mark.parametrize(
    ("chart", "value"), [("individuals", 0.1), ("xbar_s", 0.1), ("ewma", 0.1), ("laney_p", 0), ("p", 100)]
)
def test_constant_data_give_no_signal(chart, value):
    assert chart_of([value] * 30, chart, run_length=7).summary.startswith("The process shows no sign")


def test_a_long_series_is_drawn_within_bounds_and_told_its_false_alarms():
    result = chart_of(np.random.default_rng(0).normal(size=20_000))

    assert sum(len(layer["data"]["values"]) for layer in result.charts["points"]["layer"]) < 2100
    assert "chance alone puts about 54 points" in result.summary


@pytest.mark.parametrize(
    ("values", "params", "cause"),
    [
        ([], {}, "no readings"),
        ([1], {}, "at least two"),
        ([1, 2], {"baseline": 3}, "baseline"),
        ([1, 1], {"chart": "cusum"}, "sigma"),
        ([1, 101], {"chart": "np"}, '"x".*row 2'),
        ([1, 0.5], {"chart": "c"}, "whole counts"),
        ([1, 2], {"chart": "p", "center": 5}, "fraction"),
    ],
)
def test_data_that_cannot_be_charted_are_refused(values, params, cause):
    with pytest.raises(InputError, match=cause):
        chart_of(values, **params)
