import numpy as np
import pandas as pd
import pytest

from analysis.dashboards.sources.analyses import exhibit
from analysis.datasets.services import add_step, frame_dataset
from analysis.runs.models import Run
from qc.trends.scorecards.periods import Period
from tests.browsing import inputs_of
from tests.surveys.samples import DESIGN, poll


@pytest.fixture
def data(editor, team):
    """Each unit has its own level. `a` and `b` lack one value each, in different rows."""
    rng = np.random.default_rng(4)
    x, a, b = rng.normal(size=(3, 60))
    unit = np.arange(60) % 10
    y = x + 2 * rng.normal(size=10)[unit] + rng.normal(size=60)
    a[0] = b[1] = np.nan
    frame = pd.DataFrame({"y": y, "x": x, "a": a, "b": b, "the unit": [f"u{each}" for each in unit]})
    return frame, frame_dataset(team_id=team.pk, by=editor, name="Trial", frame=frame).pk


def compared(bench, first, *others):
    return bench.client.get(f"/api/v1/analyses/{first}/comparison/", {"with": others})


def test_models_are_ranked_only_on_the_same_rows_and_outcome(bench, data, pages_as, editor, viewer, stranger):
    frame, dataset = data
    formulas = ["y ~ 1", "y ~ x", "y ~ a", "y ~ b", "y ~ a + x", "x ~ 1"]
    null, slope, a, b, both, other = (bench.run(dataset, "regression", formula=each)["id"] for each in formulas)
    found = compared(bench, slope, null).json()

    assert found["summary"] == "They differ in their settings (“Model”). They have the same data and library version."
    assert found["differences"] == [{"part": "settings", "label": "Model", "values": ["y ~ 1", "y ~ x"]}]
    # One more parameter costs 2, and gains -n log(1 - r²).
    gain = -60 * np.log(1 - frame["y"].corr(frame["x"]) ** 2) - 2
    ranks = [(row["formula"], row["parameters"], row["delta_aic"]) for row in found["ranking"]["tables"]["models"]]
    assert ranks == [("y ~ x", 3, 0), ("y ~ 1", 2, pytest.approx(gain))]
    (line,) = (line for block in found["figures"] for line in block["lines"] if line["label"] == "x")
    assert line["figures"][0] is None
    assert line["figures"][1]["estimate"] == pytest.approx(np.polyfit(frame["x"], frame["y"], 1)[0])
    assert compared(bench, a, both).json()["ranking"]["values"]["n"] == 59
    assert "different rows" in compared(bench, a, b).json()["not_ranked"]
    assert "different outcomes" in compared(bench, null, other).json()["not_ranked"]
    assert [compared(bench, a, *others).status_code for others in ([a], ["x"], [10**6])] == [400, 400, 404]
    for path in (f"/analyses/{a}/compare/", f"/analyses/{a}/compare/?with={b}", f"/analyses/{a}/compare/?with={both}"):
        assert [pages_as(user).get(path).status_code for user in (editor, viewer, stranger)] == [200, 403, 404]


def test_a_comparison_names_the_formula_of_a_step(bench, data, editor, run_jobs):
    dataset = data[1]
    before = bench.run(dataset, "describe", column="y")["id"]
    add_step(dataset_id=dataset, by=editor, step={"kind": "filter", "formula": "x > -9"})
    run_jobs()
    after = bench.run(dataset, "describe", column="y")["id"]

    (difference,) = compared(bench, before, after).json()["differences"]
    assert difference["values"] == ["", "Keep the rows where x > -9"]


