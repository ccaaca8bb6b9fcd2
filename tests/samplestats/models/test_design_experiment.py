from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

from samplestats import InputError, anova, design_experiment

TWO = {"heat": ["low", "high"], "dose": [1, 2]}
PLANS = {
    "completely_random": ({"replicates": 2}, "heat * dose", []),
    "factorial": ({"replicates": 2}, "heat * dose", []),
    "blocks": ({"replicates": 3}, "block + heat * dose", ["block"]),
    "latin_square": ({}, "row + column + heat * dose", ["row", "column"]),
    "random_order": ({"replicates": 3}, "subject + heat * dose", ["subject"]),
    "split_plot": ({"replicates": 3, "whole_plot": "dose"}, "heat * dose + Error(block/dose)", ["whole_plot"]),
}


def planned(design, seed):
    return design_experiment(design=design, factors=TWO, seed=seed, **PLANS[design][0])


def error_df(result):
    """What the analysis of the filled-in sheet tests its terms against."""
    plan = result.tables["plan"]
    filled = plan.assign(response=np.random.default_rng(1).normal(size=len(plan)))
    return anova(data=filled, formula=result.values["formula"]).tables["anova"]["df_denominator"].dropna()


@pytest.mark.parametrize("design", PLANS)
def test_a_seed_repeats_its_plan_whose_error_df_are_those_that_the_model_leaves(design):
    result = planned(design, 5)
    plan = result.tables["plan"]
    indicators = pd.get_dummies(plan[["treatment", *PLANS[design][2]]].astype(str)).to_numpy(float)

    assert plan.equals(planned(design, 5).tables["plan"])
    assert not plan.equals(planned(design, 6).tables["plan"])
    assert list(plan["treatment"]) == list(plan["heat"] + ":" + plan["dose"].astype(str))
    assert result.values["df_residual"] == len(plan) - np.linalg.matrix_rank(indicators)
    assert result.values["formula"] == f"response ~ {PLANS[design][1]}"
    assert set(error_df(result)) == {result.values["df_residual"], result.values.get("df_whole_plot")} - {None}
    assert "balance" not in result.tables or set(result.tables["balance"]["n"]) == {1}


@pytest.mark.parametrize("design", ["completely_random", "blocks", "latin_square", "split_plot"])
def test_assignment_is_uniform_over_seeds(design):
    plans = np.array([planned(design, seed).tables["plan"]["treatment"] for seed in range(80)])

    for unit in plans.T:
        assert len(set(unit)) == 4
        assert chisquare(list(Counter(unit).values())).pvalue > 1e-4
    assert 0.05 < np.mean(plans[:, 0] == plans[:, 5]) < 0.55  # Lines are drawn afresh.


def test_a_whole_plot_keeps_one_setting_of_its_factors():
    factors = {"a": [1, 2], "oven heat": [1, 2, 3], "block": ["x", "y"]}
    result = design_experiment(design="split_plot", factors=factors, replicates=3, whole_plot=["block", "a"])

    assert (result.tables["plan"].groupby("whole_plot")[["a", "oven heat", "block_factor"]].nunique() == [1, 3, 1]).all(
        axis=None
    )
    assert (result.values["n_whole_plots"], result.values["df_whole_plot"]) == (12, 6)
    assert set(error_df(result)) == {6, 16}
    assert result.values["formula"] == "response ~ a * `oven heat` * block_factor + Error(block/whole_plot)"


@pytest.mark.parametrize(
    ("given", "word"),
    [
        ({"factors": {"a": [1]}}, "two levels"),
        ({"factors": {"a": [1, "1"]}}, "twice"),
        ({"factors": {"a": ["x", "x:y"], "b": ["y:z", "z"]}}, "same name"),
        ({"factors": {f"f{at}": [0, 1] for at in range(60)}}, "100,000"),
        ({"replicates": None}, "replicates"),
        ({"design": "split_plot"}, "whole_plot"),
    ],
)
def test_a_plan_that_cannot_be_made_is_refused(given, word):
    with pytest.raises(InputError, match=word):
        design_experiment(**{"design": "blocks", "factors": TWO, "replicates": 2} | given)
