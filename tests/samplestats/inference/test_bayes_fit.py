import numpy as np
import pandas as pd
import pytest
import vl_convert
from scipy import stats

import samplestats
from samplestats import InputError
from samplestats.distributions.catalog import FAMILIES
from samplestats.distributions.notation import parse_family

WAITS = np.random.default_rng(1).exponential(2, 12)
RATE = {"rate": "gamma(shape=2, rate=3)"}


def fit(x, distribution, **params):
    data = x if isinstance(x, pd.DataFrame) else pd.DataFrame({"x": x})
    return samplestats.bayes_fit(data=data, column="x", distribution=distribution, **{"seed": 1} | params)


def posterior(result):
    return result.tables["posterior"].set_index("parameter")


def test_every_figure_of_a_conjugate_posterior_is_as_in_theory():
    result = fit(WAITS, "exponential", priors=RATE, quantiles=0.9, thresholds=5, effective_draws=30_000)
    rate, new = stats.gamma(14, scale=1 / (3 + WAITS.sum())), stats.lomax(14, scale=3 + WAITS.sum())
    row, exceedance = posterior(result).loc["rate"], result.tables["exceedances"].iloc[0]
    limits = rate.ppf([0.5, 0.975, 0.025])

    assert row[["mean", "sd"]].tolist() == pytest.approx([rate.mean(), rate.std()], rel=0.02)
    assert row["mode"] == pytest.approx(13 / (3 + WAITS.sum()), rel=1e-4)
    assert row["ess"] >= 30_000
    assert result.values["predictive_upper"] == pytest.approx(new.ppf(0.975), rel=0.04)
    assert result.tables["quantiles"].iloc[0, 1:].tolist() == pytest.approx(np.log(10) / limits, rel=0.02)
    assert exceedance["predictive"] == pytest.approx(new.sf(5), rel=0.02)
    assert exceedance[["estimate", "lower", "upper"]].tolist() == pytest.approx(np.exp(-5 * limits), rel=0.08)
    assert stats.kstest(result.tables["draws"]["prediction"], new.cdf).statistic < 0.03
    notation = parse_family(result.values["notation"], "notation")
    assert notation.survival(new.isf([0.5, 0.01])) == pytest.approx([0.5, 0.01], rel=0.25)


def test_an_experts_range_for_the_b10_life_gives_the_posterior_that_a_grid_gives():
    hours, failed = np.array([310.0, 620, 840, 1100, 1200, 1200, 1200]), np.arange(7) < 4
    b10, shape = np.meshgrid(np.geomspace(30, 3000, 300), np.geomspace(0.2, 12, 200), indexing="ij")
    scale = b10 / stats.weibull_min.ppf(0.1, shape)
    lives = stats.weibull_min(shape[..., None], scale=scale[..., None])
    logs = np.where(failed, lives.logpdf(hours), lives.logsf(hours)).sum(axis=2)
    logs += stats.norm.logpdf(np.log(b10), np.log(400), np.log(2) / stats.norm.isf(0.05))
    weights = np.exp(logs + stats.norm.logpdf(np.log(shape), 0.7, 0.4)).ravel()

    result = fit(
        pd.DataFrame({"x": hours, "state": np.where(failed, "failed", "running")}),
        "weibull",
        right_censored="state",
        censored_values="running",
        priors={"shape": "lognormal(log_mean=0.7, log_sd=0.4)"},
        **{"expert_lower": 200, "expert_upper": 800, "expert_quantile": 0.1, "effective_draws": 10_000},
    )

    for name, grid in {"quantile": b10, "shape": shape, "scale": scale}.items():
        exact = np.quantile(grid.ravel(), [0.5, 0.025, 0.975], weights=weights, method="inverted_cdf")
        assert posterior(result).loc[name, ["median", "lower", "upper"]].tolist() == pytest.approx(exact, rel=0.04)
    assert result.summary.startswith("The 10% quantile is about")
    assert result.values["upper"] == posterior(result).loc["quantile", "upper"]
    assert {"belief_quantile", "belief_shape"} < result.charts.keys()


@pytest.mark.parametrize("family", ["gamma", "lognormal", "gev"])
def test_the_parameter_that_an_experts_range_replaces_follows_from_the_median(family):
    draws = fit(WAITS, family, expert_lower=1, expert_upper=3, effective_draws=100).tables["draws"]

    member = FAMILIES[family].of(*(draws[name].to_numpy() for name in FAMILIES[family].parameters()))
    assert member.cdf(draws["quantile"].to_numpy()) == pytest.approx(0.5)


def test_no_notation_is_offered_where_one_distribution_would_understate_the_tail():
    assert fit([3.0, 4.0, 9.0], "lognormal").values["notation"] is None


@pytest.mark.parametrize(
    "truth",
    [
        "normal(mean=1e9, sd=0.01)",
        "lognormal(log_mean=-30, log_sd=2)",
        "gamma(shape=400, rate=3)",
        "inverse_gamma(shape=2, scale=3)",
        "weibull(shape=0.4, scale=1e20)",
        "rayleigh(scale=2)",
        "beta(alpha=0.5, beta=30)",
        "student_t(location=1, scale=2, df=3)",
        "chi_square(df=3)",
        "f(df1=4, df2=9)",
        "cauchy(location=0, scale=1e-8)",
        "gumbel(location=3, scale=2)",
        "gev(location=300, scale=100, shape=0.5)",
        "gpd(scale=1, shape=-0.7)",
        "pareto(scale=2, shape=1.5)",
        "poisson(rate=0.3)",
        "binomial(trials=12, p=0.9)",
        "geometric(p=0.001)",
        "negative_binomial(size=2, p=0.1)",
    ],
)
def test_default_priors_recover_every_family(truth):
    member = parse_family(truth, "truth")
    fixed = {"trials": 12} if member.name == "binomial" else None

    result = fit(member.draw(np.random.default_rng(1), 80), member.name, fixed=fixed)

    assert result.tables["priors"]["default"].all()
    assert not any("does not fit" in note for note in result.notes)
    for name, row in posterior(result).iterrows():
        assert abs(row["median"] - member.values()[name]) < row["upper"] - row["lower"]


