import re
from datetime import date
from html.parser import HTMLParser

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import QueryDict
from django.template.loader import render_to_string

from surveys.designer.checks import Limits
from surveys.designer.editing.bench import Bench, writing_language
from surveys.designer.editor import Editor
from surveys.designer.posted import update_from
from surveys.designer.rules import Subjects
from surveys.logic import Form, check_answers
from surveys.logic.translations import keyed
from surveys.questionnaire.drafts import Draft
from tests.surveys.logic.samples import sample


class Controls(HTMLParser):
    """What a browser would send for the editor's form, left as it was drawn."""

    def __init__(self, html):
        super().__init__()
        self.sent, self.open, self.templates = QueryDict(mutable=True), None, 0
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.templates += tag == "template"
        if tag == "option" and self.open and ("selected" in attrs or self.sent.getlist(self.open)[-1] is None):
            self.sent.setlist(self.open, [*self.sent.getlist(self.open)[:-1], attrs["value"]])
        if "name" in attrs and not self.templates and (attrs.get("type") != "checkbox" or "checked" in attrs):
            self.sent.appendlist(attrs["name"], None if tag == "select" else attrs.get("value") or "")
            self.open, self.typed = (attrs["name"] if tag != "input" else None), tag == "textarea"

    def handle_data(self, data):
        if self.open and self.typed:
            self.sent[self.open] = data

    def handle_endtag(self, tag):
        self.templates -= tag == "template"
        self.open = None if tag in ("select", "textarea") else self.open


@pytest.mark.parametrize("name", ["opinion_poll.xlsx", "pyxform_spec.xlsx", "pyxform_widgets.xls", "correlaid_b.xlsx"])
def test_saving_an_untouched_form_changes_nothing(name):
    draft = Draft(questionnaire=sample(name).model_copy(deep=True))
    for key, item in keyed(draft.questionnaire).items():
        editor = Editor(key, item, Subjects(draft.questionnaire, writing_language(draft.questionnaire)), {item.name})
        sent = Controls(render_to_string("surveys/designer/editor.html", {"editor": editor})).sent
        update_from(sent, editor).apply(Bench(draft, {}))

    assert draft.questionnaire.model_dump() == sample(name).model_dump()


@pytest.fixture
def save(ada, pages_as, editor, survey):
    """Opens an item in the designer, and sends its form with some controls changed."""
    pages, address = pages_as(editor), f"/surveys/{survey}/questionnaire/"

    def post(item, **changed):
        opened = pages.get(f"{address}panes/", {"item": item}).json()
        sent = dict(Controls(opened["panes"]["editor"]).sent.lists())
        sent |= {name.replace("__", "-"): value for name, value in changed.items()}
        reply = pages.post(
            f"{address}edits/", sent | {"action": "update", "item": item, "revision": opened["revision"]}
        )
        ada.read()
        return reply.json()

    return post


def test_menus_write_a_skip_rule_and_leave_out_unfinished_rows(ada, save):
    ada.add("text", "last")
    rows = {"rule__question": ["trust", "age", "why"], "rule__test": ["=", ">=", "="], "rule__value": ["no", "18", ""]}
    reply = save("last", rule__from="menus", rule__join="or", **rows)

    assert ada.items["last"].relevant == "${trust} = 'no' or ${age} >= 18"
    assert "Asked only if Q1 is “No” or Q3 is at least 18." in reply["panes"]["preview"]
    assert "needs a number" in save("last", rule__from="menus", rule__value=["no", "1,000"])["error"]


def test_a_typed_rule_s_fault_comes_back_at_once(save):
    assert "Did you mean ${trust}?" in save("age", relevant="${trsut} = 'no'")["troubles"]["relevant"]


