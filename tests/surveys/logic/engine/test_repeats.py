from hypothesis import given, settings
from hypothesis import strategies as st

from surveys.logic import END, Interview
from tests.surveys.logic.forms import answer, ask, calculate, check, form, group, repeat, resumed, start


def household(*ages):
    interview = start(
        repeat("member", calculate("line", "position(..)"), ask("integer", "age"), label={"": "Member"}),
        calculate("total", "sum(${age})"),
        ask("text", "last"),
    )
    for age in ages:
        interview.add_row()
        answer(interview, age)
    return interview


def counted():
    return start(ask("integer", "n"), repeat("child", ask("text", "name"), repeat_count="${n}"), ask("text", "last"))


def test_a_repeat_starts_with_one_row_and_then_offers_more():
    page = household("30", "4").page()

    assert (page.kind, page.key, page.title) == ("add_row", "member", "Member")
    assert [(row.path, row.text) for row in page.rows] == [("member[1]", "30"), ("member[2]", "4")]


def test_deleting_a_row_keeps_the_ids_of_the_others_and_renumbers_them():
    interview = household("30", "4", "7")

    assert interview.delete_row("member[2]")
    assert not interview.delete_row("member[2]")

    assert resumed(interview).finish() == {
        "member": [{"@id": 1, "line": "1", "age": 30}, {"@id": 3, "line": "2", "age": 7}],
        "total": "37",
    }


def test_a_deleted_rows_id_is_not_used_again():
    interview = household("30", "4")
    interview.delete_row("member[2]")
    (interview := resumed(interview)).add_row()

    page = interview.page()
    assert (page.key, page.row, page.trail, page.fields[0].value) == ("member[3]/age", "member[3]", ["Member (2)"], "")
    assert not interview.go_to("member[2]/age")


def test_the_only_row_can_be_deleted_from_inside_it():
    interview = household()

    assert interview.delete_row(interview.page().row)

    assert resumed(interview).page().kind == "add_row"
    assert resumed(interview).finish() == {"member": [], "total": "0"}


def test_going_back_passes_through_the_prompt_and_each_row():
    interview = household("30", "4")
    interview.submit({})
    keys = []
    for _ in range(3):
        interview.back()
        keys.append(interview.page().key)

    assert keys == ["member", "member[2]/age", "member[1]/age"]


def test_a_count_of_zero_shows_no_row():
    answer(interview := counted(), "0")

    assert interview.page().key == "last"
    assert interview.finish() == {"n": 0, "child": []}


def test_lowering_a_count_hides_the_last_rows():
    answer(interview := counted(), "2", "Ann", "Bo")
    assert not interview.delete_row("child[2]")
    interview.go_to("n")
    answer(interview, "1", "Ann")

    assert not interview.go_to("child[2]/name")
    assert interview.finish() == {"n": 1, "child": [{"@id": 1, "name": "Ann"}]}


def test_a_count_can_add_rows_for_as_long_as_a_condition_holds():
    count = "if(${n} = 0 or ${trip}[position() = ${n}]/more = 'yes', ${n} + 1, ${n})"
    interview = start(calculate("n", "count(${trip})"), repeat("trip", ask("text", "more"), repeat_count=count))
    answer(interview, "yes", "yes", "no")
    assert (interview.page().key, interview.answers()["n"]) == (END, "3")

    interview.go_to("trip[2]")
    answer(interview, "no")

    answers = interview.finish()
    assert answers == {"n": "2", "trip_count": "2", "trip": [{"@id": 1, "more": "yes"}, {"@id": 2, "more": "no"}]}
    assert check(interview.form, answers).flags == []


def test_a_count_past_the_limit_is_refused():
    interview = counted()

    assert not interview.submit({"n": "1001"})
    assert interview.errors["n"].rule == "rows"


def test_a_break_off_leaves_out_rows_that_were_not_reached():
    answer(interview := counted(), "3", "Ann")

    assert interview.answers() == {"n": 3, "child": [{"@id": 1, "name": "Ann"}]}


def test_a_nested_repeat_in_an_added_row_starts_empty():
    interview = start(
        repeat("farm", ask("text", "name"), repeat("plot", ask("integer", "area")), calculate("all", "sum(${area})"))
    )
    answer(interview, "A", "5")
    interview.submit({})
    interview.add_row()
    answer(interview, "B")
    assert (interview.page().key, interview.page().rows) == ("farm[2]/plot", [])

    interview.add_row()
    answer(interview, "7")
    interview.delete_row("farm[1]")
    assert interview.finish() == {"farm": [{"@id": 2, "name": "B", "plot": [{"@id": 1, "area": 7}], "all": "7"}]}


def test_choices_can_be_the_answers_given_in_a_repeat():
    people = repeat("person", ask("text", "name"), ask("integer", "age"), repeat_count="2", appearance="field-list")
    interview = start(people, ask("select_one ${name}", "head", choice_filter="${age} >= 18"))
    interview.submit({"person[1]/name": "Tim", "person[1]/age": "9"})
    interview.submit({"person[2]/name": "Eva Lund", "person[2]/age": "41"})

    assert [offer.code for offer in interview.page().fields[0].choices] == ["Eva Lund"]


TANGLED = form(
    ask("integer", "a"),
    repeat(
        "outer",
        ask("integer", "b", default="${a}"),
        repeat("inner", ask("integer", "c", relevant="${b} != 1"), repeat_count="${b}"),
        repeat("free", ask("integer", "d", constraint=". != ${a}"), relevant="position(..) < 3"),
        calculate("subtotal", "sum(${c}) + once(random())"),
        relevant="${a} != 0",
    ),
    group(
        "page", ask("integer", "e"), ask("integer", "f", relevant="${e} = 2", required="yes"), appearance="field-list"
    ),
    calculate("total", "sum(${subtotal}) + count(${d})"),
)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(st.sampled_from(["", "0", "1", "2", "3", "x", "back", "add", "delete"]), max_size=40))
def test_any_walk_ends_in_answers_that_pass_the_whole_check_unchanged(moves):
    interview = Interview.start(TANGLED, seed="seed")
    for move in moves:
        page = (interview := resumed(interview)).page()
        assert 0 <= page.progress <= 1
        actions = {"back": interview.back, "add": interview.add_row}
        if move in actions:
            actions[move]()
        elif move == "delete":
            interview.delete_row(page.row)
        else:
            interview.submit({field.path: move for field in page.fields})
    while interview.page().key != END or (answers := interview.finish()) is None:
        interview.submit({field.path: "4" if field.required else "" for field in interview.page().fields})

    checked = check(TANGLED, answers)
    assert (checked.answers, checked.flags) == (answers, [])
