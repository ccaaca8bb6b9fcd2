"""Every method's standard errors against the textbook computation, over every kind of design."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import samplestats
from tests.samplestats.surveys.textbook import TARGETS, Textbook, random_sample

STAGES = [
    {},
    {"clusters": ["cluster"]},
    {"clusters": ["cluster"], "fpc": ["clusters"]},
    {"clusters": ["cluster", "unit"], "fpc": ["clusters", "units"]},
]


@st.composite
def designs(draw):
    rule = draw(st.sampled_from(["error", "certainty", "adjust", "average"]))
    design = {"weights": "weight", "strata": "stratum", "single_cluster": rule}
    design |= draw(st.sampled_from(STAGES))
    design |= draw(st.sampled_from([{}, {"targets": TARGETS}, {"targets": TARGETS, "targets_within": "wave"}]))
    design["variance"] = draw(st.sampled_from(["linearization", "jackknife"]))
    return random_sample(draw(st.integers(0, 50)), lonely=rule != "error"), design


def over_designs(examples):
    return lambda test: settings(derandomize=True, deadline=None, max_examples=examples)(given(designs())(test))


def close(expected):
    return pytest.approx(np.ravel(expected), rel=1e-6, abs=1e-9)


@over_designs(25)
def test_means_totals_ratios_and_shares_in_domains(case):
    data, design = case
    book, y, x = Textbook(data, **design), data["y"].fillna(0).to_numpy(), data["x"].to_numpy()
    answers = pd.get_dummies(data["answer"], dtype=float).to_numpy()
    statistics = [
        ({"column": "y", "statistic": "mean"}, lambda w: w @ y / w.sum()),
        ({"column": "y", "statistic": "total"}, lambda w: w @ y),
        ({"column": "y", "statistic": "ratio", "denominator": "x"}, lambda w: w @ y / (w @ x)),
        ({"column": "answer", "statistic": "proportion"}, lambda w: w @ answers / w.sum()),
    ]
    for params, statistic in statistics:
        table = samplestats.survey_estimate(data=data, by="group", **params, **design).tables["estimates"]
        domain, rows = ((data["group"] == "r") & data[params["column"]].notna()).to_numpy(), table["group"] == "r"

        def inside(weights, statistic=statistic, domain=domain):
            return statistic(weights * domain)

        assert table["estimate"][rows].to_numpy() == close(inside(book.weights))
        assert table["se"][rows].to_numpy() == close(book.se(inside, domain))
        assert set(table["df"][rows]) == {book.df(domain)}


@over_designs(20)
def test_a_change_and_its_covariance(case):
    data, design = case
    design = design | ({"targets_within": "wave"} if "targets" in design else {})
    book, y = Textbook(data, **design), data["y"].fillna(0).to_numpy()
    domain = ((data["group"] == "p") & data["y"].notna()).to_numpy()
    waves = np.array([domain & (data["wave"] == wave) for wave in (1, 2)])
    covariance = book.covariance(lambda w: waves @ (w * y) / (waves @ w), domain)

    result = samplestats.survey_change(
        data=data, column="y", statistic="mean", wave="wave", waves=[1, 2], by="group", **design
    )

    row = result.tables["changes"].iloc[0]
    assert [row["covariance"], row["se"] ** 2] == close([covariance[0, 1], np.array([-1, 1]) @ covariance @ [-1, 1]])
    assert row["df"] == book.df(domain)


@over_designs(20)
def test_the_rao_scott_test_of_two_by_two_follows_from_one_contrast(case):
    data, design = case
    book, n = Textbook(data, **design), len(data)
    cells = pd.get_dummies(data["yes"] * 2 + data["wave"], dtype=float).to_numpy()
    p = book.weights @ cells / book.weights.sum()
    contrast, everyone = np.array([1, -1, -1, 1]) / p, np.ones(n, bool)
    effect = n * contrast @ book.covariance(lambda w: w @ cells / w.sum(), everyone) @ contrast / (1 / p).sum()
    pearson = stats.chi2_contingency(n * p.reshape(2, 2), correction=False).statistic

    values = samplestats.survey_crosstab(data=data, column="yes", by="wave", **design).values

    assert [values["statistic"], values["df"]] == close([pearson / effect, 1])
    assert [values["p_value"]] == close(stats.f.sf(pearson / effect, 1, book.df(everyone)))


@pytest.mark.parametrize(("family", "outcome"), [("linear", "y"), ("logistic", "yes")])
@over_designs(14)
def test_regression_coefficients(family, outcome, case):
    data, design = case
    book, domain, y = Textbook(data, **design), data[outcome].notna().to_numpy(), data[outcome].fillna(0).to_numpy()
    x = np.column_stack([np.ones(len(data)), data["x"], data["sex"] == "m"])

    def fit(weights, beta, steps):
        for _ in range(1 if family == "linear" else steps):
            mean = x @ beta if family == "linear" else 1 / (1 + np.exp(-x @ beta))
            slope = 1 if family == "linear" else mean * (1 - mean)
            beta = beta + np.linalg.solve(x.T * weights * domain * slope @ x, weights * domain * (y - mean) @ x)
        return beta

    result = samplestats.survey_regression(data=data, formula=f"{outcome} ~ x + sex", family=family, **design)

    best = fit(book.weights, np.zeros(3), 7)
    # From the best fit, one of Newton's steps gives a derivative exactly, and a few give a replicate.
    se = book.se(lambda weights: fit(weights, best, 1 if np.iscomplexobj(weights) else 5), domain)
    assert result.tables["coefficients"]["estimate"].to_numpy() == close(best)
    assert result.tables["coefficients"]["se"].to_numpy() == close(se)


@pytest.mark.parametrize("targets", [None, {"age": {0: 0.5, 1: 0.5}}], ids=["as drawn", "calibrated, with blanks"])
def test_intervals_cover_the_truth_in_clustered_polls(targets):
    # 1,000 independent polls, each a domain with its own strata. The old are oversampled and say yes more often.
    rng, polls, clusters, each = np.random.default_rng(4), 1000, 30, 10
    poll, cluster, _ = np.indices((polls, clusters, each)).reshape(3, -1)
    age = rng.random(len(poll)) < 0.7
    yes = rng.random(len(poll)) < 0.2 + 0.4 * age + rng.uniform(-0.15, 0.15, polls * clusters).repeat(each)
    data = pd.DataFrame({"poll": poll, "cluster": cluster, "yes": yes, "weight": np.where(age, 3, 7)})
    data["age"] = np.where(rng.random(len(poll)) < 0.05, np.nan, age)
    weighting = {"targets": targets, "targets_within": "poll"} if targets else {}

    table = samplestats.survey_estimate(
        data=data, column="yes", by="poll", weights="weight", strata="poll", clusters="cluster", **weighting
    ).tables["estimates"]

    covered = (table["lower"] <= 0.4) & (table["upper"] >= 0.4)
    assert 0.935 <= covered[table["level"]].mean() <= 0.975
