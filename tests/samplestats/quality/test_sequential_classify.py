import math

import numpy as np
import pandas as pd
import pytest
import vl_convert

from samplestats import InputError, sequential_classify

# Within each class the standard deviation is 1. The means are 1 apart on `weak` and 4 apart on `strong`.
TRAINING = pd.DataFrame(
    {
        "kind": [*"aaabbb"],
        "weak": [-1, 0, 1, 0, 1, 2],
        "strong": [-1, 0, 1, 3, 4, 5],
        "colour": ["red", "red", "red", "red", "blue", "blue"],
    },
    index=[5, 5, 3, 2, 1, 0],
)


def classify(data=TRAINING, columns=("weak", "colour", "strong"), **params):
    return sequential_classify(data=data, columns=list(columns), by="kind", **params)


def test_each_feature_adds_its_log_likelihood_ratio():
    result = classify(observation={"weak": "1.5", "colour": "blue", "strong": 3})

    assert result.tables["steps"]["coefficient"].tolist() == pytest.approx([1, math.log(3), 4])
    assert result.values["decision"] == "b"
    assert "Names b" in vl_convert.vegalite_to_svg(result.charts["steps"])


@pytest.mark.parametrize(("observation", "following"), [({}, "weak"), ({"weak": 0}, "colour")])
def test_an_item_measured_in_part_is_told_what_to_measure_next(observation, following):
    values = classify(observation=observation).values

    assert (values["decision"], values["next_column"]) == ("continue", following)


def test_an_item_between_the_classes_is_undecided():
    assert classify(observation={"weak": 0.5, "colour": "red", "strong": 2}).values["decision"] == "undecided"


def test_the_most_telling_feature_can_go_first():
    result = classify(order="separation", observation={"strong": 0})

    assert (result.values["decision"], result.values["n"]) == ("a", 1)
    assert result.tables["features"]["separation"][0] == pytest.approx(4**2 / 8)


def test_cross_validation_exposes_a_classifier_trained_on_noise():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 150))).add_prefix("x")

    result = classify(noise.assign(kind=[0, 1] * 20), noise.columns, order="separation")

    assert result.values["n_wrong"] <= 4
    assert result.tables["errors"]["wrong"].mean() > 0.3
    assert "above the 5% allowed" in result.notes[0]


@pytest.mark.parametrize(
    ("data", "params", "cause"),
    [
        (TRAINING.assign(kind=[*"aabbcc"]), {}, "classes"),
        (TRAINING.head(0), {}, "classes"),
        (TRAINING.assign(kind=[*"abbbbb"]), {}, "fewer than two"),
        (TRAINING.assign(weak=[1, 1, 1, 0, 1, 2]), {}, '"weak", which does not vary'),
        (TRAINING.assign(weak=["1", "2", "3", "4", "5", "six"]), {}, 'row 6 has "six"'),
        (TRAINING, {"observation": {"colour": "red"}}, 'lacks "weak"'),
        (TRAINING, {"observation": {"weak": "heavy"}}, "Give a number"),
        (TRAINING, {"observation": {"weak": 0, "colour": "Blue"}}, 'Did you mean "blue"'),
    ],
)
def test_what_cannot_be_learnt_from_or_classified_is_refused(data, params, cause):
    with pytest.raises(InputError, match=cause):
        classify(data, **params)
