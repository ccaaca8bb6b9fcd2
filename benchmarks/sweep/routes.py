"""Every call in the guards' table of routes, and imports, exports and reports in each format, on a filled team."""

import gc
import logging
from collections.abc import Iterator
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass, replace
from http import HTTPStatus
from pathlib import Path

from analysis.reports.services import KINDS
from benchmarks.sweep import forms  # noqa: F401  It adds to INPUTS.
from benchmarks.sweep.inputs import INPUTS, Prepare
from benchmarks.sweep.measuring import JOB, PAGE, Cost, Costs, cost
from samplewise.jobs.models import Job
from samplewise.jobs.running import run_queued_jobs
from surveys import logic
from surveys.exports.api import FORMATS
from tests.guards import growing
from tests.guards.calls import CALLS, Call, ask, fault_in, undone
from tests.guards.world import World, questionnaire
from tests.routes import routes
from tests.surveys.samples import DESIGN, file_of

QUESTIONS, FEW, MANY, ROWS = 30, 5, 30, 1_000
_PAGES = {call.address for call in CALLS if call.method == "GET" and "/api/" not in call.address}


class NotReached(Exception):
    pass


@dataclass(frozen=True)
class Feature:
    name: str
    call: Call
    prepare: Prepare


def _listed(call: Call) -> Feature:
    return Feature(str(call), call, INPUTS.get(str(call), lambda world, rows: call.fields(world.ids)))


def _posted(address: str, what: str, /, **fields: object) -> Feature:
    call = Call("editors", "POST", f"/api/v1/{address}", "")
    return Feature(f"{call} ({what})", call, lambda world, rows: fields)


def files_in_and_out(world: World, rows: int) -> Iterator[Feature]:
    """The table of routes has one format for each, and files of one row."""
    xlsform = file_of(logic.write_xlsform(questionnaire(world.more_questions)), "form.xlsx")
    yield _posted("surveys/", "XLSForm", name="New", xlsform=xlsform)
    yield _posted("surveys/$poll/imports/", "a wave", file=growing.poll_file([2200], rows), **DESIGN)
    yield _posted("waves/$wave/frames/", "people", file=growing.frame_file(rows))
    yield _posted("datasets/", "readings", file=growing.readings_file(rows))
    yield _posted("lots/exports/", "xlsx", format="xlsx")
    for name in FORMATS:
        yield _posted("surveys/$poll/exports/", name, format=name, waves=[world.ids["poll_wave"]])
    for kind in KINDS:
        subject = world.ids[{"analysis": "run", "wave": "poll_wave", "scorecard": "team"}.get(kind, kind)]
        for name in ("pdf", "xlsx"):
            yield _posted("reports/", f"{kind} as {name}", kind=kind, id=subject, format=name)


def measure(filled: World, feature: Feature, rows: int) -> Cost:
    """With the jobs that a write starts. A write is undone after each use, and a read keeps what it caches."""
    call, started, world = feature.call, [], copy(filled)
    world.ids = dict(filled.ids)

    def use() -> None:
        for file in (each for each in fields.values() if hasattr(each, "seek")):
            file.seek(0)
        with nullcontext() if call.method == "GET" else undone():
            reply = ask(world.callers[call.caller], call.method, call.path(world.ids), fields)
            if call.method != "GET":
                run_queued_jobs(team_id=world.ids["team"])
                started[:] = Job.objects.filter(pk__gt=earlier)
        if reply.status_code >= 400:
            raise NotReached(f"The reply is {fault_in(reply)}: {reply.body[:100].decode(errors='replace')!r}")
        if failed := [job.problem for job in started if job.status == "failed"]:
            raise NotReached(f"Its job fails: {failed[0]!r:.100}")
        if _is_form(call) and reply.status_code != HTTPStatus.FOUND:
            raise NotReached("The page is shown again, so its form was not taken.")

    with undone():
        fields, earlier = feature.prepare(world, rows), Job.objects.latest("pk").pk
        found = cost(use, PAGE)
    return replace(found, target=JOB) if started or call.is_printed else found


def sweep(scale: int) -> Costs:
    logging.disable(logging.WARNING)  # Each refusal is listed.
    world, rows = World(more_questions=QUESTIONS * scale, more_cases=ROWS * scale), ROWS * scale
    growing.grow(world, growing.Sizes(FEW * scale, MANY * scale, rows))
    gc.freeze()  # As the web server does once it has started.

    listed = {call.match(world.ids).route for call in CALLS}
    costs: Costs = {route: "It is not in the table of routes." for route, _ in routes() if route not in listed}
    features = [*(_listed(call) for call in CALLS if call.who != "nobody"), *files_in_and_out(world, rows)]
    formless = _without_forms()
    # Reads go first and deletions last, since a file that a job removes does not come back.
    for feature in sorted(features, key=lambda each: (each.call.method != "GET", _removes(each.call))):
        if feature.name not in formless:
            try:
                costs[feature.name] = measure(world, feature, rows)
            except NotReached as reason:
                costs[feature.name] = str(reason)
    return costs


def _without_forms() -> set[str]:
    lines = Path(__file__).with_name("formless.txt").read_text().splitlines()
    return {f"POST {line}" for line in lines if line.startswith("/")}


def _is_form(call: Call) -> bool:
    """Whether it is a page's own form, for which the table has no fields."""
    return (call.method, call.body) == ("POST", "{}") and call.address in _PAGES


def _removes(call: Call) -> bool:
    return call.method == "DELETE" or call.address.endswith(("/erase/", "/delete/"))
