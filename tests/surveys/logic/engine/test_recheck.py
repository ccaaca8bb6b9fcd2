import json
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surveys.logic import AnswersError, Question, revise
from tests.surveys.logic.forms import TODAY, ask, calculate, check, form, group, repeat

POLL = form(
    ask("integer", "age", required="yes", constraint=". < 120"),
    group("adults", ask("select_one yes_no", "votes"), relevant="${age} >= 18"),
    ask("select_multiple fruit", "liked"),
    ask("range", "score", parameters={"start": "0", "end": "10", "step": "2"}),
    repeat("child", ask("decimal", "height")),
    calculate("months", "${age} * 12"),
)


def rules(checked):
    return [(flag.path, flag.rule) for flag in checked.flags]


def test_types_are_normalised_and_calculations_run():
    checked = check(
        POLL, {"age": "٣٠", "votes": "", "liked": "fig 98", "score": np.int64(4), "child": [{"height": "1,5"}]}
    )

    assert checked.flags == []
    assert json.loads(json.dumps(checked.answers)) == {
        "age": 30, "votes": None, "liked": ["fig", "98"], "score": 4, "child": [{"@id": 1, "height": 1.5}],
        "months": "360"
    }  # fmt: skip


@pytest.mark.parametrize(
    ("answers", "rule"),
    [({"age": 130}, "constraint"), ({"votes": "maybe"}, "choice"), ({"liked": ["fig", "none"]}, "exclusive"),
     ({"score": 3}, "range"), ({"score": 12}, "range"), ({"age": None}, "required")],
)  # fmt: skip
def test_an_answer_that_breaks_a_rule_is_kept_and_flagged(answers, rule):
    checked = check(POLL, {"age": 30} | answers)

    assert rules(checked) == [(*answers, rule)]
    assert checked.answers.items() >= answers.items()


def test_an_answer_to_a_skipped_question_is_not_asked_but_its_flag_keeps_it():
    checked = check(POLL, {"age": 12, "votes": "yes"})

    assert checked.answers == {"age": 12, "months": "144"}
    assert [(flag.rule, flag.value) for flag in checked.flags] == [("hidden", "yes")]


def test_a_wrong_calculation_is_replaced_and_flagged():
    checked = check(POLL, {"age": 30, "months": "1"})

    assert (checked.answers["months"], rules(checked)) == ("360", [("months", "calculation")])
    assert check(POLL, {"age": 30, "months": "3.6E2"}).flags == []


def test_every_unknown_question_and_unstorable_value_is_refused_at_once():
    answers = {"age": "old", "votes": "a\x00", "height": 1, "colour": "red", "child": [{"height": float("nan")}]}

    with pytest.raises(AnswersError) as refusal:
        check(POLL, answers)

    expected = [
        ("age", "type"),
        ("votes", "type"),
        ("height", "unknown"),
        ("colour", "unknown"),
        ("child[1]/height", "type"),
    ]
    assert [(problem.path, problem.rule) for problem in refusal.value.problems] == expected
    assert rules(check(POLL, answers, refuse=False)) == expected


def test_row_ids_are_kept_and_new_rows_get_unused_ones():
    assert check(POLL, {"child": [{}, {"@id": 5}]}).answers["child"] == [{"@id": 6}, {"@id": 5}]
    for rows in ([{"@id": 1}, {"@id": 1}], [{"@id": "a]/"}], [{}] * 1001, "rows"):
        with pytest.raises(AnswersError):
            check(POLL, {"child": rows})


def test_random_values_are_never_drawn_again():
    experiment = form(
        calculate("draw", "random()"),
        ask("text", "arm", relevant="${draw} < 0.5"),
        ask("text", "sometimes", relevant="random() < 0.0001"),
    )
    answers = {"draw": "1.0E-4", "arm": "a", "sometimes": "b"}

    assert (check(experiment, answers).answers, check(experiment, answers).flags) == (answers, [])
    assert check(experiment, {}).answers == {"draw": None}


