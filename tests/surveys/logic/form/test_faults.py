import pytest
from pydantic import ValidationError

from surveys.logic import Question, Questionnaire, Settings, find_faults
from tests.surveys.logic.forms import ask, calculate, form, group, questionnaire, repeat


@pytest.mark.parametrize(
    ("items", "column", "words"),
    [
        ([calculate("a", "cout(1)")], "calculation", "Did you mean count()"),
        ([calculate("a", "if(1, 2)")], "calculation", "cannot take 2"),
        ([ask("integer", "age"), calculate("a", "${agee}")], "calculation", "Did you mean ${age}"),
        ([ask("note", "a", "Hello ${nobody}")], "label", "no question named"),
        ([calculate("a", "${b}"), calculate("b", "${a}")], "calculation", "circular"),
        ([ask("text", "a", relevant=". = 1")], "relevant", "circular"),
        ([group("a", ask("text", "b"), relevant="${b} = 1")], "relevant", "circular"),
        ([repeat("a", ask("integer", "b"), repeat_count="${b}")], "repeat_count", "circular"),
        ([repeat("a", ask("integer", "b"), repeat_count="1 +")], "repeat_count", "ends too soon"),
        ([ask("text", "a"), ask("text", "a")], "name", "already used"),
        ([ask("text", "1st")], "name", "cannot be a name"),
        ([group("g", ask("text", "a")), ask("text", "a"), calculate("b", "${a}")], "calculation", "More than one"),
        ([ask("select_one colours", "a")], "type", "no choice list"),
        ([ask("select_one_from_file map.geojson", "a")], "type", "CSV"),
        ([ask("range", "a", parameters={"step": "0"})], "parameters", "step"),
        ([ask("text", "a", trigger="b")], "trigger", "${name}"),
        ([Question(type="text", name="a")], "label", "no label"),
        ([calculate("a", "")], "calculation", "no calculation"),
        ([], "", "no questions"),
    ],
)
def test_a_fault_names_its_column_and_cause(items, column, words):
    (fault,) = find_faults(questionnaire(*items))

    assert fault.column == column
    assert words in fault.message


def test_each_circle_is_reported():
    circles = [calculate("a", "${b}"), calculate("b", "${a}"), calculate("c", "${c}")]

    assert len(find_faults(questionnaire(*circles))) == 2


def test_constraints_may_refer_to_each_other():
    pair = ask("integer", "low", constraint="not(. > ${high})"), ask("integer", "high", constraint=". >= ${low}")

    assert find_faults(questionnaire(*pair)) == []


def test_an_instance_name_that_a_device_could_not_read_is_a_fault():
    (fault,) = find_faults(questionnaire(ask("text", "a"), settings=Settings(extra={"instance_name": "concat(${a}"})))

    assert (fault.sheet, fault.column) == ("settings", "instance_name")


def test_slips_that_a_device_reads_as_blank_are_warned_of():
    warnings = form(
        ask("integer", "a", default="many"),
        ask("select_one towns", "b", relevant="${a} = yes", choice_filter="Region = 1"),
    ).warnings

    assert [(warning.name, warning.column) for warning in warnings] == [
        ("a", "default"),
        ("b", "relevant"),
        ("b", "choice_filter"),
    ]


@pytest.mark.parametrize("stored", [{"format": 2}, {"languages": ["a\x00"]}, {"items": [{"type": "text"}]}, {"x": 1}])
def test_a_document_of_another_shape_is_refused(stored):
    with pytest.raises(ValidationError):
        Questionnaire.model_validate(stored)
