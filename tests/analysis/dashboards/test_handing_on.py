"""Links and reports: what they hold, and what they must never hold."""

import io
import json
import re
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
from django.test import Client
from django.urls import reverse

from samplewise.documents.models import Export
from samplewise.jobs.models import Job
from tests.programs import program
from tests.surveys.samples import DESIGN, file_of, poll

READING, VILLAGE = 7391, "Ouagadougou"
MARKUP = '=1+1 #panic("x") *b* <i> \\ $'


def text_of(file):
    if file.startswith(b"%PDF"):
        done = subprocess.run([program("pdftotext"), "-layout", "-", "-"], input=file, capture_output=True, check=True)
        return " ".join(done.stdout.decode().split())
    cells = [cell for sheet in openpyxl.load_workbook(io.BytesIO(file)) for row in sheet for cell in row]
    assert "f" not in {cell.data_type for cell in cells}
    return " ".join(str(cell.value) for cell in cells)


def planted_in(text):
    """The one reading, with or without a separator, and the village of three respondents."""
    return set(re.findall(rf"(?<![\w.])7,?391(?!\w)|{VILLAGE}", text))


@pytest.fixture
def report(run_jobs):
    def fetch(api, kind, pk, format, **options):
        queued = api.post(
            "/api/v1/reports/", {"kind": kind, "id": pk, "format": format, **options}, format="json"
        ).json()
        run_jobs()
        assert api.get(f"/api/v1/jobs/{queued['job']}/").json()["error"] is None
        return api.get(f"/api/v1/exports/{queued['id']}/").getvalue()

    return fetch


@pytest.fixture
def chart(plant):
    """Ten readings, of which the last five average (4 * 10 + 7391) / 5 = 1486.2."""
    file = file_of(pd.DataFrame({"bore": [9, 11, 9, 11, 10, 10, 10, READING, 10, 10]}))
    params = json.dumps({"chart": "individuals", "column": "bore", "baseline": 5})
    made = plant.api.post(
        "/api/v1/studies/", {"name": MARKUP, "method": "control_chart", "file": file, "params": params}
    )
    plant.run_jobs()
    return made.json()["id"]


@pytest.fixture
def villages(bring):
    bring(poll(years=[2020]).assign(place=np.repeat(["city", "town", "coast", VILLAGE], [120, 80, 37, 3])), **DESIGN)


@pytest.mark.usefixtures("villages")
def test_viewers_and_link_holders_are_served_no_single_reading_and_no_small_cell(
    plant, survey, chart, board, pin, report, editor, viewer, api_as, pages_as
):
    responses = plant.call("datasets/of-survey/", {"survey": survey})["id"]
    plant.run_jobs()
    analyses = [
        plant.call("analyses/", {"method": method, "dataset": responses, "params": params})["id"]
        for method, params in [
            ("survey_estimate", {"column": "age", "statistic": "mean", "by": ["sex"]}),
            ("survey_estimate", {"column": "age", "statistic": "mean", "by": ["place"]}),
            ("survey_regression", {"formula": "age ~ sex + place"}),
        ]
    ]
    plant.run_jobs()
    tiles = [
        pin("study", study=chart, chart="points")(),
        pin("trend", survey=survey, question="place")(),
        pin("trend", survey=survey, question="trust", by="place")(),
        pin("trend", survey=survey, question="trust", where=[f"place:{VILLAGE}"])(),
        *(pin("analysis", analysis=each)() for each in analyses),
    ]
    assert [row["mean"] for row in tiles[0]["result"]["tables"]["stretches"]] == [1486.2, 10]
    assert ["only editors see it" in tile["result"]["summary"] for tile in tiles[-3:]] == [False, True, True]
    assert planted_in(pages_as(editor).get(f"/dashboards/pins/{tiles[0]['id']}/").text)
    assert planted_in(json.dumps(plant.get(f"surveys/{survey}/trend/?question=place")))
    assert planted_in(text_of(report(plant.api, "study", chart, "xlsx")))

    api, pages, holder = api_as(viewer), pages_as(viewer), Client()
    link = plant.call(f"dashboards/{board}/links/", {"name": "Client"})["url"]
    served = [pages.get(f"/dashboards/{board}/").text, holder.get(link).text]
    for pk in (tile["id"] for tile in tiles):
        served += [pages.get(f"/dashboards/pins/{pk}/").text, api.get(f"/api/v1/pins/{pk}/").content.decode()]
        served += [client.get(f"{link}pins/{pk}/").text for client in (holder, pages_as(editor))]
    served += [text_of(report(api, "study", chart, "xlsx")), text_of(report(api, "dashboard", board, "xlsx"))]
    for format in ("xlsx", "pdf"):
        assert holder.get(f"{link}report.{format}")["Refresh"] == "1"
        plant.run_jobs()
        served.append(text_of(holder.get(f"{link}report.{format}?download").getvalue()))
        assert [
            words for words in (MARKUP, "city", "Korn–Graubard", "1486.2") if words not in served[-1].replace(",", "")
        ] == []

    assert [text for text in served if planted_in(text)] == []


