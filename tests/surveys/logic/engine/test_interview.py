from datetime import date, datetime, timedelta, timezone

import pytest

from surveys.logic import END, AnswersError, Interview, Question, Settings, Table
from tests.surveys.logic.forms import NOW, answer, ask, calculate, form, group, resumed, start


def smoking():
    return start(
        ask("select_one yes_no", "smokes", required="yes"),
        group("habit", ask("integer", "daily"), relevant="${smokes} = 'yes'"),
        ask("text", "brand", relevant="${daily} > 10"),
        calculate("weekly", "${daily} * 7"),
        ask("text", "remark", label="You said ${daily}."),
    )


def places(**more):
    return ask("select_one regions", "region"), ask(
        "select_one towns", "town", choice_filter="region=${region}", **more
    )


def codes(field):
    return [offer.code for offer in field.choices]


def test_changing_an_earlier_answer_hides_all_that_followed_from_it():
    interview = smoking()
    answer(interview, "yes", "20", "Acme")
    assert interview.page().fields[0].label == "You said 20."

    for _ in range(3):
        interview.back()
    answer(interview := resumed(interview), "no")

    assert interview.page().fields[0].label == "You said ."
    answer(interview, "")
    assert interview.finish() == {"smokes": "no", "weekly": None, "remark": None}


def test_changing_it_back_restores_the_hidden_answers():
    interview = smoking()
    answer(interview, "yes", "20")
    for choice in ("no", "yes"):
        assert interview.go_to("smokes")
        answer(interview, choice)

    assert interview.page().fields[0].value == "20"


def test_back_stops_at_the_first_page_and_returns_from_the_end():
    interview = smoking()
    interview.back()
    assert (interview.page().key, interview.page().first, interview.page().progress) == ("smokes", True, 0)

    answer(interview, "no", "fine")
    assert (interview.page().key, interview.page().progress) == (END, 1)
    interview.back()
    assert (interview.page().key, interview.page().first, interview.page().progress) == ("remark", False, 0.75)


@pytest.mark.parametrize("key", ["daily", "weekly", "nothing", "", "smokes[1]", "smokes/remark", "habit/daily"])
def test_a_page_that_is_hidden_or_unknown_cannot_be_reached(key):
    interview = smoking()

    assert not interview.go_to(key)
    assert interview.page().key == "smokes"


def test_a_break_off_stores_only_what_was_asked():
    interview = smoking()
    answer(interview, "yes", "")

    assert interview.answers() == {"smokes": "yes", "daily": None, "weekly": None}


def test_skipping_to_the_end_does_not_get_past_a_required_question():
    interview = smoking()
    interview.go_to(END)

    assert interview.finish() is None
    assert interview.page().fields[0].error.rule == "required"


def test_finishing_finds_an_answer_that_a_later_change_made_wrong():
    interview = start(ask("integer", "age"), ask("integer", "years", constraint=". <= ${age}"))
    answer(interview, "40", "30")
    interview.go_to("age")
    answer(interview, "20")

    assert interview.finish() is None
    assert (interview.page().key, interview.errors["years"].rule) == ("years", "constraint")


def test_a_refused_page_keeps_its_good_answers_and_shows_what_was_typed():
    age = ask("integer", "age", constraint=". < 120", constraint_message={"": "${name} is not that old."})
    interview = start(group("about", ask("text", "name"), age, ask("decimal", "height"), appearance="field-list"))

    assert not interview.submit({"name": "Ada", "age": "200", "height": "tall"})

    shown = [(field.value, field.error and field.error.rule) for field in interview.page().fields]
    assert shown == [("Ada", None), ("200", "constraint"), ("tall", "type")]
    assert interview.errors["age"].message == "Ada is not that old."
    assert resumed(interview).answers() == {"name": "Ada"}


