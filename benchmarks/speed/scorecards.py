"""How much longer scorecards take to load over 1,000,000 items than over 10,000. No page is cached."""

# ruff: noqa: E402  Models can be imported only once Django is set up.

import os
from collections.abc import Iterator
from datetime import timedelta
from uuid import uuid4

import django
import numpy as np

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # They keep the data in a scratch folder.
django.setup()

from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from benchmarks.accuracy.supplier_simulation import BAD, GOOD, inspect, plan
from benchmarks.timing import Comparison, print_table, seconds
from qc.catalog.models import Part, Severity, Supplier
from qc.catalog.names import named
from qc.lots.models import DefectTally, Inspection, Item, Lot, Status
from qc.lots.opening import new_lot
from qc.lots.signals import verdicts_changed
from qc.plans.services import create_plan
from samplewise.accounts.models import Membership
from samplewise.accounts.roles import Role
from samplewise.accounts.teams import add_member
from samplewise.jobs.running import run_queued_jobs
from samplewise.site.schema import migrate
from samplewise.statements import insertion

SUPPLIERS, PARTS, DEFECTS = 8, 3, ("Porosity", "Flash", "Misrun", "Crack", "Burr")


def deliveries(place: Membership, items: int) -> Iterator[Lot]:
    """A year of decided lots, one in twenty of them bad."""
    rng, ours = np.random.default_rng(1), {"team_id": place.team_id, "by": place.user}
    suppliers = [named(Supplier, f"Supplier {number}", **ours) for number in range(SUPPLIERS)]
    parts = [named(Part, f"Part {number}", **ours) for number in range(PARTS)]
    n, found = inspect(rng.choice([GOOD, BAD], items // 20, p=[0.95, 0.05]), rng)
    for at in range(int(np.searchsorted(n.cumsum(), items)) + 1):
        lot = new_lot(str(at), parts[at % PARTS], suppliers[at % SUPPLIERS], size=5000, by=place.user)
        lot.n, lot.defective, lot.defects = int(n[at]), int(found[at]), int(found[at])
        lot.status, lot.decision = Status.DECIDED, plan().decide(lot.n, lot.defects)
        lot.decided_at = timezone.now() - timedelta(days=330 * rng.random())
        yield lot


def store_items(lots: list[Lot]) -> None:
    """By one statement that is built once, as the ORM would take a minute longer."""
    sql, values = insertion(Item(lot=lots[0], key=uuid4(), number=1, defects=0, by=lots[0].opened_by))
    row = dict(zip((field.name for field in Item._meta.fields[1:]), values, strict=True))
    own = (
        {"lot": lot.pk, "key": f"{lot.pk:016x}{at:016x}", "number": at + 1, "defects": int(at < lot.defects)}
        for lot in lots
        for at in range(lot.n)
    )
    with connection.cursor() as cursor:
        cursor.executemany(sql, (list((row | each).values()) for each in own))


def pages(items: int) -> dict[str, float]:
    place = add_member(username=f"manager{items}", team_name=f"{items} items", role=Role.EDITOR)
    design = {"name": "Castings", "method": "sequential_plan", "params": {"p1": GOOD, "p2": BAD}}
    version = create_plan(team_id=place.team_id, by=place.user, **design)
    run_queued_jobs(team_id=place.team_id)
    version.refresh_from_db()
    with transaction.atomic():
        lots = Lot.objects.bulk_create(deliveries(place, items))
    under = {"version": version, "table_id": version.table_id, "single_n": version.single_n, "counts": version.counts}
    Inspection.objects.bulk_create(
        Inspection(lot=lot, n=lot.n, defects=lot.defects, severities=" ".join(Severity.values), **under) for lot in lots
    )
    DefectTally.objects.bulk_create(
        DefectTally(lot=lot, name=DEFECTS[lot.pk % 7 % 5], severity=Severity.MAJOR, count=lot.defects)
        for lot in lots
        if lot.defects
    )
    with transaction.atomic():
        store_items(lots)
        verdicts_changed.send(Lot, team_id=place.team_id, lots=place.team.lots.all())
    run_queued_jobs(team_id=place.team_id)

    client = Client(SERVER_NAME="localhost")
    client.force_login(place.user, backend="django.contrib.auth.backends.ModelBackend")
    paths = {
        "all suppliers": "/scorecards/suppliers/",
        "one supplier": f"/scorecards/suppliers/{lots[0].supplier_id}/",
        "one part": f"/scorecards/parts/{lots[0].part_id}/",
    }
    assert f"of {len(lots):,} lots passed" in client.get(paths["all suppliers"]).text
    return {name: seconds(lambda path=path: client.get(path)) for name, path in paths.items()}


def main() -> None:
    migrate()
    small, large = pages(10_000), pages(1_000_000)
    print_table(
        Comparison(f"Scorecard of {name}, 1,000,000 items", large[name], "the same over 10,000", small[name], 0.5)
        for name in small
    )


if __name__ == "__main__":
    main()
