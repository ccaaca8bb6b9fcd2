import numpy as np
import pandas as pd
import pytest
import vl_convert
from scipy import optimize, stats

from samplestats import InputError, extremes, simulate


def floods(n=50, shape=0.1, seed=3, slope=0.0):
    flow = stats.genextreme.rvs(-shape, 300, 80, size=n, random_state=seed) + slope * np.arange(n)
    return pd.DataFrame({"year": 1970 + np.arange(n), "flow": flow})


def levels(result):
    return result.tables["return_levels"].set_index("period")


def parameters(result):
    return result.tables["parameters"].set_index("parameter")["estimate"]


@pytest.mark.parametrize(
    ("n", "shape", "period", "trend"), [(50, 0.1, 100, None), (15, 0.5, 100, None), (40, -0.2, 100, "year")]
)
def test_each_limit_is_where_the_profile_likelihood_has_fallen_by_the_chi_square_amount(n, shape, period, trend):
    data = floods(n, shape, slope=2.0 * bool(trend))
    result = extremes(data=data, column="flow", return_periods=period, trend=trend)
    times, fit = (data["year"] - data["year"].max()) * bool(trend), parameters(result)

    def loss(point, level):
        location, shape, slope = point
        scale = (level - location) / stats.genextreme.isf(1 / period, -shape)
        return np.fmin(-stats.genextreme.logpdf(data["flow"], -shape, location + slope * times, scale).sum(), 1e9)

    for end in ("lower", "upper"):
        start = [fit["location"], fit["shape"] + (0.3 if end == "upper" else 0), fit.get("slope", 0)]
        found = optimize.minimize(loss, start, (result.values[end],), method="Nelder-Mead")
        assert 2 * (found.fun + result.values["log_likelihood"]) == pytest.approx(3.8415, abs=0.01)


def test_a_short_heavy_tailed_record_is_said_to_leave_the_level_open():
    flow = stats.genextreme.ppf(np.random.default_rng([0, 12]).random(12), -0.6, 10, 2)
    result = extremes(data=pd.DataFrame({"flow": flow}), column="flow")

    assert result.values["lower"] > np.median(flow)
    assert any("no practical bound" in note for note in result.notes)


@pytest.mark.parametrize("options", [{}, {"trend": "year"}, {"estimator": "bayes", "seed": 1}])
def test_minima_are_the_mirror_image_of_maxima(options):
    data = floods(slope=1)
    highs = extremes(data=data, column="flow", **options)
    lows = extremes(data=data.assign(flow=-data["flow"]), column="flow", minima=True, **options)
    tolerance = 0.06 if "seed" in options else 1e-6

    assert -levels(lows)[["estimate", "upper", "lower"]].to_numpy() == pytest.approx(
        levels(highs)[["estimate", "lower", "upper"]].to_numpy(), rel=tolerance
    )
    assert parameters(lows)["location"] == pytest.approx(-parameters(highs)["location"], rel=tolerance)
    assert "100-year low" in lows.summary
    assert "notation" not in lows.values


@pytest.mark.parametrize("unit", [1e-9, 1e12])
def test_a_trend_does_not_depend_on_the_units(unit):
    data = floods(slope=3)
    plain = extremes(data=data, column="flow", trend="year")
    scaled = extremes(data=data * [3e7, unit], column="flow", trend="year")

    assert levels(scaled)["upper"].to_numpy() == pytest.approx(levels(plain)["upper"].to_numpy() * unit, rel=1e-3)
    assert parameters(scaled)["slope"] == pytest.approx(parameters(plain)["slope"] * unit / 3e7, rel=1e-4)
    assert scaled.values["p_value"] == pytest.approx(plain.values["p_value"], rel=1e-3)
    assert "more than chance explains" in plain.summary


def test_levels_move_along_the_trend_to_the_time_asked_for():
    now, later = (extremes(data=floods(slope=3), column="flow", trend="year", at=at) for at in (2019, 2119))

    assert later.values["estimate"] - now.values["estimate"] == pytest.approx(100 * parameters(now)["slope"], rel=1e-4)


