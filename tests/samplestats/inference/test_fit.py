import numpy as np
import pandas as pd
import pytest
import vl_convert
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

from samplestats import InputError, fit

WITH_A_SCALE = ["normal", "lognormal", "gamma", "inverse_gamma", "weibull", "student_t", "cauchy", "gev", "pareto"]


def rng(seed=1):
    return np.random.default_rng(seed)


def run(x, distributions=None, **params):
    return fit(
        data=pd.DataFrame({"x": x}), column="x", distributions=distributions, **{"resamples": 0, "seed": 1} | params
    )


def fits(result):
    return result.tables["fits"].set_index("distribution")


def first(result, table):
    return result.tables[table].iloc[0]


@settings(derandomize=True, deadline=None, max_examples=6)
@given(seed=st.integers(0, 1000), power=st.integers(-30, 30))
def test_the_unit_changes_nothing_but_the_scale(seed, power):
    x, unit = rng(seed).lognormal(0, 0.6, 60), 10.0**power
    plain, scaled = (fits(run(values, WITH_A_SCALE)).sort_index() for values in (x, x * unit))

    assert list(scaled["log_likelihood"] + 60 * np.log(unit)) == pytest.approx(list(plain["log_likelihood"]), abs=1e-6)
    assert list(scaled["ks"]) == pytest.approx(list(plain["ks"]), abs=1e-6)


def test_a_normal_fit_has_the_textbook_figures():
    x = rng().normal(1e6, 2, 50)
    result, normal = run(np.r_[x, np.nan], "normal", quantiles=0.5), stats.norm(x.mean(), x.std())
    row, median = first(result, "fits"), first(result, "quantiles")
    cells = np.histogram(normal.cdf(x), bins=7, range=(0, 1))[0]

    assert (result.values["n"], result.values["n_dropped"]) == (50, 1)
    assert list(result.tables["parameters"]["se"]) == pytest.approx(x.std() / np.sqrt([50, 100]), rel=1e-4)
    assert row["bic"] == pytest.approx(2 * np.log(50) - 2 * normal.logpdf(x).sum())
    assert row["ks"] == pytest.approx(stats.kstest(x, normal.cdf).statistic)
    assert (row["chi_square"], row["chi_square_p_value"]) == pytest.approx(stats.chisquare(cells, ddof=2))
    assert (median["lower"], median["upper"]) == pytest.approx(
        stats.t.interval(0.95, 49, x.mean(), stats.sem(x)), abs=1e-3
    )


def test_anderson_darling_stays_finite_where_a_tail_underflows():
    x = np.sort(np.r_[rng().normal(size=3000), 1e4])
    z = (x - x.mean()) / x.std()
    expected = -len(x) - np.mean((2 * np.arange(len(x)) + 1) * (stats.norm.logcdf(z) + stats.norm.logsf(z[::-1])))

    assert first(run(x, "normal"), "fits")["anderson_darling"] == pytest.approx(expected, rel=1e-8)


def test_count_cells_close_as_soon_as_they_expect_five():
    # With a mean of 1 in 40 counts, 0 and 1 expect 14.7 each and 2 expects 7.4; the remaining 3.2 join it.
    row = first(run(np.repeat([0, 1, 2, 4], [16, 12, 10, 2]), "poisson"), "fits")
    expected = 40 * np.array([1 / np.e, 1 / np.e, 1 - 2 / np.e])

    assert (row["chi_square"], row["chi_square_df"]) == pytest.approx((stats.chisquare([16, 12, 12], expected)[0], 1))


def test_counts_and_continuous_families_are_ranked_apart_and_compared_as_probabilities():
    # The uniform has a density of 1 over 0 to 1, but gives each of those counts a probability of only one half.
    result = run(np.repeat([0, 1], [90, 10]), ["uniform", "poisson"])

    assert list(fits(result)["rank"]) == [1, 1]
    assert fits(result)["aic"].idxmin() == "uniform"
    assert result.values["best"] == "poisson"


@pytest.mark.parametrize(
    ("x", "family", "limit"),
    [(np.linspace(0, 1, 50), "student_t", "normal"), ([2, 3, 4] * 9, "negative_binomial", "poisson")],
)
def test_a_family_at_its_limit_has_the_simpler_familys_likelihood_and_says_so(x, family, limit):
    result = run(x, [family, limit])

    assert np.ptp(fits(result)["log_likelihood"]) < 1e-8
    assert any("stands for infinity" in note for note in result.notes)


