import io

import pandas as pd
import pytest

from samplewise.tables import limits
from tests.samplewise.tables.table_reading import cells, questions, read, refusal, values
from tests.shared_files import shared_file

CLEAN = "id,town,kg\n1,Köln,1.5\n2,Zürich,20\n3,Großenhain,-3.25\n"
TABLE = {"id": [1, 2, 3], "town": ["Köln", "Zürich", "Großenhain"], "kg": [1.5, 20, -3.25]}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        GERMAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", ", ").replace("Köln", '"Köln" '),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", ",\n", 1),
        CLEAN.replace("20\n", "20,\n"),
        CLEAN.replace("ö", "o\u0308"),
        CLEAN.rstrip(),
        pytest.param("\n" * 300 + CLEAN, id="empty lines first"),
        CLEAN + "\x1a",
        "sep=;\n" + GERMAN,
        "Weights, March, all lines\nPlant 3, hall 2\n" + GERMAN,
        *(CLEAN.encode(name) for name in ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252", "mac-roman"]),
    ],
)
def test_a_file_as_programs_save_it_gives_the_clean_table(content):
    assert values(content) == TABLE


def test_a_limit_counts_as_a_value_where_header_and_separator_are_sought():
    assert values(">1200\n400\n500\n") == {"column_1": [">1200", "400", "500"]}
    assert values("lead\n<0,5\n1,2\n0,8\n") == {"lead": ["<0,5", "1,2", "0,8"]}
    assert "separator is needed" in refusal("Lead, mg\n<0,5\n1,2\n0,8\n")
    assert list(values("region;<18;18-64;65+\nNorth;1;2;3\nSouth;4;5;6\n")) == ["region", "<18", "18-64", "65+"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Don’t know", "cp1252"), ("20 °C max", "cp1252"), ("Нижний Новгород", "cp1251"), ("山田さん", "cp932")],
)
def test_a_legacy_letter_is_found_far_down_the_file(text, encoding):
    table = read(("id,answer\n" + "1,yes\n" * 50_000 + f"2,{text}\n").encode(encoding))

    assert table.frame["answer"].iloc[-1] == text
    assert "give the encoding" in table.notes[0]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "cp1252") for text in ["Price £", "£1.50 each", "a £5", "Café £3", "5 µm", "it’s", "¥300 each"]),
        *((text, "cp1250") for text in ["Łukasz Wałęsa z Łodzi", "Ł. Żółć, ulica Świętokrzyska Ł12"]),
    ],
)
def test_a_lone_sign_is_not_taken_for_a_letter(text, encoding):
    assert values(f'id;note\n1;"{text}"\n2;no\n'.encode(encoding))["note"] == [text, "no"]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ('"x" "who"\n"Mazda RX4" 1.5 "A B"\n"Fiat" NA "C"\n', ["Mazda RX4", "Fiat"]),
        ('"x","who"\n"3",1.5,"A B"\n"7",NA,"C"\n', [3, 7]),
        ('"x";"who"\r\n"1";1,5;"A B"\r\n"2";NA;"C"\r\n', [1, 2]),
    ],
)
def test_row_names_from_r_become_a_column_and_shift_no_other(content, names):
    assert values(content) == {"row_name": names, "x": [1.5, None], "who": ["A B", "C"]}


def test_other_rows_that_are_too_long_are_not_taken_for_named_ones():
    for mark in "\t ":  # The first name may be missing, as in R's files, or else the last.
        assert "header has 2 names, but the rows have 3 cells" in refusal(
            "id kg\n1 70 180\n2 65 172\n".replace(" ", mark)
        )
    assert values("Box label\n1 big box\n2 red box\n", separator="none") == {"Box label": ["1 big box", "2 red box"]}
    assert "line 2" in refusal("id,weight\n1,2,5\n2,3,5\n").lower()
    assert values('"id","x"\n"1","5",\n"2","6",\n') == {"id": [1, 2], "x": [5, 6]}


def test_a_given_encoding_is_used_or_refused():
    assert values("a\nþing\n".encode("cp861"), encoding="cp861") == {"a": ["þing"]}
    assert "line 2 is not written in it" in refusal(CLEAN.encode("cp1252"), encoding="utf-8")
    assert 'encoding is "klingon", which is unknown' in refusal(CLEAN, encoding="klingon")


