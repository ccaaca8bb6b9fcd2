import pytest

from surveys.logic import FormError, Question, read_lookup, read_xlsform, write_lookup
from surveys.logic.xlsform.non_answers import meaning_of_label, typed_codes
from tests.surveys.logic.forms import workbook

SURVEY = [
    ["type", "name", "label::English", "required", "constraint_message::English"],
    ["begin_group", "g", "Group"],
    ["select_one yes_no", "q", "Well?", "TRUE", "No."],
    ["end_group"],
]
CHOICES = [["list_name", "name", "label::English"], ["yes_no", "1", "Yes"], ["yes_no", "007", "No"]]


def faults(data):
    with pytest.raises(FormError) as refusal:
        read_xlsform(data)
    return refusal.value.faults


def test_a_form_as_people_save_it_equals_a_clean_one():
    untidy = {
        "Choices ": [[], ["List Name", "VALUE", "label:ENGLISH"], ["yes_no ", 1.0, "Yes"], [], ["yes_no", "007", "No"]],
        "SURVEY": [
            ["Our poll, draft 3"],
            [],
            ["", " Type", "Name ", "Label :: English", "Required", "Constraint Message::english"],
            ["", "Begin Group", "g", "Group"],
            [" "],
            ["", "select one  yes_no", " q\xa0", "Well?", True, "No."],
            ["", "end group"],
        ],
    }

    assert read_xlsform(workbook(**untidy)) == read_xlsform(workbook(survey=SURVEY, choices=CHOICES))


def test_every_fault_is_given_with_its_row_in_the_file():
    survey = [
        ["type", "name", "label", "relevant", "parameters"],
        [],
        ["integr", "age", "Age"],
        ["text", "a b", "Name", "${age} >"],
        [],
        ["select_one missing", "c", "Pick", "", "randomize"],
        ["end_repeat"],
        ["begin_group", "g", "Group", "nosuch(1)"],
    ]

    found = faults(workbook(survey=survey, choices=[*CHOICES, [], ["yes_no", "1", "Again"]]))

    assert sorted((fault.sheet, fault.row, fault.column) for fault in found) == [
        ("choices", 5, "name"), ("survey", 3, "type"), ("survey", 4, "name"), ("survey", 4, "relevant"),
        ("survey", 6, "parameters"), ("survey", 6, "type"), ("survey", 7, "type"), ("survey", 8, "relevant"),
        ("survey", 8, "type"),
    ]  # fmt: skip


def test_faults_that_only_pyxform_finds_get_their_rows_too():
    survey = [
        ["type", "name", "label", "parameters"],
        [],
        ["text", "a", "A", "rows=many"],
        [],
        ["image", "b", "B", "max-pixels=x"],
    ]

    assert [fault.row for fault in faults(workbook(survey=survey))] == [3, 5]
    assert [fault.row for fault in faults(workbook(survey=[*survey, ["txet", "c", "C"]]))] == [3, 5, 6]


def test_faults_in_groups_choices_and_settings_are_listed_along_with_the_rest():
    survey = [
        ["type", "name", "label", "parameters", "appearance"],
        ["text", "a b", "No name"],
        ["text", "twice", "Once"],
        ["text", "twice", "Again"],
        ["begin_group", "meta", "Reserved"],
        ["select_one fruit", "b", "B"],
        ["end_group"],
        ["text", "c", "C", "rows=many"],
    ]
    choices = [["list_name", "name", "label"], ["fruit", "fig", "Fig"], ["fruit", "red", "${nowhere}"]]
    settings = [[], ["form_title", "name"], ["Poll", "not a tag"]]

    found = faults(workbook(survey=survey, choices=choices, settings=settings))

    assert [(fault.sheet, fault.row) for fault in found] == [
        ("survey", 2), ("survey", 4), ("survey", 5), ("survey", 8), ("choices", 3), ("settings", 3),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "cannot be read"),
        (b"type,name\ntext,a", "cannot be read"),
        (workbook(survey=SURVEY)[:900], "cannot be read"),
        (b"0" * 20_000_001, "over 20 MB"),
        (workbook(one=SURVEY, two=CHOICES), "no sheet named survey"),
        (workbook(survey=[["kind", "name"]]), "must name the columns"),
        (workbook(survey=[["type", "name"], *[["begin_group", "g"]] * 21]), "nested over"),
        (workbook(survey=[*SURVEY, *[[]] * 200_000, [""] * 16_000 + ["stray"]]), "stray cells"),
    ],
    ids=range(8),
)
def test_a_file_that_is_not_a_usable_form_is_refused(data, words):
    assert words in faults(data)[0].message


