"""Surveys to test with. Tests import nothing from here."""

import pytest

from tests.surveys.samples import file_of, small_xlsform


@pytest.fixture
def api(api_as, editor):
    return api_as(editor)


@pytest.fixture
def survey(api):
    """The id of a survey with nothing in it."""
    return api.post("/api/v1/surveys/", {"name": "Poll"}).json()["id"]


@pytest.fixture
def bring(api, survey, run_jobs):
    """Imports a frame, text or bytes into `survey`, and gives the job that did it."""

    def run(table, name="poll.csv", **columns):
        reply = api.post(f"/api/v1/surveys/{survey}/imports/", {"file": file_of(table, name), **columns})
        assert reply.status_code == 202, reply.json()
        run_jobs()
        return api.get(f"/api/v1/jobs/{reply.json()['job']}/").json() | {"import": reply.json()["id"]}

    return run


@pytest.fixture
def trend(api, survey):
    def get(question, client=api, **asked):
        reply = client.get(f"/api/v1/surveys/{survey}/trend/", {"question": question, **asked})
        assert reply.status_code == 200, reply.json()
        return reply.json()

    return get


@pytest.fixture
def wave(api, survey):
    """The id of an open wave of `survey`, which asks `small_xlsform`."""
    api.post(f"/api/v1/surveys/{survey}/questionnaire/", {"xlsform": file_of(small_xlsform(), "form.xlsx")})
    return api.post(f"/api/v1/surveys/{survey}/waves/", {"name": "Wave 1"}, format="json").json()["id"]


@pytest.fixture
def waves(api, survey):
    """Call it for the ids of `survey`'s waves, by name."""
    return lambda: {each["name"]: each["id"] for each in api.get(f"/api/v1/surveys/{survey}/waves/").json()["results"]}
