"""Inspectors read parts and suppliers. Editors change them."""

from django.db.models import QuerySet

from qc.catalog.models import Characteristic, DefectType, Part, Supplier
from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS, EDITORS, Roles


def parts_of(by: User, team_id: int) -> QuerySet[Part]:
    return team_for(by, team_id, COLLECTORS).parts.order_by("name_key")


def suppliers_of(by: User, team_id: int) -> QuerySet[Supplier]:
    return team_for(by, team_id, COLLECTORS).suppliers.order_by("name_key")


def part_for(by: User, part_id: int, roles: Roles = COLLECTORS, *, lock: bool = False) -> Part:
    return owned(Part.objects.all(), part_id, by=by, roles=roles, lock=lock)


def supplier_for(by: User, supplier_id: int, roles: Roles = COLLECTORS) -> Supplier:
    return owned(Supplier.objects.all(), supplier_id, by=by, roles=roles)


def characteristic_to_change(by: User, characteristic_id: int) -> Characteristic:
    characteristics = Characteristic.objects.select_related("part")
    return owned(characteristics, characteristic_id, by=by, roles=EDITORS, team="part__team")


def defect_type_to_change(by: User, defect_type_id: int) -> DefectType:
    return owned(DefectType.objects.select_related("part"), defect_type_id, by=by, roles=EDITORS, team="part__team")