@pytest.mark.parametrize("unrepeatable", ["once(random())", "(now() - ${born}) div 365", "${last-saved#born}"])
def test_no_answer_is_dropped_for_want_of_a_value_that_cannot_be_worked_out_again(unrepeatable):
    compiled = form(
        ask("date", "born"),
        calculate("draw", unrepeatable),
        calculate("arm", "if(${draw} > 0.5, 'a', 'b')"),
        group("g", ask("text", "first"), relevant="${arm} = 'a'"),
        ask("text", "second", relevant="${draw} <= 0.5"),
    )
    typed_up = check(compiled, {"born": "2000-01-01", "arm": "a", "first": "x", "second": None})

    assert (typed_up.answers, typed_up.flags) == ({"born": "2000-01-01", "draw": None, "arm": "a", "first": "x"}, [])
    assert revise(compiled, typed_up.answers, {"first": "y"}, today=TODAY).answers == typed_up.answers | {"first": "y"}
    assert [flag.rule for flag in check(compiled, {"draw": "0.2", "first": "x"}).flags] == ["hidden"]


def test_a_correction_reaches_what_was_worked_out_from_the_clock_and_leaves_time_stamps_alone():
    compiled = form(
        Question(type="start", name="start"),
        repeat(
            "member",
            ask("date", "born"),
            calculate("age", "int((now() - ${born}) div 365.25)"),
            calculate("adult", "if(${age} >= 18, 'yes', 'no')"),
            calculate("asked_at", "if(${born} != '', format-date-time(now(), '%H:%M'), '')"),
            ask("text", "job", relevant="${age} >= 18"),
            ask("text", "school", relevant="now() - ${born} < 18 * 365.25"),
            ask("text", "party", relevant="now() - ${born} >= 18 * 365.25"),
        ),
    )
    child = {"@id": 1, "born": "2010-01-01", "age": "10", "adult": "no", "asked_at": "09:05", "school": "Elm"}
    answers = {"start": "2020-05-01T09:00:00.000+02:00", "member": [child, child | {"@id": 2}]}

    revised = revise(compiled, answers, {"member[2]/born": "1990-01-01", "member[2]/job": "Cook"}, today=TODAY)

    adult = child | {"@id": 2, "born": "1990-01-01", "age": "30", "adult": "yes", "job": "Cook", "party": None}
    del adult["school"]
    assert (revised.answers["member"], revised.flags) == ([child, adult], [])


def test_today_is_the_day_that_the_interview_states():
    visit = form(Question(type="start", name="start"), ask("date", "day", constraint=". = today()"))

    assert check(visit, {"start": "2020-05-01T23:30:00.000-08:00", "day": "2020-05-01"}).flags == []
    assert rules(check(visit, {"day": "2020-05-01"})) == [("day", "constraint")]


def test_rows_that_differ_from_their_count_are_kept_and_flagged():
    family = form(ask("integer", "n"), repeat("child", ask("text", "name"), repeat_count="${n}"))

    checked = check(family, {"n": 1, "child": [{"name": "Ann"}, {"name": "Bo"}]})

    assert (len(checked.answers["child"]), rules(checked)) == (2, [("child", "rows")])
    assert check(family, {"n": 0, "child": [{"name": ""}]}).flags == []


def test_logic_that_fails_is_flagged_and_loses_no_answer():
    checked = check(form(ask("text", "a"), ask("text", "b", relevant="date(${a}) > 0")), {"a": "soon", "b": "kept"})

    assert (checked.answers["b"], rules(checked)) == ("kept", [("b", "logic")])


def test_a_hidden_fields_default_applies_when_it_is_left_out():
    tagged = form(Question(type="hidden", name="land", default="no"), ask("text", "a", relevant="${land} = 'no'"))

    assert check(tagged, {"a": "x"}).answers == {"land": "no", "a": "x"}


def test_a_chain_of_thousands_of_calculations_runs_in_any_order():
    chain = [calculate(f"c{n}", f"${{c{n + 1}}} + 1") for n in range(2000)]

    assert check(form(*chain, ask("integer", "c2000")), {"c2000": 0}).answers["c0"] == "2000"


def test_a_chain_of_the_deepest_expressions_runs():
    chain = [calculate(f"c{n}", "abs(" * 118 + f"${{c{n + 1}}}" + ")" * 118) for n in range(10)]

    assert check(form(*chain, ask("integer", "c10")), {"c10": -3}).answers["c0"] == "3"


KEYS = st.sampled_from(["age", "votes", "liked", "child", "height", "months", "adults", "@id"]) | st.text(max_size=3)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.dictionaries(KEYS, JSON, max_size=4))
def test_whatever_arrives_gives_something_a_database_can_store(answers):
    checked = check(POLL, answers, refuse=False)

    text = json.dumps([checked.answers, [asdict(flag) for flag in checked.flags]], allow_nan=False, ensure_ascii=False)
    assert b"\\u0000" not in text.encode().replace(b"\\\\", b"")
    assert check(POLL, checked.answers).answers == checked.answers
