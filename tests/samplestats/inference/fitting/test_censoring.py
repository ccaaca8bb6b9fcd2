import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from samplestats import InputError, fit


def estimates(result):
    return list(result.tables["parameters"]["estimate"])


def log_likelihood(result):
    return result.tables["fits"]["log_likelihood"].item()


@pytest.mark.parametrize("n", [40, 20_000])
def test_an_exponential_rate_is_failures_over_time_on_test(n):
    life, stop = np.random.default_rng(1).exponential(1e6, (2, n))
    data = pd.DataFrame({"hours": np.minimum(life, stop), "running": life > stop})
    result = fit(data=data, column="hours", right_censored="running", distributions="exponential")
    failures = (life <= stop).sum()
    rate = failures / data["hours"].sum()

    assert result.values["n_censored"] == n - failures
    assert result.tables["parameters"].iloc[0, 2:].tolist() == pytest.approx([rate, rate / np.sqrt(failures)], rel=1e-5)
    assert result.tables["fits"][["ks", "chi_square", "anderson_darling_p_value"]].isna().all(axis=None)


@pytest.mark.parametrize(
    ("family", "peer", "start"),
    [("gev", stats.genextreme, [0.1]), ("student_t", stats.t, [5]), ("cauchy", stats.cauchy, [])],
)
def test_most_values_below_a_detection_limit_are_fitted_as_well_as_by_scipy(family, peer, start):
    x = np.maximum(peer.rvs(*start, loc=10, size=150, random_state=2), 10.4)
    result = fit(data=pd.DataFrame({"x": x, "low": x == 10.4}), column="x", left_censored="low", distributions=family)
    theirs = peer(*peer.fit(stats.CensoredData.left_censored(x, x == 10.4), *start, loc=10, scale=1))

    assert log_likelihood(result) == pytest.approx(
        np.where(x == 10.4, theirs.logcdf(x), theirs.logpdf(x)).sum(), abs=1e-4
    )


def test_a_very_heavy_tail_is_found_although_its_support_ends_next_to_the_smallest_value():
    x = stats.genextreme.rvs(-2.5, 10, 2, size=30, random_state=1)
    above = x > np.median(x)
    data = pd.DataFrame({"x": np.minimum(x, np.median(x)), "above": above})

    def loss(point):
        gap, scale, shape = np.exp(point)
        member = stats.genextreme(-shape, x.min() - gap + scale / shape, scale)
        return -member.logpdf(x[~above]).sum() - above.sum() * member.logsf(np.median(x))

    best = optimize.minimize(loss, [-5, 0.7, 0.9])

    assert log_likelihood(fit(data=data, column="x", right_censored="above", distributions="gev")) == pytest.approx(
        -best.fun, abs=1e-5
    )


def test_a_maximum_where_the_support_ends_with_the_last_range_is_found_and_gets_no_standard_errors():
    counts = np.array([3, 2, 3, 2, 2, 2])
    lower = np.repeat(np.arange(6.0), counts)
    data = pd.DataFrame({"from": [*lower, 2.5], "to": [*lower + 1, 2.5]})
    result = fit(data=data, lower_column="from", upper_column="to", distributions="gpd")

    def loss(shape):
        member = stats.genpareto(shape, scale=-6 * shape)
        return -counts @ np.log(np.diff(member.cdf(np.arange(7)))) - member.logpdf(2.5)

    assert log_likelihood(result) == pytest.approx(-optimize.minimize_scalar(loss, bounds=(-1, -0.5)).fun, abs=1e-5)
    assert result.tables["parameters"]["se"].isna().all()


@pytest.mark.parametrize("n", [30, 9000])
def test_ranges_with_open_and_equal_ends_are_fitted_as_by_scipy(n):
    lower = np.random.default_rng(3).normal(size=n)
    upper = lower + np.random.default_rng(4).random(n)
    lower[0], upper[1], upper[2] = -np.inf, np.inf, lower[2]
    data = pd.DataFrame({"from": [*lower, None], "to": [*upper, None]}).replace([-np.inf, np.inf], np.nan)
    result = fit(data=data, lower_column="from", upper_column="to", distributions="normal")

    assert (result.values["n"], result.values["n_censored"], result.values["n_dropped"]) == (n, n - 1, 1)
    assert estimates(result) == pytest.approx(
        stats.norm.fit(stats.CensoredData.interval_censored(lower, upper)), abs=2e-4
    )


def test_a_uniforms_upper_end_allows_for_the_values_above_the_limit():
    # The likelihood is (b - 4) / (b - 1)^4, which is largest at b = 5.
    data = pd.DataFrame({"x": [1, 2, 3, 4], "above": [0, 0, 0, 1]})

    assert estimates(fit(data=data, column="x", right_censored="above", distributions="uniform")) == pytest.approx(
        [1, 5]
    )


def test_a_count_above_three_is_a_count_of_four_or_more():
    flagged = fit(
        data=pd.DataFrame({"x": [0, 2, 1, 3], "c": [0, 0, 0, 1]}),
        column="x",
        right_censored="c",
        distributions="poisson",
    )
    ranged = fit(
        data=pd.DataFrame({"a": [0, 2, 1, 4], "b": [0, 2, 1, None]}),
        lower_column="a",
        upper_column="b",
        distributions="poisson",
    )
    best = optimize.minimize_scalar(
        lambda rate: -stats.poisson.logpmf([0, 2, 1], rate).sum() - stats.poisson.logsf(3, rate), bounds=(1, 5)
    )

    assert [log_likelihood(flagged), log_likelihood(ranged)] == pytest.approx([-best.fun] * 2)


def test_the_qq_plot_puts_exact_values_at_their_kaplan_meier_positions():
    # The estimate falls from 1 to 3/4 at 1, to 3/8 at 3 and to 0 at 4.
    data = pd.DataFrame({"x": [1, 2, 3, 4], "c": [0, 1, 0, 0]})
    qq = fit(data=data, column="x", right_censored="c", distributions="exponential").tables["qq"]

    assert list(qq["theoretical"]) == pytest.approx(-np.log([7 / 8, 9 / 16, 3 / 16]) * 10 / 3)


@pytest.mark.parametrize(
    ("params", "complaint"),
    [
        ({}, "column is missing"),
        ({"column": "x", "right_censored": "x"}, "row 2 has 2"),
        ({"column": "x", "right_censored": "all"}, "censored in every row"),
        ({"column": "x", "right_censored": "some", "left_censored": "all"}, "right-censored too"),
        ({"column": "x", "right_censored": "some", "estimator": "moments"}, "maximum likelihood"),
        ({"lower_column": "x"}, "upper_column is missing"),
        ({"lower_column": "x", "upper_column": "all"}, "in row 2"),
        ({"column": "x", "lower_column": "all", "upper_column": "x"}, "cannot be combined"),
    ],
)
def test_censoring_that_makes_no_sense_is_refused(params, complaint):
    with pytest.raises(InputError, match=complaint):
        fit(data=pd.DataFrame({"x": [1, 2, 3], "some": [0, 1, 0], "all": [1, 1, 1]}), **params)
