"""What to send where the table of routes has a placeholder, or the filled team is in no state for the call.

Each function prepares the team, points the ids of the call's address at what it has made, and gives the fields.
None of that is timed, and all of it is undone.
"""

import re
from collections.abc import Callable
from dataclasses import asdict
from string import Template
from uuid import uuid4

import pandas as pd

from samplewise.accounts.models import User
from samplewise.erasure.left import Left, Why
from samplewise.jobs.models import Job
from surveys import logic
from surveys.fieldwork.erasing.models import Erasure
from surveys.fieldwork.samples.models import Frame
from tests.guards import growing
from tests.guards.world import ANSWERS, LINE, SVG, TEXT, Caller, World, questionnaire
from tests.qc.inspecting import PNG
from tests.surveys.samples import file_of, small_xlsform

Prepare = Callable[[World, int], dict]
"""It is given the rows of a file."""

PASSWORD = "a long and unusual phrase"
INPUTS: dict[str, Prepare] = {}


def for_calls(*calls: str) -> Callable[[Prepare], Prepare]:
    """A call is a POST to the API, unless it names another method or starts with a slash."""

    def register(prepare: Prepare) -> Prepare:
        for call in calls:
            method, _, address = call.rpartition(" ")
            INPUTS[f"{method or 'POST'} {address if address.startswith('/') else f'/api/v1/{address}'}"] = prepare
        return prepare

    return register


def _send(*calls: str, **fields: object) -> None:
    for_calls(*calls)(lambda world, rows: fields)


_send("/sign-in/forgot/", who="editor")
_send("/sign-in/reset/$reset_secret/", password=PASSWORD)
_send("/join/$invitation_secret/", name="New", username="new", password=PASSWORD)
_send("/uploads/$upload/options/", "/uploads/$upload/questions/", "/p/$invited/$invited_secret/")
_send("/surveys/$survey/pilots/new/", key=uuid4())
_send("/surveys/waves/$wave/paper/", number="New", entry="first", key=uuid4())
_send("/cases/$case/interview/", "/cases/$others_case/interview/", key=uuid4(), mode="phone")
_send("PUT waves/$poll_wave/weighting/", targets={"sex": {"M": 0.49, "F": 0.51}})
_send("waves/$poll_wave/weighting/upload/", file=file_of("question,answer,target\nsex,M,49\nsex,F,51"))
_send("surveys/$survey/questionnaire/media/", "waves/$wave/media/", files=file_of(SVG, "plan.svg"))
_send("lots/$lot/items/$item/photo/", "/lots/$lot/bench/items/$item/photo/", photo=file_of(PNG, "photo.png"))
_send("PUT studies/$study/", params={"chart": "individuals", "column": "a"})


@for_calls("/sign-in/", "/account/password/")
def _password(world: World, rows: int) -> dict:
    admin = User.objects.get(username="admin")
    admin.set_password(PASSWORD)
    admin.save()
    world.callers = world.callers | {"admin": Caller(admin)}
    return {"username": "admin", "current": PASSWORD, "password": PASSWORD}


@for_calls("jobs/$job/cancel/")
def _queued_job(world: World, rows: int) -> dict:
    world.call("surveys/{survey}/exports/", format="csv")
    world.ids["job"] = Job.objects.latest("pk").pk
    return {}


@for_calls("surveys/$survey/questionnaire/")
def _xlsform(world: World, rows: int) -> dict:
    return {"xlsform": file_of(logic.write_xlsform(questionnaire(world.more_questions)), "form.xlsx")}


def _revision(world: World) -> dict:
    return {"revision": world.call("surveys/{survey}/questionnaire/versions/draft/", "get")["revision"]}


@for_calls("/surveys/$survey/questionnaire/edits/")
def _new_question(world: World, rows: int) -> dict:
    return _revision(world) | {"action": "add", "kind": "text"}


@for_calls("surveys/$survey/questionnaire/undo/")
def _edited(world: World, rows: int) -> dict:
    world.call("surveys/{survey}/questionnaire/edits/", **_revision(world), edit={"action": "add", "kind": "text"})
    return _revision(world)


@for_calls("surveys/$survey/questionnaire/redo/")
def _edit_undone(world: World, rows: int) -> dict:
    world.call("surveys/{survey}/questionnaire/undo/", **_edited(world, rows))
    return _revision(world)


def _answering(address: str, who: str, **instead: str) -> None:
    """The first page of an interview, as its form would send it."""

    @for_calls(address)
    def prepare(world: World, rows: int) -> dict:
        world.ids |= {name: world.ids[other] for name, other in instead.items()}
        page = world.callers[who].pages.get(Template(address).substitute(world.ids), follow=True).text
        return {"page": re.findall(r'name="page" value="([^"]*)"', page)[0], "answer:trust": "no"}


_answering("/interviews/$response/", "admin", response="draft")
_answering("/interviews/$others_response/", "admin", others_response="draft")
_answering("/interviews/pilots/$pilot/", "collector")
_answering("/interviews/second-entries/$entry/", "admin")
_answering("/answer/$answer/$answer_secret/", "visitor")
_answering("/surveys/$survey/questionnaire/try/", "admin")


@for_calls("/interviews/$others_response/discard/")
def _unfinished(world: World, rows: int) -> dict:
    world.ids["others_response"] = world.ids["draft"]
    return {}


@for_calls("waves/$wave/imports/")
def _responses(world: World, rows: int) -> dict:
    return {"file": file_of(growing.responses(world, rows + 1))}


@for_calls("waves/$wave/second-entries/")
def _first_entry(world: World, rows: int) -> dict:
    world.call("waves/{wave}/paper-forms/", number="New", answers=ANSWERS)
    return {"number": "New", "answers": ANSWERS}


