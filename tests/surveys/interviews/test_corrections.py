from uuid import uuid4

import pytest

from surveys.interviews.models import Revision
from tests.surveys.interviews.tab import Tab, wave_of
from tests.surveys.logic.forms import ask, calculate, questionnaire, repeat

FORM = questionnaire(
    ask("select_one yes_no", "works"),
    ask("text", "job", relevant="${works} = 'yes'"),
    ask("select_one regions", "region"),
    ask("date", "born"),
    calculate("days", "int(today() - ${born})"),
    calculate("draw", "random()"),
    repeat("child", ask("integer", "age")),
)
ANSWERS = {
    "works": "yes",
    "job": "Baker",
    "region": "mars",
    "born": "2020-01-01",
    "draw": "0.25",
    "child": [{"age": 3}, {"age": 5}],
}


@pytest.fixture
def response(api, editor):
    body = {"key": uuid4(), "answers": ANSWERS, "device_time": "2020-01-11T23:30:00-08:00"}
    return api.post(f"/api/v1/waves/{wave_of(FORM, editor).pk}/responses/", body, format="json").json()


@pytest.fixture
def correct(api, response):
    def post(changes, **more):
        body = {"changes": changes, "reason": "Called back", **more}
        return api.post(f"/api/v1/responses/{response['id']}/revisions/", body, format="json")

    return post


def test_a_correction_keeps_the_id_the_history_and_what_was_drawn(api, response, correct):
    reply = correct({"works": "no", "born": "2020-01-06", "child[2]/age": "٦", "child[1]": None}).json()

    assert (reply["id"], reply["revision"], reply["device_time"]) == (response["id"], 2, "2020-01-11T23:30:00-08:00")
    expected = {"works": "no", "region": "mars", "born": "2020-01-06", "days": "5", "draw": "0.25"}
    assert reply["answers"] == expected | {"child": [{"@id": 2, "age": 6}]}
    history = api.get(f"/api/v1/responses/{response['id']}/revisions/").json()["results"]
    assert [(each["reason"], each["answers"]["days"]) for each in history] == [("Called back", "5"), ("", "10")]


def test_a_repeat_adds_no_revision_and_a_stale_correction_is_refused(correct):
    assert [correct({"job": "Cook"}, revision=1).json()["revision"] for _ in range(2)] == [2, 2]
    assert correct({"job": "Clerk"}, revision=1).status_code == 409


@pytest.mark.parametrize("changes", [{"born": "soon"}, {"nope": 1}, {"child[9]/age": 1}, {"job/x": 1}, {"child[1]": 4}])
def test_a_change_that_cannot_be_stored_changes_nothing(correct, changes):
    assert (correct(changes).status_code, Revision.objects.count()) == (400, 1)


def test_the_page_needs_a_reason_and_changes_only_what_was_edited(pages_as, editor, response):
    tab = Tab(f"/interviews/{response['id']}/correct/", pages_as(editor)).fill({"job": "Cook"}).press("")
    assert (tab.value("job"), Revision.objects.count()) == ("Cook", 1)

    assert "Misheard" in tab.press("", reason="Misheard", delete="child[1]").text
    assert "Baker → Cook" in tab.text
    assert Revision.objects.get(number=2).answers == response["answers"] | {
        "job": "Cook",
        "child": [{"@id": 2, "age": 5}],
    }


def test_a_correction_reaches_the_results_even_of_an_imported_wave(api, bring, trend):
    bring("year,trust,views,code\n2020,yes,1,007\n2020,yes,2.5,008\n2020,no,3,\n2020,no,3,010\n", wave="year")
    before = Revision.objects.order_by("pk").first()
    assert {row["estimate"] for row in trend("trust")["estimates"]} == {0.5}

    body = {"changes": {"trust": "no"}, "reason": "Slip"}
    reply = api.post(f"/api/v1/responses/{before.response_id}/revisions/", body, format="json").json()

    assert reply["answers"] == before.answers | {"trust": "no"}
    assert {row["estimate"] for row in trend("trust")["estimates"]} == {0.25, 0.75}
