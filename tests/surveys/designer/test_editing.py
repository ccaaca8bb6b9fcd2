import pytest

from surveys.designer.editing.palette import FROM_FILE, KINDS, WITH_LIST
from surveys.logic import Form, Interview, read_xlsform
from surveys.questionnaire.models import Variable, Version
from tests.surveys.samples import file_of, small_xlsform


def labelled(*labels):
    return [{"label": {"": label}} for label in labels]


def codes(designer, name):
    return [choice.name for choice in designer.questionnaire.choice_lists[designer.items[name].choices]]


def test_every_kind_can_be_added_published_and_exported_without_loss(ada):
    ada.post("lookups/", file=file_of("name;label\n01;Oslo\n", "Our towns.csv"))
    for kind in KINDS:
        fields = {"calculation": "${age} + 1"} if kind == "calculate" else {}
        fields |= {"choices": "Our_towns.csv"} if kind in FROM_FILE else {}
        made = ada.edit("add", kind=kind)
        more = {"choices": labelled("A", "B")} if kind in WITH_LIST else {}
        more |= {"statements": labelled("Buses are clean", "Buses are quick")} if kind == "table" else {}
        ada.edit("update", item=made, fields={"label": {"": kind}, **fields}, **more)
        if kind in ("group", "repeat"):
            ada.add("text", f"in_{kind}", after=made)
    ada.publish()

    again = read_xlsform(ada.get("versions/1/files/xlsform.xlsx").getvalue())
    assert again.model_copy(update={"lookups": ada.questionnaire.lookups}) == ada.questionnaire
    assert ada.get("versions/1/files/Our_towns.csv").getvalue() == b"name,label\r\n01,Oslo\r\n"


def test_steps_up_and_down_go_into_and_out_of_groups(ada):
    group = ada.edit("group", item="trust", through="why")
    shapes = []
    for _ in range(5):
        ada.edit("move", item="age", to="up")
        shapes.append([item.name for item in ada.items[group].items])

    assert shapes == [
        ["trust", "why", "age"],
        ["trust", "age", "why"],
        ["age", "trust", "why"],
        *[["trust", "why"]] * 2,
    ]
    assert next(iter(ada.items)) == "age"
    assert ada.attempt("move", item=group, to="after", target="why").status_code == 400


def test_a_copied_group_has_its_own_rules_and_choices(ada):
    ada.edit("duplicate", item=ada.edit("group", item="trust", through="why"))
    ada.edit("update", item="trust_2", choices=labelled("Always", "No"))

    assert ada.items["why_2"].relevant == "${trust_2} = 'no'"
    assert (codes(ada, "trust"), codes(ada, "trust_2")) == (["yes", "no"], ["always", "no"])


def test_ungrouping_keeps_the_group_s_skip_rule(ada):
    group = ada.edit("group", item="why", through="age")
    ada.edit("update", item=group, fields={"relevant": "${trust} != ''"})
    ada.edit("ungroup", item=group)

    assert ada.items["why"].relevant == "(${trust} != '') and (${trust} = 'no')"
    assert ada.items["age"].relevant == "${trust} != ''"


def test_a_shared_list_changes_for_all_until_one_takes_a_copy(ada):
    ada.add("select_one", "again")
    ada.edit("use_choices", item="again", list="trust")
    ada.edit("update", item="again", choices=labelled("Yes", "No", "Don't know"))
    assert codes(ada, "trust") == ["yes", "no", "dont_know"]
    assert ada.questionnaire.choice_lists["trust"][2].missing == "dont_know"

    ada.edit("use_choices", item="again")
    ada.edit("update", item="again", choices=labelled("Yes"))
    assert (len(codes(ada, "trust")), codes(ada, "again")) == (3, ["yes"])


def test_dont_know_is_marked_under_a_typed_code_until_the_mark_is_taken_off(ada):
    choices = [{"name": "1", "label": {"": "Well"}}, {"name": "8", "label": {"": "Don't know"}}]

    for marks in ([None, "dont_know"], [None, None]):
        ada.edit("update", item="trust", choices=choices)
        assert [choice.missing for choice in ada.questionnaire.choice_lists["trust"]] == marks


