"""Just past each limit of docs/reference/limits.md comes a refusal that names it. Rates have tests of their own."""

import json
import os
import subprocess
import sys
from pathlib import Path

from samplewise.jobs.crowding import MOST_WAITING
from samplewise.site import rates

ROOT = Path(__file__).parents[2]
STATED = (ROOT / "docs/reference/limits.md").read_text()
FIGURES = {
    "file": "500 MB",
    "unpacked": "2,000 MB",
    "rows": "20,000,000",
    "columns": "20,000",
    "line": "2 MB",
    "xlsform": "20 MB",
    "unpacked xlsform": "200 MB",
    "submission": "10 MB",
    "logic length": "20,000 characters",
    "logic depth": "120 deep",
    "arithmetic length": "2,000 characters",
    "arithmetic depth": "40 deep",
    "model length": "5,000 characters",
    "resamples": "5,000,000",
}


def test_files_and_expressions_are_refused_within_a_gigabyte():
    command, environment = [sys.executable, "-m", "tests.guards.past_the_limits"], {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, cwd=ROOT, env=os.environ | environment, stdout=subprocess.PIPE, check=True)
    refusals = json.loads(done.stdout)

    assert {name: refusals.get(name) for name, figure in FIGURES.items() if figure not in refusals.get(name, "")} == {}
    assert [figure for figure in FIGURES.values() if figure not in STATED] == []


def test_the_stated_rates_are_those_in_force():
    for rate in (each for each in vars(rates).values() if isinstance(each, rates.Rate)):
        assert f"| {rate.most:,} {'a minute' if rate.seconds == 60 else 'an hour'} |" in STATED
    assert f"waiting for one user | {MOST_WAITING:,} |" in STATED


def test_a_request_past_its_size_is_refused_unread(editor, pages_as, api_as):
    pages, api = pages_as(editor), api_as(editor)
    nested = '{"name": ' + "[" * 101 + "]" * 101 + "}"

    for reply, status, figure in [
        (pages.post("/account/tokens/", CONTENT_LENGTH=str(512 * 2**20 + 1)), 413, "512 MB"),
        (pages.post("/account/tokens/", {"name": "x" * 10 * 2**20}), 413, "10 MB"),
        (api.post("/api/v1/tokens/", {"name": "x" * 10 * 2**20}, format="json"), 413, "10 MB"),
        (api.post("/api/v1/tokens/", nested, content_type="application/json"), 400, "100 deep"),
    ]:
        assert (reply.status_code, figure in reply.text, figure in STATED) == (status, True, True)


def test_a_chunked_body_is_never_taken_for_an_empty_one(site):
    reply = site.member().api().post("tokens/", content=iter([b'{"name": "A"}']))

    assert reply.status_code == 411
    assert "Content-Length" in reply.json()["detail"]