@for_calls("/collect/$device_secret/submission")
def _submission(world: World, rows: int) -> dict:
    interview = f"<trust>no</trust><meta><instanceID>uuid:{uuid4()}</instanceID></meta>"
    return {"xml_submission_file": file_of(f"<data {world.ids['form_tag']}>{interview}</data>", "interview.xml")}


@for_calls("waves/$wave/samples/")
def _unsampled_wave(world: World, rows: int) -> dict:
    world.make("survey", "surveys/", name="Unfielded", xlsform=file_of(small_xlsform(), "form.xlsx"))
    world.make("wave", "surveys/{survey}/waves/", name="First")
    frame = world.make("frame", "waves/{wave}/frames/", file=growing.frame_file(2 * rows))["id"]
    return {"frame": frame, "n": rows, "id": "id", "strata": "area"}


@for_calls("waves/$wave/panel/")
def _next_wave(world: World, rows: int) -> dict:
    earlier = world.ids["wave"]
    world.call("waves/{wave}/close/")
    world.make("wave", "surveys/{survey}/waves/", name="Next")
    return {"earlier": earlier, "everyone": True}


@for_calls("waves/$wave/people/erase/")
def _row_of_the_frame(world: World, rows: int) -> dict:
    return {"frame": world.ids["frame"], "row": 1, "reading": Frame.objects.get(pk=world.ids["frame"]).reading}


@for_calls("POST erasures/$erasure/")
def _file_to_empty(world: World, rows: int) -> dict:
    frame = world.make("frame", "waves/{wave}/frames/", file=growing.frame_file(rows))["id"]
    left = Left.of(Frame.objects.get(pk=frame).upload, Why.UNREADABLE, "The whole file")
    Erasure.objects.filter(pk=world.ids["erasure"]).update(left=[asdict(left)])
    return {"number": 0}


@for_calls("/plans/$plan/retire/", "PATCH plans/$plan/", "/plans/$plan/versions/1/switch/single/")
def _unused_plan(world: World, rows: int) -> dict:
    world.make("plan", "plans/", name="Unused", method="sequential_plan", params={"p1": 0.01, "p2": 0.1})
    return {"retired": True}


@for_calls("suppliers/$supplier/parts/$part/restart/")
def _inspection_stopped(world: World, rows: int) -> dict:
    """Two rejections tighten it, and five more stop it."""
    world.make("plan", "plans/", name="Standard", method="standard_plan", params={"aql": 6.5, "level": "S-1"})
    world.make("part", "parts/", name="Failing")
    world.call("parts/{part}/assignments/", plan=world.ids["plan"])
    for at in range(7):
        world.make("lot", "lots/", code=f"Failing {at}", part="Failing", supplier=TEXT, size=20)
        for defects in [1, 0] if at < 2 else [1, 0, 0]:
            world.call("lots/{lot}/items/", key=uuid4(), defects=defects)
    return {"reason": "So"}


@for_calls("lots/imports/")
def _lots_due(world: World, rows: int) -> dict:
    return {"file": growing.lots_file(rows // 10)}


@for_calls("lots/$lot/dispositions/")
def _rejected_lot(world: World, rows: int) -> dict:
    world.make("lot", "lots/", code="Rejected", part=TEXT, supplier=TEXT, size=99)
    for _ in range(2):
        world.ids["item"] = uuid4()
        world.call("lots/{lot}/items/", who="collector", key=world.ids["item"], defects=1)
    return {"action": "sort", "reason": "So"}


@for_calls("PUT lots/$lot/items/$item/")
def _slip(world: World, rows: int) -> dict:
    _rejected_lot(world, rows)
    return {"defects": 0, "reason": "So"}


@for_calls("lots/$lot/dispositions/$disposition/sign/", "/lots/$lot/dispositions/$disposition/sign/")
def _proposed_disposition(world: World, rows: int) -> dict:
    proposal = _rejected_lot(world, rows)
    lot = world.call("lots/{lot}/dispositions/", who="collector", **proposal)
    world.ids["disposition"] = lot["dispositions"][0]["id"]
    return {}


@for_calls("lots/$lot/resubmit/")
def _sorted_lot(world: World, rows: int) -> dict:
    _proposed_disposition(world, rows)
    world.call("lots/{lot}/dispositions/{disposition}/sign/")
    return {"size": 99}


@for_calls("studies/$study/file/")
def _readings(world: World, rows: int) -> dict:
    return {"file": growing.readings_file(rows)}


@for_calls("studies/")
def _control_chart(world: World, rows: int) -> dict:
    return _readings(world, rows) | {"name": "New", **growing.CHART}


@for_calls("datasets/$dataset/refresh/", "/datasets/$dataset/refresh/")
def _view_of_a_poll(world: World, rows: int) -> dict:
    world.make("dataset", "datasets/of-survey/", survey=world.ids["poll"], waves=[world.ids["poll_wave"]])
    return {}


@for_calls("analyses/")
def _description(world: World, rows: int) -> dict:
    return {"method": "describe", "dataset": world.ids["dataset"], "params": {"column": LINE}}


@for_calls("analyses/$experiment/sheet/file/")
def _filled_sheet(world: World, rows: int) -> dict:
    sheet = world.callers["admin"].api.get(f"/api/v1/analyses/{world.ids['experiment']}/sheet/file/xlsx/")
    units = pd.read_excel(file_of(sheet.getvalue(), "sheet.xlsx"))
    return {"file": file_of(units.assign(**{units.columns[-1]: units.index % 7}))}


@for_calls("analyses/$experiment/sheet/analysis/")
def _outcomes_entered(world: World, rows: int) -> dict:
    world.call("analyses/{experiment}/sheet/file/", **_filled_sheet(world, rows))
    return {}
