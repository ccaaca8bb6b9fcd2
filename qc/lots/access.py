"""Editors see every lot. An inspector sees those under way and those that they worked on."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from qc.lots.models import UNDER_WAY, Item, Lot
from qc.lots.statements import locked_lot
from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS, EDITORS, Roles


def supervises(by: User, team_id: int) -> bool:
    return by.role_in(team_id) in EDITORS


def lots_of(by: User, team_id: int) -> QuerySet[Lot]:
    lots = (
        team_for(by, team_id, COLLECTORS)
        .lots.visible()
        .select_related("part", "supplier")
        .order_by("-opened_at", "-id")
    )
    if supervises(by, team_id):
        return lots
    theirs = Item.objects.filter(lot=OuterRef("pk"), by=by)
    return lots.filter(Q(status__in=UNDER_WAY) | Q(opened_by=by) | Exists(theirs))


def lot_to_log(by: User, lot_id: int, key: UUID) -> tuple[Lot, str | None]:
    """Locked, and open to any inspector, so that one who loses a race is told of the verdict.

    With it comes the fingerprint of its item with `key`, if it has one.
    """
    lot, role, fingerprint = locked_lot(lot_id, by, key) or (None, None, None)
    if lot is None or role is None:
        raise Http404
    if role not in COLLECTORS:
        raise PermissionDenied(f"Your role is {role}, and logging items needs collector or editor. Ask an admin.")
    return lot, fingerprint


def lot_for(by: User, lot_id: int, roles: Roles = COLLECTORS, *, lock: bool = False) -> Lot:
    lot = owned(Lot.objects.visible().select_related("part", "supplier"), lot_id, by=by, roles=roles, lock=lock)
    if not (lot.under_way or supervises(by, lot.team_id) or lots_of(by, lot.team_id).filter(pk=lot.pk).exists()):
        raise PermissionDenied(f"Lot {lot} is closed. Only editors and those who inspected it can open it now.")
    return lot


def item_of(lot: Lot, key: UUID) -> Item:
    return get_object_or_404(lot.items.select_related("by"), key=key)


def item_to_change(by: User, lot: Lot, key: UUID) -> Item:
    item = item_of(lot, key)
    if item.by_id != by.pk and not supervises(by, lot.team_id):
        raise PermissionDenied(f"{item.by} logged that item. Ask them or an editor to change it.")
    return item
