from uuid import uuid4

import pytest

from surveys.interviews.models import Response
from surveys.paper.models import PaperForm
from tests.surveys.interviews.tab import Tab, wave_of
from tests.surveys.logic.forms import ask, calculate, questionnaire, repeat

FORM = questionnaire(
    calculate("draw", "random()"),
    ask("text", "name"),
    ask("integer", "age"),
    ask("select_multiple fruit", "fruit"),
    repeat("child", ask("integer", "years")),
)


@pytest.fixture
def wave(editor):
    return wave_of(FORM, editor).pk


@pytest.fixture
def desk(pages_as, wave):
    def start(user, number, entry):
        return Tab(f"/surveys/waves/{wave}/paper/", pages_as(user)).press("", number=number, entry=entry)

    return start


def test_a_blind_second_entry_is_settled_into_a_revision(desk, collector, admin, editor, pages_as):
    desk(collector, "007", "first").answer("Ada", "14", "fig kiwi", "3").press().press("finish")
    second = desk(admin, "٧", "second")
    assert "Ada" not in second.html
    assert "They differ" in second.answer("Adam", "41", "kiwi fig", "8").press().press("finish").text

    screen = Tab(f"/surveys/paper/{PaperForm.objects.get().pk}/settle/", pages_as(editor))
    assert list(screen.controls.offered) == ["right:name", "right:age", "right:child[1]/years"]
    assert "is settled" not in screen.press("", **{"right:name": "first"}).text
    screen.press("", **{"right:age": "second", "right:child[1]/years": "second"})

    final = Response.objects.counting().with_answers().get()
    assert (final.revision, final.mode) == (2, "paper")
    assert (final.answers["name"], final.answers["age"], final.answers["child"][0]["years"]) == ("Ada", 41, 8)


def test_a_number_is_entered_once_and_checked_only_after_that(desk, collector):
    assert "no finished first entry" in desk(collector, "a1", "second").text
    desk(collector, "a1", "first").answer("Ada")
    resumed = desk(collector, "A1", "first")
    assert resumed.page == "age"

    resumed.answer("1", "", "").press().press("finish")
    assert "entered before" in desk(collector, "a1", "first").text


def test_double_entry_over_the_api(api, wave):
    def send(kind, number, **answers):
        return api.post(f"/api/v1/waves/{wave}/{kind}/", {"number": number, "answers": answers}, format="json")

    for number in "121":
        assert send("paper-forms", number, name="Ada  L", child=[{"years": 3}]).json()["second_entry"] is None
    assert send("paper-forms", "1", name="Other").status_code == 409
    assert send("second-entries", "1", name="Ada L", child=[{"years": "3"}]).json()["second_entry"] == "agreed"
    paper = send("second-entries", "2", name="Ada L", child=[{"years": 3}, {"years": 1}]).json()
    address = f"/api/v1/paper-forms/{paper['id']}/differences/"

    assert [each["path"] for each in api.get(address).json()["differences"]] == ["child"]
    assert api.post(address, {"right": {}}, format="json").status_code == 400
    assert api.post(address, {"right": {"child": "second"}}, format="json").json()["second_entry"] == "settled"
    assert len(api.get(f"/api/v1/responses/{paper['response']}/").json()["answers"]["child"]) == 2
    assert Response.objects.count() == 2


def test_only_a_typist_can_enter_what_breaks_a_rule_and_it_is_flagged(editor, pages_as):
    form = questionnaire(ask("integer", "age", constraint=". < 120"), ask("text", "name", required="yes"))
    wave = wave_of(form, editor).pk
    tab = Tab(f"/surveys/waves/{wave}/paper/", pages_as(editor)).press("", number="1", entry="first")
    assert "waive" not in tab.answer("old").controls.buttons
    tab.answer("400").press("waive").press().press("waive").press("finish")

    final = Response.objects.with_answers().get()
    assert final.answers == {"age": 400, "name": None}
    assert [flag["rule"] for flag in final.flags] == ["constraint", "required"]
    live = Tab(pages_as(editor).post(f"/interviews/start/{wave}/", {"key": uuid4()}).url, pages_as(editor))
    assert live.fill({"age": "400"}).press(do="waive").page == "age"
