import numpy as np
import pandas as pd
import pytest

from samplestats import InputError, markov_chain


def chain(*paths, **params):
    rows = [(who, at, state) for who, path in enumerate(paths) for at, state in enumerate(path) if state != "."]
    data = pd.DataFrame(rows, columns=["from", "step", "state"]).sample(frac=1, random_state=1)
    return markov_chain(data=data, subject="from", wave="step", column="state", **params)


def test_two_states_follow_their_closed_form_and_a_gap_is_no_move():
    # a leaves with chance 1/4 and b with 1/2, so a settles at 2/3 and the gap to it shrinks to a quarter each step.
    result = chain("aaab", "aa.bb", "ba", steps=3, start={"a": 1})
    forecast = result.tables["forecast"][::2]

    assert list(result.tables["transitions"]["count"]) == [3, 1, 1, 1]
    assert list(result.tables["stationary"]["probability"]) == pytest.approx([2 / 3, 1 / 3])
    assert list(forecast["probability"]) == pytest.approx([2 / 3 + 0.25**step / 3 for step in (1, 2, 3)])
    # After one step the share is a proportion of 3 in 4, whose logit has variance 1/3 + 1/1.
    assert forecast["lower"][0] == pytest.approx(1 / (1 + np.exp(1.959964 * (4 / 3) ** 0.5) / 3))


@pytest.mark.parametrize(
    ("paths", "expected"), [(["abab"], [0.5, 0.5]), (["aad", "aaa"], [0, 1]), (["aa", "bb"], [None, None])]
)
def test_the_long_run_of_cycling_absorbing_and_separate_states(paths, expected):
    assert [row["probability"] for row in chain(*paths).to_dict()["tables"]["stationary"]] == pytest.approx(expected)


def test_memory_and_change_over_time_are_noted_only_when_they_are_there():
    draws = np.random.default_rng(1).random((300, 5))

    def notes(chance):
        return " ".join(chain(*np.where(draws < chance, "a", "b")).notes)

    assert notes(0.4) == ""
    assert "no such memory" in notes(np.repeat([[0.1], [0.9]], 150, axis=0))
    assert "change over the waves" in notes(np.array([0.2, 0.2, 0.5, 0.8, 0.8]))


def test_bad_starts_and_panels_are_refused():
    with pytest.raises(InputError, match="add up to 50%"):
        chain("abab", start={"a": 0.5})
    with pytest.raises(InputError, match="in a row"):
        chain("a.b")
    with pytest.raises(InputError, match="twice in wave 1"):
        markov_chain(data=pd.DataFrame({"s": 1, "w": [1, 1, 2], "c": "a"}), subject="s", wave="w", column="c")
