import numpy as np
import pandas as pd
import pytest
from scipy import stats

from samplestats import bayes_compare, extremes

SHARES = np.random.default_rng(2).permutation((np.arange(41) + 0.5) / 41)
FLOWS = pd.DataFrame({"year": np.arange(41), "flow": stats.gumbel_r.ppf(SHARES, 300, 80)})
SCALE = {"scale": "normal(mean=80, sd=0.01)"}


def checks(result, source):
    return result.tables["checks"].query("source == @source").set_index("statistic")


def disagrees(result):
    return any("priors and the data disagree" in note for note in result.notes)


@pytest.mark.parametrize(("location", "sign"), [(300, 1), (300, -1), (600, 1), (600, -1)])
def test_extremes_are_set_beside_those_that_the_priors_expect(location, sign):
    priors = SCALE | {"location": f"normal(mean={sign * location}, sd=0.01)"}
    result = extremes(data=sign * FLOWS, column="flow", distribution="gumbel", minima=sign < 0, priors=priors, seed=1)
    row = checks(result, "prior").loc["largest value" if sign > 0 else "smallest value"]
    # The largest of n Gumbel values is Gumbel, further up by log n scales.
    near, far = sign * stats.gumbel_r.ppf([0.025, 0.975], location + 80 * np.log(41), 80)

    assert row["observed"] == pytest.approx(sign * FLOWS["flow"].max())
    assert row[["lower", "upper"][::sign]].tolist() == [pytest.approx(near, abs=15), pytest.approx(far, abs=55)]
    assert disagrees(result) == (location == 600)
    assert "checks" in result.row_level


def test_peaks_are_checked_with_their_threshold_added_back():
    result = extremes(data=FLOWS, column="flow", distribution="gpd", threshold=300, years=41, priors=SCALE, seed=1)

    assert checks(result, "prior")["observed"]["largest value"] == pytest.approx(FLOWS["flow"].max())
    assert checks(result, "prior")["lower"]["smallest value"] > 300


@pytest.mark.parametrize("slope", [10, -10])
def test_a_prior_for_the_trend_is_checked_against_the_slope_of_the_data(slope):
    data = FLOWS.assign(flow=FLOWS["flow"] + 10 * FLOWS["year"])
    priors = SCALE | {"slope": f"normal(mean={slope}, sd=1)"}
    result = extremes(data=data, column="flow", distribution="gumbel", trend="year", priors=priors, seed=1)
    row, sd = checks(result, "prior").loc["slope"], np.hypot(1, 80 * np.pi / np.sqrt(6 * 41 * data["year"].var(ddof=0)))

    assert row["observed"] == pytest.approx(stats.linregress(data["year"], data["flow"]).slope)
    assert [row["lower"], row["upper"]] == pytest.approx([slope - 1.96 * sd, slope + 1.96 * sd], abs=0.5)
    assert disagrees(result) == (slope < 0)


def test_default_priors_for_extremes_come_from_the_data_and_are_not_checked_against_them():
    result = extremes(data=FLOWS, column="flow", estimator="bayes", seed=1)

    assert set(result.tables["checks"]["source"]) == {"posterior"}


def coins(successes, **priors):
    models = {
        name: {"distribution": "binomial", "priors": {"p": f"beta(alpha={a}, beta={b})"}}
        for name, (a, b) in priors.items()
    }
    return bayes_compare(successes=successes, trials=100, models=models, seed=1)


def test_each_compared_model_is_checked_against_its_beta_binomial():
    priors = {"even": (20, 20), "low": (4, 36)}
    result = coins(60, **priors)
    table = result.tables["checks"].set_index(["model", "source"])

    for name, (a, b) in priors.items():
        for source, expected in (("prior", (a, b)), ("posterior", (a + 60, b + 40))):
            found = table.loc[(name, source), ["lower", "upper"]].tolist()
            assert found == pytest.approx(stats.betabinom.ppf([0.025, 0.975], 100, *expected), abs=2)
    assert table["p_value"]["even", "prior"] == pytest.approx(2 * stats.betabinom.sf(59, 100, 20, 20), abs=0.07)
    assert any('priors of "low" expect' in note for note in result.notes)
    assert not disagrees(result)


def test_the_best_of_two_bad_priors_is_said_to_disagree_with_the_data():
    assert disagrees(coins(95, even=(20, 20), low=(4, 36)))
