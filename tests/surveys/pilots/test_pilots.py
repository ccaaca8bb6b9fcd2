from uuid import uuid4

import pytest

from surveys.interviews.models import Response
from surveys.questionnaire.models import Version
from tests.surveys.interviews.tab import Tab, survey_of
from tests.surveys.logic.forms import ask, group, questionnaire

FORM = questionnaire(
    ask("integer", "age", constraint=". < 120", missing={"-99": "refused"}),
    group("likes", ask("select_one fruit", "fruit"), ask("text", "why"), appearance="field-list"),
)


@pytest.fixture
def survey(editor):
    return survey_of(FORM, editor).pk


@pytest.fixture
def pilot(pages_as, collector, survey):
    return lambda: Tab(f"/surveys/{survey}/pilots/new/", pages_as(collector)).press("")


def test_pilots_of_a_draft_are_reported_by_question_and_are_no_responses(pilot, api, survey, pages_as, editor):
    pilot().answer("200", "-99").fill({"fruit": "98"}).press().press("finish")
    pilot().answer("30")
    report = api.get(f"/api/v1/surveys/{survey}/pilots/").json()

    columns = ("asked", "refused", "dont_know", "blank", "rejected", "break_offs")
    assert {row["name"]: [row[each] for each in columns] for row in report["questions"]} == {
        "age": [2, 1, 0, 0, 1, 0],
        "fruit": [1, 0, 1, 0, 0, 1],
        "why": [1, 0, 0, 1, 0, 0],
    }
    assert "1 of 2 pilot interviews was finished" in Tab(f"/surveys/{survey}/pilots/", pages_as(editor)).text
    assert (Response.objects.count(), Version.objects.get().number) == (0, None)


def test_times_are_medians_and_a_page_is_shared(api, survey):
    address = f"/api/v1/surveys/{survey}/pilots/"
    for seconds in (2, 4, 60):
        api.post(address, {"key": uuid4(), "answers": {}, "timings": {"age": seconds, "likes": 10}}, format="json")

    report = api.get(address).json()
    assert ([row["seconds"] for row in report["questions"]], report["seconds"]) == ([4, 5, 5], 14)
    api.delete(address)
    assert api.get(address).json()["started"] == 0


def test_an_edit_of_the_draft_ends_a_pilot_under_way_which_is_then_no_break_off(pilot, api, survey):
    tab = pilot()
    Version.objects.update(edits=1)

    assert "has changed" in tab.answer("30").text
    report = api.get(f"/api/v1/surveys/{survey}/pilots/").json()
    assert (report["started"], sum(row["break_offs"] for row in report["questions"])) == (0, 0)