def test_a_scorecard_downloads_for_its_own_team_without_a_pin(plant, team, viewer, stranger, pages_as, api_as):
    plan = plant.plan()
    plant.log(plant.lot(plan, supplier="Alder"), 0, 0, 0)
    plant.log(plant.lot(plan, supplier="Birch"), 1, 1)
    plant.run_jobs()
    [birch] = [each["id"] for each in plant.get("suppliers/")["results"] if each["name"] == "Birch"]
    page = pages_as(viewer).get(reverse("scorecards:supplier", args=[birch])).text
    form = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.partition(reverse("reports:new"))[2]))
    pages_as(viewer).post(reverse("reports:new"), form | {"format": "xlsx"})
    plant.run_jobs()

    with Export.objects.get().file.open("rb") as file:
        text = text_of(file.read())
    assert ("Birch" in text, "Alder" in text, "Lots decided 1 " in text) == (True, False, True)
    asked = {"kind": "scorecard", "id": team.pk}
    assert api_as(stranger).post("/api/v1/reports/", asked, "json").status_code == 404
    theirs = asked | {"id": stranger.memberships.get().team_id, "supplier": birch}
    assert api_as(stranger).post("/api/v1/reports/", theirs, "json").json()["field"] == "supplier"


@pytest.mark.usefixtures("villages")
def test_a_link_shows_its_own_tiles_for_its_own_period_until_it_is_revoked(plant, survey, board, pin):
    own = pin("trend", survey=survey, question="trust")()["id"]
    other = plant.call("dashboards/", {"name": "Private"})["id"]
    private = plant.call(f"dashboards/{other}/pins/", {"kind": "scorecard"})["id"]
    made, holder = plant.call(f"dashboards/{board}/links/", {"name": "Client", "period": "2019"}), Client()
    link = made["url"]

    assert len(link.split("/")[-2]) * 6 >= 128
    assert "No wave was held in 2019" in holder.get(f"{link}pins/{own}/?period=all&by=sex").text
    assert holder.get(f"{link}pins/{private}/").status_code == 404
    for _ in range(3):
        assert "no-store" in holder.get(f"{link}report.xlsx")["Cache-Control"]
    assert Job.objects.filter(kind="reports.open").count() == 1
    plant.run_jobs()
    plant.call(f"pins/{own}/", {"title": "Changed"}, method="patch")
    assert "is being made" in holder.get(f"{link}report.xlsx?download").text

    plant.call(f"dashboard-links/{made['id']}/", method="delete")
    assert {holder.get(link + rest).status_code for rest in ("", f"pins/{own}/", "report.xlsx?download")} == {404}


@pytest.mark.usefixtures("villages")
def test_a_waves_report_states_its_design_and_withholds_small_cells_from_whoever_asks(plant, survey, report):
    [wave] = plant.get(f"surveys/{survey}/waves/")["results"]
    data = poll(years=[2020])
    trusting = np.average(data["trust"] == "yes", weights=data["weight"])
    text = text_of(report(plant.api, "wave", wave["id"], "pdf"))

    assert re.search(rf"yes {trusting:.1%} \d+\.\d to \d+\.\d", text)
    for words in ("24 clusters in 4 strata", "has a design weight", "Response rate Not known", "Taylor"):
        assert words in text
    assert not planted_in(text + text_of(report(plant.api, "wave", wave["id"], "xlsx")))


def test_a_link_gives_away_neither_the_largest_uploaded_value_nor_a_group_of_one(
    plant, run, board, pin, editor, pages_as
):
    """The last delivery took 4,321 hours, and is the only one from its depot."""
    tile = pin("analysis", analysis=run.pk)()
    link = plant.call(f"dashboards/{board}/links/", {"name": "Client"})["url"]
    served = [json.dumps(tile), Client().get(f"{link}pins/{tile['id']}/").text]

    pinning = pages_as(editor).get(f"/dashboards/pin/?team={run.team_id}&kind=scorecard").text
    assert re.search(r"Choose….*Board \(shared by link\)", pinning, re.DOTALL)
    assert re.search("4,?321", pages_as(editor).get(run.get_absolute_url()).text)
    assert (tile["result"]["values"]["n"], list(tile["charts"])) == (8, ["histogram"])
    assert [text for text in served if re.search(r"(?<![\w.])4,?321(?!\w)|West", text)] == []


def test_a_viewer_fetches_only_their_own_reports_and_no_row_level_chart(plant, run, report, viewer, collector, api_as):
    asked, api = {"kind": "analysis", "id": run.pk}, api_as(viewer)
    editors = plant.call("reports/", asked | {"format": "xlsx"})
    plots = api.post("/api/v1/reports/", asked | {"format": "svg", "chart": "box_plot"}, format="json").json()

    assert report(api, "analysis", run.pk, "png").startswith(b"\x89PNG")
    assert api.get(f"/api/v1/jobs/{plots['job']}/").json()["error"].startswith("chart must be one of")
    assert {
        api.get(f"/api/v1/{path}/").status_code for path in (f"exports/{editors['id']}", f"jobs/{editors['job']}")
    } == {403}
    assert api_as(collector).post("/api/v1/reports/", asked, format="json").status_code == 403
