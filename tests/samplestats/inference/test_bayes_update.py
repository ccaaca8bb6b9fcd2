import numpy as np
import pandas as pd
import pytest
import vl_convert
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

import samplestats
from samplestats import InputError

VALUES = [3, 5, 4, 8, 2, 6, 4]
WITH_A_COLUMN = {
    "poisson": {"distribution": "poisson", "prior": "gamma(shape=2, rate=0.5)"},
    "known_sd": {"distribution": "normal", "prior": "normal(mean=3, sd=2)", "sd": 1.5},
    "unknown_sd": {"distribution": "normal", "prior": "normal_inverse_gamma(mean=3, strength=2, shape=3, scale=4)"},
    "labels": {"distribution": "multinomial", "prior": "dirichlet(2=1, 3=1, 4=2, 5=1, 6=1, 7=0.5, 8=1)"},
}


def update(values, **params):
    return samplestats.bayes_update(data=pd.DataFrame({"x": values}), column="x", **params)


def binomial(successes, trials, prior="beta(alpha=1, beta=1)", **params):
    return samplestats.bayes_update(distribution="binomial", prior=prior, successes=successes, trials=trials, **params)


@pytest.mark.parametrize(
    ("model", "prior", "observation"),
    [
        ("poisson", stats.gamma(2, scale=2), lambda rate: stats.poisson.pmf(np.c_[VALUES], rate)),
        ("known_sd", stats.norm(3, 2), lambda mean: stats.norm.pdf(np.c_[VALUES], mean, 1.5)),
    ],
)
def test_the_posterior_agrees_with_quadrature(model, prior, observation):
    grid = np.linspace(0, 15, 30_001)
    joint = prior.pdf(grid) * observation(grid).prod(axis=0)
    mass = integrate.cumulative_trapezoid(joint, grid, initial=0)

    result = update(VALUES, **WITH_A_COLUMN[model])
    row = result.tables["posterior"].iloc[0]

    assert result.values["log_marginal_likelihood"] == pytest.approx(np.log(mass[-1]))
    assert row[["lower", "median", "upper"]].tolist() == pytest.approx(
        np.interp([0.025, 0.5, 0.975], mass / mass[-1], grid)
    )
    assert row["mode"] == pytest.approx(grid[joint.argmax()], abs=1e-3)


def test_with_an_unknown_spread_the_data_are_jointly_student_t():
    joint = stats.multivariate_t(np.full(7, 3), 4 / 3 * (np.eye(7) + 1 / 2), df=6)

    result = update(VALUES, **WITH_A_COLUMN["unknown_sd"])

    assert result.values["log_marginal_likelihood"] == pytest.approx(joint.logpdf(VALUES))


def test_label_counts_are_dirichlet_multinomial_even_where_a_label_never_occurs():
    expected = stats.dirichlet_multinomial.logpmf([1, 1, 2, 1, 1, 0, 1], [1, 1, 2, 1, 1, 0.5, 1], 7)

    result = update([*VALUES, None], **WITH_A_COLUMN["labels"])

    assert result.values["log_marginal_likelihood"] == pytest.approx(expected)
    assert (result.values["n"], result.values["n_dropped"]) == (7, 1)


@pytest.mark.parametrize("model", WITH_A_COLUMN)
def test_two_updates_in_a_row_equal_one_with_all_the_data(model):
    params = WITH_A_COLUMN[model]
    first = update(VALUES[:3], **params)

    second = update(VALUES[3:], **params | {"prior": first.values["next_prior"]})

    pd.testing.assert_frame_equal(second.tables["posterior"], update(VALUES, **params).tables["posterior"])


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 50), st.integers(0, 50), st.integers(1, 500))
def test_the_prediction_of_successes_is_beta_binomial(successes, failures, future):
    expected = stats.betabinom(future, successes + 0.7, failures + 1.9)

    values = binomial(successes, successes + failures, "beta(alpha=0.7, beta=1.9)", future=future).values

    assert [values[f"predictive_{name}"] for name in ("mean", "sd", "lower", "median", "upper")] == pytest.approx(
        [expected.mean(), expected.std(), *expected.ppf([0.025, 0.5, 0.975])]
    )


def test_a_level_that_is_reached_exactly_counts_as_reached():
    # With a flat prior and no data, 0 to 39 successes are equally likely: 0 has 2.5%, and up to 19 has 50%.
    values = binomial(0, 0, future=39).values

    assert [values[f"predictive_{name}"] for name in ("lower", "median", "upper")] == [0, 19, 38]


