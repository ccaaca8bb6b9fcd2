import pandas as pd
import pytest

from samplestats import InputError, estimator_study
from tests.samplestats.distributions.test_families import PEERS


def rows(**options):
    return estimator_study(seed=1, **options).tables["estimators"].set_index("estimator")


def test_the_likelihood_estimate_of_a_rate_has_its_known_bias_which_a_formula_removes():
    table = rows(population="exponential(rate=2)", n=10, target="rate", estimators=["mle", "(n - 1) / sum(x)"])

    assert table["mean"].tolist() == pytest.approx([2 * 10 / 9, 2], abs=0.03)
    assert table["mse"].tolist() == pytest.approx([4 * 12 / 72, 4 / 8], rel=0.1)
    assert table["efficiency"].tolist() == pytest.approx([1, 4 / 3], rel=0.03)


def test_the_largest_of_n_values_is_exceeded_once_in_n_plus_one():
    table = rows(population="gumbel(location=0, scale=1)", n=19, target="quantile", quantile=0.95, estimators="max(x)")

    assert table["exceedance_probability"].item() == pytest.approx(1 / 20, abs=0.002)


def test_an_estimate_on_the_edge_of_its_range_counts():
    table = rows(population="poisson(rate=0.1)", n=5, target="rate", estimators=["mean(x)", "mle", "moments"])

    assert table["failures"].tolist() == [0, 0, 0]
    assert table["efficiency"].tolist() == pytest.approx([1, 1, 1])


def test_samples_without_an_estimate_are_counted_and_told():
    result = estimator_study(population="binomial(trials=1, p=0.5)", n=2, estimators=["mle", "1 / sum(x)"], seed=1)

    assert result.tables["estimators"]["failures"].tolist() == pytest.approx([0, 2500], abs=150)
    assert "gave no estimate in 2" in result.notes[0]


def test_the_data_themselves_can_be_the_population():
    formulas = ["variance(x)", "mean((x - mean(x))^2)", "mean(min(x, 0))"]
    table = rows(data=pd.DataFrame({"x": [1, 3, None]}), column="x", n=4, target="variance", estimators=formulas)

    assert table["bias"].tolist() == pytest.approx([0, -0.25, -1], abs=0.02)


@pytest.mark.parametrize("population", [each for each in PEERS if not each.startswith("pert")])
def test_fitting_finds_the_upper_quartile_of_every_family(population):
    estimators = ["mle"] if population.startswith("cauchy") else ["mle", "moments", "l_moments"]
    table = rows(population=population, n=300, target="quantile", quantile=0.75, estimators=estimators, repetitions=10)

    assert table["bias"].abs().max() < 0.2 * (PEERS[population].ppf(0.9) - PEERS[population].ppf(0.1))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"estimators": ["x + 1"]}, "a number for each value"),
        ({"estimators": ["mode(x)"]}, "formula that calls"),
        ({"estimators": ["variance(x)"], "n": 1}, "no number for any sample"),
        ({"n": 1}, "too few to fit"),
        ({"target": "rate"}, "population lacks"),
        ({"target": "quantile"}, "quantile is missing"),
        ({"population": "cauchy(location=0, scale=1)"}, "not finite"),
        ({"population": "pert(min=0, mode=1, max=3)"}, "cannot be fitted"),
        ({"population": None}, "population is missing"),
        ({"n": 10**6}, "at most 1,000"),
    ],
)
def test_what_cannot_be_studied_is_refused_with_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        estimator_study(**{"population": "normal(mean=0, sd=1)", "n": 5, "estimators": ["mle"]} | options)
