import csv
import io
from datetime import timedelta
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
from django.utils import timezone

from samplestats.core import charts
from samplewise.documents.drawing import draw_charts
from samplewise.documents.exports import export_kind, start_export
from samplewise.documents.models import Export
from samplewise.documents.spreadsheets import write_csv, write_xlsx

TEXTS = ["=1+1", " @SUM(A1)", "-2+3", "{=A1}", "-2.5", "007", 'Zoë said "no",\ntwice', None]
FRAME = pd.DataFrame({"=text": TEXTS, "number": pd.array([-1, None, 2, 3, 4, 5, 6, 7], dtype="Int64")})


def test_csv_makes_formulas_inert_and_leaves_numbers_alone():
    file = io.BytesIO()
    write_csv([FRAME[:3], FRAME[3:]], file)
    header, *rows = csv.reader(io.StringIO(file.getvalue().decode("utf-8-sig")))

    assert header == ["'=text", "number"]
    assert [row[0] for row in rows] == ["'=1+1", "' @SUM(A1)", "'-2+3", *TEXTS[3:-1], ""]
    assert [row[1] for row in rows[:2]] == ["-1", ""]


def test_xlsx_keeps_text_as_text_under_legal_sheet_names():
    file = io.BytesIO()
    times = pd.DataFrame({"at": pd.to_datetime(["2026-03-04 23:30+02:00"])})
    beyond_excel = {"id": 12345678901234567, "limit": float("-inf"), "born": pd.Timestamp("1899-12-31")}
    write_xlsx({"Wave 1/2": FRAME, "wave\v1:2": times.assign(**beyond_excel)}, file)
    first, second = openpyxl.load_workbook(file)

    assert [cell.value for cell in first["A"]] == ["=text", *TEXTS]
    assert "f" not in {cell.data_type for cell in first["A"]}
    assert (first["B2"].value, second["A2"].value.isoformat()) == (-1, "2026-03-04T23:30:00")
    assert [cell.value for cell in second[2][1:]] == ["12345678901234567", "-inf", "1899-12-31"]
    assert (first.title, second.title) == ("Wave 1 2", "wave 1 2 2")


def test_a_charts_labels_stay_text_whatever_they_hold():
    bars = charts.layer("bar", x=charts.category("label", "Label"))
    [svg] = draw_charts([charts.chart("Odd", bars, data=pd.DataFrame({"label": ["a\x01b", '<&"x">']}))], "svg")

    assert {"a b", '<&"x">'} <= set(ElementTree.fromstring(svg).itertext())


@export_kind("test.greeting")
def greeting(export, file):
    file.write(export.options["text"].encode())


def start(by):
    team = by.memberships.get().team_id
    return start_export(greeting, 0, by=by, team=team, filename="a/b\n.html", back="/", text="<b>Hello")


def test_an_export_is_an_attachment_once_its_job_is_done(editor, api_as, pages_as, run_jobs):
    export = start(editor)
    assert api_as(editor).get(f"/api/v1/exports/{export.pk}/").status_code == 409
    run_jobs()
    reply = api_as(editor).get(f"/api/v1/exports/{export.pk}/")

    assert b"Your file is ready" in pages_as(editor).get(export.get_absolute_url()).content
    assert (reply.getvalue(), reply["Content-Disposition"]) == (b"<b>Hello", 'attachment; filename="a b .html"')


@pytest.mark.parametrize(("who", "status"), [("viewer", 403), ("collector", 403), ("stranger", 404)])
def test_only_the_teams_editors_fetch_an_export(who, status, editor, pages_as, request):
    assert pages_as(request.getfixturevalue(who)).get(f"/exports/{start(editor).pk}/file/").status_code == status


def test_an_old_export_is_deleted_with_its_file(editor, run_jobs, django_capture_on_commit_callbacks):
    start(editor)
    run_jobs()
    Export.objects.update(created_at=timezone.now() - timedelta(days=8))
    old = Export.objects.get().file
    with django_capture_on_commit_callbacks(execute=True):
        new = start(editor)

    assert list(Export.objects.all()) == [new]
    assert not old.storage.exists(old.name)