def test_an_f_with_an_endless_denominator_has_the_likelihood_of_its_gamma_limit():
    x = np.linspace(0.1, 1.9, 60)
    limit = optimize.minimize_scalar(lambda a: -stats.gamma(a, scale=1 / a).logpdf(x).sum(), bounds=(0.1, 50))

    assert first(run(x, "f"), "fits")["log_likelihood"] == pytest.approx(-limit.fun, abs=1e-7)


def test_families_that_cannot_hold_the_data_are_listed_with_the_reason():
    skipped = run(np.r_[0, 1 - np.linspace(0, 0.9, 30) ** 3]).tables["skipped"].set_index("distribution")["reason"]

    assert "positive" in skipped["weibull"]
    assert "whole numbers" in skipped["poisson"]
    assert "no regular maximum" in skipped["gev"]
    assert not {"exponential", "binomial"} & set(skipped.index)


def test_when_nothing_fits_the_data_speak_for_themselves():
    x = np.r_[rng().normal(0, 1, 100), rng(2).normal(9, 1, 100)]
    result = run(x, ["normal", "gumbel"], resamples=99)
    quantiles = result.tables["quantiles"]

    assert result.summary.startswith("None of the 2 distributions fits")
    assert set(quantiles["distribution"]) == {"empirical"}
    assert list(quantiles["estimate"]) == pytest.approx(np.quantile(x, quantiles["probability"]))


def test_empirical_intervals_are_the_exact_ones():
    x = rng().normal(size=80)
    result = run(x, "normal", quantiles=0.25, thresholds=1)
    quantile, share = (result.tables[name].iloc[-1] for name in ("quantiles", "exceedances"))

    assert (quantile["lower"], quantile["upper"]) == tuple(stats.quantile_test(x, p=0.25).confidence_interval())
    assert (share["lower"], share["upper"]) == pytest.approx(stats.binomtest((x > 1).sum(), 80).proportion_ci())


def test_a_quantiles_limits_are_where_its_profile_likelihood_has_fallen_far_enough():
    x = stats.genextreme(-0.2, 10, 2).rvs(60, random_state=1)
    result = run(x, "gev", quantiles=0.99)

    def profile(level):
        def loss(point):
            return stats.genextreme.nnlf(
                (point[0], level - point[1] * stats.genextreme.ppf(0.99, point[0]), point[1]), x
            )

        return optimize.minimize(loss, [-0.2, (level - 10) / 7.5], method="Nelder-Mead").fun

    drops = [
        profile(first(result, "quantiles")[end]) + first(result, "fits")["log_likelihood"] for end in ("lower", "upper")
    ]

    assert drops == pytest.approx([30 * np.log1p(stats.t.ppf(0.975, 58) ** 2 / 58)] * 2, rel=0.01)


def test_the_middle_of_a_uniform_gets_its_exact_interval():
    # The midrange is off by more than c half-ranges with probability (1 + c)^-(n - 1).
    median = first(run([2, 2.3, 3.1, 3.5, 4.7, 5.2, 6], "uniform", quantiles=0.5), "quantiles")
    margin = 2 * (0.05 ** (-1 / 6) - 1)

    assert (median["lower"], median["upper"]) == pytest.approx((4 - margin, 4 + margin), abs=0.05)


def test_intervals_for_a_pareto_quantile_cover_as_often_as_they_say():
    samples = 1 + rng().pareto(2, (100, 8))
    rows = [first(run(x, "pareto", quantiles=0.75, confidence=0.8), "quantiles") for x in samples]

    assert 70 <= sum(row["lower"] <= 2 <= row["upper"] for row in rows) <= 90


def test_another_estimator_takes_its_standard_errors_from_the_refits():
    x = rng().normal(0, 3, 4000)
    errors = run(x, "normal", estimator="moments", resamples=999).tables["parameters"]["se"]

    assert list(errors) == pytest.approx(x.std() / np.sqrt([4000, 8000]), rel=0.1)


def test_the_qq_table_is_thinned_but_keeps_both_ends():
    x = rng().normal(size=5000)
    qq = run(x, "normal").tables["qq"]

    assert (len(qq), qq["rank"].nunique(), qq["rank"].iloc[0], qq["rank"].iloc[-1]) == (1000, 1000, 1, 5000)
    assert list(qq["observed"]) == list(np.sort(x)[qq["rank"] - 1])


