import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from samplestats import InputError, compare_models, regression


def simulated(n=200, seed=1):
    rng = np.random.default_rng(seed)
    x, size, group = rng.normal(size=n), rng.uniform(1, 4, n), rng.choice(list("abc"), n, p=[0.6, 0.3, 0.1])
    signal = 0.5 * x + 0.4 * (group == "b")
    return pd.DataFrame(
        {
            "x": x,
            "the group": group,
            "size": size,
            "y": 10 + signal + rng.normal(size=n),
            "event": np.where(rng.logistic(signal) > 0, "yes", "no"),
            "count": rng.poisson(size * np.exp(signal) * rng.gamma(2, 0.5, n)),
        },
        index=rng.permutation(n) + 7,
    )


DATA = simulated()
X = np.column_stack([np.ones(len(DATA)), DATA["x"], DATA["the group"] == "b", DATA["the group"] == "c"])
TERMS = "~ x + `the group`"


@pytest.mark.parametrize("family", ["linear", "logistic", "poisson", "quasi_poisson", "negative_binomial"])
@pytest.mark.parametrize("unit", [1, 1e-170, 1e170])
def test_each_family_agrees_with_statsmodels_in_any_units(family, unit):
    outcome = {"linear": "y", "logistic": "event"}.get(family, "count")
    exposure = "size" if outcome == "count" else None
    data = DATA.assign(x=DATA["x"] * unit)
    result = regression(data=data, formula=f"{outcome} {TERMS}", family=family, exposure=exposure)
    if family == "linear":
        peer = sm.OLS(DATA["y"], X).fit()
    elif family == "logistic":
        peer = sm.Logit(DATA["event"] == "yes", X).fit(disp=0)
    else:
        counts = sm.families.Poisson()
        if family == "negative_binomial":
            alpha = sm.NegativeBinomial(DATA["count"], X, exposure=DATA["size"]).fit(disp=0, gtol=1e-9).params.iloc[-1]
            counts = sm.families.NegativeBinomial(alpha=alpha)
            assert result.values["theta"] == pytest.approx(1 / alpha, rel=1e-5)
        quasi = {"scale": "X2", "use_t": True} if family == "quasi_poisson" else {}
        peer = sm.GLM(DATA["count"], X, counts, exposure=DATA["size"]).fit(tol=1e-12, **quasi)
        assert result.values["deviance"] == pytest.approx(peer.deviance, rel=1e-5)
    table = result.tables["coefficients"]

    assert (table[["lower", "upper"]].T * [1, unit, 1, 1]).T.to_numpy() == pytest.approx(
        peer.conf_int().to_numpy(), rel=1e-4
    )
    assert table["p_value"].tolist() == pytest.approx(peer.pvalues.tolist(), rel=1e-3)
    assert result.values["log_likelihood"] == (None if family == "quasi_poisson" else pytest.approx(peer.llf))


@pytest.mark.parametrize(
    ("changes", "params", "problem"),
    [
        ({"event": DATA["x"] > 0}, {"formula": "event ~ x", "family": "logistic"}, "separation"),
        (
            {"event": DATA["event"].mask(DATA["the group"] == "c", "yes")},
            {"formula": f"event {TERMS}", "family": "logistic"},
            "separation",
        ),
        (
            {"count": DATA["count"].mask(DATA["the group"] == "c", 0)},
            {"formula": f"count {TERMS}", "family": "poisson"},
            "all 0",
        ),
        ({"z": 3 - DATA["x"]}, {"formula": "y ~ x + z"}, "collinear"),
        ({"y": DATA["y"].where(DATA.index < 9)}, {"formula": "y ~ x + size"}, "collinear"),
        ({}, {"formula": "y ~ x", "family": "poisson"}, "needs counts"),
        ({}, {"formula": "y ~ x", "exposure": "size"}, "only to counts"),
        ({}, {"formula": "count ~ x", "family": "poisson", "exposure": "x"}, "above 0"),
        ({"y": 4}, {"formula": "y ~ x"}, "same in every"),
    ],
)
def test_a_model_without_an_answer_is_refused(changes, params, problem):
    with pytest.raises(InputError, match=problem):
        regression(data=DATA.assign(**changes), **params)


def test_two_factors_can_change_one_slope_that_has_no_term_of_its_own():
    # R: coef(lm(y ~ x:a + x:b))
    data = pd.DataFrame({"y": [3, 1, 4, 1, 5, 9, 2, 6], "x": range(1, 9), "a": [*"pq"] * 4, "b": [*"uuvv"] * 2})
    table = regression(data=data, formula="y ~ x:a + x:b").tables["coefficients"]

    assert dict(zip(table["term"], table["estimate"], strict=True)) == pytest.approx(
        {"Intercept": 0.700286123, "x:a[p]": 0.967811159, "x:a[q]": 1.225822604, "x:b[v]": -0.663805436}
    )


def test_a_far_value_on_the_expected_side_is_not_taken_for_separation():
    far = pd.concat([DATA, DATA.head(1).assign(x=999_999, event="yes")])
    with_it, without = (regression(data=each, formula="event ~ x", family="logistic") for each in (far, DATA))

    assert with_it.tables["coefficients"]["estimate"].tolist() == pytest.approx(
        without.tables["coefficients"]["estimate"].tolist()
    )