def test_columns_lined_up_with_spaces_are_read_from_a_text_file():
    assert values('  x    y  who\n 1.5   2  "A  B"\n10.5  30  C\n', "run.txt") == {
        "x": [1.5, 10.5],
        "y": [2, 30],
        "who": ["A  B", "C"],
    }
    assert values("Body weight\n1 250\n2 300\n", "run.txt") == {"Body weight": [1250, 2300]}


def test_separators_inside_cells_do_not_split_them():
    assert values("a,b,c\n1,2;3,5\n2,1;4,6\n")["b"] == ["2;3", "1;4"]
    assert values("remark\nfine\ngood, thanks\nok\n") == {"remark": ["fine", "good, thanks", "ok"]}
    assert values("Weight, kg\n1.5\n2.5\n") == {"Weight, kg": [1.5, 2.5]}


def test_one_column_of_decimal_commas_is_not_two_columns():
    assert values("kg\n1,5\n2,25\n3\n") == {"kg": [1.5, 2.25, 3]}
    assert values("x,y\n1,5\n2,25\n") == {"x": [1, 2], "y": [5, 25]}


@pytest.mark.parametrize(
    ("content", "column"),
    [("Weight, kg\n1,5\n2,5\n", [1.5, 2.5]), ("name\nLee, Ann\nRay, Bo\n", ["Lee, Ann", "Ray, Bo"])],
)
def test_a_comma_that_may_or_may_not_separate_is_asked_about(content, column):
    assert [reading.value for reading in questions(content)["separator"].readings] == ["comma", "none"]
    assert list(values(content, separator="none").values()) == [column]


def test_rows_are_named_by_their_line_in_the_file():
    table = read('Title\n\nid,text\n1,"two\nlines"\n\n2,x\n3\n')

    assert cells(table) == {"id": [1, 2, 3], "text": ["two\nlines", "x", None]}
    assert [table.place(row) for row in range(3)] == ["line 4", "line 7", "line 8"]
    assert "Filled 1 short line with blanks at the end, from line 8." in table.notes


def test_quotes_that_are_part_of_a_cell_stay():
    assert values('id,text\n1,"Best" buy\n2,5" pipe\n3,"say ""hi"""\n')["text"] == ['"Best" buy', '5" pipe', 'say "hi"']


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('a,b\n1,x\n2,"open\n3,y\n4,z\n', "Line 3 opens a quote"),
        ('a,b\n1,"open\n2,"y"\n3,z\n', "Line 2 opens a quote"),
        ("a,b\n" + "1,x\n" * 500 + "2,Lee, Ann\n", "Line 502 has 3 cells, but the table has 2 columns"),
        ("id,kg\n1,2,5\n2,3,5\n", "Line 2 has 3 cells"),
        ("a,b\n1,x\x00\n", "Line 2 has a NUL byte"),
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("a,b\n", "no rows of data"),
        ("<html><table><tr><td>1", "web page"),
        ('[{"a": 1}]', "JSON"),
        ("%PDF-1.7", "PDF"),
    ],
)
def test_a_file_that_would_be_misread_is_refused_with_the_cause(content, message):
    assert message in refusal(content)


def test_a_long_file_with_ragged_rows_keeps_its_order():
    rows = range(400_000)
    table = read("id,mark\n" + "".join(f"{row},x\n" if row % 99_999 else f"{row}\n" for row in rows))

    assert table.frame["id"].tolist() == list(rows)
    assert table.frame.index[table.frame["mark"].isna()].tolist() == list(rows[::99_999])


def test_tables_past_a_limit_are_refused(monkeypatch):
    assert "20,001 columns" in refusal("a," * 20_000 + "a\n" + "1," * 20_000 + "1\n")
    assert "cells, and the limit is" in refusal("a,b\n" + "1,2\n" * 20_000 + "," * 15_000 + "\n")
    assert "longer than the limit" in refusal("a\n" + "x" * 2_000_001)
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    assert "3 rows, and the limit is 2" in refusal(CLEAN)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    assert "MB, and the limit is" in refusal(CLEAN)


def test_every_reference_data_set_reads_as_in_pandas():
    paths = sorted(shared_file("reference/data").glob("*.csv"))
    assert paths
    for path in paths:
        table = read(path.read_bytes())
        floats = {name: float for name, kind in table.frame.dtypes.items() if kind == "Int64"}
        expected = pd.read_csv(io.BytesIO(path.read_bytes()))
        pd.testing.assert_frame_equal(
            table.frame.astype(floats), expected, check_dtype=False, rtol=1e-14, obj=path.name
        )
