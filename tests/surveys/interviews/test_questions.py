"""Each kind of question through its page."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from surveys.attachments.models import Attachment
from surveys.interviews.markup import markup
from surveys.interviews.models import Response, Revision
from surveys.logic import Table
from tests.surveys.interviews.tab import Tab
from tests.surveys.logic.forms import ask, calculate, group, repeat


def stored(tab):
    tab.press("finish")
    return Revision.objects.get().answers


def test_going_back_to_change_an_answer_drops_what_it_hides(respondent):
    tab = respondent(ask("select_one yes_no", "works"), ask("text", "job", relevant="${works} = 'yes'"))
    tab.answer("yes", "Baker").press("back")
    assert tab.value("job") == "Baker"

    assert stored(tab.press("back").answer("no")) == {"works": "no"}


def test_deleting_a_row_takes_its_inner_rows_and_keeps_the_others_ids(respondent):
    tab = respondent(
        repeat("home", ask("text", "street"), repeat("pet", ask("text", "name"))), calculate("n", "count(${name})")
    )
    tab.answer("High St", "Rex").press().press("add").answer("Low St").press("add").answer("Tom").press("add").answer(
        "Kit"
    )
    tab.press("delete:home[2]/pet[1]").press().press("delete:home[1]").press()

    assert stored(tab) == {"home": [{"@id": 2, "street": "Low St", "pet": [{"@id": 2, "name": "Kit"}]}], "n": "1"}


def test_a_row_added_by_mistake_can_be_removed_from_inside(respondent):
    tab = respondent(repeat("child", ask("text", "name", required="yes"))).answer("Ada").press("add")

    assert stored(tab.press("delete:child[2]").press()) == {"child": [{"@id": 1, "name": "Ada"}]}


def test_choices_from_a_file_cascade_within_a_page(respondent):
    town = ask("select_one_from_file places.csv", "town", choice_filter="region = ${region}", required="yes")
    towns = Table(columns=["name", "label", "region"], rows=[["alta", "Alta", "north"], ["moss", "Moss", "south"]])
    page = group("where", ask("select_one regions", "region"), town, appearance="field-list")
    tab = respondent(page, lookups={"places.csv": towns}).fill({"region": "north"}).press()
    assert (tab.controls.offered["answer:town"], tab.controls.refused) == (["alta"], set())

    tab.fill({"town": "alta", "region": "south"}).press("refresh")
    assert (tab.controls.offered["answer:town"], tab.controls.refused) == (["moss"], set())
    assert stored(tab.fill({"town": "moss"}).press()) == {"region": "south", "town": "moss"}


def test_other_is_specified_and_an_exclusive_choice_stands_alone(respondent):
    tab = respondent(ask("select_multiple fruit", "fruit", or_other=True))

    assert "cannot go with another" in tab.answer("fig none").text
    assert stored(tab.answer("fig other", "Quince")) == {"fruit": ["fig", "other"], "fruit_other": "Quince"}


def test_the_shuffled_order_that_was_shown_is_recorded(respondent):
    tab = respondent(ask("select_one fruit", "fruit", required="yes", parameters={"randomize": "true"}))
    shown = tab.controls.offered["answer:fruit"]

    stored(tab.answer("fig"))
    assert Response.objects.get().paradata["choice_orders"] == {"fruit": shown}


def test_a_ranking_with_a_tie_is_refused(respondent):
    tab = respondent(ask("rank regions", "best")).press(**{"rank:best": ["1 north", "1 south"]})

    assert "Put every choice in order" in tab.text
    assert stored(tab.press(**{"rank:best": ["2 north", "1 south"]})) == {"best": ["south", "north"]}


@pytest.mark.parametrize(
    ("question", "typed", "kept", "shown"),
    [
        (ask("decimal", "q"), "12,5", 12.5, "12.5"),
        (ask("integer", "q"), "٤٢", 42, "42"),
        (ask("range", "q", parameters={"start": "0.1", "end": "0.5", "step": "0.1"}), "0.3", 0.3, "0.3"),
        (ask("range", "q", parameters={"start": "0", "end": "100"}), "55", 55, "55"),
        (ask("date", "q", appearance="month-year"), "2026-03", "2026-03-01", "2026-03"),
        (ask("time", "q"), "14:30", "14:30:00.000", "14:30"),
        (ask("datetime", "q"), "2026-03-29T02:30", "2026-03-29T02:30:00.000", "2026-03-29T02:30"),
        (ask("acknowledge", "q"), "OK", "OK", "OK"),
        (ask("geopoint", "q"), "59,9 10,7", "59.9 10.7", "59.9 10.7"),
        (ask("barcode", "q"), "007", "007", "007"),
        (ask("text", "q", appearance="multiline"), "a\r\nb", "a\nb", "a\r\nb"),
    ],
)
def test_an_answer_is_stored_and_survives_going_back(respondent, question, typed, kept, shown):
    tab = respondent(question).answer(typed).press("back")

    assert tab.value("q") == shown
    assert stored(tab.press()) == {"q": kept}


@pytest.mark.parametrize("name", ["صورة ١.jpg", 'a"; <b>%00.png', "no extension", "x" * 300 + ".pdf", "CON", ".hidden"])
def test_a_file_with_any_name_uploads_and_replaces_the_one_before(respondent, pages_as, editor, name):
    tab = respondent(ask("image", "photo", required="yes")).answer("first.jpg").press("back")
    tab.press(**{"file:photo": SimpleUploadedFile(name, b"picture")}).press("back").press()

    assert stored(tab) == {"photo": Attachment.objects.get().name}
    assert b"".join(pages_as(editor).get(Attachment.objects.get().get_absolute_url())) == b"picture"


def test_an_empty_file_is_refused_and_a_kept_one_can_be_removed(respondent):
    tab = respondent(ask("file", "cv"))
    assert "That file is empty" in tab.press(**{"file:cv": SimpleUploadedFile("cv.pdf", b"")}).text

    assert stored(tab.answer("cv.pdf").press("back").press(**{"drop:cv": "on"})) == {"cv": None}
    assert not Attachment.objects.exists()


def test_a_labels_markdown_is_shown_and_an_answer_in_it_stays_text(respondent):
    answer = "[win](https://x.example) *a* <b>b</b> &amp;"
    tab = respondent(ask("text", "name"), ask("note", "hello", '**Hi** <span style="color:red">${name}</span>'))

    assert "<strong>Hi</strong> [win](https://x.example) *a* &lt;b&gt;b&lt;/b&gt; &amp;amp;" in tab.answer(answer).html


PIECES = [
    "*",
    "_",
    "#",
    "\n",
    "[a]",
    "(javascript:x)",
    '(http://a "onclick=x")',
    "<",
    ">",
    "script",
    "img ",
    "!",
    "&lt;",
    " ",
    "<b>",
]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_markdown_gives_only_harmless_tags(label):
    harmless = (
        r'</?(em|strong|br|a)>|<strong class="label-heading">|<a target="_blank" rel="noreferrer" href="http[^<>]*>'
    )

    assert "<" not in re.sub(harmless, "", markup(label))


def test_each_respondent_sees_their_own_wording_and_answers(link_to):
    link = link_to(ask("text", "name"), ask("select_one yes_no", "well", "Are you well, ${name}?")).get_absolute_url()
    ann = Tab(link).press("").answer("Ann", "yes").press("back")
    namesake, bob = (Tab(link).press("").answer(name) for name in ("Ann", "Bob"))

    assert (ann.value("well"), namesake.value("well")) == ("yes", "")
    assert "Are you well, Ann?" in namesake.text
    assert "Are you well, Bob?" in bob.text