def test_a_level_too_rare_to_be_in_the_starting_sample_is_still_estimated():
    rare = np.isin(np.arange(40_000), [1, 2, 3])
    data = pd.DataFrame({"rare": rare, "event": np.arange(40_000) % 4 == 1, "even": np.arange(40_000) // 4 % 2})
    common, with_rare = (regression(data=data, formula=f"event ~ {x}", family="logistic") for x in ("even", "rare"))

    assert common.tables["coefficients"]["ratio"].tolist() == pytest.approx([1 / 3, 1])
    assert with_rare.tables["coefficients"]["ratio"].iloc[1] == pytest.approx((1 / 2) / (9_999 / 29_998))


def test_counts_that_vary_less_than_poisson_have_no_theta():
    result = regression(data=pd.DataFrame({"n": [4, 5, 6] * 9}), formula="n ~ 1", family="negative_binomial")

    assert result.values["theta"] is None
    assert result.tables["coefficients"]["ratio"].item() == pytest.approx(5)


def test_the_finding_gives_a_step_that_suits_the_units():
    data = pd.DataFrame({"pay": [1000, 2000, 3000, 4000], "debt": [10.1, 7.9, 5.9, 4.1]})

    assert regression(data=data, formula="debt ~ pay").summary.startswith(
        "Each rise of 1,000 in pay goes with debt being lower by 2 (95% interval 1.728 to 2.272)"
    )


def test_a_weak_interaction_does_not_hide_a_strong_term():
    summary = regression(data=DATA, formula="y ~ x * `the group`").summary

    assert summary.startswith('Where the group is "a", each rise of 1 in x goes with y being higher by')


def faulty(fault):
    data, rng = simulated().reset_index(drop=True), np.random.default_rng(2)
    noise, unit = rng.normal(size=len(data)), rng.integers(40, size=len(data))
    errors = {
        "unequal": noise * np.exp(0.6 * data["x"]),
        "autocorrelation": np.convolve(noise, [1, 0.8], "same"),
        "Mixed model": noise + rng.normal(size=40)[unit],
        "bends": noise + data["x"] ** 2,
        "skewed": np.exp(noise),
        "Row 4 is influential": noise - 25 * (data.index == 3),
    }
    if "influential" in fault:
        data.loc[3, "x"] = 6
    return data.assign(y=data["x"] + errors[fault], crew=unit)


@pytest.mark.parametrize(
    "fault", ["unequal", "autocorrelation", "Mixed model", "bends", "skewed", "Row 4 is influential"]
)
def test_a_broken_assumption_is_named(fault):
    assert any(fault in note for note in regression(data=faulty(fault), formula="y ~ x").notes)


def test_a_series_that_only_climbs_is_still_checked_for_autocorrelation():
    data = pd.DataFrame({"month": range(80), "total": np.random.default_rng(1).exponential(size=80).cumsum()})

    assert any("autocorrelation" in note for note in regression(data=data, formula="total ~ month").notes)


def test_sound_data_seldom_raise_an_alarm_even_if_sorted_by_the_outcome():
    samples = (simulated(80, seed).assign(crew=np.arange(80) % 9).sort_values("y") for seed in range(30))

    assert sum(len(regression(data=data, formula=f"y {TERMS}").notes) > 1 for data in samples) <= 2


def test_models_are_ranked_on_the_same_rows_and_the_same_scale():
    from scipy import stats

    data = DATA.assign(size=DATA["size"].mask(DATA["x"] > 1))
    rows = data.dropna()
    result = compare_models(data=data, formulas=["log(y) ~ 1", "y ~ x + size", "y ~ x", "y ~ size + x"])
    table, logs = result.tables["models"].set_index("formula"), np.log(rows["y"])
    straight = sm.OLS(rows["y"], sm.add_constant(rows["x"])).fit()

    assert (result.values["n"], len(table)) == (len(rows), 3)
    assert table.loc["y ~ x", ["aic", "bic"]].tolist() == pytest.approx(
        [straight.aic + 2, straight.bic + np.log(len(rows))]
    )
    assert table.loc["log(y) ~ 1", "log_likelihood"] == pytest.approx(
        stats.lognorm.logpdf(rows["y"], logs.std(ddof=0), scale=np.exp(logs.mean())).sum()
    )
    assert table["weight"].sum() == pytest.approx(1)
    assert table["weight"].iloc[1] / table["weight"].iloc[0] == pytest.approx(np.exp(-np.diff(table["aic"])[0] / 2))


def test_only_likelihoods_of_one_kind_are_ranked_together():
    counts = compare_models(data=DATA, formulas="count ~ x", families=["poisson", "negative_binomial"])

    assert counts.values["best"] == "count ~ x (negative binomial)"
    with pytest.raises(InputError, match="cannot be compared"):
        compare_models(data=DATA, formulas="count ~ x", families=["poisson", "linear"])
    with pytest.raises(InputError, match="different outcomes"):
        compare_models(data=DATA, formulas=["count ~ x", "y ~ x"])
    with pytest.raises(InputError, match=r'^formulas include "y ~ xx", which names'):
        compare_models(data=DATA, formulas=["y ~ x", "y ~ xx"])


def test_a_date_for_every_row_is_refused_with_the_way_to_a_trend():
    days = pd.DataFrame({"day": pd.date_range("2026-03-01", periods=30), "sales": np.arange(30) % 7})
    with pytest.raises(InputError, match='day - "2026-03-01"'):
        regression(data=days, formula="sales ~ day")
