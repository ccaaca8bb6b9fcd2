import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samplestats import InputError
from samplestats.surveys.field.drawing import draw_sample
from samplestats.surveys.field.nonresponse import in_groups, nonresponse_table
from samplestats.surveys.field.panels import carried_weights, pooled_weights

FRAME = pd.DataFrame({"region": ["n"] * 60 + ["s"] * 40, "area": np.repeat(range(7), [30, 10, 10, 10, 25, 12, 3])})


def test_strata_get_their_share_and_the_weight_that_follows():
    shared = draw_sample(FRAME, n=20, strata="region", seed=1)
    chosen = draw_sample(FRAME, sizes={"n": 6, "s": 20}, strata="region", seed=1)

    assert shared.groupby("stratum")["weight"].agg(["size", "max"]).to_numpy().tolist() == [[12, 5], [8, 5]]
    assert chosen.groupby("stratum")["weight"].agg(["size", "max"]).to_numpy().tolist() == [[6, 10], [20, 2]]


def test_the_seed_decides_the_sample():
    first, again, other = (draw_sample(FRAME, n=10, seed=seed)["row"].tolist() for seed in (1, 1, 2))

    assert first == again != other


def test_in_two_stages_each_member_is_drawn_as_often_as_their_weight_says():
    # The Horvitz-Thompson condition: a member's weight, taken as 0 when they are not drawn, has mean 1.
    total = np.zeros(len(FRAME))
    for seed in range(600):
        drawn = draw_sample(FRAME, sizes={"n": 15, "s": 10}, strata="region", clusters="area", per_cluster=5, seed=seed)
        total[drawn["row"]] += drawn["weight"]

    assert pd.Series(total / 600).groupby(FRAME["area"]).mean().tolist() == pytest.approx([1] * 7, abs=0.2)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.integers(1, 40), min_size=2, max_size=12), st.integers(1, 12), st.integers(0, 99))
def test_two_stages_draw_nobody_twice_and_stand_for_the_whole_frame(sizes, clusters, seed):
    frame = pd.DataFrame({"area": np.repeat(range(len(sizes)), sizes)})
    count = min(clusters + 1, len(sizes))

    drawn = draw_sample(frame, n=count, clusters="area", per_cluster=1, seed=seed)

    assert drawn["cluster"].nunique() == len(drawn) == count
    assert drawn["weight"].sum() == pytest.approx(len(frame))


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ({"n": 101}, "more than the population"),
        ({"strata": "region", "sizes": {"n": 5}}, '"s" a number from 1 to 40'),
        ({"strata": "region", "sizes": {"n": 5, "s": 5, "w": 5}}, "not a stratum"),
        ({"n": 50, "clusters": "area", "per_cluster": 2}, "25 clusters where there are 7"),
        ({"n": 5, "clusters": "area"}, "per_cluster is needed"),
    ],
)
def test_a_plan_that_cannot_be_drawn_is_refused(plan, words):
    with pytest.raises(InputError, match=words):
        draw_sample(FRAME, seed=1, **plan)


def test_those_who_stay_stand_for_their_stratum_and_a_top_up_gets_its_share():
    kept = pd.Series([True, False, True, True])
    carried = carried_weights(pd.Series([10.0, 10, 5, 15]), pd.Series(list("aabb")), kept)
    pooled = pooled_weights(pd.Series([10.0] * 3 + [30.0]), pd.Series([1, 1, 1, 2]))

    assert carried.tolist() == [20, 5, 15]
    assert pooled.tolist() == pytest.approx([7.5] * 4)


def test_the_non_response_table_marks_a_group_that_is_missing_from_the_respondents():
    responded = np.r_[np.arange(200) < 40, np.arange(200) < 120]
    cases = pd.DataFrame({"group": np.repeat(["young", "old"], 200), "responded": responded, "weight": 5.0})

    table = nonresponse_table(cases.assign(stratum="", unit=range(400)), {"young": 1000, "old": 1000})

    assert table[["frame", "rate", "respondents"]].to_numpy() == pytest.approx(
        np.array([[0.5, 0.2, 0.25], [0.5, 0.6, 0.75]])
    )
    assert table["differs"].all()


def test_numbers_are_compared_in_quarters():
    groups = in_groups(pd.Series([*range(100), None]))

    assert list(groups.value_counts(sort=False).items()) == [
        ("Under 25", 25), ("25 to under 50", 25), ("50 to under 75", 25), ("75 or more", 25), ("Not known", 1)
    ]  # fmt: skip


def test_a_level_that_few_have_is_not_named():
    assert set(in_groups(pd.Series(["clerk"] * 9 + ["mayor"]))) == {"clerk", "Small groups"}
