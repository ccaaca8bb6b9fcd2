"""Gives the world more of everything, under the ids that the table of routes opens."""

import json
from dataclasses import dataclass
from uuid import uuid4

import numpy as np
import pandas as pd
from django.test import Client

from samplewise.accounts.roles import Role
from samplewise.accounts.teams import add_member
from tests.guards.world import ANSWERS, LINE, TEXT
from tests.qc.inspecting import SHORT, table
from tests.surveys.samples import DESIGN, file_of, poll

CHART = {"method": "control_chart", "params": json.dumps({"chart": "individuals", "column": LINE})}
ANSWERED = 30
"""No response answers more of the added questions, so that ten times the size is ten times the answers."""


@dataclass(frozen=True)
class Sizes:
    few: int
    """Waves, members, suppliers, parts, plans, data sets, pins, links and the like."""
    many: int
    """Lots, the items of the open lot, analyses, and responses that come one at a time."""
    rows: int
    """Responses in a wave, and the rows of a file."""


def grow(world, sizes):
    for part in (_accounts, _poll, _fieldwork, _interviews, _catalog, _lots, _analyses, _dashboards):
        part(world, world.ids, sizes)
        world.run_jobs()


def _names(count):
    return [f"More {at}" for at in range(count)]


def _accounts(world, ids, sizes):
    for at, name in enumerate(_names(sizes.few)):
        add_member(username=f"more{at}", team_name=LINE, role=Role.COLLECTOR)
        world.call("tokens/", name=name)
        world.call("invitations/", role="viewer", note=name)


def poll_file(years, rows):
    answers, rng = poll(years=years, n=rows), np.random.default_rng(1)
    return file_of(answers.assign(**{f"q{at}": rng.integers(1, 6, len(answers)) for at in range(15)}))


def _poll(world, ids, sizes):
    """More waves of at most 1,000 responses, and then one of the full size."""
    for years, rows in [(range(2022, 2022 + sizes.few), min(sizes.rows, 1_000)), ([2022 + sizes.few], sizes.rows)]:
        world.make("import", "surveys/{poll}/imports/", file=poll_file(years, max(rows, 48)), **DESIGN)
    waves = world.rows("surveys/{poll}/waves/")
    ids["poll_wave"] = next(wave["id"] for wave in waves if wave["name"] == str(2022 + sizes.few))
    for name in _names(sizes.few):
        world.call("surveys/{poll}/annotations/", date="2022-06-01", text=name)
        world.make("other_survey", "surveys/", name=name)
    world.call("waves/{poll_wave}/releases/", reason="More")


def frame_file(rows):
    people = pd.DataFrame({"id": [f"p{at}" for at in range(rows)], "name": "Ada", "area": np.arange(rows) % 4})
    return file_of(people.assign(email=people.id + "@example.org"))


def _fieldwork(world, ids, sizes):
    world.call("quotas/{quota}/", "put", limit=10**6)
    world.call("waves/{wave}/assignments/", interviewers=["admin", *(f"more{at}" for at in range(sizes.few))])
    for case in world.call("waves/{wave}/cases/", "get", limit=2 * sizes.few + 3)["results"][3:]:
        world.call(f"cases/{case['id']}/attempts/", key=uuid4(), outcome="no_answer")
        world.call("waves/{wave}/responses/", key=uuid4(), answers=ANSWERS | {"case_id": case["code"]})
    for at, name in enumerate(_names(sizes.few)):
        cell = [f"{each}:{'yes' if at >> bit & 1 else 'no'}" for bit, each in enumerate(world.more_questions[:6])]
        world.call("cases/{case}/attempts/", key=uuid4(), outcome="no_answer")
        world.call("waves/{wave}/quotas/", name=name, limit=10**6, where=["trust:no", *cell])
        world.call("waves/{wave}/provider-links/", name=name, id_parameter="pid")
        world.call("waves/{wave}/public-links/", name=name)
        world.call("waves/{wave}/devices/", name=name)


def responses(world, rows):
    rng = np.random.default_rng(1)
    chosen = {name: rng.choice(["yes", "no"], rows) for name in ["trust", *world.more_questions[:ANSWERED]]}
    return pd.DataFrame(chosen | {"why": [f"Reason {at}" for at in rng.integers(rows, size=rows)]})