@pytest.mark.parametrize(("successes", "trials", "mode"), [(3, 10, 0.3), (0, 10, 0), (10, 10, 1), (0, 0, None)])
def test_with_a_flat_prior_the_mode_is_the_observed_share(successes, trials, mode):
    assert binomial(successes, trials).to_dict()["tables"]["posterior"][0]["mode"] == mode


def test_the_note_on_a_wider_prior_gives_that_priors_answer():
    note = binomial(3, 5, "beta(alpha=8, beta=32)").notes[0]

    assert "leans on the prior" in note
    assert f"{stats.beta.median(2 + 3, 8 + 2):.1%}" in note
    assert "matters little" in binomial(200, 1000, "beta(alpha=8, beta=32)").notes[0]


def test_data_that_contradict_the_prior_or_the_model_are_pointed_out():
    assert any("disagree" in note for note in binomial(40, 50, "beta(alpha=2, beta=98)").notes)
    assert not any("disagree" in note for note in binomial(0, 10, "beta(alpha=1, beta=1000)").notes)
    assert any("too narrow" in note for note in update([0, 0, 0, 20, 0, 9], **WITH_A_COLUMN["poisson"]).notes)
    assert len(update(VALUES, **WITH_A_COLUMN["poisson"]).notes) == 1


@pytest.mark.parametrize("model", WITH_A_COLUMN)
@pytest.mark.parametrize("values", [VALUES, [4]], ids=["several", "one"])
def test_every_model_draws_its_update_and_its_prediction(model, values):
    charts = update(values, future=12, **WITH_A_COLUMN[model]).charts

    assert all("Posterior" in vl_convert.vegalite_to_svg(charts[name]) for name in charts.keys() - {"prediction"})
    assert "next 12" in vl_convert.vegalite_to_svg(charts["prediction"])


@pytest.mark.parametrize("as_share", [True, False])
@pytest.mark.parametrize("count", [0, 10**9])
@pytest.mark.parametrize(("first", "second"), [(1e-9, 1e-9), (1e-9, 1e13), (1e13, 1e-9), (1e13, 1e13), (0.001, 1)])
def test_extreme_priors_and_data_give_a_result_that_can_be_stored(first, second, count, as_share):
    if as_share:
        result = binomial(count, 10**9, f"beta(alpha={first}, beta={second})", future=50)
    else:
        result = update([count] * 3, distribution="poisson", prior=f"gamma(shape={first}, rate={second})")

    assert result.values["lower"] <= result.values["estimate"] <= result.values["upper"]
    assert samplestats.Result.from_json(result.to_json()).charts.keys() == {"update", "prediction"}


@pytest.mark.parametrize(
    ("values", "params", "cause"),
    [
        ([None], WITH_A_COLUMN["poisson"], "no values"),
        ([1, 2.5], WITH_A_COLUMN["poisson"], "row 2 has 2.5"),
        ([1, -2], WITH_A_COLUMN["poisson"], "row 2 has -2"),
        ([1], WITH_A_COLUMN["poisson"] | {"prior": "beta(alpha=1, beta=1)"}, "Give gamma"),
        ([1], WITH_A_COLUMN["poisson"] | {"prior": "gamma(shape=0, rate=0)"}, "improper"),
        ([1], WITH_A_COLUMN["known_sd"] | {"sd": None}, "sd is missing"),
        ([1], WITH_A_COLUMN["known_sd"] | {"n": 5, "mean": 2}, "n is not used"),
        ([1], WITH_A_COLUMN["unknown_sd"] | {"sd": 1}, "sd is not used"),
        ([1e200, -1e200], WITH_A_COLUMN["unknown_sd"], "too large"),
        ([2, 9], WITH_A_COLUMN["labels"], 'lacks the label "9"'),
    ],
)
def test_data_that_do_not_suit_the_model_are_refused(values, params, cause):
    with pytest.raises(InputError, match=cause):
        update(values, **params)


def test_more_successes_than_trials_are_refused():
    with pytest.raises(InputError, match="more than the 5 trials"):
        binomial(6, 5)


def test_the_chance_that_the_unknown_is_above_a_threshold_is_exact():
    given = {"distribution": "binomial", "prior": "beta(alpha=1, beta=1)", "successes": 0, "trials": 20}
    result = samplestats.bayes_update(**given, unknown_thresholds=[0.05, 0.2])

    assert result.tables["unknown_exceedances"]["probability"].tolist() == pytest.approx([0.95**21, 0.8**21])
    assert result.summary.endswith("above 5% is 34.1%.")
    with pytest.raises(InputError, match="Write 5% as"):
        samplestats.bayes_update(**given, unknown_thresholds=5)