def test_a_question_revealed_on_the_same_page_is_shown_before_moving_on():
    interview = start(group("page", ask("select_one yes_no", "pet", or_other=True), appearance="field-list"))

    assert not interview.submit({"pet": "other"})
    assert [(field.name, field.error) for field in interview.page().fields] == [("pet", None), ("pet_other", None)]
    assert interview.submit({"pet": "other", "pet_other": "A newt"})
    assert interview.finish() == {"pet": "other", "pet_other": "A newt"}


def test_choices_revealed_on_the_same_page_are_shown_before_moving_on():
    interview = start(group("page", *places(), appearance="field-list"))

    assert not interview.submit({"region": "north"})
    assert codes(interview.page().fields[1]) == ["alta", "bodo"]
    assert interview.submit({"region": "north"})


def test_a_choice_that_is_no_longer_offered_is_not_shown_stored_or_taken():
    interview = start(*places())
    answer(interview, "north", "bodo")
    interview.go_to("region")
    answer(interview, "south")

    assert (codes(field := interview.page().fields[0]), field.value) == (["moss"], "")
    assert interview.answers() == {"region": "south"}
    assert not interview.submit({"town": "bodo"})
    assert interview.finish() is None


def test_saving_keeps_answers_without_asking_for_the_rest():
    interview = start(group("page", ask("text", "a"), ask("text", "b", required="yes"), appearance="field-list"))

    interview.save({"a": "kept"})

    assert (interview.page().key, interview.errors, interview.answers()) == ("page", {}, {"a": "kept"})


def test_an_exclusive_choice_stands_alone_and_a_rank_needs_every_choice():
    interview = start(ask("select_multiple fruit", "liked"), ask("rank regions", "order"))

    assert not interview.submit({"liked": ["fig", "none"]})
    assert interview.errors["liked"].rule == "exclusive"
    answer(interview, ["pear", "fig"])
    assert not interview.submit({"order": "south"})
    answer(interview, "south north")
    assert interview.finish() == {"liked": ["pear", "fig"], "order": ["south", "north"]}


def test_a_shuffle_is_stable_for_one_respondent_and_fair_across_them():
    shuffled = form(ask("select_one fruit", "best", parameters={"randomize": "true"}))
    interviews = [Interview.start(shuffled, seed=str(seed)) for seed in range(600)]
    orders = [codes(interview.page().fields[0]) for interview in interviews]

    # Each of six is first 100 times on average, with a standard deviation of 9.
    assert all(65 < [order[0] for order in orders].count(code) < 135 for code in orders[0][:6])
    assert all(order[6:] == ["none", "98"] for order in orders)
    answer(again := resumed(interviews[0]), "fig")
    assert again.choice_orders() == {"best": orders[0]}


def test_random_values_are_the_same_on_every_request():
    interview = start(calculate("a", "random()"), calculate("b", "random()"), calculate("id", "uuid()"))

    assert resumed(interview).finish() == (drawn := interview.finish())
    assert drawn["a"] != drawn["b"]
    assert Interview.start(interview.form).finish()["id"] != drawn["id"]


def test_once_and_defaults_keep_their_first_value():
    interview = start(
        ask("integer", "n"),
        calculate("first", "once(${n} + 1)"),
        calculate("when", "once(now())"),
        calculate("minutes", "round((decimal-date-time(now()) - decimal-date-time(${when})) * 1440)"),
        ask("date", "day", default="today() - 1"),
    )
    answer(interview, "1")
    interview.back()
    answer(interview := resumed(interview, NOW + timedelta(days=1)), "5")

    assert interview.page().fields[0].value == "2026-03-30"
    answer(interview, "")
    assert interview.finish() == {
        "n": 5,
        "first": "2",
        "when": "2026-03-31T09:30:00.000Z",
        "minutes": "1440",
        "day": None,
    }


def test_a_trigger_sets_an_answer_that_can_then_be_changed():
    interview = start(ask("integer", "a"), ask("integer", "b", trigger="${a}", calculation="${a} * 2"))
    answer(interview, "4")
    assert interview.page().fields[0].value == "8"

    answer(interview, "9")
    interview.go_to("a")
    answer(interview, "4")
    assert interview.page().fields[0].value == "9"