def _interviews(world, ids, sizes):
    world.make("wave_import", "waves/{wave}/imports/", file=file_of(responses(world, sizes.rows)))
    for answers in responses(world, sizes.many).to_dict("records"):
        world.call("waves/{wave}/responses/", key=uuid4(), answers=answers)
    for name in _names(sizes.few):
        world.call("responses/{response}/revisions/", changes={"why": name}, reason=name)
        world.call("surveys/{survey}/pilots/", key=uuid4(), answers=ANSWERS)
        world.call("waves/{wave}/paper-forms/", number=name, answers=ANSWERS)
        world.call("waves/{wave}/second-entries/", number=name, answers=ANSWERS | {"why": name})
        world.callers["admin"].pages.post(f"/interviews/start/{ids['wave']}/", {"key": uuid4()})
        body = f"<why>{name}</why><meta><instanceID>uuid:{ids['key']}</instanceID></meta>"
        xml = file_of(f"<data {ids['form_tag']}>{body}</data>", "interview.xml")
        Client().post(f"/collect/{ids['device_secret']}/submission", {"xml_submission_file": xml})
    world.call("waves/{wave}/flags/")


def _catalog(world, ids, sizes):
    for name in _names(sizes.few):
        plan = world.call("plans/", name=name, method="evaluate_plan", params=SHORT)["id"]
        world.run_jobs()
        world.call(f"parts/{world.call('parts/', name=name)['id']}/assignments/", plan=plan)
        world.call("parts/{part}/defect-types/", name=name, severity="minor")


def lots_file(lots):
    due = {"lot": [f"Due {at}" for at in range(lots)], "part": "More 0", "supplier": "More 0", "size": 99}
    return file_of(pd.DataFrame(due))


def _lots(world, ids, sizes):
    """Every other lot is of the world's own part and supplier, and every other one of those is rejected."""
    names = _names(sizes.few)
    for at in range(2 * sizes.many):
        name = TEXT if at % 2 else names[at // 2 % sizes.few]
        lot = world.call("lots/", code=f"More {at}", part=name, supplier=name, size=99)["id"]
        for defects in [1, 1] if at % 4 == 1 else [0, 0, 0]:
            world.call(f"lots/{lot}/items/", key=uuid4(), defects=defects)
    long = 2 * sizes.many
    world.make(
        "long_plan", "plans/", name="Long", method="evaluate_plan", params=table((long, long // 2, long // 2 + 1))
    )
    for name, items in [("open_lot", sizes.many), ("others_lot", long)]:
        world.make(name, "lots/", code=name, part="Long", supplier=TEXT, size=10 * long, plan=ids["long_plan"])
        for at in range(items):
            world.call(f"lots/{ids[name]}/items/", key=uuid4(), defects=int(at % 5 == 0))


def readings_file(rows):
    rng = np.random.default_rng(1)
    columns = {name: rng.normal(size=rows).round(3) for name in [LINE, *"abcdefgh"]}
    return file_of(pd.DataFrame(columns | {"state": rng.choice(["bad", "good"], rows)}))


def _analyses(world, ids, sizes):
    for name in _names(sizes.few):
        world.make("other_study", "studies/", file=readings_file(30), name=name, **CHART)
        world.make("other_dataset", "datasets/", file=readings_file(30), name=name)
    world.make("study", "studies/", file=readings_file(max(sizes.rows, 30)), name="Large", **CHART)
    world.make("dataset", "datasets/", file=readings_file(sizes.rows), name="Large")
    world.call("datasets/{dataset}/steps/", kind="derive", name="One", formula="1")
    world.run_jobs()
    ids["step"] = world.call("datasets/{dataset}/", "get")["steps"][0]["id"]
    for _ in range(sizes.many // 4 + 1):
        world.make("run", "analyses/", method="describe", dataset=ids["dataset"], params={"column": "a", "by": "state"})
        world.make("rerun", "analyses/{run}/repeat/")


def _dashboards(world, ids, sizes):
    sources = [
        {"kind": "trend", "survey": ids["poll"], "question": "trust"},
        {"kind": "scorecard"},
        {"kind": "study", "study": ids["study"]},
        {"kind": "analysis", "analysis": ids["run"]},
    ]
    for at, name in enumerate(_names(sizes.few)):
        world.call("dashboards/{dashboard}/pins/", title=name, **sources[at % len(sources)])
        world.call("dashboards/{dashboard}/links/", name=name)
        world.call(f"dashboards/{world.call('dashboards/', name=name)['id']}/pins/", kind="scorecard")