def test_a_choice_that_is_a_number_has_it_as_its_code(ada):
    ada.edit("update", item="trust", choices=[{"name": "0"}, *labelled("-1", "2.5", "10")])

    assert codes(ada, "trust") == ["0", "-1", "2.5", "10"]


def test_rules_follow_a_changed_code_and_a_change_to_several_choices(ada):
    ada.edit("update", item="trust", choices=[{"name": "1", "was": "yes"}, {"name": "0", "was": "no"}])

    assert ada.items["why"].relevant == "${trust} = '0'"
    ada.edit("update", item="trust", fields={"type": "select_multiple", "constraint": "count-selected(.) >= 2"})
    assert ada.items["why"].relevant == "selected(${trust}, '0')"
    ada.edit("update", item="trust", fields={"type": "select_one"})
    assert ada.items["trust"].constraint == ""


def test_a_published_name_or_number_is_not_made_up_again(ada):
    ada.add("scale", "rating")
    ada.publish()
    ada.edit("delete", item="age")
    ada.edit("update", item="rating", choices=[{"name": "1"}, {"name": "2"}, *labelled("Thrilled")])

    assert codes(ada, "rating") == ["1", "2", "6"]
    assert ada.edit("update", item=ada.edit("add", kind="integer"), name="", fields={"label": {"": "Age"}}) == "age_2"


def test_a_renamed_question_keeps_its_trend(ada, api, survey, trend):
    for wave, name, key in (("One", "trust", "1"), ("Two", "faith", "2")):
        ada.edit("update", item="trust", name=name)
        opened = api.post(f"/api/v1/surveys/{survey}/waves/", {"name": wave}).json()["id"]
        api.post(f"/api/v1/waves/{opened}/responses/", {"key": key * 32, "answers": {name: "yes"}}, format="json")

    assert ada.items["why"].relevant == "${faith} = 'no'"
    assert {row["wave"] for row in trend("faith")["estimates"]} == {"One", "Two"}


def variables():
    return dict(Version.objects.latest("number").questions.values_list("name", "variable"))


def test_names_can_be_swapped_or_taken_over(ada):
    ada.add("integer", "size")
    ada.add("integer", "rooms")
    ada.publish()
    first = variables()
    for old, new in (("age", "spare"), ("size", "age"), ("spare", "size")):
        ada.edit("update", item=old, name=new)
    ada.edit("delete", item="rooms")
    ada.publish()
    assert (variables()["size"], variables()["age"]) == (first["age"], first["size"])

    ada.edit("update", item="age", name="rooms")
    ada.add("integer", "age")
    ada.publish()
    assert variables()["rooms"] == first["size"]
    assert variables()["age"] not in first.values()


def test_another_type_is_another_variable(ada):
    ada.publish()
    ada.edit("update", item="age", name="born", fields={"type": "date"})
    ada.publish()

    assert set(Variable.objects.values_list("name", "kind")) >= {("age", "number"), ("born", "date")}


def test_undo_and_redo_retrace_every_step_including_an_import(ada):
    states = [ada.questionnaire]
    ada.edit("delete", item="trust")
    states.append(ada.questionnaire)
    ada.client.post(ada.address, {"xlsform": file_of(small_xlsform(), "form.xlsx")})
    states.append(ada.read().questionnaire)

    for step, expected in (("undo/", 1), ("undo/", 0), ("redo/", 1), ("redo/", 2), ("undo/", 1)):
        ada.post(step)
        assert ada.questionnaire == states[expected]
    ada.edit("delete", item="age")
    assert ada.post("redo/").status_code == 409


def test_edits_to_different_questions_both_stand(ada, bob):
    ada.edit("update", item="age", fields={"hint": {"": "In years"}})
    bob.edit("update", item="why", fields={"hint": {"": "Briefly"}})

    assert [ada.read().items[name].hint for name in ("age", "why")] == [{"": "In years"}, {"": "Briefly"}]


