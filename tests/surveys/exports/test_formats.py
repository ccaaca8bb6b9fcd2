"""Each format is read back by a library other than the one that wrote it. Parquet has only the one."""

import csv
import io
import json
from datetime import date, datetime
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from surveys.fieldwork.samples.models import Contact
from surveys.interviews.corrections import correct_response
from surveys.interviews.models import Response
from surveys.questionnaire.models import Kind, Variable, Version
from surveys.waves.columns import column_name
from surveys.waves.models import Respondent
from surveys.waves.releases import release_wave
from tests.surveys.household import CHOICES, INTERVIEWS, LONG, QUESTIONS, exported, new_wave, xlsform
from tests.surveys.samples import DESIGN, poll


@pytest.fixture
def fielded(api, survey):
    return new_wave(api, survey, "Spring", xlsform(), INTERVIEWS)


@pytest.fixture
def export(api, survey, run_jobs):
    return lambda **asked: exported(api, survey, run_jobs, **asked)


def rows_in(archive, name="responses"):
    content = ZipFile(io.BytesIO(archive)).read(f"{name}.csv")
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def picked(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_csv_keeps_zeros_and_blanks_and_runs_no_formula(fielded, export):
    rows = rows_in(export())

    assert picked(rows, "in", "postcode", "age", "weight", "survey_weight", "moved", "why") == [
        ("007", "01234", "40", "71.25", "1", "2019-12-31", '\'=1+1, "naïve"\nنص'),
        ("010", "00001", "-99", "", "1", "", ""),
    ]
    assert picked(rows, "news", "news_tv", "news_web", "news_radio") == [("web tv", "1", "1", "0"), ("", "", "", "")]
    assert picked(rows, "wave", "mode", "interviewer", "interviewed_on")[0] == (
        "Spring",
        "phone",
        "editor",
        "2026-03-31",
    )


def test_repeats_are_linked_tables(fielded, export):
    archive = export()

    first, second = (row["response_id"] for row in rows_in(archive))
    members, trips = ([tuple(row.values()) for row in rows_in(archive, name)] for name in ("member", "trip"))
    assert members == [(first, "1", "9"), (first, "5", "70"), (second, "1", "2")]
    assert trips == [(first, "1", "1", "School"), (first, "1", "2", "NA"), (second, "1", "1", "Park")]


def test_a_workbook_has_labels_dates_and_text_cells(fielded, export):
    book = openpyxl.load_workbook(io.BytesIO(export(format="xlsx", labels=True)))

    cells = {header.value: cell for header, cell, _ in book["responses"].columns}
    assert book.sheetnames == ["responses", "member", "trip", "codebook"]
    assert [cells[name].value for name in ("in", "postcode", "age")] == ["North", "01234", 40]
    assert cells["news"].value == "Sites, apps and blogs; Television"
    assert cells["moved"].value == datetime.fromisoformat("2019-12-31")
    assert (cells["why"].data_type, cells["why"].value) == ("s", INTERVIEWS[0]["why"])


def test_ibms_own_library_reads_the_spss_file(fielded, export, tmp_path):
    pyspssio = pytest.importorskip("pyspssio")
    archive, scale = ZipFile(io.BytesIO(export(format="spss"))), "satisfaction_with_the_district_council_overall"

    frame, about = pyspssio.read_sav(archive.extract("responses.sav", tmp_path))

    assert frame[["in", "postcode", "why"]].iloc[0].tolist() == ["007", "01234", INTERVIEWS[0]["why"]]
    assert frame["moved"].iloc[0] == pd.Timestamp("2019-12-31")
    assert about["var_value_labels"][scale] == {1: "Badly", 2: "Fairly", 3: "Well", 8: "Don't know"}
    assert {code.strip(): text for code, text in about["var_value_labels"]["in"].items()} == CHOICES["district"]
    assert about["var_missing_values"] == {"age": {"values": [-99]}, scale: {"values": [8]}}
    assert about["var_labels"][scale].startswith("¿Cómo va la ciudad?")
    assert pyspssio.read_sav(archive.extract("trip.sav", tmp_path))[0]["to_"].tolist() == ["School", "NA", "Park"]


def test_pandas_reads_the_stata_file_and_no_refusal_enters_a_mean(api, survey, export):
    essay = "long é " * 400
    new_wave(api, survey, "Spring", xlsform(), [*INTERVIEWS, {"trust": "no", "why": essay}])
    content = ZipFile(io.BytesIO(export(format="stata"))).read("responses.dta")

    with pd.read_stata(io.BytesIO(content), iterator=True) as reader:
        frame, labels = reader.read(), reader.variable_labels()

    assert picked(frame.to_dict("records"), "in_", "postcode", "trust", "trust_num")[0] == ("007", "01234", "no", "No")
    assert frame["why"].tolist() == [INTERVIEWS[0]["why"], "", essay]
    assert frame["satisfaction_with_the_distri"].dropna().tolist() == ["Well"]
    assert frame["age"].astype(float).mean() == 40
    assert frame["moved"].iloc[0] == pd.Timestamp("2019-12-31")
    assert labels["trust"] == "Do you trust the council?"


def test_parquet_is_typed_and_carries_its_labels(fielded, export):
    table = pq.read_table(io.BytesIO(ZipFile(io.BytesIO(export(format="parquet"))).read("responses.parquet")))

    assert picked(table.to_pylist(), "in", "age", "moved", LONG, "why")[1] == ("010", -99, None, 3, None)
    assert table["moved"][0].as_py() == date(2019, 12, 31)
    assert json.loads(table.schema.metadata[b"samplewise"])["value_labels"]["in"] == [
        ["007", "North"],
        ["010", "South"],
    ]


@pytest.mark.parametrize("format", ["csv", "xlsx", "spss", "stata", "parquet"])
def test_a_wave_without_responses_exports_its_headers(api, survey, export, format):
    new_wave(api, survey, "Spring", xlsform())

    assert len(ZipFile(io.BytesIO(export(format=format))).namelist()) >= 4


def test_versions_are_united_and_each_answer_is_read_by_its_own(api, survey, fielded, export):
    questions = [["text", "age", "Age in words?"], ["text", "job", "Job?"], QUESTIONS[2], QUESTIONS[7]]
    choices = {"district": {"007": "Centre"}, "news": {"tv": "Television", "paper": "Papers"}}
    answers = {"age": "old", "job": "Baker", "in": "007", "news": ["paper"]}
    autumn = new_wave(api, survey, "Autumn", xlsform(questions, choices), [answers])

    archive = export(labels=True)

    assert picked(rows_in(archive), "age", "age_2", "job", "in", "news_paper", "news_web", "version")[::2] == [
        ("", "40", "", "North", "", "1", "1"),
        ("old", "", "Baker", "Centre", "1", "", "2"),
    ]
    lines = picked(rows_in(archive, "codebook"), "column", "question", "code", "code_label", "missing", "versions")
    assert {("in", "in", "007", "Centre", "", "2"), ("age_2", "age", "-99", "", "No answer", "1")} <= set(lines)
    assert ("news", "news", "tv", "Television", "", "1, 2") in lines
    assert picked(rows_in(export(waves=[autumn])), "wave") == [("Autumn",)]


def test_contact_details_come_only_when_asked_for(survey, fielded, export):
    respondent = Respondent.objects.create(survey_id=survey)
    Contact.objects.create(respondent=respondent, email="ada@example.org")
    response = Response.objects.earliest("pk")
    response.case = respondent.cases.create(wave_id=fielded, code="A1")
    response.save()

    plain, full = export(), export(contacts=True)

    assert not {"phone", "contact_email"} & rows_in(plain)[0].keys()
    assert picked(rows_in(full), "case_code", "contact_email", "phone") == [
        ("A1", "ada@example.org", "+4712345678"),
        ("", "", ""),
    ]


def test_a_released_wave_exports_as_released_and_exclusions_stay_out(fielded, export, editor):
    first, second = Response.objects.order_by("pk")
    Response.objects.filter(pk=second.pk).update(excluded=True)
    release_wave(wave_id=fielded, by=editor)
    correct_response(response_id=first.pk, by=editor, changes={"age": 41}, reason="Misheard")

    assert picked(rows_in(export()), "age") == [("40",)]
    release_wave(wave_id=fielded, by=editor, reason="An age")
    assert picked(rows_in(export()), "age") == [("41",)]


def test_a_variable_that_only_the_results_have_is_exported(survey, fielded, export, monkeypatch):
    coded = Variable.objects.create(survey_id=survey, name="topic", kind=Kind.CHOICE)
    choices = [{"code": "c1", "label": "Roads"}]
    coded.questions.create(version=Version.objects.get(), position=99, name="topic", choices=choices)
    derive = [lambda wave, table: {column_name(coded.pk): pa.array(["c1", None])}]
    monkeypatch.setattr("surveys.waves.snapshots.DERIVED", derive)

    assert picked(rows_in(export(labels=True)), "topic") == [("Roads",), ("",)]


def test_weights_and_design_give_the_figures_on_the_pages(bring, trend, export, monkeypatch):
    monkeypatch.setattr("surveys.exports.gathering._CELLS", 0)  # So that a wave takes several parts.
    bring(source := poll(), **DESIGN, respondent="person")

    frame = pd.read_csv(io.BytesIO(ZipFile(io.BytesIO(export())).read("responses.csv")))

    design = frame[["weight", "survey_stratum", "cluster", "case_code", "age"]].to_numpy()
    assert np.array_equal(design, source[["weight", "stratum", "cluster", "person", "age"]].to_numpy())
    assert set(frame["sample"]) == {2020}
    shares = [np.average(rows["trust"] == "yes", weights=rows["weight"]) for _, rows in frame.groupby("wave")]
    assert shares == pytest.approx([row["estimate"] for row in trend("trust")["estimates"] if row["level"] == "yes"])


def test_a_recoded_choice_has_one_code_under_its_label(api, survey, export):
    questions = [["select_one colour", "best", "Best?"], ["select_multiple colour", "liked", "Liked?"]]
    for name, colours in (("One", {"1": "Red", "2": "Blue"}), ("Two", {"1": "Blue", "2": "Red"})):
        new_wave(api, survey, name, xlsform(questions, {"colour": colours}), [{"best": "1", "liked": ["1"]}])

    archive = export()

    assert picked(rows_in(archive), "best", "liked", "liked_1", "liked_2") == [
        ("2", "2", "0", "1"),
        ("1", "1", "1", "0"),
    ]
    assert ("best", "2", "Red", "1, 2") in picked(
        rows_in(archive, "codebook"), "column", "code", "code_label", "versions"
    )
    assert picked(rows_in(export(labels=True)), "best", "liked") == [("Red", "Red"), ("Blue", "Blue")]
