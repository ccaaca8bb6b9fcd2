import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from samplewise.tables import read_table


@pytest.fixture
def plan(bench):
    params = {"design": "blocks", "factors": {"dose": ["007", "=None"]}, "replicates": 3, "seed": 1}
    return bench.made("analyses", method="design_experiment", params=params)


def outcomes(bench, plan):
    return [row["response"] for row in bench.get(f"analyses/{plan}/sheet")["units"]]


def test_two_people_never_overwrite_each_other_unseen(bench, plan, pages_as, editor, admin, viewer, stranger):
    def typed(user, text, was=""):
        sent = {"quietly": "", "outcome.2": text, "was.2": was}
        return pages_as(user).post(f"/analyses/{plan}/sheet/", sent).json()["cells"]["2"]

    assert typed(editor, "12,5") == typed(editor, "12,5") == {"text": "12.5", "was": "12.5", "problem": ""}
    assert f"has 12.5, entered by {editor}" in typed(admin, "13")["problem"]
    assert "Give a number" in typed(admin, "lost")["problem"]
    both = [{"unit": 1, "value": 1}, {"unit": 2, "value": 2}]
    assert bench.post(f"analyses/{plan}/sheet", outcomes=both).status_code == 409
    assert bench.post(f"analyses/{plan}/sheet", outcomes=[{"unit": 7, "value": 1}]).status_code == 400
    assert outcomes(bench, plan)[:2] == [None, 12.5]
    assert typed(admin, "", was="12.5")["problem"] == ""
    assert outcomes(bench, plan) == [None] * 6
    assert bench.post(f"analyses/{plan}/sheet/analysis").status_code == 409
    for path in (f"/analyses/{plan}/sheet/", f"/analyses/{plan}/sheet/pdf/"):
        assert [pages_as(user).get(path).status_code for user in (editor, viewer, stranger)] == [200, 403, 404]


def test_the_workbook_comes_back_sorted_and_is_analysed_with_its_blocks(bench, plan):
    def send(frame, **options):
        file = SimpleUploadedFile("sheet.csv", frame.rename(columns=str.title).to_csv(sep=";", decimal=",").encode())
        return bench.client.post(f"/api/v1/analyses/{plan}/sheet/file/", {"file": file, **options})

    workbook = bench.client.get(f"/api/v1/analyses/{plan}/sheet/file/xlsx/").getvalue()
    sheet = read_table(workbook, "sheet.xlsx").frame.set_index("unit").sort_values(["dose", "block"])
    sheet["response"] = [10.5, 20.5, 30.5, 11.5, 22.5, 33.5]

    assert "another plan" in send(sheet.assign(dose="007")).text
    assert "comes twice" in send(pd.concat([sheet, sheet])).text
    assert send(sheet.assign(response=1.5)).status_code == 200
    assert [send(sheet).status_code, send(sheet, replace=True).status_code] == [409, 200]
    run = bench.made(f"analyses/{plan}/sheet/analysis")
    tests = {row["term"]: row["statistic"] for row in bench.get(f"analyses/{run}")["result"]["tables"]["anova"]}
    # Differences of 1, 2 and 3 within the blocks: F is the square of the paired t, 2 / (1 / √3).
    assert tests["dose"] == pytest.approx(12)
    assert bench.post(f"analyses/{plan}/sheet/analysis").data["id"] == run
