from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import vl_convert

import samplestats
from samplestats.preparing.bins import binned


def test_any_two_columns_give_a_bounded_plot_that_accounts_for_every_row():
    rng, n = np.random.default_rng(1), 5_000
    times = pd.date_range("2026-01-01", periods=n, freq="37min")
    data = pd.DataFrame(
        {"a": rng.normal(size=n), "b": 7, "id": np.arange(n).astype(str), "yes": rng.random(n) < 0.5, "t": times}
    ).assign(u=times.tz_localize("UTC"))

    for x, y in combinations(data, 2):
        result = samplestats.plot_columns(data=data, x=x, y=y)
        assert result.tables["plotted"]["n"].sum() == n
        assert len(result.to_json()) < 400_000


def test_shares_and_quartiles_are_weighted():
    data = pd.DataFrame({"g": "a", "answer": ["no", "yes", "yes"], "y": [1, 2, 3], "w": [6, 1, 1]})

    def plotted(y):
        return samplestats.plot_columns(data=data, x="g", y=y, weights="w").tables["plotted"]

    assert plotted("answer")["share"].tolist() == pytest.approx([0.75, 0.25])
    assert plotted("y")[["median", "max"]].to_numpy().tolist() == [[1, 3]]


def test_whole_numbers_fall_into_classes_of_equal_width():
    assert binned(pd.Series([1, 1, 2, 5, None]), 20).counts().tolist() == [2, 1, 0, 0, 1]
    assert binned(pd.Series(range(30)), 20).counts().tolist() == [2] * 15
    assert binned(pd.Series([-1e308, 1e308]), 20).counts().sum() == 2


def test_an_axis_of_hours_over_weeks_names_the_days():
    data = pd.DataFrame({"t": pd.date_range("2025-03-17 08:00", periods=441, freq="h"), "y": np.arange(441) / 2})
    [chart] = samplestats.plot_columns(data=data, x="t", y="y").charts.values()
    assert ">25 Mar<" in vl_convert.vegalite_to_svg(chart)
