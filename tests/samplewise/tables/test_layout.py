import pytest

from tests.samplewise.tables.table_reading import cells, questions, read, refusal, values

BODY = "id,kg\n1,2.5\n2,3.5\n"
TABLE = {"id": [1, 2], "kg": [2.5, 3.5]}


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("Weights\n" + BODY, "Skipped 1 title row."),
        ("Weights,\nMarch,\n,\n" + BODY, "Skipped 2 title rows."),
        ("Weights\nOn,2026-03-01\nBy,Ann\n\n" + BODY, "Skipped 3 title rows."),
        (",,\n,Weights,\n,id,kg\n,1,2.5\n,2,3.5\n", "Skipped 1 title row."),
        ("```csv\n" + BODY + "```\n", "Skipped 1 title row."),
        ("id,kg\n1,2.5\n,\n\n2,3.5\n,\n", "Skipped 2 empty rows."),
        ("id,kg\n1,2.5\nid,kg\n2,3.5\n", "Skipped 1 repeat of the header."),
        (BODY + "Total,6\n", "Skipped the totals in line 4."),
        (BODY + "Total,6\n\nSource: the lab\n", 'Skipped the remark "Source: the lab" in line 6.'),
        (BODY + "All weighed twice,\n", 'Skipped the remark "All weighed twice" in line 4.'),
        (BODY + "(2 rows)\n", 'Skipped the remark "(2 rows)" in line 4.'),
        ("id,kg\n-,[kg]\n1,2.5\n2,3.5\n", "Read line 2 as part of the header."),
        ("| id | kg |\n|---|--:|\n| 1 | 2.5 |\n| 2 | 3.5 |\n", "Read line 2 as part of the header."),
    ],
)
def test_what_surrounds_the_table_is_skipped_and_noted(content, note):
    table = read(content)

    assert cells(table) == TABLE
    assert note in table.notes


@pytest.mark.parametrize(
    ("content", "first_column"),
    [
        ("supplier,lots\nEsso,2\nShell,3\nTotal,7\n", ["Esso", "Shell", "Total"]),
        ("age,q1,q2\n30,1,2\nrefused,,\n", ["30", "refused"]),
        ("age,q1\nrefused,refused\n30,1\n40,2\n", ["refused", "30", "40"]),
        ("id,size\nA,L\nB,40\nC,42\n", ["A", "B", "C"]),
        ("a,b,c\nrefused,don't know,other\n1,2,3\n4,5,6\n", ["refused", "1", "4"]),
        ("name,kg\nAnn Lee,1\nBo van Ray,\n", ["Ann Lee", "Bo van Ray"]),
        ("a,b\nyes,no\n\nmaybe,no\nno,no\n", ["yes", "maybe", "no"]),
        ("a,,c\nx,y,z\nu,v,w\nr,s,t\n", ["x", "u", "r"]),
        (",answer\nx,yes\ny,no\nz,no\n", ["x", "y", "z"]),
        ("country,2019,2020\nNO,1,2\nSE,3,4\n", ["NO", "SE"]),
        ("remark\nfine\nNote: call back\n", ["fine", "Note: call back"]),
    ],
)
def test_data_that_resembles_a_title_or_footer_is_kept(content, first_column):
    assert next(iter(values(content).values())) == first_column


def test_question_wording_under_the_header_becomes_labels():
    table = read('q1,q2\nYour age,Why?\n"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n30,because\n')

    assert cells(table) == {"q1": [30], "q2": ["because"]}
    assert table.labels == {"q1": "Your age", "q2": "Why?"}


def test_a_second_header_of_whole_questions_becomes_labels():
    table = read("q1,q2\nHow old are you?,How many live with you?\n30,2\n")

    assert (cells(table), table.labels["q1"]) == ({"q1": [30], "q2": [2]}, "How old are you?")


def test_an_empty_row_in_one_column_is_a_blank_value():
    assert values("kg\n1\n\n3\n4\n\n\n") == {"kg": [1, None, 3, 4]}
    assert values("kg\n\n1\n\n3\n\n4\n") == {"kg": [1, 3, 4]}


def test_one_column_finds_its_header():
    assert values("Weights\n\nkg\n1\n2\n") == {"kg": [1, 2]}
    assert values("# Exported: today\nkg\n1\n2\n") == {"kg": [1, 2]}
    assert values("1.5\n2.5\n") == {"column_1": [1.5, 2.5]}


@pytest.mark.parametrize(
    ("content", "choice", "expected"),
    [
        ("A,1.5\nB,2.5\n", 0, {"column_1": ["A", "B"], "column_2": [1.5, 2.5]}),
        ("Doses\nrat,10,20\na,1,2\nb,3,4\n", 2, {"rat": ["a", "b"], "10": [1, 3], "20": [2, 4]}),
        ("Weights in March\nnet\n1\n2\n", 2, {"net": [1, 2]}),
        ("a,b\n1,2\n\nc,d\n3,4\n", 4, {"c": [3], "d": [4]}),
    ],
)
def test_a_doubtful_header_is_asked_about(content, choice, expected):
    assert str(choice) in [reading.value for reading in questions(content)["header_row"].readings]
    assert values(content, header_row=choice) == expected


def test_a_given_header_row_must_exist():
    assert refusal(BODY, header_row=9) == "header_row is 9, but the file ends at line 3."
    assert refusal("a\n\nb\nc\n", header_row=2) == "header_row is 2, but that line is empty."


def test_every_column_gets_a_name_of_its_own():
    assert list(values('a,a,,a_2,"b\n c",\n1,2,3,4,,\n')) == ["a", "a_3", "column_3", "a_2", "b c"]
