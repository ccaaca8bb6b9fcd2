"""Logging an item."""

from collections import Counter
from collections.abc import Iterable
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from qc.lots.access import lot_to_log
from qc.lots.models import Decision, DefectTally, Item, Lot, Status
from qc.lots.observations import Entry, judge
from qc.lots.signals import verdicts_changed
from qc.lots.statements import Change, store_item, update
from qc.lots.verdicts import INSPECTION_COUNTS, LOT_COUNTS, advance
from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.audit import trail
from samplewise.errors import Conflict

_CLOSED = {
    Status.PAUSED: "is paused. Resume it first.",
    Status.HELD: "waits for an editor to review a correction.",
    Status.CANCELLED: "was cancelled, and takes no more items.",
}


@transaction.atomic
def record_item(*, lot_id: int, by: User, key: UUID, entry: Entry, unit: int | None = None) -> Lot:
    """Log an item and apply the lot's plans to it. Sending it again changes nothing."""
    # The lock puts inspectors who share a lot in a queue, so exactly one item decides it.
    lot, earlier = lot_to_log(by, lot_id, key)
    fingerprint = entry.fingerprint()
    # Before the check for a verdict, since the reply that was lost may be the one that brought it.
    if earlier is not None:
        if earlier != fingerprint:
            raise Conflict("An item with this key was logged with another result. Correct it, or use a new key.")
        return lot
    require_open(lot)
    if unit is not None and unit > lot.size:
        raise InputError("unit", f"is {unit:,}, and the lot has only {lot.size:,} items.")
    item = Item(lot=lot, key=key, fingerprint=fingerprint, number=lot.n + 1, unit=unit, by=by)
    judge(item, lot, entry, lot.part.defect_types.all() if entry.defect_types else ())
    advance(lot, item)
    details: dict[str, str | int] = {"defects": item.defects, "decision": lot.decision}
    noted = trail.entry_for("item.logged", item, by=by, team=lot.team_id, details=details)
    store_item(item, noted, tallies_of(lot, [item]), _new_counts(lot))
    if lot.decision != Decision.CONTINUE:
        announce(lot)
    return lot


def require_open(lot: Lot) -> None:
    if lot.status == Status.DECIDED:
        raise Conflict(
            f"Lot {lot} was {lot.get_decision_display().lower()} at item {lot.n:,}, and takes no more items."
        )
    if lot.status != Status.OPEN:
        raise Conflict(f"Lot {lot} {_CLOSED[Status(lot.status)]}")


def save_counts(lot: Lot) -> None:
    """Store what `advance` or `replay` worked out, and close or reopen the lot to match."""
    update(_new_counts(lot))


def _new_counts(lot: Lot) -> list[Change]:
    if lot.decision != Decision.CONTINUE:
        lot.status, lot.decided_at = Status.DECIDED, lot.decided_at or timezone.now()
    elif lot.decided_at:
        lot.status, lot.decided_at = Status.OPEN, None
    lot.revision += 1
    return [
        (lot, [*LOT_COUNTS, "status", "decided_at", "revision"]),
        *((each, INSPECTION_COUNTS) for each in lot.tests),
    ]


def save_lot(lot: Lot, *fields: str) -> None:
    lot.revision += 1
    lot.save(update_fields=[*fields, "revision"])


def announce(lot: Lot) -> None:
    verdicts_changed.send(Lot, team_id=lot.team_id, lots=Lot.objects.filter(pk=lot.pk))


def tallies_of(lot: Lot, items: Iterable[Item]) -> list[DefectTally]:
    counts = Counter[tuple[str, str]]()
    for item in items:
        for defect in item.found:
            counts[defect["name"], defect["severity"]] += defect["count"]
    return [DefectTally(lot=lot, name=name, severity=severity, count=n) for (name, severity), n in counts.items()]
