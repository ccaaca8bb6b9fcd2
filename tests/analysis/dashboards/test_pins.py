import json
import re
from datetime import timedelta

import pandas as pd
import pytest
from django.core.files.storage import default_storage
from django.db.models import F

from analysis.dashboards.models import Dashboard
from analysis.runs.models import Run
from samplewise.jobs.models import Job
from samplewise.jobs.routines import run_routines
from samplewise.tables import Table
from tests.surveys.samples import file_of


def party_wave(counts):
    """Parties are coded from 1 in the order given. Everyone in Red says yes, and one in four of the others."""
    parties = [(code, name) for code, (name, count) in enumerate(counts.items(), 1) for _ in range(count)]
    rows = [(code, "yes" if name == "Red" or at % 4 == 0 else "no") for at, (code, name) in enumerate(parties)]
    table = Table(pd.DataFrame(rows, columns=["party", "agree"]), value_labels={"party": dict(enumerate(counts, 1))})
    return table.to_parquet()


def test_a_trend_takes_in_new_waves_keeps_its_filter_through_a_recoding_and_obeys_the_period(
    survey, bring, pin, editor, pages_as
):
    def shares(tile):
        return {row["wave"]: row["estimate"] for row in tile["result"]["tables"]["estimates"] if row["answer"] == "yes"}

    bring(party_wave({"Red": 60, "Blue": 80}), "poll.parquet", wave_name="2020")
    tile = pin("trend", survey=survey, question="agree", where=["party:2"])
    bring(party_wave({"Blue": 120, "Red": 60}), "poll.parquet", wave_name="2021")
    jobs = Job.objects.count()

    assert shares(tile()) == pytest.approx({"2020": 0.25, "2021": 0.25})
    assert tile()["about"] == "Poll · only party: Blue · n = 120 in 2021"
    assert list(shares(tile("2020"))) == ["2020"]
    assert tile("2019")["result"]["summary"] == "No wave was held in 2019."
    assert Job.objects.count() == jobs
    pages = pages_as(editor)
    evidence = re.search(r'href="(/surveys/[^"]*)"', pages.get(f"/dashboards/pins/{tile()['id']}/").text)[1]
    assert "“Blue” (party)" in pages.get(evidence.replace("&amp;", "&")).text


def test_a_scorecard_takes_in_new_lots(plant, pin):
    plan = plant.plan()
    plant.log(plant.lot(plan), 0, 0, 0)
    plant.run_jobs()
    tile = pin("scorecard", supplier=plant.get("suppliers/")["results"][0]["id"])
    plant.log(plant.lot(plan), 1, 1)
    plant.log(plant.lot(plan, supplier="Another"), 1, 1)
    plant.run_jobs()

    assert [tile()["result"]["values"][name] for name in ("lots", "accepted", "rate")] == [2, 1, 0.5]
    assert tile("2019")["result"]["summary"] == "No lot was decided in 2019."


def test_the_period_narrows_a_chart_with_dates_and_a_tile_that_it_cannot_narrow_says_so(plant, pin, editor, pages_as):
    def pinned(data, **params):
        body = {"name": "Bores", "method": "control_chart", "file": file_of(data), "params": json.dumps(params)}
        study = plant.api.post("/api/v1/studies/", body).json()["id"]
        plant.run_jobs()
        return pin("study", study=study)

    # Seven points in March and eight in April, the last far out. One row is blank, and a day is written only once.
    days = ["2020-03-30", *[None] * 7, "2020-04-01", *[None] * 7]
    data = pd.DataFrame({"day": days, "bore": [9, 11, 9, None, 11, 10, 9, 11, *[10] * 7, 60], "gauge": "A"})
    single = pinned(data, chart="individuals", column="bore", baseline=7)
    march, april = (single(month)["result"] for month in ("2020-03", "2020-04"))

    assert march["summary"] == "The process shows no sign of change in 7 points."
    assert "beyond the limits at point 15" in april["summary"]
    assert [each["values"]["n_beyond"] for each in (march, april)] == [0, 1]
    assert march["values"]["center"] == april["values"]["center"] == 10
    assert [(row["last_point"], row["mean"]) for row in april["tables"]["stretches"]] == [(15, 20), (10, 10)]
    assert list(april["tables"]) == ["stretches"]
    reach, latest = 3 * april["values"]["sigma"] / 5**0.5, april["tables"]["stretches"][0]
    assert (latest["lower"], latest["upper"]) == pytest.approx((10 - reach, 10 + reach))
    assert single("2019")["result"]["summary"] == "The chart has no point in 2019."
    drawn = pages_as(editor).get(f"/dashboards/pins/{single()['id']}/?period=2020-04").text
    assert set(map(int, re.findall(r'"point": ?(\d+)', drawn))) == set(range(8, 16))

    by_day = pinned(data.assign(day=data["day"].ffill()), chart="cusum", column="bore", subgroup="day")
    assert by_day("2020-03")["result"]["summary"].endswith("in 1 point.")
    undated = pinned(data[["bore", "gauge"]], chart="individuals", column="bore")
    assert [tile(period)["unfiltered"] for tile, period in [(single, "3"), (undated, "all")]] == [None, None]
    assert "Not narrowed" in pages_as(editor).get(f"/dashboards/pins/{undated()['id']}/?period=3").text


