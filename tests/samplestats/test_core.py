"""The declaration's checks, and the conventions that every method shares."""

import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import samplestats
from samplestats.core.columns import levels, numbers
from samplestats.core.display import figure, percent
from samplestats.core.model_formula import as_written
from samplestats.core.progress import report, stage
from samplestats.inference.tails.record import read_maxima

WAITS = pd.DataFrame({"minutes": [3.0, 5.0, 4.0, 9.0]})


@pytest.mark.parametrize(
    ("method", "params", "message"),
    [
        ("describe", {"data": WAITS}, "column is missing"),
        ("describe", {"column": "minutes"}, "data is missing"),
        ("describe", {"data": WAITS, "column": "Minutes"}, 'Did you mean "minutes"'),
        ("describe", {"data": WAITS, "colunm": "minutes"}, 'Did you mean "column"'),
        ("describe", {"data": WAITS, "column": "minutes", "weights": "minutes"}, "Use survey_estimate"),
        ("single_plan", {"p1": 0.01, "p2": 0.05, "alpha": 5}, "alpha is 5. Give a fraction"),
        ("single_plan", {"p1": float("nan"), "p2": 0.05}, "p1 cannot be"),
        ("single_plan", {"p1": 0.01, "p2": 0.05, "model": "normal"}, "Choose from binomial"),
    ],
)
def test_bad_input_is_refused_with_what_to_do(method, params, message):
    with pytest.raises(samplestats.InputError, match=message):
        getattr(samplestats, method)(**params)


def test_a_callback_cancels_by_raising():
    def cancel(fraction, doing):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        samplestats.sequential_plan(p1=0.01, p2=0.06, progress=cancel)


def test_nested_stages_share_out_the_whole():
    seen = []
    with samplestats.reporting_to(lambda *args: seen.append(args)), stage(0.5, 1, "Fitting"), stage(0, 0.5):
        report(0.5)

    assert seen[-1] == (0.625, "Fitting")


def test_a_method_loads_without_the_others_or_django():
    program = "import samplestats, sys; samplestats.describe; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())

    assert "samplestats.inference.describe" in loaded
    assert not loaded & {"django", "scipy.stats", "samplestats.quality.single_plan"}


def test_levels_sort_numbers_by_value_and_text_by_code_point():
    assert levels(pd.Series([10, None, 9, 10]))[0].tolist() == [1, -1, 0, 1]
    assert levels(pd.Series(["b", "B", "a", "10", "9"]))[1] == ["10", "9", "B", "a", "b"]
    assert levels(pd.Series(pd.Categorical(["high", "low"], ["low", "mid", "high"], ordered=True)))[1] == [
        "low",
        "high",
    ]


@pytest.mark.parametrize("column", [[1, "many"], [1, np.inf], [pd.NaT, pd.Timestamp("2026-01-01")]])
def test_what_is_not_a_number_is_refused_by_row(column):
    with pytest.raises(samplestats.InputError, match="row 2"):
        numbers(pd.DataFrame({"x": column}), "x")


def test_a_notebook_shows_users_text_as_text():
    result = samplestats.Result(summary="<i>", tables={"t": pd.DataFrame({"<i>": ["<i>"]})}, notes=["<i>"])

    assert "<i>" not in result._repr_html_()


def test_figures_keep_the_digits_that_matter():
    assert [figure(1234567.8), figure(0.000123456), figure(2.5)] == ["1,234,568", "0.0001235", "2.5"]
    assert figure(1000000.1234, beside=0.05) == "1,000,000.123"
    assert [percent(0.1046, 2), percent(0.00004), percent(0.9996), percent(1)] == [
        "10.46%",
        "0.0040%",
        "99.960%",
        "100.0%",
    ]


def test_a_table_shows_codes_in_words_and_close_figures_apart():
    table = pd.DataFrame({"family": ["gev"], "estimate": [1000000.1234], "se": [0.05]})
    result = samplestats.Result(summary="", tables={"t": table}, labels={"family=gev": "Extreme value"})

    assert result.shown_table("t").rows == [["Extreme value", "1,000,000.123", "0.050"]]


@pytest.mark.parametrize(
    ("columns", "last"),
    [
        ({"effect": [3.90625, -0.9, 0.760071]}, ["3.91", "-0.90", "0.76"]),
        ({"se": [0.01234, 0.2345], "lower": [-0.0001, 12.34567]}, ["0.000", "12.346"]),
        ({"estimate": [0.000123456, 9876.54321]}, ["0.000123", "9,877"]),
        ({"aic": [10234.123, 10934.567]}, ["10,234.1", "10,934.6"]),
        ({"level": [0.5, 0.9999]}, ["0.5000", "0.9999"]),
        ({"year": [2024.0, None]}, ["2024", "–"]),
        ({"n": [5000, 12000]}, ["5,000", "12,000"]),
        ({"p_value": [0.51234, 0.0012345, 1e-9]}, ["0.512", "0.00123", "<0.0001"]),
    ],
)
def test_a_column_has_one_number_of_decimals_unless_it_spans_many_orders(columns, last):
    result = samplestats.Result(summary="", tables={"t": pd.DataFrame(columns)})

    assert [row[-1] for row in result.shown_table("t").rows] == last


def test_decimals_and_dates_held_as_objects_are_numbers_and_dates_under_any_name():
    days = pd.date_range("2001-01-01", periods=24, freq="MS")
    data = pd.DataFrame({"y": np.arange(24) % 5, "आयु": [Decimal(at) / 10 for at in range(24)], "day": days.date})

    fit = samplestats.regression(data=data, formula=f"y ~ {as_written('आयु')}")
    assert fit.tables["coefficients"]["term"].tolist() == ["Intercept", "आयु"]
    assert read_maxima(data, "y", sign=1, block="day", trend="day", at=None).years == 2
