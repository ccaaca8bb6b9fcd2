import numpy as np
import pandas as pd
import pytest

from samplestats import InputError, gauge_rr


def design(part=0.0, operator=0.0, interaction=0.0, error=0.0):
    """Two parts, two operators and two repeats, in which each effect moves a reading up or down by its size."""
    p, o, r = np.indices((2, 2, 2)).reshape(3, -1) * 2 - 1
    x = 1000.1 + part * p + operator * o + interaction * p * o + error * r
    return pd.DataFrame({"part": p, "who": o, "x": x}).sample(frac=1, random_state=0)


def study(data, **params):
    return gauge_rr(data=data, column="x", part="part", operator="who", **params)


def variances(result):
    return result.tables["components"].set_index("source")["variance"].to_dict()


def test_the_components_follow_from_the_mean_squares():
    # Mean squares are 800, 72, 32 and 0.02.
    found = variances(study(design(10, 3, 2, 0.1)))

    assert [found[source] for source in ("part", "operator", "interaction", "repeatability")] == pytest.approx(
        [192, 10, 15.99, 0.02]
    )


def test_a_slight_interaction_is_pooled_and_a_negative_component_becomes_zero():
    result = study(design(10, 0, 0.5, 1), tolerance=60)

    assert "interaction" not in variances(result)
    assert variances(result)["gauge"] == pytest.approx((2 + 8) / 5)
    assert result.values["percent_tolerance"] == pytest.approx(10 * 2**0.5)
    assert result.values["distinct_categories"] == 14


def test_a_gauge_that_repeats_exactly_is_not_praised_for_it():
    result = study(design(part=0.3))

    assert result.values["distinct_categories"] is None
    assert "too coarse" in result.summary


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (design(1, error=1).drop(index=7), "operator 1 has 1 readings of part 1"),
        (design(1, error=1).drop(index=[2, 3]), "operator 1 has 0 readings of part -1"),
        (design(1, error=1).drop(index=[0, 2, 4, 6]), "no repeats"),
        (design(1, error=1).assign(who="Ana"), "two operators"),
        (design(), "never varies"),
    ],
)
def test_a_study_that_is_not_crossed_and_balanced_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        study(data)
