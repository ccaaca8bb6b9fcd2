import io

import numpy as np
import pandas as pd
import pytest

import samplestats
from analysis.runs.next_steps import _as_variable
from analysis.runs.services import start_example, start_run


@pytest.fixture
def example(editor, team, run_jobs):
    def finished(name):
        run = start_example(team_id=team.pk, by=editor, method=samplestats.find_method(name))
        run_jobs()
        run.refresh_from_db()
        return run

    return finished


@pytest.mark.parametrize(
    ("name", "offered"),
    [
        ("describe", []),
        ("fit", [("expert", "bayes_fit"), ("notation", "simulate")]),
        ("elicit_prior", [("prior", "bayes_update"), ("prior", "simulate")]),
        ("bayes_update", [("next_prior", "bayes_update"), ("draws", "simulate")]),
    ],
)
def test_a_result_offers_editors_the_forms_that_take_it(example, pages_as, editor, viewer, name, offered):
    run = example(name)
    steps = pages_as(editor).get(run.get_absolute_url()).context["further"]

    assert [(step.source, step.method.name) for step in steps] == offered
    assert "Take it further" not in pages_as(viewer).get(run.get_absolute_url()).text
    for source, method in offered:
        assert "Filled in from" in pages_as(editor).get(f"/analyses/new/{method}/?like={run.pk}&use={source}").text
    assert pages_as(editor).get(f"/analyses/new/describe/?like={run.pk}&use=notation").status_code == 404


def test_a_posteriors_draws_become_one_data_set_to_simulate(example, pages_as, editor, viewer, stranger, run_jobs):
    run = example("bayes_fit")
    url = f"/analyses/{run.pk}/next/draws/simulate/"
    first, again = (pages_as(editor).post(url, follow=True).context for _ in range(2))
    step, dataset = first["step"], first["dataset"]
    simulation = start_run(
        team_id=run.team_id, by=editor, method=step.method, params=step.params, dataset_id=dataset.pk
    )
    run_jobs()
    simulation.refresh_from_db()
    drawn = run.result().tables["draws"]["prediction"]

    assert url in pages_as(editor).get(run.get_absolute_url()).text
    assert again["dataset"] == dataset
    assert simulation.result().values["mean"] == pytest.approx(drawn.mean(), abs=0.02 * drawn.std())
    assert [pages_as(user).post(url).status_code for user in (viewer, stranger)] == [403, 404]


def test_a_fit_to_yearly_lows_is_simulated_with_their_own_sign():
    lows = 50 - np.random.default_rng(0).gumbel(0, 3, 400)
    fitted = samplestats.extremes(data=pd.DataFrame({"low": lows}), column="low", minima=True)
    [step] = _as_variable(fitted)

    assert step.method.function(**step.params, seed=1).values["mean"] == pytest.approx(lows.mean(), abs=0.3)


def test_one_click_gives_a_fits_intervals_and_both_share_a_workbook(editor, team, dataset, pages_as, api_as, run_jobs):
    pages, api, params = pages_as(editor), api_as(editor), {"column": "hours", "distributions": ["gamma"]}
    fit = samplestats.find_method("fit")
    first = start_run(team_id=team.pk, by=editor, method=fit, params=params | {"resamples": 0}, dataset_id=dataset.pk)
    run_jobs()
    second = pages.post(f"/analyses/{first.pk}/next/intervals/fit/", follow=True).context["run"]
    together = {"kind": "analysis", "id": first.pk, "along": [second.pk], "format": "xlsx"}
    assert "finished analyses of the same data set" in api.post("/api/v1/reports/", together, "json").text
    run_jobs()
    export = api.post("/api/v1/reports/", together, "json").json()["id"]
    run_jobs()

    sheets = pd.read_excel(io.BytesIO(pages.get(f"/exports/{export}/file/").getvalue()), None, engine="openpyxl")
    assert (len(sheets["1 The best fit"]), len(sheets["2 The best fit"])) == (2, 5)
    assert "2 Quantiles" in sheets