def test_dates_are_grouped_by_year_and_a_short_year_is_pointed_out():
    days = pd.date_range("2000-01-01", "2020-02-01")
    data = pd.DataFrame({"day": days, "rain": np.random.default_rng(1).exponential(8, len(days))})
    result = extremes(data=data, column="rain", block="day", distribution="gumbel")

    assert parameters(result).tolist() == pytest.approx(stats.gumbel_r.fit(data.groupby(days.year)["rain"].max()))
    assert any("1 year has far fewer rows" in note for note in result.notes)

    def with_days_as(spelling):
        return extremes(
            data=data.assign(day=days.strftime(spelling)), column="rain", block="day", distribution="gumbel"
        )

    assert with_days_as("%Y-%m-%d").summary == with_days_as("%Y").summary == result.summary
    for spelling in ("%d/%m/%Y", "%d %b %Y"):
        with pytest.raises(InputError, match="dates as text"):
            with_days_as(spelling)


def test_only_the_peak_of_each_event_counts_and_repeated_events_are_pointed_out():
    peaks = 10 + stats.genpareto.rvs(0.1, scale=5, size=60, random_state=2)
    data = pd.DataFrame({"x": np.ravel([[10.01, peak, 10, 10.01, *[0] * 30] for peak in peaks])})
    options = {"data": data, "column": "x", "distribution": "gpd", "threshold": 10, "years": 20, "return_periods": 50}
    result = extremes(**options, run_length=2)
    shape, _, scale = stats.genpareto.fit(peaks - 10, floc=0)

    assert (result.values["n"], result.values["events_per_year"]) == (60, 3)
    assert result.values["estimate"] == pytest.approx(stats.genpareto.isf(1 / 150, shape, 10, scale), rel=1e-3)
    assert extremes(**options, run_length=1).values["n"] == 120
    assert any("come in runs" in note for note in extremes(**options).notes)


def test_bayesian_levels_agree_with_quadrature_and_their_draws_feed_a_simulation():
    data = floods(12, 0)
    priors = {"location": "normal(mean=300, sd=50)", "scale": "gamma(shape=8, rate=0.1)"}
    result = extremes(data=data, column="flow", distribution="gumbel", priors=priors, effective_draws=20_000, seed=1)
    location, scale = np.meshgrid(np.linspace(150, 450, 200), np.linspace(15, 250, 200))
    weights = stats.gumbel_r.pdf(data["flow"].to_numpy()[:, None, None], location, scale).prod(axis=0)
    weights *= stats.norm.pdf(location, 300, 50) * stats.gamma.pdf(scale, 8, scale=10)
    weights /= weights.sum()
    row = levels(result).loc[100]
    below = [weights[stats.gumbel_r.isf(0.01, location, scale) < row[end]].sum() for end in ("lower", "upper")]
    again = simulate(data=result.tables["draws"], formula="location - scale * log(-log(0.99))", seed=1)

    assert below == pytest.approx([0.025, 0.975], abs=0.005)
    assert (weights * stats.gumbel_r.sf(row["predictive"], location, scale)).sum() == pytest.approx(0.01, rel=0.03)
    assert again.values["median"] == pytest.approx(row["estimate"], rel=0.01)


@pytest.mark.parametrize(
    "options",
    [
        {"trend": "year", "minima": True, "estimator": "bayes", "seed": 1},
        {"distribution": "gpd", "threshold": 380, "minima": True, "years": 5, "estimator": "l_moments"},
    ],
)
def test_every_chart_renders_and_those_of_single_values_are_marked(options):
    result = extremes(data=floods(), column="flow", **options)

    drawn = [vl_convert.vegalite_to_svg(result.charts[name]) for name in result.row_level if name != "checks"]

    assert len(drawn) == 2
    assert all("Y-axis titled" in svg and "e+3<" not in svg for svg in drawn)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"data": floods().head(0)}, "no row"),
        ({"data": floods().head(2)}, "at least 3"),
        ({"data": floods().assign(flow=5)}, "different values"),
        ({"data": floods().assign(flow=np.arange(50)), "trend": "year"}, "scatter"),
        ({"data": floods().assign(year=1), "trend": "year"}, "no trend"),
        ({"data": floods().assign(flow=5), "estimator": "bayes"}, "priors lacks location"),
        ({"return_periods": [1]}, "more than 1"),
        ({"distribution": "gpd", "threshold": 300}, "years is missing"),
        ({"distribution": "gpd", "threshold": 1e6, "years": 5}, "threshold leaves no value"),
        ({"threshold": 300}, "threshold is for peaks"),
        ({"at": 2000}, "needs a trend"),
        ({"trend": "year", "estimator": "l_moments"}, "L-moments"),
        ({"priors": {"slope": "normal(mean=0, sd=1)"}}, "does not take"),
    ],
)
def test_what_cannot_be_analysed_is_refused_with_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        extremes(**{"data": floods(), "column": "flow"} | options)