def test_a_read_only_answer_cannot_be_overwritten_and_a_file_stays():
    interview = start(ask("text", "fixed", default="x", read_only="yes"), ask("image", "photo"))
    answer(interview, "y", "my photo (1).jpg")
    interview.back()

    assert interview.submit({})
    assert interview.finish() == {"fixed": "x", "photo": "my photo (1).jpg"}


def test_the_day_is_the_one_where_the_interview_started():
    late = datetime(2026, 3, 31, 23, 50, tzinfo=timezone(timedelta(hours=-8)))
    stamps = [Question(type=kind, name=kind) for kind in ("start", "today", "end", "username")]
    interview = Interview.start(form(*stamps), now=late, given={"username": "ada"})

    assert resumed(interview, late + timedelta(hours=1)).finish() == {
        "start": "2026-03-31T23:50:00.000-08:00",
        "today": "2026-03-31",
        "end": "2026-04-01T00:50:00.000-08:00",
        "username": "ada",
    }
    assert Interview.start(interview.form, today=date(2020, 1, 2)).finish()["today"] == "2020-01-02"


def test_presets_that_do_not_fit_the_form_are_refused():
    with pytest.raises(AnswersError) as refusal:
        Interview.start(form(ask("integer", "age")), given={"age": "old", "other": "1"})

    assert [problem.rule for problem in refusal.value.problems] == ["type", "unknown"]


def test_wording_follows_the_language_and_falls_back_to_the_default():
    english, arabic = "English (en)", "العربية (ar)"
    question = Question(type="text", name="q", label={english: "Name?", arabic: "الاسم؟"}, hint={english: "In full"})
    interview = start(question, languages=[arabic, english], settings=Settings(default_language=english))
    assert interview.page().fields[0].label == "Name?"

    interview.set_language("ar")

    field = resumed(interview).page().fields[0]
    assert (field.label, field.hint) == ("الاسم؟", "In full")
    assert [(each.code, each.right_to_left) for each in interview.form.languages] == [("en", False), ("ar", True)]


def test_an_answer_shown_in_a_label_is_not_read_as_a_reference():
    interview = start(Question(type="hidden", name="secret", default="s"), ask("text", "a"), ask("note", "n", "${a}"))
    answer(interview, "${secret}")

    assert interview.page().fields[0].label == "${secret}"


def test_a_lookup_file_gives_choices_and_values():
    rows = [["01", "Alta", "north", "21"], ["02", "Moss", "south", "50"]]
    items = (
        ask(
            "select_one_from_file t.csv",
            "town",
            choice_filter="size > 30",
            parameters={"value": "id", "label": "title"},
        ),
        calculate("size", "pulldata('t', 'size', 'id', ${town})"),
        ask("note", "n", "In the instance('t')/root/item[id = ${town}]/region"),
    )
    interview = start(*items, lookups={"t.csv": Table(columns=["id", "title", "region", "size"], rows=rows)})

    assert [(offer.code, offer.label) for offer in interview.page().fields[0].choices] == [("02", "Moss")]
    answer(interview, "٠٢")
    assert interview.page().fields[0].label == "In the south"
    assert interview.answers() == {"town": "02", "size": "50"}
    assert (interview.form.missing_lookups, form(*items).missing_lookups) == ([], ["t.csv"])
    assert start(*items).page().fields[0].kind == "text"


def test_a_step_works_out_only_what_its_page_needs():
    def expressions_run(size):
        interview = start(*(ask("integer", f"q{n}", relevant="${q0} > 0" * bool(n)) for n in range(size)))
        answer(interview, *["1"] * (size // 2))
        interview, runs = resumed(interview), []
        evaluate = interview._draft.evaluate
        interview._draft.evaluate = lambda *given, **named: runs.append(1) or evaluate(*given, **named)
        answer(interview, "1")
        return len(runs)

    assert expressions_run(500) == expressions_run(25) > 0
