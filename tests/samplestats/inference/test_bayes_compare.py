import numpy as np
import pandas as pd
import pytest
from scipy import integrate, special, stats

import samplestats
from samplestats import InputError

X = np.random.default_rng(1).gamma(2, 1, 10)
UNIT = {"distribution": "exponential", "fixed": {"rate": 1}}
FAIR = {"distribution": "binomial", "fixed": {"p": 0.5}}


def compare(x=X, **params):
    source = {} if "trials" in params else {"data": pd.DataFrame({"x": x}), "column": "x"}
    return samplestats.bayes_compare(**source, **{"seed": 1} | params)


def coin(prior):
    return {"fair": FAIR, "bent": {"distribution": "binomial", "priors": {"p": prior}}}


@pytest.mark.parametrize(("successes", "a"), [(7, 2), (10, 0.01)])
def test_a_coin_gets_exact_evidence_and_an_averaged_prediction(successes, a):
    evidence = np.array([stats.binom.pmf(successes, 10, 0.5), stats.betabinom.pmf(successes, 10, a, a)])
    probabilities = evidence * [3, 1] / (evidence @ [3, 1])
    above = [stats.binom.sf(6, 10, 0.5), stats.betabinom.sf(6, 10, a + successes, a + 10 - successes)]

    models, odds = coin(f"beta(alpha={a}, beta={a})"), {"bent": 0.25, "fair": 0.75}
    result = compare(successes=successes, trials=10, models=models, model_priors=odds, thresholds=6)

    assert result.tables["models"]["bayes_factor"].tolist() == pytest.approx(evidence / evidence[0], rel=1e-9)
    assert result.tables["models"]["probability"].tolist() == pytest.approx(probabilities, rel=1e-9)
    assert result.tables["exceedances"]["predictive"][0] == pytest.approx(probabilities @ above, abs=0.005)


@pytest.mark.parametrize(
    ("x", "model", "expected"),
    [
        (
            X,
            {"distribution": "exponential", "priors": {"rate": "gamma(shape=2, rate=3)"}},
            special.gammaln(12) + 2 * np.log(3) - 12 * np.log(3 + X.sum()),
        ),
        (
            X,
            {"distribution": "normal", "fixed": {"sd": 2}, "priors": {"mean": "normal(mean=1, sd=3)"}},
            stats.multivariate_normal(np.ones(10), 4 * np.eye(10) + 9).logpdf(X),
        ),
        (
            X,
            {"distribution": "uniform", "fixed": {"min": 0}, "priors": {"max": "pareto(scale=1, shape=2)"}},
            np.log(2 / 12) - 12 * np.log(X.max()),
        ),
        (
            [4],
            {"distribution": "poisson", "priors": {"rate": "gamma(shape=2, rate=3)"}},
            stats.nbinom.logpmf(4, 2, 0.75),
        ),
        (
            [1, 3],
            {"distribution": "binomial", "fixed": {"trials": 4}, "priors": {"p": "beta(alpha=1, beta=1)"}},
            np.log(16 * special.beta(5, 5)),
        ),
    ],
)
def test_closed_forms_are_met(x, model, expected):
    table = compare(x, models={"one": model, "same": model}).tables["models"]

    assert table["log_marginal_likelihood"].tolist() == pytest.approx([expected] * 2, abs=1e-6)


def test_the_monte_carlo_error_describes_the_distance_from_quadrature_under_a_cut_prior():
    model = {"distribution": "normal", "priors": {"mean": "normal(mean=1, sd=3)", "sd": "normal(mean=0, sd=2)"}}

    def given(sd):
        return stats.multivariate_normal(np.ones(10), sd**2 * np.eye(10) + 9).pdf(X) * stats.halfnorm.pdf(sd, scale=2)

    truth = np.log(integrate.quad(given, 0.1, 15, epsabs=0)[0])
    rows = [compare(models={"a": UNIT, "b": model}, seed=seed).tables["models"].iloc[1] for seed in range(12)]
    scores = [(row["log_marginal_likelihood"] - truth) / row["log_marginal_likelihood_se"] for row in rows]

    assert 0.4 < np.sqrt(np.mean(np.square(scores))) < 1.7
    assert max(row["bayes_factor_se"] / row["bayes_factor"] for row in rows) < 0.01


def test_a_model_that_rules_the_data_out_has_no_probability():
    result = compare(models={"unit": UNIT, "share": {"distribution": "beta", "fixed": {"alpha": 1, "beta": 1}}})

    row = result.to_dict()["tables"]["models"][1]
    assert (row["probability"], row["bayes_factor"], row["log_marginal_likelihood"]) == (0, 0, None)
    assert any('impossible under "share"' in note for note in result.notes)


def test_a_bayes_factor_beyond_any_number_keeps_its_logarithm():
    result = compare(successes=9 * 10**8, trials=10**9, models=coin("beta(alpha=1, beta=1)"))

    row = result.to_dict()["tables"]["models"][1]
    assert (row["probability"], row["bayes_factor"]) == (1, None)
    assert row["log_bayes_factor"] == pytest.approx(10**9 * (np.log(2) - stats.entropy([0.9, 0.1])), rel=1e-6)


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"models": {"a": UNIT}}, "from 2 to"),
        ({"models": {"a": UNIT, "b": {"distribution": "exponential"}}}, '"b", whose priors lacks rate'),
        ({"models": {"a": UNIT, "b": {"distribution": "poisson", "fixed": {"rate": 1}}}}, "mixes counts"),
        ({"models": {"a": UNIT, "b": UNIT | {"prior": {}}}}, "models"),
        ({"models": {"a": UNIT, "b": UNIT}, "model_priors": {"a": 1}}, 'lacks "b"'),
        ({"models": {"a": UNIT, "b": UNIT}, "x": [-1.0]}, "none that allows"),
        ({"models": coin("beta(alpha=0, beta=1)"), "successes": 1, "trials": 2}, "improper"),
        ({"models": coin("beta(alpha=1, beta=1)"), "successes": 3, "trials": 2}, "more than"),
        ({"models": {"a": FAIR, "b": UNIT}, "successes": 1, "trials": 2}, "must be binomial"),
    ],
)
def test_a_refusal_names_its_cause(params, cause):
    with pytest.raises(InputError, match=cause):
        compare(**params)
