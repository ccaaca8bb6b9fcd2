import io
import zipfile
from datetime import date, datetime, time

import pandas as pd
import xlrd
import xlsxwriter

from samplewise.tables import limits
from tests.samplewise.tables.table_reading import cells, questions, read, refusal, values
from tests.shared_files import shared_file


def xlsx(finish=None, **sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd hh:mm", "in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
        if finish:
            finish(book, sheet)
    return file.getvalue()


def ods(frame):
    file = io.BytesIO()
    frame.to_excel(file, engine="odf", index=False)
    return file.getvalue()


def test_a_sheet_gives_the_same_table_as_a_text_file():
    expected = read("id,code,kg,day,ok\n1,007,1.25,2026-04-03,true\n,NA,2.125,2026-04-04 10:30,false\n").frame
    rows = [
        [],
        [None, "Weights"],
        [None, "id", "code", "kg", "day", "ok"],
        [None, 1, "007", 1.25, date(2026, 4, 3), True],
        [],
        [None, None, "NA", 2.125, datetime.fromisoformat("2026-04-04 10:30"), False],
    ]

    table = read(xlsx(Data=rows), "misnamed.csv")

    pd.testing.assert_frame_equal(table.frame, expected)
    assert table.place(1) == "row 6"
    pd.testing.assert_frame_equal(read(ods(expected), "data.ods").frame, expected)


def test_the_old_excel_format_is_read():
    path = shared_file("xlsforms/pyxform_tutorial.xls")
    _, *expected = xlrd.open_workbook(path).sheet_by_name("survey").col_values(0)

    first, *_ = values(path.read_bytes(), sheet="survey").values()

    assert list(filter(None, first)) == [cell.strip() for cell in expected if cell]


def test_numbers_stored_as_text_are_numbers_and_true_numbers_are_never_in_doubt():
    assert values(xlsx(Data=[["a", "b"], [1.125, "1"], ["2,5", "2"], ["n/a", "3"]])) == {
        "a": [1.125, 2.5, None],
        "b": [1, 2, 3],
    }
    assert questions(xlsx(Data=[["a"], [1.125], ["1.250"]]))["decimal"].example == "1.250"


def test_numbers_among_codes_become_codes():
    assert values(xlsx(Data=[["a", "b"], ["007", time(10, 30)], [123456789012, 0.5]])) == {
        "a": ["007", "123456789012"],
        "b": ["10:30:00", "0.5"],
    }


def test_error_cells_are_blank_and_noted():
    table = read(
        xlsx(lambda _, sheet: sheet.write_formula(2, 1, "=1/0", None, "#DIV/0!"), Data=[["a", "b"], [1, 2], [3]])
    )

    assert cells(table) == {"a": [1, 3], "b": [2, None]}
    assert table.notes == ["Read 1 error cell as blank, from #DIV/0! in row 3."]


def test_the_first_filled_sheet_is_read_unless_another_is_named():
    book = xlsx(Blank=[], March=[["a"], [1]], April=[["a"], [2]])
    table = read(book)

    assert (table.sheet, table.sheets, cells(table)) == ("March", ["Blank", "March", "April"], {"a": [1]})
    assert table.notes == ['Read the sheet "March". The workbook also has "Blank" and "April".']
    assert values(book, sheet="april") == values(book, sheet=3) == {"a": [2]}
    assert 'Did you mean "April"?' in refusal(book, sheet="Aprl")
    assert refusal(book, sheet="Blank") == 'sheet is "Blank", which is empty.'


def test_a_cover_sheet_is_not_taken_for_the_data():
    book = xlsx(About=[["Poll of March"], ["By the lab"]], Data=[["a", "b"], [1, 2], [3, 4]])

    assert [reading.value for reading in questions(book)["sheet"].readings] == ["About", "Data"]


def test_a_far_corner_is_refused_unless_it_only_has_a_colour():
    rows = [["a"], [1]]

    assert "far corner" in refusal(xlsx(lambda _, sheet: sheet.write(9_999, 4_999, 1), Data=rows))
    coloured = xlsx(
        lambda book, sheet: sheet.write(9_999, 4_999, None, book.add_format({"bg_color": "red"})), Data=rows
    )
    assert values(coloured) == {"a": [1]}


def test_repeated_cells_count_towards_the_size_of_an_ods_sheet():
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(ods(pd.DataFrame({"a": [1]})))) as small, zipfile.ZipFile(file, "w") as large:
        for name in small.namelist():
            part = small.read(name).replace(b"<table:table-row", b'<table:table-row table:number-rows-repeated="9000"')
            large.writestr(
                name, part.replace(b"<table:table-cell", b'<table:table-cell table:number-columns-repeated="5000"')
            )

    assert "far corner" in refusal(file.getvalue())


def test_a_package_that_is_broken_foreign_or_too_large_is_refused(monkeypatch):
    book, archive = xlsx(Data=[["a"], [1]]), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as package:
        package.writestr("data.csv", "a\n1\n")

    assert "damaged" in refusal(book[:2000])
    assert "ZIP archive" in refusal(archive.getvalue())
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    assert "unpacks to" in refusal(book)
