import pytest

import samplestats
from samplestats import InputError


def test_the_answer_is_told_as_counts_out_of_a_thousand():
    # 20 faulty items raise 18 alarms, and 980 sound ones raise 49.
    result = samplestats.bayes_rule(priors={"faulty": 0.02, "sound": 0.98}, likelihoods={"sound": 0.05, "faulty": 0.9})
    table = result.tables["hypotheses"]

    assert table["cases_with_evidence"].tolist() == pytest.approx([18, 49])
    assert table["posterior"].tolist() == pytest.approx([18 / 67, 49 / 67])
    assert "Out of 1,000 cases, about 67 show this evidence, and 49 of those" in result.summary


def test_a_rare_hypothesis_gets_enough_cases_to_count():
    result = samplestats.bayes_rule(priors={"a": 0.00001, "b": 0.99999}, likelihoods={"a": 1, "b": 0.0001})

    assert result.values["out_of"] == 100_000


def test_priors_that_miss_one_by_rounding_are_scaled():
    result = samplestats.bayes_rule(priors=dict.fromkeys("abc", 0.33), likelihoods=dict.fromkeys("abc", 0.5))

    assert result.values["marginal_likelihood"] == pytest.approx(0.5)
    assert "scaled" in result.notes[0]


@pytest.mark.parametrize(
    ("priors", "likelihoods", "cause"),
    [
        ({"a": 0.2, "b": 0.3}, {"a": 1, "b": 1}, "sum to 1"),
        ({"a": 0.5, "b": 0.5}, {"a": 1, "c": 1}, 'nothing for "b"'),
        ({"a": 1, "b": 0}, {"a": 0, "b": 1}, "impossible"),
        ({"a": 0.5, "b": 0.5}, {"a": 90, "b": 5}, "fraction"),
        ({}, {}, "from 2"),
    ],
)
def test_probabilities_that_do_not_fit_together_are_refused(priors, likelihoods, cause):
    with pytest.raises(InputError, match=cause):
        samplestats.bayes_rule(priors=priors, likelihoods=likelihoods)