@pytest.mark.parametrize(
    ("label", "meaning"),
    [("Don’t know (do not read out)", "dont_know"), ("98. DK", "dont_know"), ("Weiß nicht", "dont_know"),
     ("No sabe/No responde", "dont_know"), ("لا أعرف", "dont_know"), ("Prefer not to say", "refused"),
     ("Refusé", "refused"), ("Refused entry at the border", None), ("I don't know anyone there", None),
     ("No", None), ("None", None), ("Refugee", None), ("Yes / don't know", None), ("", None),
     ("Don't know / Not sure", "dont_know"), ("No opinion, don't know", "dont_know"), ("Not sure", None),
     ("Don't know / Can't remember / Refused", "dont_know"), ("No, don't know", None),
     ("Not applicable", "not_applicable"), ("N/A", "not_applicable"), ("NA", None)],
)  # fmt: skip
def test_only_plain_non_answers_are_recognised(label, meaning):
    assert meaning_of_label({"": label}) == meaning


def test_typed_codes_are_recognised_as_forms_word_them():
    both = {"98": "dont_know", "99": "refused"}
    meant = {
        "Enter 98 if don't know or 99 if refused": both,
        "(Don't know = 98 / Refused = 99)": both,
        "If they don't know, enter 98. If refused, please write 99": both,
        "Please enter 98 if the number is unknown": {"98": "dont_know"},
        "Enter -1 if refused or don't know": {"-1": "refused"},
        "Enter -77 for not applicable": {"-77": "not_applicable"},
        "97 = N/A, 98 = don't know": {"97": "not_applicable", "98": "dont_know"},
        "From 18 to 99 (leave it blank if refused)": {},
        "At most 99, or nothing if they don't know": {},
        "Calls from unknown numbers (up to 99)": {},
    }

    assert {hint: typed_codes(Question(type="integer", name="n", hint={"": hint})) for hint in meant} == meant


def test_marks_in_the_form_win_over_recognition():
    survey = [
        ["type", "name", "label"],
        ["select_multiple l", "a", "A"],
        ["integer", "n", "Age? Enter -99 if refused."],
    ]
    choices = [["list_name", "name", "label"], ["l", "1", "Refused"], ["l", "2", "Unsure"]]
    marks = [["missing_as", "exclusive"], ["", ""], ["Don't know", "Yes"]]

    guessed = read_xlsform(workbook(survey=survey, choices=choices))
    marked = read_xlsform(workbook(survey=survey, choices=[a + b for a, b in zip(choices, marks, strict=True)]))

    assert [choice.missing for choice in guessed.choice_lists["l"]] == ["refused", None]
    assert guessed.items[1].missing == {"-99": "refused"}
    assert [(each.missing, each.exclusive) for each in marked.choice_lists["l"]] == [(None, False), ("dont_know", True)]


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8-sig"), (";", "utf-8"), ("\t", "utf-16")])
def test_a_lookup_file_keeps_its_cells_as_typed(separator, encoding):
    rows = [["name", "label", "size", "day"], ["007", "Tromsø", "1.250", "03/04/2026"], ["8", "NA", "", "04/05/2026"]]

    table = read_lookup("\r\n\r\n".join(map(separator.join, rows)).encode(encoding))

    assert [table.columns, *table.rows] == rows
    assert read_lookup(write_lookup(table)) == table


def test_an_empty_lookup_file_is_refused():
    with pytest.raises(FormError, match="empty"):
        read_lookup(b"")
