import numpy as np
import pandas as pd
import pytest
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import SurvfuncRight, survdiff

from samplestats import InputError, survival


def lives(seed, n=120, shape=1.0):
    rng = np.random.default_rng(seed)
    x, g = rng.normal(size=n).round(1), rng.integers(3, size=n)
    life, seen = rng.weibull(np.where(g == 0, shape, 1)) * np.exp(-x / 2), rng.exponential(3, n)
    return pd.DataFrame({"t": np.minimum(life, seen).round(1), "e": life < seen, "x": x, "g": g})


def analysed(data, **params):
    return survival(data=data, time="t", event="e", **params)


def test_curves_and_the_log_rank_test_agree_with_statsmodels():
    data = lives(1)
    first = data[data["g"] == 0]
    peer = SurvfuncRight(first["t"], first["e"])
    result = analysed(data, by="g", times=list(peer.surv_times[:8]))

    assert result.values["statistic"] == pytest.approx(survdiff(data["t"], data["e"], data["g"])[0])
    assert result.tables["survival"][["estimate", "se", "at_risk"]][:8].to_numpy() == pytest.approx(
        np.column_stack([peer.surv_prob, peer.surv_prob_se, peer.n_risk])[:8]
    )


def test_a_curve_resting_at_a_half_has_its_midpoint_as_median_and_is_unknown_past_the_last_row():
    result = analysed(pd.DataFrame({"t": [1, 2, 6, 9], "e": [1, 1, 1, 0]}), times=[0, 9, 10]).to_dict()

    assert result["values"]["median"] == 4
    assert [row["estimate"] for row in result["tables"]["survival"]] == [1, pytest.approx(0.25), None]


@pytest.mark.parametrize(("unit", "jitter"), [(1, 0), (1e-160, 0), (1e160, 1e-6)])
def test_cox_agrees_with_statsmodels_and_concordance_with_a_count_of_all_pairs(unit, jitter):
    data = lives(2)
    data["t"] += jitter * data.index
    x, t, e = np.column_stack([data["x"], data["g"] == 1, data["g"] == 2]), data["t"].to_numpy(), data["e"].to_numpy()
    peer = PHReg(t, x, e, ties="efron").fit()
    result = analysed(data.assign(x=data["x"] * unit), formula="~ x + g", categorical="g")
    risk = (x * peer.params).sum(axis=1)
    comparable = e[:, None] & ((t[:, None] < t) | ((t[:, None] == t) & ~e))

    assert result.tables["coefficients"][["estimate", "se"]].to_numpy().T * [unit, 1, 1] == pytest.approx(
        np.array([peer.params, peer.bse]), rel=1e-5
    )
    assert result.values["log_likelihood"] == pytest.approx(peer.llf)
    assert result.values["concordance"] == pytest.approx((np.sign(risk[:, None] - risk)[comparable].mean() + 1) / 2)


def test_the_hazard_ratio_of_two_groups_is_that_of_the_cox_model():
    data = lives(5).assign(high=lambda data: data["x"] > 0)
    ratio, lower, upper = np.exp(
        analysed(data, formula="high").tables["coefficients"][["estimate", "lower", "upper"]].iloc[0]
    )

    assert f"{ratio:.3g} (95% interval {lower:.3g} to {upper:.3g})" in analysed(data, by="high").summary
    turned = analysed(data.assign(low=~data["high"]), by="low")
    assert turned.values["hazard_ratio"] == pytest.approx(1 / ratio)
    assert f"is {turned.shown_values()['hazard_ratio'].text} (95%" in turned.summary
    assert list(turned.shown_charts()) == ["curves"]


def test_the_check_of_proportional_hazards_is_chi_square_when_they_hold_and_fires_when_curves_cross():
    held = [analysed(lives(seed), formula="x").tables["proportional_hazards"]["statistic"][0] for seed in range(40)]

    assert np.mean(held) == pytest.approx(1, abs=0.5)
    for model in ({"by": "g"}, {"formula": "x + g", "categorical": "g"}):
        assert "not proportional" in analysed(lives(3, 300, shape=4), **model).notes[0]
        assert "not proportional" not in str(analysed(lives(3, 300), **model).notes)


@pytest.mark.parametrize(
    ("change", "formula", "word"),
    [
        ({"e": 2}, None, "event"),
        ({"t": -1}, None, "negative"),
        ({"x": lambda data: -data["t"]}, "~ x", "infinite"),
        ({"e": lambda data: data["g"] > 0, "x": lambda data: data["g"] > 0}, "~ x", "infinite"),
        ({"x": 1}, "~ x", "collinear"),
        ({}, "g ~ x", "formula"),
        ({}, "~ x + (1 | g)", "formula"),
    ],
)
def test_data_that_cannot_be_modelled_are_refused(change, formula, word):
    with pytest.raises(InputError, match=word):
        analysed(lives(4).assign(**change), formula=formula)


def test_the_limits_are_one_before_the_first_event():
    # R: summary(survfit(Surv(t, e) ~ 1, conf.type = "log-log"), times = c(0, 2))
    table = analysed(pd.DataFrame({"t": [1, 2, 6, 9], "e": [1, 1, 1, 0]}), times=[0, 2]).tables["survival"]

    assert table[["lower", "upper"]].to_numpy() == pytest.approx(np.array([[1, 1], [0.057847083, 0.844861281]]))


def test_what_viewers_see_of_the_curves_holds_no_single_time():
    data = pd.DataFrame({"days": np.arange(1, 41) * 2.37, "ended": 1})
    result = survival(data=data, time="days", event="ended")
    (name,) = set(result.charts) - set(result.row_level)

    assert [row["time"] for row in result.charts[name]["data"]["values"]] == list(range(0, 90, 10))
    assert "survival" in survival(data=data, time="days", event="ended", times=list(range(90))).row_level


def test_times_that_differ_only_by_the_rounding_of_a_subtraction_are_tied():
    start = np.array([100, 12, 0.1, 45_000.1, 7, 3.3])
    end = start + np.array([1, 1, 1, 1, 2, 4]) / 3
    data = pd.DataFrame({"t": end - start, "e": [0, 1, 1, 1, 1, 0]})

    reading = analysed(data, times=[1 / 3]).tables["survival"].iloc[0]
    assert (reading["at_risk"], reading["estimate"]) == (6, pytest.approx(3 / 6))
