import numpy as np
import pandas as pd
import pytest

from samplestats import InputError, impute, regression


def complete(n):
    rng = np.random.default_rng(4)
    x, kind = rng.lognormal(size=n), rng.choice(list("abc"), n)
    y = np.log(x) + 2 * (kind == "b") - (kind == "c") + rng.normal(size=n)
    return pd.DataFrame({"x": x, "kind": kind, "y": y, "draw": rng.random(n)})


def test_predictors_that_are_blank_where_the_outcome_is_high_leave_no_bias():
    data = complete(3000)
    high = data["y"] > 0.5
    holed = data.assign(
        x=data["x"].mask(high & (data["draw"] < 0.5)), kind=data["kind"].mask(high & (data["draw"] > 0.6))
    )
    truth, naive = (regression(data=each, formula="y ~ log(x) + kind").tables["coefficients"] for each in (data, holed))
    result = impute(data=holed, formula="y ~ log(x) + kind", imputations=5, seed=1)

    assert result.values["n_imputed"] == holed.isna().sum().sum()
    assert result.tables["coefficients"]["estimate"].tolist() == pytest.approx(truth["estimate"].tolist(), abs=0.09)
    assert abs(naive["estimate"] - truth["estimate"]).max() > 0.3


def test_filling_in_only_the_outcome_invents_no_information():
    data = complete(400)
    holed = data.assign(y=data["y"].mask(data["draw"] < 0.4) * 1e-180)
    known = regression(data=holed, formula="y ~ kind * log(x)").tables["coefficients"]
    table = impute(data=holed, formula="y ~ kind * log(x)", imputations=150, seed=1).tables["coefficients"]

    assert (table["se"] / known["se"]).tolist() == pytest.approx([1] * 6, abs=0.08)
    assert table["fraction_missing"].mean() == pytest.approx(0.4, abs=0.08)


def test_a_blank_in_a_column_that_is_not_filled_in_drops_its_row():
    data = complete(30)
    data.loc[0, "x"] = data.loc[1, "y"] = np.nan
    values = impute(data=data, formula="y ~ x", columns=["y"], imputations=2).values

    assert (values["n"], values["n_imputed"]) == (29, 1)
    with pytest.raises(InputError, match="fewer than two"):
        impute(data=data.assign(x=np.nan), formula="y ~ x")
