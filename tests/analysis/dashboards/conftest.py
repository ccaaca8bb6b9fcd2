import pytest

from tests.qc.inspecting import Plant
from tests.surveys.samples import file_of


@pytest.fixture
def plant(api_as, editor, run_jobs):
    return Plant(api_as(editor), run_jobs)


@pytest.fixture
def board(plant):
    return plant.call("dashboards/", {"name": "Board"}, status=201)["id"]


@pytest.fixture
def pin(plant, board):
    """Pins something to `board`, and gives a function that reads its tile from the API."""

    def add(kind, **source):
        made = plant.call(f"dashboards/{board}/pins/", {"kind": kind, **source}, status=201)
        return lambda period="": plant.get(f"pins/{made['id']}/?period={period}")

    return add


@pytest.fixture
def survey(plant):
    return plant.call("surveys/", {"name": "Poll"})["id"]


@pytest.fixture
def bring(plant, survey):
    def run(table, name="poll.csv", **columns):
        reply = plant.api.post(f"/api/v1/surveys/{survey}/imports/", {"file": file_of(table, name), **columns})
        plant.run_jobs()
        assert plant.get(f"jobs/{reply.json()['job']}/")["error"] is None

    return run
