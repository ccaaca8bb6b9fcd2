import json
import runpy
import shlex
from uuid import uuid4

import pytest
from click.testing import CliRunner
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis.datasets.models import Dataset
from analysis.runs import job, services
from analysis.runs.models import Run
from samplewise.cli.main import main
from samplewise.jobs.running import carry_out, claim_job
from samplewise.uploads.services import read_again
from tests.browsing import inputs_of


@pytest.mark.parametrize(
    ("change", "field", "words"),
    [
        ({"method": "descrbe"}, "method", 'Did you mean "describe"?'),
        ({"params": {"column": "Hours"}}, "column", 'Did you mean "hours"?'),
        ({"params": {}}, "column", "is missing"),
        ({"params": {"column": "hours", "weights": "w"}}, "weights", "cannot be honoured"),
        ({"params": {"column": "hours", "progress": 1}}, "progress", "is not a parameter"),
        ({"params": {"column": "\ud800"}}, "params", "surrogate"),
        ({"dataset": None}, "dataset", "is missing"),
    ],
)
def test_bad_parameters_are_refused_before_anything_is_queued(dataset, editor, api_as, change, field, words):
    body = {"method": "describe", "params": {"column": "hours"}, "dataset": dataset.pk} | change
    reply = api_as(editor).post("/api/v1/analyses/", json.dumps(body), content_type="application/json")

    assert (reply.status_code, reply.data["field"]) == (400, field)
    assert words in reply.data["detail"]
    assert not Run.objects.exists()


def test_a_key_makes_a_repeat_harmless_though_a_seed_is_drawn(dataset, editor, api_as):
    body = {"method": "bootstrap", "dataset": dataset.pk, "key": str(uuid4())}
    first, again, other = (
        api_as(editor).post("/api/v1/analyses/", body | {"params": {"column": "hours", "statistic": each}}, "json")
        for each in ("mean", "mean", "sd")
    )

    assert (first.status_code, again.data, other.status_code) == (202, first.data, 409)
    assert isinstance(Run.objects.get().params["seed"], int)


def test_a_double_click_makes_one_run_and_a_changed_form_another(dataset, editor, pages_as):
    pages, form = pages_as(editor), f"/analyses/new/describe/?dataset={dataset.pk}"
    inputs = inputs_of(pages.get(form).text) | {"column": "hours"}

    first, again, changed = (pages.post(form, inputs | more).url for more in ({}, {}, {"by": "depot"}))

    assert first == again != changed


def test_a_run_keeps_its_table_when_the_file_is_read_differently(run, dataset, editor, describe, run_jobs):
    read_again(upload_id=dataset.upload_id, by=editor, options={"missing_values": ["4321"]})
    run_jobs()
    repeated, fresh = services.repeat_run(run_id=run.pk, by=editor), describe()
    run_jobs()

    assert Run.objects.get(pk=repeated.pk).result().values["max"] == 4321
    assert Run.objects.get(pk=fresh.pk).result().values["max"] == 7


def test_the_stated_call_and_command_give_the_same_result(run, editor, api_as, tmp_path, monkeypatch):
    stated = api_as(editor).get(f"/api/v1/analyses/{run.pk}/").json()
    monkeypatch.chdir(tmp_path)
    (tmp_path / f"analysis-{run.pk}.parquet").write_bytes(
        api_as(editor).get(f"/api/v1/analyses/{run.pk}/data/").getvalue()
    )
    (tmp_path / "call.py").write_text(stated["python"])

    printed = CliRunner().invoke(main, [*shlex.split(stated["command"])[1:], "--json"]).stdout

    assert json.loads(printed) == runpy.run_path("call.py")["result"].to_dict() == stated["result"]


def test_a_refusal_in_the_job_appears_beside_its_field(describe, run_jobs, editor, pages_as):
    run = describe(column="depot")
    run_jobs()

    page = pages_as(editor).get(run.get_absolute_url())

    assert page.context["form"].errors == {"column": ['Column "depot" must hold numbers, but row 1 has "East".']}
    assert inputs_of(page.text)["column"] == ["depot"]


def test_a_cancelled_run_stores_nothing(describe, editor, api_as):
    run = describe()
    claim = claim_job(run.job_id)
    api_as(editor).post(f"/api/v1/jobs/{run.job_id}/cancel/")
    carry_out(claim)

    reply = api_as(editor).get(f"/api/v1/analyses/{run.pk}/").data
    assert (reply["status"], reply["result"]) == ("cancelled", None)


def test_only_small_tables_go_on_the_short_queue(describe, monkeypatch):
    assert describe().job.queue == "short"
    monkeypatch.setattr(services, "QUICK_CELLS", 10)
    assert describe().job.queue == "long"


def test_a_run_that_proves_slow_moves_to_the_long_queue_and_finishes_there(describe, run_jobs, monkeypatch):
    monkeypatch.setattr(job, "SHORT_SECONDS", 0)
    run = describe()

    carry_out(claim_job(run.job_id))
    run.job.refresh_from_db()
    assert (run.job.status, run.job.queue) == ("queued", "long")

    run_jobs()
    assert Run.objects.get().result().values["n"] == 8


def test_an_example_runs_with_one_click_and_adds_its_data_once(editor, pages_as, run_jobs):
    pages = pages_as(editor)
    first, _ = (pages.post("/methods/describe/example/") for _ in range(2))
    run_jobs()

    assert pages.get(first.url).context["result"].values["n"] == 150
    assert "simulated" in pages.get(Dataset.objects.get().get_absolute_url()).text


def test_methods_are_found_by_their_question(editor, pages_as):
    page = pages_as(editor).get("/methods/", {"q": "numbers LOOK"}).text

    assert "/analyses/new/describe/" in page
    assert "/analyses/new/single_plan/" not in page


def test_the_api_describes_each_methods_parameters(editor, api_as):
    api = api_as(editor)
    listed = {each["name"]: each["params"] for each in api.get("/api/v1/methods/").json()["results"]}
    schemas = api.get("/api/v1/schema/").json()["components"]["schemas"]

    assert listed["describe"]["required"] == ["column"]
    assert {name: schemas[f"{name}_params"] for name in listed} == listed


@pytest.mark.parametrize("path", ["/analyses/", "/datasets/", "/api/v1/analyses/", "/api/v1/datasets/"])
def test_a_list_takes_no_more_queries_as_it_grows(run, describe, upload, editor, pages_as, api_as, path):
    client = (api_as if "api" in path else pages_as)(editor)

    def queries():
        with CaptureQueriesContext(connection) as captured:
            client.get(path)
        return len(captured)

    few = queries()
    for _ in range(3):
        describe(), upload()

    assert queries() <= few
