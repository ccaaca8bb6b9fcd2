import pickle
from datetime import UTC, datetime

import pytest

from samplewise.tables import AmbiguousTable, Question, Reading
from tests.samplewise.tables.table_reading import questions, read, refusal, values


def column(*entries, **options):
    return values("id;x\n" + "".join(f"{at};{entry}\n" for at, entry in enumerate(entries)), **options)["x"]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (["1,250.5", "1,234,567", "3"], [1250.5, 1234567, 3]),
        (["1.250,5", "1.234.567", "3"], [1250.5, 1234567, 3]),
        (["1 250,5", "2\xa0000", "3\u202f000"], [1250.5, 2000, 3000]),
        (["1'250.5", "2’000"], [1250.5, 2000]),
        (["12,34,567"], [1234567]),
        (["1.250", "0.250"], [1.25, 0.25]),
        (["1.250"] * 500 + ["1.25"], [1.25] * 501),
        (["−1.5", "+2", "(3.5)", "4.5-", "１２．５"], [-1.5, 2, -3.5, -4.5, 12.5]),
        (["1e3", "2,5E-2"], [1000, 0.025]),
        (["0", "-0.5", ".5", "0.05"], [0, -0.5, 0.5, 0.05]),
        (["12%", "7,5 %"], [12, 7.5]),
        (["$1,200.50", "-$3", "4"], [1200.5, -3, 4]),
        (["1.200,50 €", "3 €"], [1200.5, 3]),
        (["3 kg", "4.5kg"], [3, 4.5]),
        (["1", "NA", "#DIV/0!", ".", "", "2"], [1, None, None, None, None, 2]),
        (["1"] * 500 + ["NA"], [1] * 500 + [None]),
        (["1", "-Inf"], [1, float("-inf")]),
        (["TRUE", "false", "NA"], [True, False, None]),
    ],
)
def test_numbers_are_read_as_people_write_them(entries, expected):
    assert column(*entries) == expected


@pytest.mark.parametrize(
    "entries",
    [
        ["12", "007"],
        ["12"] * 500 + ["01"],
        ["1", "1234567890123456"],
        ["+4917012345678"],
        ["0x10", "12"],
        ["12E456", "1E3"],
        ["NA", "EU", "None", "null"],
        ["NA", "NA"],
        ["2", "None", "1"],
        ["1,2", "1,2,3"],
        ["1-2", "3-4"],
        ["(1)", "(2)"],
        ["$5", "€5"],
        ["12%", "0.5"],
        ["4g", "5g"],
        ["1.2.10", "1.3.11"],
        ["2026-03", "2026-04"],
        ["10:30", "11:00"],
    ],
)
def test_codes_and_answers_stay_as_typed(entries):
    assert column(*entries) == entries


def test_whole_numbers_stay_whole():
    frame = read("a,b,c,d\n1,1,1.0,1.5\n2,,2.0,\n").frame

    assert frame.dtypes.astype(str).tolist() == ["int64", "Int64", "int64", "float64"]
    frame.loc[0, ["a", "b", "d"]] = 7
    assert frame.loc[0].tolist() == [7, 7, 1, 7]


@pytest.mark.parametrize("entry", ["<5", "2,5", "2026-01-01"])
def test_the_cell_that_keeps_a_column_text_is_named(entry):
    table = read("id;x\n" + "1;1.5\n" * 300 + f"2;{entry}\n3;4\n")

    assert table.notes == [f'Kept "x" as text, because line 302 has "{entry}".']


@pytest.mark.parametrize(
    "entry",
    [
        *["2026-04-23", "2026/4/23", "23/04/2026", "4/23/26", "23.04.2026", "23. 4. 2026", "23-04-2026", "23apr2026"],
        *["23-Apr-26", "April 23rd, 2026", "Thu, 23 Apr 2026", "23 de abril de 2026", "2026年4月23日"],
    ],
)
def test_common_spellings_of_a_date_are_read(entry):
    assert column(entry, "") == [datetime.fromisoformat("2026-04-23"), None]


def test_times_are_read_and_zones_become_utc():
    assert column("4/23/2026 12:05 AM", "4/23/2026 2:05:01.5 pm") == [
        datetime.fromisoformat("2026-04-23 00:05"),
        datetime.fromisoformat("2026-04-23 14:05:01.5"),
    ]
    for entry in ["2026-04-23T10:00:00+02:00", "23.04.2026 03:30 -0430"]:
        assert column(entry) == [datetime(2026, 4, 23, 8, tzinfo=UTC)]


def test_all_doubts_are_asked_at_once():
    content = "day;sum\n01/01/2026;7\n03/04/2026;1.250\n"

    assert list(questions(content).values()) == [
        Question(
            "date_order",
            "day",
            "03/04/2026",
            (Reading("dmy", "3 April 2026"), Reading("mdy", "4 March 2026")),
            "line 3",
        ),
        Question("decimal", "sum", "1.250", (Reading("point", "1.25"), Reading("comma", "1250")), "line 3"),
    ]
    answered = values(content, date_order="mdy", decimal="comma")
    assert (answered["day"][1].month, answered["sum"]) == (3, [7, 1250])


def test_a_doubt_names_the_option_as_each_caller_spells_it():
    error = pickle.loads(pickle.dumps(AmbiguousTable(list(questions("day\n03/04/2026\n").values()))))

    assert error.parameter == "date_order"
    assert error.naming("--date-order") == (
        '--date-order is needed: column "day" has "03/04/2026" in line 2. '
        'Give "dmy" for 3 April 2026 or "mdy" for 4 March 2026.'
    )


def test_nothing_is_asked_that_the_file_answers():
    assert values("a,b\n1.250,x\n")["a"] == [1.25]
    assert values("a;b\n1.250;2,5\n")["a"] == [1250]
    assert values("a;b\n1.250;2.5\n")["a"] == [1.25]
    assert values('a,b\n"1,250",2.5\n')["a"] == [1250]
    assert values("a,b\n03/04/2026,04/13/2026\n")["a"][0].month == 3
    assert values("a\n03.04.2026\n")["a"][0].month == 4


@pytest.mark.parametrize("content", ["a\n1.250\n2.500\n", 'a,b\n"1,250",x\n', "a;b;c\n1.250;2,5;2.5\n"])
def test_a_mark_that_nothing_settles_is_asked_about(content):
    assert questions(content)["decimal"].column == "a"


def test_an_option_that_a_cell_contradicts_is_refused():
    assert 'has "13/04/2026" in line 3' in refusal("a\n03/04/2026\n13/04/2026\n", date_order="mdy")
    assert 'has "2.5" in line 3' in refusal("a\n1.250\n2.5\n", decimal="comma")


def test_years_can_come_first_with_two_digits():
    assert column("26/04/03", date_order="ymd") == [datetime.fromisoformat("2026-04-03")]


def test_the_user_can_name_text_columns_and_missing_values():
    assert column("1.250", "NA", text_columns=["x"]) == ["1.250", "NA"]
    assert column("-99", "-99,0", "?", "1,5", missing_values=["-99", "?"]) == [None, None, None, 1.5]
    assert 'Did you mean "code"?' in refusal("code\n1\n", text_columns=["cod"])
