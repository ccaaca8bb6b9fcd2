"""Each method's example gives the library's result by the command, the API and the web form."""

import json
import shlex

import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile

import samplestats
from analysis.runs.models import Run
from samplewise.cli.main import main
from samplewise.methods.equivalents import command_line
from tests.browsing import inputs_of


@pytest.mark.parametrize("method", samplestats.all_methods(), ids=lambda method: method.name)
def test_every_route_gives_the_librarys_result(method, editor, api_as, pages_as, run_jobs, tmp_path):
    params = ({"seed": 7} if "seed" in method.parameters else {}) | dict(method.example.params)
    data = method.example.data() if method.example.data else None
    expected = method.function(data=data, **params).to_dict()
    api, pages, file, dataset = api_as(editor), pages_as(editor), None, None
    if data is not None:
        data.to_parquet(file := tmp_path / "data.parquet", index=False)
        dataset = api.post("/api/v1/datasets/", {"file": SimpleUploadedFile(file.name, file.read_bytes())}).data["id"]
        run_jobs()

    printed = CliRunner().invoke(main, [*shlex.split(command_line(method, params, file and str(file)))[1:], "--json"])
    assert printed.exit_code == 0, printed.output
    assert json.loads(printed.stdout) == expected

    queued = api.post("/api/v1/analyses/", {"method": method.name, "params": params, "dataset": dataset}, "json")
    assert queued.status_code == 202, queued.data
    run_jobs()
    assert api.get(f"/api/v1/analyses/{queued.data['id']}/").json()["result"] == expected

    form = f"/analyses/new/{method.name}/?like={queued.data['id']}&dataset={dataset or ''}"
    sent = pages.post(form, inputs_of(pages.get(form).text))
    assert sent.status_code == 302, sent.context["form"].errors
    run_jobs()
    run = Run.objects.latest("id")
    assert run.pk != queued.data["id"]
    assert run.result().to_dict() == expected
    assert not run.for_editors_alone
    assert pages.get(sent.url).context["result"].summary == expected["summary"]
    assert pages.get(f"/methods/{method.name}/").status_code == 200


@pytest.mark.parametrize("method", samplestats.all_methods(), ids=lambda method: method.name)
def test_the_command_explains_every_method(method):
    printed = CliRunner().invoke(main, ["analyze", method.name, "--help"]).output
    names = [option.name for option in main.get_command(None, "analyze").get_command(None, method.name).params]

    assert [name for name in method.parameters if f"--{name.replace('_', '-')}" not in printed] == []
    assert len(set(names)) == len(names), "A parameter has the name of one of the command's own options."
