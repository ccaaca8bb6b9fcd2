"""What a viewer could try in order to learn about four people."""

import numpy as np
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
    assert seen("place") == {"city", "town"}
    assert seen("place", by="trust") == seen("place", where="trust:yes") == {"city"}


def test_a_viewer_filters_a_number_only_by_its_bands(seen):
    assert seen("trust", where="age:30 to 39")
    assert not seen("trust", where="age:30-60")


def test_the_smallest_cell_can_be_set(seen, api, survey):
    api.patch(f"/api/v1/surveys/{survey}/", {"smallest_cell": 1}, format="json")

    assert seen("trust", "group", by="place") == {"city", "town", "farm"}
