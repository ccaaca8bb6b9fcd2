from uuid import uuid4

import numpy as np
import pytest

from analysis.datasets.models import Dataset
from analysis.runs.models import Run
from analysis.runs.small_cells import why_withheld
from surveys.interviews.models import Response
from surveys.questionnaire.models import Survey
from tests.qc.inspecting import Plant
from tests.surveys.household import INTERVIEWS, new_wave, xlsform
from tests.surveys.samples import DESIGN, poll
from tests.traces import MARKER


def figures(rows):
    return np.array([[row[name] for name in ("estimate", "se", "lower", "upper")] for row in rows])


def same(run, table, expected):
    return figures(run["result"]["tables"][table]) == pytest.approx(figures(expected))


@pytest.mark.parametrize("carry_over", ["none", "clusters"])
def test_a_view_of_raked_waves_gives_the_trends_figures(bench, api, survey, bring, trend, waves, carry_over):
    bring(poll(years=[2020, 2021], n=96).iloc[:-30], **DESIGN, carry_over=carry_over)
    targets = {"targets": {"sex": {"F": 0.6, "M": 0.4}}, "bounds": [0.3, 3], "all_waves": True}
    assert api.put(f"/api/v1/waves/{waves()['2021']}/weighting/", targets, format="json").status_code == 200
    dataset, expected = bench.made("datasets/of-survey", survey=survey), trend("trust")

    assert same(bench.run(dataset, "survey_estimate", column="trust"), "estimates", expected["estimates"])
    assert same(bench.run(dataset, "survey_change", column="trust", waves=[2020, 2021]), "changes", expected["changes"])
    # A filter makes a domain: the others stay in the design, and nobody is raked again.
    bench.step(dataset, "filter", formula='sex = "F"')
    women = [row for row in trend("trust", by="sex")["estimates"] if "F" in row.values()]
    assert same(bench.run(dataset, "survey_estimate", column="trust"), "estimates", women)


def test_a_view_of_a_repeat_has_its_rows_and_takes_each_response_as_a_cluster(bench, api, survey):
    new_wave(api, survey, "Spring", xlsform(), INTERVIEWS)
    assert "member" in bench.post("datasets/of-survey", survey=survey, repeat="members").text
    dataset = bench.made("datasets/of-survey", survey=survey, repeat="member")
    column = bench.get(f"datasets/{dataset}")["columns"][3]["name"]

    def mean():
        [row] = bench.run(dataset, "survey_estimate", column=column, statistic="mean")["result"]["tables"]["estimates"]
        return row["estimate"], row["se"]

    # One household has members of 9 and 70 and the other of 2, so their residuals sum to 25 and -25.
    assert mean() == pytest.approx((27, 50 / 3))
    Survey.objects.update(smallest_cell=3)
    assert "fewer than 3 respondents" in why_withheld(Run.objects.get())
    bench.step(dataset, "filter", formula=f"{column} < 18")
    assert mean() == pytest.approx((5.5, 3.5))


def test_a_method_without_weights_refuses_unless_told_and_then_says_so(bench, survey, bring, pages_as, editor):
    bring(poll(years=[2020], n=48), **DESIGN)
    dataset, pages = bench.made("datasets/of-survey", survey=survey), pages_as(editor)
    form = f"/analyses/new/describe/?dataset={dataset}"

    refusal = bench.post("analyses", method="describe", dataset=dataset, params={"column": "age"})
    assert (refusal.status_code, "survey_estimate" in refusal.text) == (400, True)
    assert f"/analyses/new/survey_estimate/?dataset={dataset}" in pages.get(form).text
    assert "unweighted" in pages.post(form, {"column": "age"}).context["form"].errors
    assert pages.post(form, {"column": "age", "unweighted": "on"}).status_code == 302
    assert "analysed unweighted" in bench.run(dataset, "describe", True, column="age")["result"]["notes"][0]
    pages.post(form.replace("describe", "survey_estimate"), {"column": "age", "statistic": "mean"})
    params, names = Run.objects.latest("pk").params, bench.get(f"datasets/{dataset}")["design"]
    assert [params[name] for name in ("weights", "strata", "clusters")] == [
        names["weight"],
        [names["stratum"]],
        [names["unit"]],
    ]
    bench.step(dataset, "counts", column="received_at", period="day")
    assert "not weighted" in bench.run(dataset, "plot_columns", x="period", y="count")["result"]["notes"][0]


def test_a_view_follows_its_wave_on_request_and_keeps_dont_know_out_of_means(bench, survey, wave):
    def respond(**answers):
        assert (
            bench.post(f"waves/{wave}/responses", key=str(uuid4()), answers={"trust": "yes", **answers}).status_code
            == 201
        )

    for rating in "138":
        respond(rating=rating, news=["tv"], moved="2020-01-31")
    dataset = bench.made("datasets/of-survey", survey=survey, waves=[wave])
    first = bench.run(dataset, "describe", column="rating")
    shares = bench.run(dataset, "survey_estimate", column="rating")["result"]["tables"]["estimates"]
    assert not bench.get(f"datasets/{dataset}")["outdated"]
    respond(rating="3")
    assert bench.get(f"datasets/{dataset}")["outdated"]
    bench.made(f"datasets/{dataset}/refresh")

    now = bench.get(f"datasets/{dataset}")
    assert (now["outdated"], now["rows"], len(Run.objects.get(pk=first["id"]).data())) == (False, 4, 3)
    assert first["result"]["values"]["mean"] == 2
    assert [row["level"] for row in shares] == ["Badly", "Well", "Don't know"]


