"""What is done with a lot once it has its verdict. None of this changes the verdict."""

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from qc.lots.access import lot_for, supervises
from qc.lots.items import save_lot
from qc.lots.models import Action, Decision, Disposition, Lot, Status
from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict


@transaction.atomic
def dispose_of_lot(*, lot_id: int, by: User, action: str, reason: str) -> Lot:
    """An editor's disposition is signed off at once. An inspector's is a proposal. Safe to repeat."""
    lot = lot_for(by, lot_id, lock=True)
    _require_verdict(lot)
    if action == Action.CONCESSION and lot.decision == Decision.ACCEPT:
        raise InputError("action", "cannot be a concession, since the lot was accepted and needs none.")
    if lot.dispositions.filter(lapsed_at=None, action=action, reason=reason, by=by).exists():
        return lot
    lot.dispositions.filter(lapsed_at=None, signed_at=None).update(lapsed_at=timezone.now())
    disposition = lot.dispositions.create(action=action, reason=reason, by=by)
    if supervises(by, lot.team_id):
        _sign(lot, disposition, by)
    else:
        trail.record("disposition.proposed", disposition, by=by, team=lot.team_id, reason=reason, action=action)
    return lot


@transaction.atomic
def sign_off(*, lot_id: int, by: User, disposition_id: int) -> Lot:
    lot = lot_for(by, lot_id, EDITORS, lock=True)
    disposition = get_object_or_404(lot.dispositions, pk=disposition_id)
    if disposition.lapsed_at:
        raise Conflict("That proposal has been overtaken. Reload the lot to see how it stands.")
    if not disposition.signed_at:
        _require_verdict(lot)
        _sign(lot, disposition, by)
    return lot


def _require_verdict(lot: Lot) -> None:
    if lot.status != Status.DECIDED:
        raise Conflict(f"Lot {lot} is {lot.get_status_display().lower()}. A disposition needs a settled verdict.")


def _sign(lot: Lot, disposition: Disposition, by: User) -> None:
    disposition.signed_by, disposition.signed_at = by, timezone.now()
    disposition.save()
    lot.dispositions.filter(lapsed_at=None).exclude(pk=disposition.pk).update(lapsed_at=disposition.signed_at)
    lot.disposition = disposition.action
    save_lot(lot, "disposition")
    trail.record(
        "disposition.signed", disposition, by=by, team=lot.team_id, reason=disposition.reason, action=disposition.action
    )
