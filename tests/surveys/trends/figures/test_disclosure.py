"""What a viewer could try in order to learn about four people."""

import numpy as np
import pandas as pd
import pytest

from tests.surveys.samples import DESIGN, poll


@pytest.fixture
def seen(bring, trend, api_as, viewer):
    data = poll(years=[2020])
    bring(data.assign(place=np.repeat(["city", "town", "farm"], [150, 86, 4])), **DESIGN)
    reader = api_as(viewer)
    return lambda question, key="level", **asked: {row[key] for row in trend(question, reader, **asked)["estimates"]}


def test_a_small_group_cannot_be_had_by_subtraction(seen):
    assert seen("trust", "group", by="place") == {"city"}
    assert seen("trust", where="place:city") == {"yes", "no"}
    for places in (["town"], ["city", "town"], ["city", "farm"]):
        assert seen("trust", where=[f"place:{place}" for place in places]) == set()


def test_nor_by_turning_the_table_round(seen):
    assert seen("place") == seen("place", by="trust") == seen("place", where="trust:yes") == {"city"}


def test_a_viewer_filters_a_number_only_by_its_bands(seen):
    assert seen("trust", where="age:30 to 39")
    assert not seen("trust", where="age:30-60")


def test_the_smallest_cell_can_be_set(seen, api, survey):
    api.patch(f"/api/v1/surveys/{survey}/", {"smallest_cell": 1}, format="json")

    assert seen("trust", "group", by="place") == {"city", "town", "farm"}


def test_a_small_cell_cannot_be_had_from_its_column_by_a_split_a_filter_or_a_mean(bring, trend, api_as, viewer):
    counts = {("a", 1): 3, ("a", 2): 40, ("b", 1): 20, ("b", 2): 25, ("c", 1): 70, ("c", 2): 60}
    bring(pd.DataFrame([cell for cell, n in counts.items() for _ in range(n)], columns=["team", "q"]), wave_name="W")

    def seen(question, **asked):
        return [(row.get("group"), row["level"]) for row in trend(question, api_as(viewer), **asked)["estimates"]]

    assert seen("q", by="team") == [("c", 1), ("c", 2)]
    assert seen("team", by="q") == [(1, "c"), (2, "c")]
    assert seen("q", by="team", statistic="mean") == [("c", None)]
    assert seen("q", where="team:c") == [(None, 1), (None, 2)]
    assert seen("q", where="team:b") == seen("q", where=["team:b", "team:c"]) == []


def test_one_who_stands_apart_is_counted_but_cannot_be_followed_from_table_to_table(bring, trend, api_as, viewer):
    """Each split would add a line to their record: the group whose base is one short, or the answer left over."""
    data = pd.DataFrame({"team": ["a"] * 120 + ["b"] * 150 + ["c"] * 180, "pay": np.arange(450) * 10.5})
    halves, scale = ["yes", "no"] * 225, [2, 3, 4] * 150
    data = data.assign(unsure=["Don't know", *halves[1:]], skipped=[None, *halves[1:]], rare=[1, *scale[1:]])
    bring(data.assign(some=[None] * 3 + halves[3:]), wave_name="W")
    reader = api_as(viewer)

    def seen(question, **asked):
        return {row.get("group") for row in trend(question, reader, **asked)["estimates"]}

    for question, asked in (("unsure", {}), ("skipped", {}), ("rare", {"statistic": "mean"})):
        assert seen(question, **asked) == {None}
        assert seen(question, by="team", **asked) == seen(question, where="team:c", **asked) == set()
    # The total less both groups would be the pay of the one who skipped. Three are not told apart.
    assert (seen("pay", by="skipped"), seen("pay", where="skipped:yes")) == ({"no"}, set())
    assert (seen("pay", by="some"), seen("some", by="team")) == ({"yes", "no"}, {"a", "b", "c"})


def test_a_few_who_do_not_know_cannot_be_had_from_the_base_of_a_small_group(bring, trend, api_as, viewer):
    unsure = {"a": (15, 2), "b": (40, 0), "c": (45, 0), "d": (60, 3)}
    rows = [(team, q) for team, (half, n) in unsure.items() for q in ["yes", "no"] * half + ["Don't know"] * n]
    bring(pd.DataFrame(rows, columns=["team", "q"]), wave_name="W")

    def seen(**asked):
        return {row.get("group") for row in trend("q", api_as(viewer), **asked)["estimates"]}

    # Team b covers a, or the total would give it away. Three among 123 point to nobody.
    assert seen(by="team") == seen(by="team", without_dont_know=True) == {"c", "d"}
    assert seen(where="team:a") == seen(where="team:b", without_dont_know=True) == set()
    assert seen() == seen(where="team:d") == {None}
