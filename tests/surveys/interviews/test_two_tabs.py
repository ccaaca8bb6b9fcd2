import pytest

from surveys.interviews.models import Revision
from tests.surveys.interviews.tab import Tab
from tests.surveys.logic.forms import ask, group, repeat


@pytest.fixture
def tabs(respondent):
    fields = ask("text", "name"), ask("decimal", "rent"), ask("select_multiple fruit", "fruit"), ask("time", "wakes")
    one = respondent(group("about", *fields, appearance="field-list"))
    return one, Tab(one.address)


def stored(tab):
    tab.press("finish")
    return Revision.objects.get().answers


def test_each_keeps_what_the_other_typed_on_the_same_page(tabs):
    one, other = tabs
    one.fill({"name": "Ada", "fruit": "kiwi fig"}).press()
    other.fill({"rent": "12,5"}).press()

    assert stored(other) == {"name": "Ada", "rent": 12.5, "fruit": ["kiwi", "fig"], "wakes": None}


def test_an_untouched_old_answer_does_not_undo_a_newer_one(tabs):
    one, _ = tabs
    one.fill({"name": "Ada", "fruit": "kiwi fig", "wakes": "7:30"}).press().press("back")
    stale = Tab(one.address)
    one.fill({"name": "", "fruit": "pear", "wakes": "8:00"}).press()

    assert stored(stale.press()) == {"name": None, "rent": None, "fruit": ["pear"], "wakes": "08:00:00.000"}


@pytest.mark.parametrize("button", ["next", "pause"])
def test_two_different_answers_are_both_shown_before_one_replaces_the_other(tabs, button):
    one, other = tabs
    one.fill({"name": "Ada"}).press()
    other.fill({"name": "Grace", "rent": "9"}).press(button)

    assert ("answered “Ada”" in other.text, other.value("name")) == (True, "Grace")
    assert Tab(one.address + "?page=about").value("name") == "Ada"
    assert stored(other.press())["name"] == "Grace"


def test_the_same_answer_twice_is_no_dispute(tabs):
    one, other = tabs
    one.fill({"rent": "12.5"}).press()

    assert other.fill({"rent": "١٢٫٥"}).press().page == "~end"


def test_a_tab_left_open_is_told_that_the_interview_is_finished(tabs):
    one, other = tabs
    one.press().press("finish")

    assert "not saved" in other.fill({"name": "Late"}).press().text


def test_a_double_tap_adds_one_row(respondent):
    one = respondent(repeat("child", ask("text", "name"))).answer("Ada")
    other = Tab(one.address)

    assert one.press("add").page == other.press("add").page == "child[2]/name"
