from itertools import product

import numpy as np
import pandas as pd
import pytest

from samplestats import InputError, anova


def grid(**counts):
    data = pd.DataFrame(product(*map(range, counts.values())), columns=list(counts))
    return data.assign(y=np.random.default_rng(1).normal(size=len(data)) + data["a"])


def left_by(data, *terms):
    """The residual sum of squares and its degrees of freedom, from an indicator for each cell of each term."""
    cells = [pd.get_dummies(data.groupby(term.split(":")).ngroup()) for term in terms]
    x = np.column_stack([np.ones(len(data)), *cells]).astype(float)
    beta, _, rank, _ = np.linalg.lstsq(x, data["y"])
    return np.array([((data["y"] - x @ beta) ** 2).sum(), len(data) - rank])


def rows(result, *key):
    return result.tables["anova"].set_index(["term", *key])


def test_types_1_and_2_compare_nested_models_when_a_cell_is_empty():
    data = grid(a=3, b=3, repeat=3).iloc[4:]
    first, second = (rows(anova(data=data, formula="y ~ a * b", ss_type=kind))[["sum_sq", "df"]] for kind in (1, 2))

    assert first.loc["a"].to_numpy() == pytest.approx(left_by(data) - left_by(data, "a"))
    assert second.loc["a"].to_numpy() == pytest.approx(left_by(data, "b") - left_by(data, "a", "b"))
    assert second.loc["a:b"].to_numpy() == pytest.approx(left_by(data, "a", "b") - left_by(data, "a:b"))
    assert second.loc["Residuals"].to_numpy() == pytest.approx(left_by(data, "a:b"))
    with pytest.raises(InputError, match="empty cells"):
        anova(data=data, formula="y ~ a * b", ss_type=3)


def test_type_3_tests_the_unweighted_means():
    data = grid(a=2, b=2, repeat=5).drop([0, 1, 2, 17])
    cells = data.groupby(["a", "b"])["y"].agg(["mean", "size"])
    expected = (cells["mean"] @ [1, 1, -1, -1]) ** 2 / (1 / cells["size"]).sum()

    assert rows(anova(data=data, formula="y ~ a * b", ss_type=3)).loc["a", "sum_sq"] == pytest.approx(expected)


@pytest.mark.parametrize(("unit", "shift"), [(1, 0), (1e-200, 0), (1e200, 0), (1, 1e8)])
def test_crossed_repeated_measures_test_each_term_against_its_own_error(unit, shift):
    data = grid(subject=6, a=3, b=2)
    result = anova(data=data.assign(y=data["y"] * unit + shift), formula="y ~ a * b + Error(subject/(a * b))")
    effect = left_by(data) - left_by(data, "b")
    error = left_by(data, "subject", "b") - left_by(data, "subject:b")

    assert rows(result).loc["b", "statistic"] == pytest.approx(effect[0] / (error[0] / 5), rel=1e-5)
    assert rows(result).loc["Residuals", "df"].tolist() == [5, 10, 5, 10]


def test_repeated_measures_with_a_lost_row_agree_with_r():
    # summary(aov(y ~ a * b + Error(subject/(a * b))))
    table = rows(
        anova(data=grid(subject=6, a=3, b=2).iloc[1:], formula="y ~ a * b + Error(subject/(a * b))", ss_type=1)
    )

    assert table["df"].tolist() == [4, 2, 9, 1, 4, 2, 9]
    assert table["sum_sq"].tolist() == pytest.approx(
        [7.035968, 47.599929, 6.099848, 0.008406, 0.631003, 0.306755, 9.475852], abs=1e-6
    )


def test_a_nested_factor_may_be_numbered_throughout():
    data = grid(a=14, b=3, repeat=2)
    table = rows(anova(data=data.assign(b=data["b"] + 3 * data["a"]), formula="y ~ a + a:b", ss_type=3))

    assert table.loc["a:b", ["sum_sq", "df"]].tolist() == pytest.approx(left_by(data, "a") - left_by(data, "a:b"))
    assert table.loc["a", ["sum_sq", "df"]].tolist() == pytest.approx(left_by(data) - left_by(data, "a"))


def test_a_split_plot_with_a_lost_plot_tests_subplots_within_whole_plots():
    data = grid(block=4, a=2, b=3).iloc[1:]
    result = anova(data=data, formula="y ~ a * b + Error(block/a)")
    table = rows(result, "stratum")[["sum_sq", "df"]]

    assert table.loc["b", "Within"].to_numpy() == pytest.approx(
        left_by(data, "block:a") - left_by(data, "block:a", "b")
    )
    assert table.loc["Residuals", "Within"].to_numpy() == pytest.approx(left_by(data, "block:a", "a:b"))
    assert rows(result).loc["a", "stratum"] == "block:a"
    assert any("larger units" in note for note in result.notes)


def test_an_interaction_confounded_with_blocks_is_aliased_or_tested_between_them():
    data = grid(repeat=4, a=2, b=2)
    data["block"] = 2 * data["repeat"] + (data["a"] ^ data["b"])
    fixed = anova(data=data, formula="y ~ block + a * b")

    assert (fixed.values["n_aliased"], rows(fixed).index.tolist()) == (1, ["block", "a", "b", "Residuals"])
    assert rows(anova(data=data, formula="y ~ a * b + Error(block)")).loc["a:b", "df_denominator"] == 6


def test_unequal_variances_are_reported_only_where_they_are():
    data, rng = grid(a=3, b=2, repeat=60), np.random.default_rng(0)
    even = [anova(data=data.assign(y=rng.normal(size=360)), formula="y ~ a * b").notes for _ in range(15)]
    uneven = anova(data=data.assign(y=rng.normal(0, 1 + data["b"])), formula="y ~ a * b").notes

    assert not any("unequal" in note for notes in even for note in notes)
    assert "the scatter changes with b" in uneven[0]


def test_a_covariate_is_pointed_to_regression():
    result = anova(data=grid(a=2, repeat=15).assign(age=np.arange(30) // 1.4), formula="y ~ a + age")

    assert result.notes[0].startswith("age looks like a measurement")


def test_a_design_without_repeats_has_sums_of_squares_and_no_tests():
    result = anova(data=grid(a=2, b=3), formula="y ~ a * b")

    assert rows(result)["df"].tolist() == [1, 2, 2]
    assert rows(result)[["p_value", "df_denominator"]].isna().all(axis=None)
    assert result.summary.startswith("No factor can be tested")