def test_erasure_takes_exactly_one_person_from_a_view_its_steps_and_frozen_inputs(places, bench, survey, bring):
    data = poll(years=[2020, 2021], n=24).assign(
        job="clerk", email=lambda rows: rows["person"].astype(str) + "@example.org"
    )
    data["job"] = data["job"].mask(data["person"] == 3, MARKER)
    bring(data, wave="year", respondent="person", carry_over="respondents")
    dataset = bench.made("datasets/of-survey", survey=survey)
    plain = bench.run(dataset, "survey_estimate", column="job")["id"]
    bench.step(dataset, "derive", name="copy", formula="job")
    bench.made(f"datasets/{dataset}/refresh")
    derived = bench.run(dataset, "survey_estimate", column="copy")["id"]
    bench.step(dataset, "counts", column="received_at", period="day")
    counted = bench.run(dataset, "plot_columns", x="period", y="count")["id"]
    theirs = Response.objects.filter(case__code="3")
    others = set(Response.objects.exclude(pk__in=theirs).values_list("pk", flat=True))
    assert {"datasets", "results"} <= places()

    assert bench.done(bench.post(f"responses/{theirs[0].pk}/erase")) is None

    runs = Run.objects.in_bulk()
    assert places() == set()
    assert set(runs[plain].data()["response_id"]) == set(runs[derived].data()["response_id"]) == others
    assert runs[counted].data()["count"].sum() == Dataset.objects.get().table().frame["count"].sum() == 46
    assert all(run.erased_at and run.job.done for run in runs.values())
    assert not {"email", "case_code"} & set(runs[plain].data())


def test_items_come_with_their_measurements_and_lots_with_their_verdicts(bench, api, run_jobs, pages_as, editor):
    plant = Plant(api, run_jobs)
    part = plant.part({"name": "Bore", "kind": "measurement", "unit": "mm", "lower": 9, "upper": 11})
    lot = plant.lot(plan := plant.plan())
    plant.log(lot, {"observations": {"Bore": 10.5}}, {"observations": {"Bore": 12}})
    plant.log(plant.lot(plan, part="Pipe"), 0)
    items, lots = bench.made("datasets/of-inspections", rows="items", part=part), bench.made("datasets/of-inspections")

    assert Dataset.objects.get(pk=items).table().frame[["Bore (mm)", "defective"]].to_numpy().tolist() == [
        [10.5, False],
        [12, True],
    ]
    assert bench.get(f"datasets/{lots}")["rows"] == 2
    assert bench.post("datasets/of-inspections", last="2001-01-01").status_code == 400
    plant.log(lot, {"observations": {"Bore": 13}})
    assert "has moved on" in pages_as(editor).get(f"/datasets/{lots}/").text
    bench.made(f"datasets/{lots}/refresh")
    assert "Rejected" in bench.get(f"datasets/{lots}")["first_rows"][0]


def test_only_a_teams_editors_reach_views_and_steps(bench, survey, viewer, collector, stranger, pages_as, api_as):
    dataset = "datasets/" + str(bench.made("datasets/pasted", cells="x\n1"))
    changes = [f"{dataset}/refresh/", f"{dataset}/steps/a/remove/", f"{dataset}/plot/", f"{dataset}/steps/new/menu/"]
    for user, status in ((viewer, 403), (collector, 403), (stranger, 404)):
        pages, calls = pages_as(user), api_as(user)
        replies = [pages.post(f"/{path}") for path in (*changes, f"datasets/of-survey/{survey}/")]
        replies += [calls.post(f"/api/v1/{dataset}/{path}/") for path in ("refresh", "steps")]
        replies += [
            calls.delete(f"/api/v1/{dataset}/steps/a/"),
            calls.post("/api/v1/datasets/of-survey/", {"survey": survey}, "json"),
        ]
        for path in ("datasets/pasted/", "datasets/of-inspections/") if status == 403 else ():
            replies += [pages.get(f"/{path}"), calls.post(f"/api/v1/{path}")]
        assert {reply.status_code for reply in replies} == {status}


def test_a_small_group_is_withheld_from_viewers_however_a_method_comes_to_it(bench, survey, bring, api_as, viewer):
    data = poll(years=[2020], n=48)
    bring(data.assign(mayor=[1] + [0] * 47, owner=[0, 1] * 24, place=["isle"] + ["city"] * 47), wave="year")
    dataset = bench.made("datasets/of-survey", survey=survey)
    runs = [
        bench.run(dataset, "regression", formula="age ~ owner"),
        bench.run(dataset, "regression", formula="age ~ mayor"),
        bench.run(dataset, "survey_weights", targets={"place": {"isle": 0.1, "city": 0.9}}),
    ]
    seen = [api_as(viewer).get(f"/api/v1/analyses/{run['id']}/").json()["result"] for run in runs]
    assert ["only editors see it" in each["summary"] for each in seen] == [False, True, True]