def test_each_next_step_opens_a_form_that_runs_as_it_is(bench, data, pages_as, editor, run_jobs):
    pages = pages_as(editor)

    def follow(run, source):
        page = pages.get(f"/analyses/{run}/")
        (step,) = (each for each in page.context["remedies"] + page.context["further"] if each.source == source)
        form = f"/analyses/new/{step.method.name}/?like={run}&use={source}&dataset={data[1]}"
        assert form in page.text
        assert pages.post(form, inputs_of(pages.get(form).text)).status_code == 302
        run_jobs()
        made = Run.objects.latest("pk")
        assert made.job.error is None
        return made

    plain = bench.run(data[1], "regression", formula="y ~ x + a")["id"]
    refused = bench.post("analyses", method="regression", dataset=data[1], params={"formula": "y ~ s(x)"}).data["id"]
    run_jobs()

    assert follow(plain, "mixed_model").params["formula"] == "y ~ x + a + (1 | `the unit`)"
    assert follow(plain, "blanks").result().values["n"] == 60
    assert follow(follow(plain, "rivals").pk, "best").params["formula"] == "y ~ x + a"
    assert follow(refused, "additive_model").params["formula"] == "y ~ s(x)"


def test_a_pin_follows_a_run_on_the_latest_data_into_a_second_wave(bench, survey, bring, team, pages_as, editor):
    bring(poll(years=[2020], n=48), **DESIGN)
    first = bench.run(bench.made("datasets/of-survey", survey=survey), "survey_estimate", column="trust")["id"]
    bring(poll(years=[2021], n=48), **DESIGN)
    assert "Its data have changed" in pages_as(editor).get(f"/analyses/{first}/").text

    latest, again = bench.made(f"analyses/{first}/latest"), bench.made(f"analyses/{first}/repeat")

    assert [Run.objects.get(pk=each).rows() for each in (first, latest, again)] == [48, 96, 48]
    assert exhibit(team.pk, {"analysis": first}, Period.named("all")).page == f"/analyses/{latest}/"
    assert {"part": "input", "label": "Rows", "values": ["48", "96"]} in compared(bench, first, latest).data[
        "differences"
    ]
    assert compared(bench, first, again).data["summary"].endswith("Their figures are the same.")


def test_a_viewer_learns_nothing_of_a_result_on_a_small_cell(bench, survey, bring, viewer, pages_as, api_as):
    bring(poll(years=[2020], n=48), **DESIGN)
    run = bench.run(bench.made("datasets/of-survey", survey=survey), "survey_estimate", column="trust", by=["age"])
    figure = run["summary"].split("runs from ")[1][:5]

    assert api_as(viewer).get(f"/api/v1/analyses/{run['id']}/").data["result"]["tables"] == {}
    for path in ("analyses/", f"analyses/{run['id']}/"):
        assert "runs from" not in pages_as(viewer).get(f"/{path}").text + api_as(viewer).get(f"/api/v1/{path}").text
    assert not pages_as(viewer).get("/analyses/", {"q": figure}).context["page"]


def test_a_page_reads_only_the_top_of_a_long_table_and_downloads_have_it_all(bench, editor, team, pages_as):
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(750, 2)), columns=["a", "b"])
    run = bench.run(frame_dataset(team_id=team.pk, by=editor, name="Long", frame=frame).pk, "pca", columns=["a", "b"])
    page = pages_as(editor).get(f"/analyses/{run['id']}/")
    whole = pages_as(editor).get(f"/analyses/{run['id']}/?table=scores")

    assert (len(page.context["result"].tables["scores"]), "of 1,500 rows" in page.text) == (1_000, True)
    assert len(run["result"]["tables"]["scores"]) == len(whole.getvalue().splitlines()) - 1 == 1_500


def test_a_question_finds_its_methods_and_a_form_offers_what_suits(data, pages_as, editor):
    pages = pages_as(editor)
    found = pages.get("/methods/", {"q": "How many do I need?"}).context["common"]
    groups = pages.get(f"/analyses/new/compare_groups/?dataset={data[1]}").context["form"].fields["by"]

    assert [method.name for answers in found.values() for method, *_ in answers][:2] == ["sample_size", "power"]
    assert list(groups.control.options) == ["the unit"]
    assert 'data-insert="`the unit`"' in pages.get(f"/analyses/new/regression/?dataset={data[1]}").text