def test_what_the_menus_write_takes_no_code_for_an_answer_whenever_it_is_marked(ada, save):
    def flags(**answers):
        checked = check_answers(Form(ada.questionnaire), answers, today=date(2026, 1, 1))
        return [(flag.path, flag.rule) for flag in checked.flags if flag.rule != "required"]

    def editor(name):
        return Editor(name, ada.items[name], Subjects(ada.questionnaire, ""))

    choices = [{"name": code, "label": {"": code}} for code in "abc"]
    ada.add("select_multiple", "toys", choices=choices)
    ada.add("text", "typed", relevant="${age} < 18")
    save("age", refused="-99")
    rule = {"rule__question": ["age", "trust"], "rule__test": ["<", "="], "rule__value": ["18", "no"]}
    save("toys", rule__from="menus", rule__join="or", check__from="menus", least="2", most="2", **rule)
    assert flags(age=-99, toys=["a", "b"]) == [("toys", "hidden")]

    save("age", dont_know="999", not_applicable="-77")
    ada.edit("update", item="toys", choices=[*choices, {"label": {"": "Don't know"}}])

    assert ada.items["toys"].relevant == "(${age} < 18 and ${age} != -77 and ${age} != -99) or ${trust} = 'no'"
    assert ada.items["typed"].relevant == "${age} < 18"
    assert flags(age=9, toys=["dont_know"]) == flags(age=9, toys=["a", "b"]) == []
    assert flags(age=9, toys=["a"]) == flags(age=9, toys=["a", "b", "c"]) == [("toys", "constraint")]
    assert [str(row.condition) for row in editor("toys").rule[0]] == ["${age} < 18", "${trust} = 'no'"]
    assert editor("toys").limits == Limits("2", "2")

    save("toys", rule__from="menus", rule__question="age", rule__test="!=", rule__value="0")
    save("age", refused="", not_applicable="")
    assert ada.items["toys"].relevant == "${age} != 0 and ${age} != 999"
    save("toys", relevant="${age} > 0", constraint="count-selected(.) >= 2")
    save("age", dont_know="888")
    assert (ada.items["toys"].relevant, ada.items["toys"].constraint) == ("${age} > 0", "count-selected(.) >= 2")


def test_limits_let_the_missing_codes_through(ada, save):
    save("age", check__from="menus", least="18", most="110")
    save("age", refused="-99")

    assert ada.items["age"].constraint == "(. >= 18 and . <= 110) or . = -99"
    assert "Swap them" in save("age", check__from="menus", least="200")["error"]


def test_a_code_in_the_wording_is_marked_as_missing(ada, save):
    save("age", label="Age? Enter -9 if refused.", check__from="menus", least="18", most="110")
    save("age", label="Age? Enter -99 if refused.")
    assert ada.items["age"].missing == {"-99": "refused"}

    save("age", hint="In years", refused="")

    assert ada.items["age"].missing == {"-99": "refused"}
    assert ada.items["age"].constraint == "(. >= 18 and . <= 110) or . = -99"


def test_choices_cascade_from_an_earlier_answer(ada, save):
    ada.add("select_one", "reason", choices=[{"label": {"": "Honest"}}, {"label": {"": "Slow"}}])
    save("reason", parent="trust")
    save("reason", choice__parent=["yes", "no"])

    assert ada.items["reason"].choice_filter == "parent = ${trust}"
    assert [each.extra for each in ada.questionnaire.choice_lists["reason"]] == [{"parent": "yes"}, {"parent": "no"}]


def test_wording_stays_text_in_every_pane(save):
    panes = save("trust", label="<script>alert(1)</script>", redraw="")["panes"]

    assert "&lt;script&gt;" in panes["editor"]
    assert "<script>" not in "".join(panes.values())


def test_a_trial_follows_the_skip_rule(ada, pages_as, editor, survey):
    pages, address = pages_as(editor), f"/surveys/{survey}/questionnaire/try/"
    pages.get(address)

    following = [pages.post(address, {"page": "trust", "answer:trust": answer}).url for answer in ("no", "yes")]
    assert following == [f"{address}?page=why", f"{address}?page=age"]


def test_a_translator_who_clashes_keeps_what_they_typed(ada, pages_as, admin, survey):
    ada.edit("add_language", written_in="English (en)", language="French")
    sent = {"action": "translate", "language": "French", "revision": ada.state["revision"]}
    ada.edit("translate", language="French", texts={"why/label": "Pourquoi ?"})
    texts = {"was:why/label": "", "text:why/label": "Comment ?"}
    page = pages_as(admin).post(f"/surveys/{survey}/questionnaire/translations/", sent | texts).text

    assert "Comment ?</textarea>" in page
    assert "They wrote: Pourquoi ?" in page


