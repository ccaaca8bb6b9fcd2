"""Every call in the guards' table of routes, and imports, exports and reports in each format, on a filled team."""

import gc
import logging
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial

from analysis.reports.services import KINDS
from benchmarks.sweep.measuring import JOB, PAGE, Cost, Costs, cost
from samplewise.jobs.models import Job
from samplewise.jobs.running import run_queued_jobs
from surveys import logic
from surveys.exports.api import FORMATS
from tests.guards import growing
from tests.guards.calls import CALLS, Call, ask, fault_in, undone
from tests.guards.world import World, questionnaire
from tests.routes import routes
from tests.surveys.samples import DESIGN, file_of, small_xlsform

QUESTIONS, FEW, MANY, ROWS = 30, 5, 30, 1_000


class NotReached(Exception):
    pass


@dataclass(frozen=True)
class Feature:
    name: str
    call: Call
    fields: Callable[[], dict]


def _sent(method: str, address: str, what: str, /, **fields: object) -> Feature:
    call = Call("editors", method, address if address.startswith("/") else f"/api/v1/{address}", "")
    return Feature(f"{call} ({what})", call, lambda: fields)


_posted = partial(_sent, "POST")


def files_in_and_out(world: World, rows: int) -> Iterator[Feature]:
    """The table of routes has one format for each, and files of one row."""
    xlsform = file_of(logic.write_xlsform(questionnaire(world.more_questions)), "form.xlsx")
    yield _posted("surveys/", "XLSForm", name="New", xlsform=xlsform)
    yield _posted("surveys/$poll/imports/", "a wave", file=growing.poll_file([2200], rows), **DESIGN)
    yield _posted("waves/$wave/imports/", "responses", file=file_of(growing.responses(world, rows + 1)))
    yield _posted("waves/$wave/frames/", "people", file=growing.frame_file(rows))
    world.make("unfielded", "surveys/", name="Unfielded", xlsform=file_of(small_xlsform(), "form.xlsx"))
    world.make("unfielded_wave", "surveys/{unfielded}/waves/", name="First")
    frame = world.make("unfielded_frame", "waves/{unfielded_wave}/frames/", file=growing.frame_file(2 * rows))["id"]
    yield _posted("waves/$unfielded_wave/samples/", "stratified", frame=frame, n=rows, id="id", strata="area")
    yield _posted("surveys/$survey/questionnaire/", "XLSForm", xlsform=xlsform)
    yield _sent("PUT", "waves/$poll_wave/weighting/", "raking", targets={"sex": {"M": 0.49, "F": 0.51}})
    interview = f"<trust>no</trust><meta><instanceID>uuid:{world.ids['new_key']}</instanceID></meta>"
    xml = file_of(f"<data {world.ids['form_tag']}>{interview}</data>", "interview.xml")
    yield _posted("/collect/$device_secret/submission", "an interview", xml_submission_file=xml)
    yield _posted("studies/", "a control chart", name="New", file=growing.readings_file(rows), **growing.CHART)
    yield _posted("lots/imports/", "lots", file=growing.lots_file(rows // 10))
    yield _posted("datasets/", "readings", file=growing.readings_file(rows))
    yield _posted("lots/exports/", "xlsx", format="xlsx")
    for name in FORMATS:
        yield _posted("surveys/$poll/exports/", name, format=name, waves=[world.ids["poll_wave"]])
    for kind in KINDS:
        subject = world.ids[{"analysis": "run", "wave": "poll_wave"}.get(kind, kind)]
        for name in ("pdf", "xlsx"):
            yield _posted("reports/", f"{kind} as {name}", kind=kind, id=subject, format=name)


def measure(world: World, feature: Feature) -> Cost:
    """With the jobs that a write starts. A write is undone after each use, and a read keeps what it caches."""
    call, started = feature.call, []
    earlier = Job.objects.latest("pk").pk

    def use() -> None:
        fields = feature.fields()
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

    with undone():
        found = cost(use, PAGE)
    return replace(found, target=JOB) if started or call.is_printed else found


def sweep(scale: int) -> Costs:
    logging.disable(logging.WARNING)  # Each refusal is listed.
    world = World(more_questions=QUESTIONS * scale, more_cases=ROWS * scale)
    growing.grow(world, growing.Sizes(FEW * scale, MANY * scale, ROWS * scale))
    gc.freeze()  # As the web server does once it has started.

    listed = {call.match(world.ids).route for call in CALLS}
    costs: Costs = {route: "It is not in the table of routes." for route, _ in routes() if route not in listed}
    read = {call.address for call in CALLS if call.method == "GET"}
    features = [Feature(str(call), call, partial(call.fields, world.ids)) for call in CALLS]
    features += files_in_and_out(world, ROWS * scale)
    # Reads go first and deletions last, since a file that a job removes does not come back.
    for feature in sorted(features, key=lambda each: (each.call.method != "GET", _removes(each.call))):
        call = feature.call
        if call.method == "POST" and call.body == "{}" and call.address in read and "/api/" not in call.address:
            costs[feature.name] = "The table has nothing to put in this page's form, if it has one."
            continue
        try:
            costs[feature.name] = measure(world, feature)
        except NotReached as reason:
            costs[feature.name] = str(reason)
    return costs


def _removes(call: Call) -> bool:
    return call.method == "DELETE" or call.address.endswith(("/erase/", "/delete/"))
