import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from samplestats import InputError, mixed_model, regression


def visits(groups=15, each=6, seed=3):
    rng = np.random.default_rng(seed)
    unit, time = np.divmod(np.arange(groups * each), each)
    y = rng.normal(0, 2, groups)[unit] + rng.normal(1, 0.7, groups)[unit] * time + rng.normal(size=len(unit))
    return pd.DataFrame({"unit": unit, "time": time, "y": y})


@pytest.mark.parametrize("reml", [True, False])
def test_an_unbalanced_random_slope_agrees_with_statsmodels(reml):
    data = visits().iloc[5:].sample(frac=0.8, random_state=1)
    x = sm.add_constant(data["time"]).to_numpy()
    peer = sm.MixedLM(data["y"].to_numpy(), x, data["unit"].to_numpy(), exog_re=x).fit(reml=reml, gtol=1e-7)
    result = mixed_model(data=data, formula="y ~ time + (time | unit)", reml=reml)
    groups = result.tables["groups"]

    assert result.values["log_likelihood"] == pytest.approx(peer.llf, abs=1e-6)
    assert result.tables["coefficients"]["estimate"].tolist() == pytest.approx(peer.fe_params, rel=1e-4)
    assert result.tables["random_effects"]["sd"].tolist() == pytest.approx(np.diag(peer.cov_re) ** 0.5, rel=1e-3)
    assert groups["slope"].tolist() == pytest.approx(
        [peer.random_effects[at].iloc[1] for at in groups["group"]], abs=1e-3
    )


@pytest.mark.parametrize(("y_unit", "time_unit", "start"), [(1, 1, 0), (1e150, 1e-100, 0), (1e-170, 1, 2020)])
def test_a_balanced_random_slope_is_a_t_test_of_the_groups_own_slopes(y_unit, time_unit, start):
    data = visits()
    own = stats.ttest_1samp([np.polyfit(rows["time"], rows["y"], 1)[0] for _, rows in data.groupby("unit")], 0)
    scaled = data.assign(y=data["y"] * y_unit, time=data["time"] * time_unit + start)
    slope = mixed_model(data=scaled, formula="y ~ time + (time | unit)").tables["coefficients"].iloc[1]

    assert [slope["statistic"], slope["df"]] == pytest.approx([own.statistic, own.df], rel=1e-4)


def test_groups_that_do_not_differ_give_a_singular_fit_and_ordinary_regression():
    data = visits()
    data["y"] -= data.groupby("unit")["y"].transform("mean")
    result, ordinary = (
        mixed_model(data=data, formula="y ~ time + (1 | unit)"),
        regression(data=data, formula="y ~ time"),
    )
    table = result.tables["coefficients"]

    assert (result.values["singular"], result.values["icc"]) == (True, 0)
    assert table["upper"].tolist() == pytest.approx(ordinary.tables["coefficients"]["upper"].tolist())
    assert any("(time | unit)" in note for note in result.notes)


@pytest.mark.parametrize(
    ("formula", "problem"),
    [
        ("y ~ time", "no random part"),
        ("y ~ time + (1 | row)", "more than 1 row a group"),
        ("y ~ name + (1 | unit)", "already give each"),
        ("y ~ time + (age | unit)", "never changes"),
        ("age ~ time + (1 | unit)", "no variation within"),
    ],
)
def test_a_random_part_that_cannot_be_estimated_is_refused(formula, problem):
    data = visits().assign(
        row=range(90), name=lambda rows: rows["unit"].astype(str), age=lambda rows: rows["unit"] ** 2
    )

    with pytest.raises(InputError, match=problem):
        mixed_model(data=data, formula=formula)