def test_an_analysis_follows_its_repeats_and_says_when_it_is_broken_or_gone(plant, run, describe, pin):
    tile = pin("analysis", analysis=run.pk)
    describe()
    repeat = plant.call(f"analyses/{run.pk}/repeat/")["id"]
    before = tile()["result"]
    plant.run_jobs()
    default_storage.delete(run.result_file.name)
    assert tile()["result"] == before
    assert "for all periods" in tile("3")["about"]

    plant.call(f"analyses/{repeat}/", method="delete")
    assert tile()["problem"].startswith("This could not be worked out.")
    plant.call(f"analyses/{run.pk}/", method="delete")
    assert (tile()["problem"], tile()["result"]) == ("The analysis behind this has been deleted.", None)


def test_a_pinned_analysis_of_a_survey_takes_in_new_waves_by_itself_once_a_day(plant, survey, bring, pin):
    def rows_after_a_sweep():
        run_routines()
        run_routines()
        plant.run_jobs()
        return tile()["result"]["values"]["n"], Run.objects.count()

    bring(party_wave({"Red": 60, "Blue": 80}), "poll.parquet", wave_name="2020")
    view = plant.call("datasets/of-survey/", {"survey": survey})["id"]
    plant.run_jobs()
    run = plant.call("analyses/", {"method": "survey_estimate", "dataset": view, "params": {"column": "agree"}})["id"]
    plant.run_jobs()
    tile = pin("analysis", analysis=run)
    assert rows_after_a_sweep() == (140, 1)

    bring(party_wave({"Red": 50, "Blue": 50}), "poll.parquet", wave_name="2021")
    assert rows_after_a_sweep() == (240, 2)
    bring(party_wave({"Red": 30, "Blue": 30}), "poll.parquet", wave_name="2022")
    assert rows_after_a_sweep() == (240, 2)
    Run.objects.update(created_at=F("created_at") - timedelta(hours=25))
    assert rows_after_a_sweep() == (300, 3)
    assert Run.objects.get(pk=run).result().values["n"] == 140


def test_pins_are_made_once_and_arranged_from_pages(plant, run, team, editor, pages_as):
    pages, shown = pages_as(editor), {"width": "half"}
    pinning = f"/dashboards/pin/?team={team.pk}&kind="
    assert 'value="Describe a column: hours"' in pages.get(f"{pinning}analysis&analysis={run.pk}").text
    pages.post(f"{pinning}scorecard", shown | {"name": "Weekly", "title": "A"})
    board = Dashboard.objects.get()
    for listed, title in [("part", "B"), ("part", "Twice")]:
        pages.post(f"{pinning}scorecard&listed={listed}", shown | {"dashboard": board.pk, "title": title})
    refused = pages.post(f"{pinning}scorecard", shown | {"dashboard": "new", "name": "WEEKLY", "title": "D"})
    assert "is that of another dashboard" in refused.text
    plant.call(f"dashboards/{board.pk}/pins/", {"kind": "analysis", "analysis": run.pk, "title": "C"})
    first, middle, last = board.pins.all()

    arranging, typed = f"/dashboards/{board.pk}/arrange/", {"name": "Weekly", "period": "all"}
    for each, title in [(first, ""), (middle, "B"), (last, "<C>")]:
        typed |= {f"initial-{each.pk}-title": each.title, f"{each.pk}-title": title}
        typed |= {f"initial-{each.pk}-width": "half", f"{each.pk}-width": "full" if each == last else "half"}
    refused = pages.post(arranging, typed).text
    assert ("is required" in refused, 'value="&lt;C&gt;"' in refused) == (True, True)
    plant.call(f"pins/{middle.pk}/", {"title": "A colleague's"}, method="patch")
    pages.post(arranging, typed | {"do": f"{first.pk}-remove"})
    assert f'{last.pk}-down" autofocus' in pages.post(arranging, typed | {"do": f"{last.pk}-up"}, follow=True).text
    pins = plant.get(f"dashboards/{board.pk}/")["pins"]
    assert [(each["position"], each["title"], each["width"]) for each in pins] == [
        (1, "<C>", "full"),
        (2, "A colleague's", "half"),
    ]
    assert plant.call(f"pins/{last.pk}/", {"position": 99}, method="patch")["position"] == 2
    assert "&lt;C&gt;" in pages.get(board.get_absolute_url()).text
    assert pages.get(f"{board.get_absolute_url()}?period=soon").status_code == 400


def test_readers_read_editors_change_and_nobody_pins_another_teams_work(
    run, board, pin, viewer, collector, stranger, api_as, pages_as
):
    made = pin("analysis", analysis=run.pk)()["id"]
    reads = [f"dashboards/{board}/", f"pins/{made}/"]
    changes = [("patch", f"dashboards/{board}/"), ("delete", f"pins/{made}/"), ("get", f"dashboards/{board}/links/")]
    for user, reading, changing in [(viewer, 200, 403), (collector, 403, 403), (stranger, 404, 404)]:
        api, pages = api_as(user), pages_as(user)
        assert {api.get(f"/api/v1/{path}").status_code for path in reads} == {reading}
        assert {getattr(api, verb)(f"/api/v1/{path}").status_code for verb, path in changes} == {changing}
        assert {pages.get(f"/dashboards/{path}/").status_code for path in (board, f"pins/{made}")} == {reading}
        assert {pages.get(f"/dashboards/{board}/{path}/").status_code for path in ("share", "arrange")} == {changing}

    theirs = api.post("/api/v1/dashboards/", {"name": "Board"}, format="json").json()["id"]
    reply = api.post(f"/api/v1/dashboards/{theirs}/pins/", {"kind": "analysis", "analysis": run.pk}, format="json")
    assert (reply.status_code, reply.json()["field"]) == (400, "analysis")