@pytest.mark.parametrize(
    "first",
    [
        {"action": "update", "item": "why", "fields": {"label": {"": "Why so?"}}},
        {"action": "update", "item": "why", "name": "reason"},
        {"action": "update", "item": "trust", "name": "faith"},
        {"action": "delete", "item": "why"},
    ],
)
def test_a_clash_is_refused_and_names_the_other_editor(ada, bob, first):
    ada.edit(**first)
    refused = bob.attempt("update", item="why", fields={"label": {"": "How come?"}})

    assert (refused.status_code, "editor changed" in refused.json()["detail"]) == (409, True)
    assert bob.read().questionnaire == ada.questionnaire


def test_steps_on_the_whole_draft_need_its_latest_revision(ada, bob):
    ada.edit("delete", item="age")
    upload = {"xlsform": file_of(small_xlsform(), "form.xlsx"), "revision": bob.state["revision"]}

    replies = [bob.post("undo/"), bob.post("versions/"), bob.client.post(bob.address, upload)]
    assert [reply.status_code for reply in replies] == [409] * 3


@pytest.mark.parametrize(
    "fields",
    [{"relevant": "${nobody} = 1"}, {"relevant": "magic(1)"}, {"relevant": "${why} = 'x'"}, {"parameters": {"a": "1"}}],
)
def test_a_faulty_draft_is_kept_and_cannot_be_published(ada, api, survey, fields):
    ada.edit("update", item="trust", fields=fields)

    assert ada.read().remarks("fault")
    assert ada.post("versions/").status_code == 409
    assert api.post(f"/api/v1/surveys/{survey}/waves/", {"name": "One"}).status_code == 409
    assert ada.get("versions/").json()["results"] == []


def test_a_published_version_is_frozen(ada):
    ada.publish()
    frozen = ada.get("versions/1/").json()["questionnaire"]
    assert ada.post("undo/").status_code == 409
    ada.edit("delete", item="age")

    assert ada.get("versions/1/").json()["questionnaire"] == frozen


def test_translations_reach_the_interview(ada):
    ada.edit("add_language", written_in="English (en)", language="Français (fr)")
    assert "5 texts have no Français" in ada.remarks("advice")[0]["message"]
    ada.edit("translate", language="Français (fr)", texts={"trust/label": "Confiance ?", "trust/choice/no": "Non"})

    field = Interview.start(Form(ada.questionnaire), language="fr").page().fields[0]
    assert (field.label, [offer.label for offer in field.choices]) == ("Confiance ?", ["Yes", "Non"])
    ada.edit("default_language", language="Français (fr)")
    ada.edit("remove_language", language="English (en)")
    assert ada.items["trust"].label == {"Français (fr)": "Confiance ?"}


def test_dismissed_advice_stays_so_through_a_rename_and_a_new_version(ada):
    ada.edit("update", item="trust", fields={"label": {"": "Don't you agree that taxes are too high?"}})
    ada.edit("dismiss", advice=ada.remarks("advice")[0]["key"])
    ada.publish()
    ada.edit("update", item="trust", name="taxes")

    assert [(each["key"], each["dismissed"]) for each in ada.remarks("advice")] == [("leading:taxes", True)]


@pytest.mark.parametrize(
    "edit",
    [
        {"action": "explode"},
        {"action": "add", "kind": "poem"},
        {"action": "update", "item": "nobody"},
        {"action": "update", "item": "age", "name": "trust"},
        {"action": "update", "item": "age", "name": "two words"},
        {"action": "update", "item": "age", "fields": {"type": "group"}},
        {"action": "update", "item": "age", "fields": {"label": {"": "nul\0"}}},
        {"action": "update", "item": "trust", "choices": [{"name": "a"}, {"name": "a"}]},
        {"action": "add_language", "language": "French"},
    ],
)
def test_a_bad_edit_changes_nothing(ada, edit):
    before = ada.state

    assert ada.attempt(**edit).status_code == 400
    assert ada.read().state["revision"] == before["revision"]
