"""Opening, pausing and cancelling lots."""

import secrets

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction

from qc.catalog.models import Part, Supplier, key_of
from qc.catalog.names import checked_name, named
from qc.lots.access import lot_for, supervises
from qc.lots.items import require_open, save_lot
from qc.lots.models import Inspection, Lot, Status
from qc.lots.observations import checklist_of
from qc.lots.scheme import assignments_again, inspections_for
from qc.lots.switching import regimes_to_inspect
from qc.plans.assignments import assignments_for, assignments_of
from qc.plans.services import plan_to_use
from samplestats import InputError
from samplewise.accounts.access import team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS
from samplewise.audit import trail
from samplewise.errors import Conflict

LARGEST_LOT = 10**12


def open_lot(*, team_id: int, by: User, code: str, part: str, supplier: str, size: int, plan: int | None = None) -> Lot:
    """Start a lot under its part's plans, or under `plan`. A new part or supplier is created."""
    team = team_for(by, team_id, COLLECTORS)
    known = team.parts.filter(name_key=key_of(part)).first() or Part(name=checked_name(part, "part"))
    assignments = assignments_for(known, plan_to_use(team_id, plan) if plan is not None else None)
    if not supervises(by, team_id) and any(each not in assignments for each in assignments_of(known)):
        raise InputError("plan", f"is set for {known}, and only an editor can choose another. Leave it blank.")
    # Before the transaction, as fitting a plan to a small lot can take a moment in which others must be able to write.
    sender = team.suppliers.filter(name_key=key_of(supplier)).first()
    inspections = inspections_for(assignments, size, regimes_to_inspect(sender, known) if sender and known.pk else {})
    with transaction.atomic():
        lot = new_lot(
            code,
            named(Part, part, team_id=team_id, by=by),
            named(Supplier, supplier, team_id=team_id, by=by),
            size=size,
            by=by,
        )
        lot.checklist = checklist_of(lot.part)
        _store(lot, inspections)
        trail.record("lot.opened", lot, by=by, team=team_id, size=size)
    return lot


def resubmit_lot(*, lot_id: int, by: User, size: int) -> Lot:
    """Inspect afresh a rejected lot that has been sorted, reworked or sent back. Safe to repeat."""
    first = lot_for(by, lot_id)
    inspections = inspections_for(assignments_again(first), size, regimes_to_inspect(first.supplier, first.part))
    with transaction.atomic():
        first = lot_for(by, lot_id, lock=True)
        if again := first.resubmissions.on_record().first():
            if again.size != size:
                raise Conflict(f"Lot {first} has been resubmitted already, with {again.size:,} items.")
            return again
        if not first.can_come_back:
            raise Conflict("Only a rejected lot can be resubmitted, once its return, sorting or rework is signed off.")
        lot = new_lot(first.code, first.part, first.supplier, size=size, by=by)
        lot.resubmits, lot.attempt, lot.checklist = first, first.attempt + 1, checklist_of(first.part)
        _store(lot, inspections)
        trail.record("lot.resubmitted", lot, by=by, team=lot.team_id, size=size)
    return lot


def new_lot(code: str, part: Part, supplier: Supplier, *, size: int, by: User) -> Lot:
    return Lot(
        team_id=part.team_id,
        code=checked_name(code, "code"),
        code_key=key_of(code),
        part=part,
        supplier=supplier,
        size=size,
        seed=secrets.randbits(62),
        opened_by=by,
    )


def _store(lot: Lot, inspections: list[Inspection]) -> None:
    try:
        with transaction.atomic():
            lot.save()
    except IntegrityError:
        # Starting a rejected lot afresh until it passes would undo the plan's protection.
        raise Conflict(
            f"Lot {lot} of {lot.part} from {lot.supplier} is on record already. "
            "Find it under Lots. If it was rejected and has come back, resubmit it from its page."
        ) from None
    for inspection in inspections:
        inspection.lot = lot
    Inspection.objects.bulk_create(inspections)


@transaction.atomic
def pause_lot(*, lot_id: int, by: User, paused: bool) -> Lot:
    """Stop a lot from taking items, or let it take them again. Safe to repeat."""
    lot = lot_for(by, lot_id, lock=True)
    if lot.status != Status.PAUSED:
        require_open(lot)
    if lot.status != (wanted := Status.PAUSED if paused else Status.OPEN):
        lot.status = wanted
        save_lot(lot, "status")
        trail.record("lot.paused" if paused else "lot.resumed", lot, by=by, team=lot.team_id)
    return lot


@transaction.atomic
def cancel_lot(*, lot_id: int, by: User, reason: str) -> Lot:
    """Set aside a lot that was opened by mistake. Its items stay on record, and its code can be used again."""
    lot = lot_for(by, lot_id, lock=True)
    if lot.status == Status.CANCELLED:
        return lot
    if lot.status != Status.PAUSED:
        require_open(lot)
    if not supervises(by, lot.team_id) and (lot.opened_by_id != by.pk or lot.items.exists()):
        raise PermissionDenied("Only an editor can cancel a lot that has items, or that someone else opened.")
    lot.status = Status.CANCELLED
    save_lot(lot, "status")
    trail.record("lot.cancelled", lot, by=by, team=lot.team_id, reason=reason)
    return lot
