"""Half a year of simulated deliveries, in which one foundry drifts, and today's work at the bench."""

import random
from collections.abc import Iterator
from datetime import timedelta
from uuid import UUID

from django.core.files.base import ContentFile
from django.utils import timezone

from qc.catalog.models import Characteristic, DefectType, Kind, Part, Severity
from qc.catalog.services import save_check, save_listed
from qc.imports.services import upload_lots
from qc.lots.corrections import correct_item
from qc.lots.dispositions import dispose_of_lot
from qc.lots.items import record_item
from qc.lots.models import Action, Decision, Lot
from qc.lots.observations import Entry
from qc.lots.opening import open_lot, resubmit_lot
from qc.plans.assignments import assign_plan
from qc.plans.models import PlanVersion
from qc.plans.services import create_plan
from qc.plans.tables import limits_of
from samplewise.accounts.models import Team, User
from samplewise.jobs.running import run_queued_jobs

PLANS: dict[str, tuple[str, dict[str, object]]] = {
    "Castings": ("sequential_plan", {"p1": 0.02, "p2": 0.12}),
    "Turned parts": ("sequential_plan", {"p1": 0.03, "p2": 0.25}),
    "Fasteners, AQL 2.5": ("standard_plan", {"aql": 2.5, "level": "S-2"}),
    "Shaft diameter": ("variables_plan", {"mean_good": 12, "mean_bad": 12.015, "sigma": 0.012}),
    "Textbook lines": (
        "sequential_plan",
        {"p1": 0.1, "p2": 0.2, "alpha": 0.1, "beta": 0.1, "model": "poisson", "boundaries": "wald"},
    ),
}
HOUSING, SHAFT, BOLT = "Pump housing", "Drive shaft", "M8 flange bolt"
CASTING_DEFECTS = {"Porosity": 10, "Flash": 5, "Misrun": 3, "Sand inclusion": 2}
# Each foundry's share of defective castings in the first week and in the last.
FOUNDRIES = {"Northgate Foundry": (0.012, 0.012), "Alder Castings": (0.03, 0.025), "Keel Metalworks": (0.015, 0.15)}
WEEKS = 24


def fill(admin: User, team: Team) -> None:
    rng = random.Random(5)
    versions = {
        name: create_plan(team_id=team.pk, by=admin, name=name, method=method, params=params)
        for name, (method, params) in PLANS.items()
    }
    run_queued_jobs(team_id=team.pk)
    _set_up_parts(admin, team, {name: version.plan_id for name, version in versions.items()})
    history = "\n".join(_history(PlanVersion.objects.get(pk=versions["Castings"].pk), rng))
    file = ContentFile(history.encode(), "Simulated past inspections.csv")
    upload_lots(team_id=team.pk, by=admin, file=file, options={}, columns={})
    run_queued_jobs(team_id=team.pk)
    _today(admin, team, rng)


def _set_up_parts(admin: User, team: Team, plans: dict[str, int]) -> None:
    def part(name: str, instructions: str, *plan_names: str) -> Part:
        made = save_listed(Part(team=team), by=admin, name=name, instructions=instructions)
        if name == SHAFT:
            limits = {"unit": "mm", "lower": 11.96, "upper": 12.04, "instructions": "Micrometer, at the bearing seat."}
            save_check(Characteristic(part=made), by=admin, name="Diameter", kind=Kind.MEASUREMENT, **limits)
        for each in plan_names:
            assign_plan(part_id=made.pk, by=admin, plan_id=plans[each])
        return made

    housing = part(HOUSING, "Simulated part. Look over both machined faces under the lamp.", "Castings")
    for name in (*CASTING_DEFECTS, "Crack"):
        severity = {"Crack": Severity.CRITICAL, "Flash": Severity.MINOR}.get(name, Severity.MAJOR)
        save_check(DefectType(part=housing), by=admin, name=name, severity=severity)
    part(SHAFT, "Simulated part. Wipe off the oil before measuring.", "Turned parts", "Shaft diameter")
    part(BOLT, "Simulated part. Run the ring gauge down the whole thread.", "Fasteners, AQL 2.5")


def _history(plan: PlanVersion, rng: random.Random) -> Iterator[str]:
    assert plan.table_id
    limits = limits_of(plan.table_id)
    yield "lot,part,supplier,size,date,defects,defect type"
    for week in range(WEEKS):
        for day, (foundry, (first, last)) in enumerate(FOUNDRIES.items()):
            rate = first + (last - first) * max(3 * week / (WEEKS - 1) - 2, 0)
            counts = [int(rng.random() < rate) for _ in range(limits.longest_run)]
            date = timezone.localdate() - timedelta(weeks=WEEKS - week, days=-day)
            lot = f"{foundry[0]}-{2400 + week},{HOUSING},{foundry},{rng.choice([800, 1200, 1500])},{date}"
            for count in counts[: limits.follow(counts).n]:
                (name,) = rng.choices(list(CASTING_DEFECTS), list(CASTING_DEFECTS.values())) if count else [""]
                yield f"{lot},{count},{name}"


def _today(admin: User, team: Team, rng: random.Random) -> None:
    def opened(code: str, part: str, supplier: str, size: int) -> Lot:
        return open_lot(team_id=team.pk, by=admin, code=code, part=part, supplier=supplier, size=size)

    def log(lot: Lot, entries: list[Entry]) -> Lot:
        for entry in entries:
            if lot.decision == Decision.CONTINUE:
                lot = record_item(lot_id=lot.pk, by=admin, key=UUID(int=rng.getrandbits(128)), entry=entry)
        return lot

    def diameters(mean: float, count: int) -> list[Entry]:
        return [Entry(observations={"Diameter": round(rng.gauss(mean, 0.012), 3)}) for _ in range(count)]

    good, bad, porous = Entry(defects=0), Entry(defects=1), Entry(defect_types={"Porosity": 1})
    for code in ("B-771", "B-772"):
        bolts = log(opened(code, BOLT, "Ferro Fasteners", 400), [good, bad, *[good] * 3])
        dispose_of_lot(lot_id=bolts.pk, by=admin, action=Action.SORT, reason="The line needs them this week.")
    log(resubmit_lot(lot_id=bolts.pk, by=admin, size=372), [good] * 8)
    log(opened("S-118", SHAFT, "Lindqvist Turning", 250), diameters(12, 30))
    needed = log(opened("K-2424", HOUSING, "Keel Metalworks", 1200), [good, good, porous, good, *[good, porous] * 4])
    dispose_of_lot(lot_id=needed.pk, by=admin, action=Action.CONCESSION, reason="For low-pressure pumps only.")
    log(opened("S-119", SHAFT, "Lindqvist Turning", 250), diameters(12.008, 3))
    log(opened("A-2424", HOUSING, "Alder Castings", 1500), [*[good] * 15, porous, *[good] * 16])
    slipped = log(opened("N-2424", HOUSING, "Northgate Foundry", 1200), [*[good] * 4, porous, *[good] * 5, bad])
    correct_item(lot_id=slipped.pk, by=admin, key=slipped.items.get(number=11).key, entry=good, reason="Wrong button.")