def test_progress_only_moves_forward():
    fractions = []
    run(
        rng().gamma(2, 1, 40),
        ["gamma", "f"],
        resamples=20,
        quantiles=0.5,
        progress=lambda done, _: fractions.append(done),
    )

    assert np.diff(fractions).min() > -1e-12
    assert fractions[-1] > 0.8


@pytest.mark.parametrize("estimator", ["mle", "moments", "l_moments", "least_squares"])
@pytest.mark.parametrize(
    "x",
    [[0, 1], [5] * 20 + [6], [1, 2, 4, 3.3, 1e30], 1e12 + np.arange(9) ** 0.5, np.arange(1, 9) ** 1.5 * 1e-200],
    ids=["two", "tied", "outlier", "offset", "tiny"],
)
def test_awkward_data_give_a_result_that_can_be_stored(x, estimator):
    # Tied data are simulated from the same fit to their ranges whatever the estimator, so once will do.
    result = run(x, estimator=estimator, resamples=2 * (len(x) < 20 or estimator == "mle"), quantiles=0.5)

    assert result.from_json(result.to_json()).values["best"] == first(result, "fits")["distribution"]


def test_a_flattered_family_keeps_its_rank_but_the_figures_are_of_the_sound_one():
    x = np.linspace(1, 2, 9)
    result = run(x, ["uniform", "normal"])
    figures = result.tables["figures"].set_index("figure")
    margin = stats.t.ppf(0.975, 8) * stats.sem(x)

    assert (result.values["best"], result.values["recommended"]) == ("uniform", "normal")
    assert list(fits(result)["rank"].items()) == [("uniform", 1), ("normal", 2)]
    assert list(figures["estimate"].iloc[:2]) == pytest.approx([1.5, x.std()])
    assert list(figures.loc["Median", ["lower", "upper"]]) == pytest.approx([1.5 - margin, 1.5 + margin], rel=1e-3)
    assert "figures" not in result.row_level


def test_a_family_that_wins_clearly_by_ending_on_the_data_is_flagged_and_its_notation_is_shown_rounded():
    result = run(np.linspace(1, 2, 40) / 3, ["uniform", "normal"], resamples=0)

    assert "Unless such a limit is real, use the normal (mean 0.5," in result.summary
    assert result.values["notation"] == f"uniform(min={1 / 3}, max={2 / 3})"
    assert result.shown_values()["notation"].text == "uniform(min=0.33333, max=0.66667)"
    assert "0.33" not in result.summary
    assert {"notation", "parameters", "fits.notation", "figures", "quantiles"} < set(result.row_level)


def test_a_count_fit_draws_its_charts():
    charts = run(rng().poisson(3, 60), ["poisson", "geometric"]).charts

    assert list(charts) == ["density", "qq", "likelihood_rate"]
    assert all("X-axis titled" in vl_convert.vegalite_to_svg(spec) for spec in charts.values())


def test_the_likelihood_curve_is_the_profile_likelihood():
    x = rng().normal(size=20)
    curve = pd.DataFrame(run(x, "normal").charts["likelihood_mean"]["layer"][0]["data"]["values"])

    assert list(curve["likelihood"]) == pytest.approx(
        list((1 + (curve["value"] - x.mean()) ** 2 / x.var()) ** -10), rel=1e-4
    )


@pytest.mark.parametrize(
    ("x", "params", "complaint"),
    [
        ([], {}, "no values"),
        ([1, None], {}, "only one value"),
        ([2, 2, 2], {}, "constant"),
        (["1", "a"], {}, "must hold numbers"),
        ([-1, 2, 3], {"distributions": ["weibull"]}, "positive"),
        ([1, 2, 3], {"distributions": ["binomial"]}, "trials"),
        ([1, 2, 3], {"distributions": ["binomial"], "fixed": {"binomial": {"trials": 2}}}, "reach 3"),
        ([1, 2, 3], {"fixed": {"binomial": {"trials": 3.5}}}, "whole number"),
        ([1, 2, 3], {"fixed": {"gamma": {"scale": 1}}}, "does not take"),
        ([1, 2, 3], {"distributions": ["normal"], "fixed": {"gamma": {"shape": 1}}}, "not among"),
        ([1, 2, 3], {"distributions": ["cauchy"], "estimator": "moments"}, "no moments"),
        ([1, 2, 3], {"thresholds": list(range(21))}, "at most 20"),
    ],
)
def test_bad_input_is_refused_with_its_cause(x, params, complaint):
    with pytest.raises(InputError, match=complaint):
        run(x, **params)
