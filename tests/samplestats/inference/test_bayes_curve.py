import numpy as np
import pandas as pd
import pytest
from scipy import stats

import samplestats
from samplestats import InputError

X = np.linspace(1, 3, 15)
NOISE = np.random.default_rng(1).normal(0, 0.1, 15)
PRIORS = {"a": "normal(mean=0, sd=5)", "b": "normal(mean=0, sd=5)", "sd": "exponential(rate=5)"}


def curve(y, formula="y ~ a + b * x", x=X, **params):
    data = pd.DataFrame({"x": x, "y": y})
    return samplestats.bayes_curve(data=data, formula=formula, **{"priors": PRIORS, "seed": 1} | params)


@pytest.mark.parametrize("n", [15, 2_500])
def test_a_line_with_known_noise_is_as_in_theory(n):
    x = np.linspace(1, 3, n)
    y, design = 1 + 2 * x + np.random.default_rng(1).normal(0, 0.1, n), np.c_[np.ones(n), x]
    precision = np.eye(2) / 25 + design.T @ design / 0.01
    mean = np.linalg.solve(precision, design.T @ y / 0.01)
    line = stats.norm(mean @ [1, 5], np.sqrt([1, 5] @ np.linalg.solve(precision, [1, 5])))
    new = stats.norm(line.mean(), np.hypot(line.std(), 0.1))
    at_mean = stats.norm.logpdf(y, design @ mean, 0.1).sum() + stats.norm.logpdf(mean, 0, 5).sum()

    priors = PRIORS | {"sd": "uniform(min=0.099999, max=0.100001)"}
    result = curve(y, x=x, priors=priors, predict_at=[{"x": 5}], thresholds=11.1)

    row = result.tables["predictions"].iloc[0]
    assert [row["lower"], row["upper"]] == pytest.approx(line.interval(0.95), abs=0.15 * line.std())
    assert [row["predictive_lower"], row["predictive_upper"]] == pytest.approx(new.interval(0.95), abs=0.1 * new.std())
    assert result.tables["exceedances"]["predictive"][0] == pytest.approx(new.sf(11.1), abs=0.015)
    assert stats.kstest(result.tables["draws"]["prediction_1"], new.cdf).statistic < 0.04
    evidence = at_mean + np.log(2 * np.pi) - np.linalg.slogdet(precision)[1] / 2
    assert result.values["log_marginal_likelihood"] == pytest.approx(evidence, abs=0.04)
    assert any("beyond the data" in note for note in result.notes)


def test_both_branches_of_a_product_are_found():
    draws = curve(2 * X + NOISE, "y ~ a * b * x").tables["draws"]

    assert (draws["a"] > 0).mean() == pytest.approx(0.5, abs=0.04)
    assert (draws["a"] * draws["b"]).median() == pytest.approx((2 * X + NOISE) @ X / (X @ X), abs=0.005)


def test_uniform_priors_can_be_widened_past_zero():
    priors = PRIORS | {"a": "uniform(min=0, max=100)"}

    result = curve(2 * X**1.5 * np.exp(NOISE), "y ~ a * x^b", errors="lognormal", priors=priors)

    assert result.tables["wider_priors"]["move"].max() < 0.125


def test_a_prediction_where_the_curve_is_undefined_is_blank():
    result = curve(3 * np.sqrt(X - 0.5) + NOISE, "y ~ a * sqrt(x - b)", predict_at=[{"x": -4}, {"x": 2}])

    assert [row["median"] is None for row in result.to_dict()["tables"]["predictions"]] == [True, False]
    assert any("undefined with probability 100" in note for note in result.notes)
    assert "curve" in samplestats.Result.from_json(result.to_json()).charts


def test_a_wrong_shape_is_noticed():
    assert curve(3 * (X - 2) ** 2 + NOISE).notes[0].startswith("The model does not fit")


def test_blank_rows_are_left_out_and_a_column_may_share_a_results_name():
    data = pd.DataFrame({"median": X, "the y": np.where(X > 1, X + NOISE, np.nan)}, index=X).convert_dtypes()

    result = samplestats.bayes_curve(
        data=data, formula="`the y` ~ a + b * median", priors=PRIORS, predict_at=[{"median": 2}], seed=1
    )

    assert (result.values["n"], result.values["n_dropped"]) == (14, 1)
    assert result.tables["predictions"].loc[0, ["median (given)", "median"]].tolist() == pytest.approx([2, 2], abs=0.1)


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"formula": "y ~ a + b * x + c"}, 'formula uses "c", which is not a column and has no prior'),
        ({"formula": "y ~ a * x"}, '"b", which is not in the formula'),
        ({"formula": "y ~ a + b * y"}, "both sides"),
        ({"formula": "z ~ a + b * x"}, "not a column"),
        ({"formula": "y ~ a + b * sin(x)"}, "formula calls"),
        ({"formula": "y ~ a + b * log(-x)"}, "allow no values"),
        ({"priors": {"a": PRIORS["a"], "b": PRIORS["b"]}}, "lacks sd"),
        ({"errors": "lognormal"}, "positive"),
        ({"predict_at": [{"y": 1}]}, 'lacks "x" in row 1'),
        ({"thresholds": 1}, "predict_at is missing"),
    ],
)
def test_a_refusal_names_its_cause(params, cause):
    with pytest.raises(InputError, match=cause):
        curve(NOISE, **params)
