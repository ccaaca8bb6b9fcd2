from surveys.logic import Question, variables
from tests.surveys.logic.forms import ask, calculate, form, group, repeat


def test_variables_say_how_each_answer_is_stored():
    found = variables(
        form(
            Question(type="start", name="began"),
            ask("note", "hello"),
            group("g", repeat("farm", repeat("plot", ask("decimal", "area", missing={"-9": "refused"})))),
            ask("select_one fruit", "best", or_other=True),
            calculate("total", "if(count(${plot}) > 0, sum(${area}), '')"),
            calculate("code", "concat(${total}, 'a')"),
        )
    )

    assert [(each.name, each.kind, each.repeats, each.numeric, each.metadata, each.missing) for each in found] == [
        ("began", "datetime", (), False, True, {}),
        ("area", "decimal", ("farm", "plot"), True, False, {"-9": "refused"}),
        ("best", "select_one", (), False, False, {"98": "dont_know"}),
        ("best_other", "text", (), False, False, {}),
        ("total", "text", (), True, False, {}),
        ("code", "text", (), False, False, {}),
    ]
    assert found[2].choices[-1].name == "other"


def test_questions_that_share_a_name_are_told_apart_by_their_groups():
    found = variables(form(group("mother", ask("integer", "age")), group("father", ask("integer", "age"))))

    assert [variable.name for variable in found] == ["mother.age", "father.age"]
