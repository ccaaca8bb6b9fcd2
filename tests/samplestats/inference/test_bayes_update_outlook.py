import numpy as np
import pandas as pd
import pytest
from scipy import stats

from samplestats import InputError, bayes_fit, bayes_update, simulate

X = np.array([3, 5, 4, 8, 2, 6, 4])
COLUMN = {"data": pd.DataFrame({"x": X}), "column": "x"}
BINOMIAL = {"distribution": "binomial", "prior": "beta(alpha=1, beta=1)", "successes": 0, "trials": 20}
POISSON = COLUMN | {"distribution": "poisson", "prior": "gamma(shape=2, rate=0.5)"}
KNOWN_SD = {"distribution": "normal", "prior": "normal(mean=0, sd=1)", "sd": 3, "n": 27, "mean": 4}
CREDIBLE = np.array([0.5, 0.025, 0.975])


def unknown_sd(strength=2, shape=3, unit=1):
    prior = f"normal_inverse_gamma(mean={3 * unit}, strength={strength}, shape={shape}, scale={4 * unit**2})"
    return {"data": pd.DataFrame({"x": X * unit}), "column": "x", "distribution": "normal", "prior": prior}


def limits(result, table):
    return result.tables[table].loc[0, ["estimate", "lower", "upper"]].to_numpy(float)


def test_the_chance_of_any_success_after_none_has_its_closed_form():
    result = bayes_update(**BINOMIAL, future=10, thresholds=0, quantiles=0.9)

    assert result.tables["exceedances"]["predictive"][0] == pytest.approx(10 / 31)
    assert limits(result, "exceedances") == pytest.approx(1 - (1 - CREDIBLE) ** (10 / 21))
    assert limits(result, "quantiles") == pytest.approx(stats.binom.ppf(0.9, 10, stats.beta.ppf(CREDIBLE, 1, 21)))
    assert "successes in the next 10 trials exceeds 0 with probability 32.3%" in result.summary


def test_a_known_sd_shifts_the_interval_of_the_mean():
    result = bayes_update(**KNOWN_SD, future=4, thresholds=5, quantiles=0.99)
    means = stats.norm.ppf(CREDIBLE, 3, 0.5)

    assert limits(result, "quantiles") == pytest.approx(stats.norm.ppf(0.99, means, 1.5))
    assert limits(result, "exceedances") == pytest.approx(stats.norm.sf(5, means, 1.5))
    assert result.tables["exceedances"]["predictive"][0] == pytest.approx(stats.norm.sf(5, 3, np.hypot(0.5, 1.5)))


def test_counts_get_the_tables_that_sampling_gives():
    asked = {"quantiles": [0.5, 0.9], "thresholds": [6, 2]}
    exact = bayes_update(**POISSON, **asked)
    sampled = bayes_fit(
        **COLUMN, distribution="poisson", priors={"rate": POISSON["prior"]}, effective_draws=40_000, seed=1, **asked
    )

    for name in ("quantiles", "exceedances"):
        pd.testing.assert_frame_equal(exact.tables[name], sampled.tables[name], atol=0.01, check_dtype=False)


@pytest.mark.parametrize(
    ("strength", "shape", "future", "unit"), [(2, 3, 1, 1), (500, 0.1, 1, 1e-9), (0.1, 900, 5, 1e9)]
)
def test_with_an_unknown_sd_a_quantile_is_noncentral_t_and_exceedance_is_its_inverse(strength, shape, future, unit):
    given = unknown_sd(strength, shape, unit) | {"future": future}
    result = bayes_update(**given, quantiles=0.99)
    mean, k, a, b = result.tables["parameters"]["estimate"]
    expected = stats.nct.ppf(CREDIBLE, 2 * a, stats.norm.ppf(0.99) * np.sqrt(k / future), mean, np.sqrt(b / a / k))

    shares = bayes_update(**given, thresholds=expected.tolist()).tables["exceedances"]

    assert limits(result, "quantiles") == pytest.approx(expected, rel=1e-7, abs=0)
    assert [shares["estimate"][0], shares["lower"][1], shares["upper"][2]] == pytest.approx([0.01] * 3)


@pytest.mark.parametrize("given", [BINOMIAL, POISSON, KNOWN_SD, unknown_sd()])
def test_thresholds_out_of_reach_are_certain(given):
    table = bayes_update(**given, thresholds=[-1e300, 1e300]).tables["exceedances"]

    assert table.iloc[:, 1:].to_numpy().tolist() == [pytest.approx([1] * 4), pytest.approx([0] * 4)]


@pytest.mark.parametrize("given", [BINOMIAL | {"future": 50}, POISSON | {"future": 9}, KNOWN_SD, unknown_sd()])
def test_the_draws_are_repeatable_and_simulate_the_prediction(given):
    result = bayes_update(**given)
    draws, sd = result.tables["draws"], result.values["predictive_sd"]

    simulated = simulate(data=draws, formula="prediction", seed=1).values

    assert draws.equals(bayes_update(**given).tables["draws"])
    assert simulated["mean"] == pytest.approx(result.values["predictive_mean"], abs=0.02 * sd)
    assert simulated["sd"] == pytest.approx(sd, rel=0.02)
    for row in result.tables["posterior"].itertuples():
        assert draws[row.parameter].mean() == pytest.approx(row.mean, abs=0.01 * row.sd)


@pytest.mark.parametrize("given", [BINOMIAL, POISSON, KNOWN_SD, unknown_sd()])
def test_the_notation_simulates_the_prediction(given):
    result = bayes_update(**given, thresholds=0)

    simulated = simulate(variables={"x": result.values["notation"]}, formula="x", threshold=0, seed=1).values

    assert simulated["probability_above"] == pytest.approx(result.tables["exceedances"]["predictive"][0], abs=0.004)
    assert simulated["sd"] == pytest.approx(result.values["predictive_sd"], rel=0.03)


def test_a_question_without_a_meaning_is_refused():
    labels = {"data": pd.DataFrame({"x": ["a", "b"]}), "column": "x", "prior": "dirichlet(a=1, b=1)"}
    with pytest.raises(InputError, match="no meaning for labels"):
        bayes_update(**labels, distribution="multinomial", quantiles=0.5)
    with pytest.raises(InputError, match="threshold for the unknown"):
        bayes_update(**BINOMIAL, thresholds=0.05)