@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_default_priors_do_not_depend_on_the_unit(unit):
    usual, far = (posterior(fit(WAITS * each, "weibull"))[["sd", "lower", "upper"]] for each in (1, unit))

    assert far.to_numpy() / [[1], [unit]] == pytest.approx(usual.to_numpy(), rel=0.05)


def test_no_events_get_jeffreys_upper_limit_by_default():
    upper = posterior(fit([0, 0, 0], "poisson", effective_draws=20_000)).loc["rate", "upper"]

    assert upper == pytest.approx(stats.gamma.ppf(0.975, 0.5) / 3, rel=0.06)


def test_a_large_normal_sample_gets_students_interval():
    x = np.random.default_rng(2).normal(50, 3, 100_000)

    limits = posterior(fit(x, "normal")).loc["mean", ["lower", "upper"]].tolist()

    assert limits == pytest.approx(stats.ttest_1samp(x, 0).confidence_interval(), abs=0.15 * stats.sem(x))


@pytest.mark.parametrize(("x", "running"), [([4.0], [0]), ([4.0, 4.0, 4.0], [1, 1, 1])])
def test_with_a_prior_one_value_or_no_failure_is_enough(x, running):
    result = fit(pd.DataFrame({"x": x, "running": running}), "exponential", right_censored="running", priors=RATE)

    assert posterior(result).loc["rate", "mean"] == pytest.approx((2 + running.count(0)) / (3 + sum(x)), rel=0.04)
    assert len(result.charts) == 4


def test_the_checks_notice_a_wrong_family_and_a_wrong_prior_but_not_rounding():
    skewed = np.random.default_rng(3).lognormal(0, 1, 200)
    rounded = np.random.default_rng(3).normal(10.3, 2, 20_000).round()
    far_off = fit(WAITS, "exponential", priors={"rate": "lognormal(log_mean=3, log_sd=0.2)"})

    assert fit(skewed, "normal").notes[0].startswith("The model does not fit")
    assert any(note.startswith("The priors and the data disagree") for note in far_off.notes)
    assert any(note.startswith("The answer leans on the priors") for note in far_off.notes)
    assert fit(rounded, "normal").notes[0].startswith("The priors' width matters little")


def test_a_posterior_that_does_not_exist_gives_no_figures():
    result = fit([2.0] * 6, "normal", priors={"mean": "normal(mean=0, sd=5)", "sd": "exponential(rate=1)"})

    assert "has not converged" in result.summary
    assert (result.values["converged"], result.values["predictive_median"]) == (False, None)
    assert posterior(result)[["mean", "median", "lower", "upper"]].isna().all(axis=None)
    assert samplestats.Result.from_json(result.to_json()).charts.keys() == {"trace_mean", "trace_sd"}
    assert "Y-axis titled" in vl_convert.vegalite_to_svg(result.charts["trace_sd"])


def test_one_seed_gives_one_answer():
    assert fit(WAITS, "gamma").to_json() == fit(WAITS, "gamma").to_json() != fit(WAITS, "gamma", seed=2).to_json()


@pytest.mark.parametrize(
    ("x", "distribution", "params", "cause"),
    [
        ([np.nan], "normal", {}, "no values"),
        ([1.0, 1.0], "normal", {}, "too few or too alike"),
        ([-1.0, 2.0], "gamma", {}, "positive"),
        ([1, 2], "binomial", {}, "trials"),
        ([1, 2], "normal", {"priors": RATE}, "does not take"),
        ([1, 2], "poisson", {"priors": {"rate": "poisson(rate=1)"}}, "continuous"),
        ([1, 2], "poisson", {"priors": {"rate": "gamma(shape=0, rate=0)"}}, "improper"),
        ([1, 2], "poisson", {"priors": {"rate": "normal(mean=-50, sd=1)"}}, "next to no probability above 0"),
        ([1, 5], "uniform", {"priors": {"max": "uniform(min=0, max=4)"}}, "allow no values"),
        ([1, 2], "poisson", {"fixed": {"rate": 1}}, "no parameter"),
        ([1, 2], "weibull", {"expert_lower": 1}, "both ends"),
        ([1, 2], "weibull", {"expert_lower": 0, "expert_upper": 1}, "positive"),
        ([1, 2], "weibull", {"expert_lower": 2, "expert_upper": 1}, "more than the low end"),
        ([1, 2], "poisson", {"expert_lower": 1, "expert_upper": 2}, "takes no expert"),
        ([1, 2], "gamma", {"expert_lower": 1, "expert_upper": 2, "priors": RATE}, "range sets"),
        ([1, 2], "gamma", {"right_censored": "x"}, "name the value"),
        ([1, 2], "gamma", {"right_censored": "x", "censored_values": 3}, "not in"),
    ],
)
def test_a_refusal_names_its_cause(x, distribution, params, cause):
    with pytest.raises(InputError, match=cause):
        fit(x, distribution, **params)
