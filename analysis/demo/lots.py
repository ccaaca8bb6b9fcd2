"""Simulated deliveries of a part, most of them decided and one still at the bench."""

import random
from uuid import UUID

from qc.lots.items import record_item
from qc.lots.models import Decision
from qc.lots.observations import Entry
from qc.lots.opening import open_lot
from qc.plans.services import create_plan
from samplewise.accounts.models import Team, User
from samplewise.jobs.running import run_queued_jobs


def fill(admin: User, team: Team) -> None:
    rng = random.Random(5)
    params = {"p1": 0.02, "p2": 0.15}
    version = create_plan(team_id=team.pk, by=admin, name="Castings", method="sequential_plan", params=params)
    run_queued_jobs(team_id=team.pk)
    for number, (rate, most) in enumerate([(0.01, 99), (0.2, 99), (0.02, 99), (0.05, 9)], start=1):
        names = {"code": f"SIM-{number:03}", "part": "Pump housing", "supplier": "Northgate Foundry"}
        lot = open_lot(team_id=team.pk, by=admin, size=1200, plan=version.plan_id, **names)
        while lot.decision == Decision.CONTINUE and lot.n < most:
            entry = Entry(defects=int(rng.random() < rate))
            lot = record_item(lot_id=lot.pk, by=admin, key=UUID(int=rng.getrandbits(128)), entry=entry)
