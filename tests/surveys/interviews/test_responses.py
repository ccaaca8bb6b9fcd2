from uuid import uuid4

import pytest

from surveys.interviews.models import Response, Revision
from surveys.interviews.services import submit_response
from tests.surveys.samples import QUESTIONS, file_of, small_xlsform


@pytest.fixture
def send(api, wave):
    def post(answers, key=None, client=api):
        body = {"key": str(key or uuid4()), "answers": answers}
        return client.post(f"/api/v1/waves/{wave}/responses/", body, format="json")

    return post


def test_each_response_counts_at_once(send, trend):
    for count, answer in enumerate(["yes", "no", "yes"], 1):
        send({"trust": answer})
        assert trend("trust")["estimates"][0]["n"] == count

    assert trend("trust")["estimates"][0]["estimate"] == pytest.approx(2 / 3)
    assert "provisional" in trend("trust")["notes"][-1]


def test_a_resend_stores_nothing_new_even_after_the_wave_has_closed(send, api, wave):
    key = uuid4()
    first = send({"trust": "yes", "age": 40}, key)
    api.post(f"/api/v1/waves/{wave}/close/")
    again = send({"age": 40, "trust": "yes"}, key)

    assert (first.status_code, again.status_code, again.json()) == (201, 200, first.json())
    assert send({"trust": "no"}, key).status_code == 409
    assert "is closed" in send({"trust": "no"}).json()["detail"]
    assert api.get(f"/api/v1/waves/{wave}/responses/").json()["results"] == [first.json()]


def test_broken_rules_are_flagged_and_unstorable_answers_refused(send):
    stored = send({"age": "12", "why": "Not asked of them"}).json()

    assert stored["answers"] == {"age": 12}
    assert {(flag["question"], flag["rule"]) for flag in stored["flags"]} == {
        ("trust", "required"),
        ("age", "constraint"),
        ("why", "hidden"),
    }
    for answers in ({"colour": "red"}, {"age": "many"}, {"trust": "no", "why": "a\0b"}, ["yes"]):
        assert send(answers).status_code == 400


def test_dont_know_is_a_share_but_never_part_of_a_mean(send, trend):
    for rating, age in (("1", 20), ("3", 40), ("8", -99), ("77", None)):
        send({"trust": "yes", "rating": rating, "age": age})

    assert trend("rating", statistic="mean")["estimates"][0]["estimate"] == 2
    assert trend("age")["estimates"][0]["estimate"] == 30
    assert trend("rating")["estimates"][0]["n"] == 4
    assert trend("rating", without_dont_know="true")["estimates"][0]["n"] == 3


def test_several_choices_each_get_their_share_of_those_who_answered(send, trend):
    for news in (["tv", "web"], ["web"], ["web", "radio"], ["tv"], None):
        send({"trust": "yes", "news": news})

    assert {row["level"]: row["estimate"] for row in trend("news")["estimates"]} == {
        "tv": 0.5,
        "web": 0.75,
        "radio": 0.25,
    }


def test_an_excluded_response_does_not_count(send, trend):
    send({"trust": "yes"})
    Response.objects.filter(pk=send({"trust": "no"}).json()["id"]).update(excluded=True)

    assert [(row["level"], row["n"]) for row in trend("trust")["estimates"]] == [("yes", 1)]


def test_a_wave_spans_versions_and_another_type_is_another_variable(send, api, survey, wave, trend):
    send({"trust": "yes", "rating": "1"})
    changed = [["integer", "rating", "Marks out of ten"] if row[1:2] == ["rating"] else row for row in QUESTIONS]
    api.post(f"/api/v1/surveys/{survey}/questionnaire/", {"xlsform": file_of(small_xlsform(changed), "form.xlsx")})
    assert api.post(f"/api/v1/waves/{wave}/publish/").json()["version"] == 2
    send({"trust": "no", "rating": 9})

    assert trend("trust")["estimates"][0]["n"] == 2
    assert [(row["estimate"], row["n"]) for row in trend("rating")["estimates"]] == [(9, 1)]


def test_a_collector_lists_only_their_own(send, api_as, collector, wave):
    other, client = send({"trust": "yes"}).json(), api_as(collector)
    own = send({"trust": "no"}, client=client).json()

    assert client.get(f"/api/v1/waves/{wave}/responses/").json()["results"] == [own]
    assert client.get(f"/api/v1/responses/{other['id']}/").status_code == 403


def test_a_revision_cannot_be_saved_over(send):
    send({"trust": "yes"})

    with pytest.raises(TypeError):
        Revision.objects.get().save()


def test_flagged_responses_can_be_listed_alone(pages_as, editor, wave):
    sound, flagged = (
        submit_response(wave_id=wave, by=editor, key=uuid4(), answers=answers)[0] for answers in ({"trust": "yes"}, {})
    )

    page = pages_as(editor).get(f"/surveys/waves/{wave}/responses/?flagged").text

    assert (f"{flagged}<" in page, f"{sound}<" in page) == (True, False)


def test_a_resend_is_known_after_the_wave_has_dropped_its_question(send, api, survey, wave):
    first = send({"trust": "yes", "rating": "1"}, key := uuid4())
    fewer = small_xlsform([row for row in QUESTIONS if row[1:2] != ["rating"]])
    api.post(f"/api/v1/surveys/{survey}/questionnaire/", {"xlsform": file_of(fewer, "form.xlsx")})
    api.post(f"/api/v1/waves/{wave}/publish/")

    assert send({"trust": "yes", "rating": "1"}).status_code == 400
    assert send({"trust": "yes", "rating": "1"}, key).json() == first.json()