def test_a_scale_is_translated_once_and_a_rewording_in_one_language_is_pointed_out(ada, save, pages_as, editor, survey):
    pages, address = pages_as(editor), f"/surveys/{survey}/questionnaire/translations/"
    ada.add("yes_no", "votes")
    languages = {"written_in": "english", "language": "Spanish", "revision": ada.state["revision"]}
    listed = pages.post(address, {"action": "add_language", **languages}, follow=True).text
    english, spanish = ada.read().questionnaire.languages

    assert (english, spanish, listed.count(">Yes</label>")) == ("English (en)", "Español (es)", 1)

    ada.edit("translate", language=spanish, texts={"trust/choice/yes": "Sí", "trust/label": "¿Confía?"})
    later = ada.edit("add", kind="yes_no")
    assert [choices[0].label[spanish] for choices in ada.questionnaire.choice_lists.values()] == ["Sí"] * 3
    save(later, name="often", label="Often?", choice__label=["Always", "No"])
    assert ada.questionnaire.choice_lists["often"][0].label == {english: "Always"}

    def outdated():
        return [(each["item"], each["message"]) for each in ada.remarks("advice") if "outdated" in each["key"]]

    ada.publish()
    save("trust", label="TRUST")
    assert outdated() == []
    save("trust", label="Do you rely on it?", name="relies")
    assert outdated() == [("relies", "It was reworded since version 1, but not in Español.")]
    assert "It translates “<bdi>trust?</bdi>”" in pages.get(address, {"missing": 1}).text
    assert [each["breaks_trend"] for each in ada.get("versions/draft/since/1/").json()["results"]] == [True]
    save("relies", **{f"label:{spanish}": "¿Se fía?"})
    assert (outdated(), ada.items["relies"].label[spanish]) == ([], "¿Se fía?")


def test_a_file_added_to_a_question_or_a_choice_never_replaces_another_of_its_name(ada, pages_as, editor, survey):
    pages = pages_as(editor)
    ada.edit("add_language", written_in="en", language="fr")

    def add(item, name, content, **more):
        sent = {"action": "illustrate", "item": item, "revision": ada.read().state["revision"], **more}
        return pages.post(f"/surveys/{survey}/questionnaire/edits/", sent | {"file": SimpleUploadedFile(name, content)})

    shown = re.search(r'<img src="([^"]+)"', add("trust", "Town hall.PNG", b"one").json()["panes"]["preview"])
    add("age", "town hall.png", b"two")
    add("age", "ask.mp3", b"three", language="fr")

    assert "Save it as one of .png" in add("age", "notes.txt", b"four").json()["error"]
    assert pages.get(shown[1]).getvalue() == b"one"
    picture = dict.fromkeys(["en", "fr"], "town_hall_2.png")
    assert ada.read().items["age"].media == {"image": picture, "audio": {"en": "-", "fr": "ask.mp3"}}
    ada.publish()
    ada.edit("remove_media", item="age", name="ask.mp3")
    assert ada.items["age"].media == {"image": picture}

    assert "Give it its wording first" in add("trust", "town hall.png", b"two", choice="").json()["error"]
    panes = add("trust", "town hall.png", b"two", choice="no").json()["panes"]
    assert (panes["preview"].count("<img"), panes["editor"].count("Remove town_hall_2.png")) == (2, 1)
    listed = ada.read().items["trust"].choices
    assert [each.media for each in ada.questionnaire.choice_lists[listed]] == [{}, {"image": picture}]
    ada.edit("remove_media", item="trust", choice="no", name="town_hall_2.png")
    assert [each.media for each in ada.questionnaire.choice_lists[listed]] == [{}, {}]


def test_all_rows_of_a_table_are_made_required_at_once(ada, save):
    table = ada.edit("add", kind="table")
    ada.edit("update", item=table, statements=[{"label": {"": "Quick"}}, {"label": {"": "Cheap"}}])
    save(table, must="yes")

    assert [ada.items[row].required for row in ("quick", "cheap")] == ["yes", "yes"]


def test_respondents_see_the_title_in_their_language_whichever_is_the_default(ada, api, client, survey):
    ada.edit("add_language", written_in="English (en)", language="Español (es)")
    ada.edit("retitle", titles={"English (en)": "Our town", "Español (es)": "Nuestra ciudad"})
    ada.edit("default_language", language="Español (es)")
    wave = api.post(f"/api/v1/surveys/{survey}/waves/", {"name": "One"}, format="json").json()["id"]
    link = api.post(f"/api/v1/waves/{wave}/public-links/", {"name": "Web"}, format="json").json()["url"]

    for code, title in {"en": "Our town", "es": "Nuestra ciudad"}.items():
        assert f"<title>{title}</title>" in client.get(link, headers={"Accept-Language": code}).text
