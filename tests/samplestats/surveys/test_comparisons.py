"""Changes, crosstabs and regressions, where the answer is known from a classical test or must be a refusal."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from samplestats import InputError, survey_change, survey_crosstab, survey_regression
from tests.samplestats.surveys.textbook import TARGETS, random_sample

SAMPLE = random_sample(2)
WAVES = {"wave": "wave", "waves": [1, 2]}


def test_a_full_panel_gives_the_paired_t_test():
    before, after = [4.0, 7, 5, 9, 6], [5.0, 9, 5, 12, 7]
    data = pd.DataFrame({"y": before + after, "wave": np.repeat([1, 2], 5), "who": [*"abcde"] * 2})

    result = survey_change(data=data, column="y", statistic="mean", subject="who", **WAVES)

    row, expected = result.tables["changes"].iloc[0], stats.ttest_rel(after, before)
    assert (row["statistic"], row["p_value"]) == pytest.approx((expected.statistic, expected.pvalue))
    assert "went from 6.2 in wave 1 to 7.6 in wave 2" in result.summary


def test_the_clearest_of_many_changes_is_judged_by_bonferronis_bound():
    y = np.random.default_rng(3).normal(size=(20, 2, 30))
    group, wave, _ = np.indices(y.shape).reshape(3, -1)
    data = pd.DataFrame({"y": y.ravel(), "g": group, "wave": wave + 1})

    result = survey_change(data=data, column="y", statistic="mean", by="g", **WAVES)

    assert (least := result.tables["changes"]["p_value"].min()) < 0.05
    assert f"Allowing for that, it could be sampling error (p = {20 * least:.2g})" in result.summary


def test_separate_samples_have_no_covariance():
    table = survey_change(data=SAMPLE, column="answer", strata=["wave", "stratum"], clusters="cluster", **WAVES)

    assert table.tables["changes"]["covariance"].tolist() == [0, 0, 0]


def test_a_wave_that_is_not_compared_need_not_meet_the_targets():
    started = pd.concat([SAMPLE, SAMPLE.head(1).assign(wave=3)])
    params = {"column": "answer", "strata": "stratum", "clusters": "cluster", "targets": TARGETS, **WAVES}

    for variance in ("linearization", "jackknife"):
        with_it, without = (survey_change(data=data, variance=variance, **params) for data in (started, SAMPLE))
        pd.testing.assert_frame_equal(with_it.tables["changes"], without.tables["changes"])


def test_a_group_seen_in_one_wave_has_no_change():
    data = SAMPLE[(SAMPLE["wave"] == 1) | (SAMPLE["sex"] == "f")]

    result = survey_change(data=data, column="x", statistic="mean", by="sex", **WAVES)

    women, men = result.to_dict()["tables"]["changes"]
    assert women["se"] > 0
    assert (men["estimate"], men["se"], men["p_value"], men["n_to"]) == (None, None, None, 0)


def test_in_a_simple_random_sample_rao_scott_is_pearson():
    result = survey_crosstab(data=SAMPLE, column="answer", by="group")

    pearson, n = stats.chi2_contingency(pd.crosstab(SAMPLE["answer"], SAMPLE["group"])).statistic, len(SAMPLE)
    assert result.values["df"] == pytest.approx(4)
    assert result.values["statistic"] == pytest.approx(pearson / 4 * (n - 1) / n)


def test_a_design_without_degrees_of_freedom_gives_no_tests():
    design = {"strata": "stratum", "clusters": "stratum", "single_cluster": "average"}

    assert survey_crosstab(data=SAMPLE, column="answer", by="sex", **design).values["p_value"] is None
    assert survey_change(data=SAMPLE, column="answer", **WAVES, **design).tables["changes"]["p_value"].isna().all()
    assert survey_regression(data=SAMPLE, formula="y ~ x", **design).tables["coefficients"]["lower"].isna().all()


def test_a_logistic_fit_to_two_groups_gives_their_odds_ratio():
    data = pd.DataFrame({"said": ["yes", "no"] * 2, "group": [*"aabb"], "w": [1, 4, 3, 2]}).loc[[0, 1, 2, 3] * 3]

    result = survey_regression(data=data, formula="said ~ group", family="logistic", weights="w")

    assert result.tables["coefficients"]["ratio"].tolist() == pytest.approx([1 / 4, (3 / 2) / (1 / 4)])


@pytest.mark.parametrize(
    ("method", "params", "message"),
    [
        (survey_change, {"column": "answer", "wave": "wave", "waves": [1, 1]}, "two different waves"),
        (survey_change, {"column": "answer", "wave": "wave", "waves": [1, 7]}, '"7", which is not in'),
        (survey_change, {"column": "late", **WAVES}, "no answers in wave 1"),
        (survey_change, {"column": "answer", "subject": "y", **WAVES}, 'subject "y" is missing'),
        (survey_crosstab, {"column": "late", "by": "sex"}, "only one level"),
        (survey_regression, {"formula": "high ~ x", "family": "logistic"}, "separation"),
        (survey_regression, {"formula": "partly ~ x + group", "family": "logistic"}, "separation"),
        (survey_regression, {"formula": "answer ~ x", "family": "logistic"}, "two levels"),
        (survey_regression, {"formula": "x ~ alone", "variance": "jackknife"}, "use linearization"),
    ],
)
def test_bad_input_names_its_cause(method, params, message):
    data = SAMPLE.assign(
        late=np.where(SAMPLE["wave"] == 2, 1, np.nan),
        high=SAMPLE["x"] > 2,
        partly=(SAMPLE["group"] == "r") | SAMPLE["yes"].astype(bool),
        alone=SAMPLE["row"] == 0,
    )

    with pytest.raises(InputError, match=message):
        method(data=data, **params)


def test_a_change_between_unanimous_waves_is_not_passed_off_as_certain():
    def notes(answers):
        data = pd.DataFrame({"wave": [1, 1, 1, 2, 2, 2], "q": answers})
        return " ".join(survey_change(data=data, column="q", wave="wave", waves=[1, 2]).notes)

    assert "no width" in notes([*"yyynnn"])
    assert "no width" not in notes([*"yyynny"])
