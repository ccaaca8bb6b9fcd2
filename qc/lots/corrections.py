"""Undoing and correcting items. The plans are replayed, and a change of verdict waits for an editor."""

from copy import copy, deepcopy
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.shortcuts import get_object_or_404
from django.utils import timezone

from qc.lots.access import item_to_change, lot_for
from qc.lots.items import announce, require_open, save_counts, save_lot, tallies_of
from qc.lots.models import Correction, DefectTally, Item, Lot, Status
from qc.lots.observations import Entry, judge
from qc.lots.verdicts import replay
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict

_CONTENT = ("observations", "found", "defects", "serial", "note")


@transaction.atomic
def correct_item(*, lot_id: int, by: User, key: UUID, entry: Entry | None, reason: str = "") -> Lot:
    """Replace what was said of an item, or with no `entry` take the item out. Safe to repeat."""
    lot = lot_for(by, lot_id, lock=True)
    item = item_to_change(by, lot, key)
    corrected = copy(item)
    if entry is not None:
        judge(corrected, lot, entry, lot.part.defect_types.all())
    after = None if entry is None else _content(corrected)
    now = _content(item) if item.number else None
    waiting = item.corrections.filter(state=Correction.State.PENDING)
    if after == now or any(each.after == after for each in waiting):
        return lot
    if lot.tests[0].version_id is None:
        raise Conflict(f"Lot {lot} was imported with its verdict, so there is no plan to replay.")
    if item.number is None:
        raise Conflict("That item was undone. Log it again instead.")
    if lot.status not in (Status.PAUSED, Status.DECIDED):
        require_open(lot)
    trial = deepcopy(lot)
    replay(trial, [corrected if each == item else each for each in standing_items(lot) if after or each != item])
    correction = lot.corrections.create(
        item=item,
        number=item.number,
        before=_content(item),
        after=after,
        decision_before=lot.decision,
        decision_after=trial.decision,
        status_before=lot.status,
        reason=reason,
        by=by,
        state=Correction.State.APPLIED if trial.decision == lot.decision else Correction.State.PENDING,
    )
    action = "item.corrected" if after else "item.undone"
    trail.record(action, correction, by=by, team=lot.team_id, reason=reason, state=correction.state)
    if correction.state == Correction.State.APPLIED:
        _apply(lot, correction)
    else:
        lot.status = Status.HELD
        save_lot(lot, "status")
    return lot


@transaction.atomic
def review_correction(*, lot_id: int, by: User, correction_id: int, confirm: bool) -> Lot:
    """Confirm or decline a correction that changes the verdict. Safe to repeat."""
    lot = lot_for(by, lot_id, EDITORS, lock=True)
    correction = get_object_or_404(lot.corrections, pk=correction_id)
    outcome = Correction.State.APPLIED if confirm else Correction.State.DECLINED
    if correction.state == outcome:
        return lot
    if correction.state != Correction.State.PENDING:
        raise Conflict(f"That correction has been {correction.state} already. Make a new one if it was wrong.")
    correction.state, correction.reviewed_by, correction.reviewed_at = outcome, by, timezone.now()
    correction.save()
    lot.status = correction.status_before
    if confirm:
        lot.dispositions.filter(lapsed_at=None).update(lapsed_at=timezone.now())
        lot.disposition = ""
    save_lot(lot, "status", "disposition")
    action = "correction.confirmed" if confirm else "correction.declined"
    trail.record(
        action, correction, by=by, team=lot.team_id, before=correction.decision_before, after=correction.decision_after
    )
    if confirm:
        _apply(lot, correction)
    return lot


def standing_items(lot: Lot) -> list[Item]:
    return list(lot.items.exclude(number=None).order_by("number"))


def _content(item: Item) -> dict[str, Any]:
    return {name: getattr(item, name) for name in _CONTENT}


def _apply(lot: Lot, correction: Correction) -> None:
    lot.items.filter(pk=correction.item_id).update(**correction.after or {"number": None})
    if correction.after is None:
        lot.items.filter(number__gt=correction.number).update(number=F("number") - 1)
    items, was_decided = standing_items(lot), lot.decided_at is not None
    replay(lot, items)
    save_counts(lot)
    lot.tallies.all().delete()
    DefectTally.objects.bulk_create(tallies_of(lot, items[: lot.n]))
    if was_decided or lot.decided_at:
        announce(lot)
