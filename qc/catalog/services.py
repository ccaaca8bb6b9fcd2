"""Adding and changing parts, suppliers and what inspectors look for."""

from typing import Any, TypeVar

from django.db import transaction

from qc.catalog.access import part_for
from qc.catalog.models import Characteristic, DefectType, Kind, Part, key_of
from qc.catalog.names import Listed, save_as
from samplestats import InputError
from samplewise.accounts.access import team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict

Checked = TypeVar("Checked", Characteristic, DefectType)

MOST_CHECKS = 200


@transaction.atomic
def save_listed(thing: Listed, *, by: User, **changes: Any) -> Listed:
    """Store a new or changed part or supplier."""
    team_for(by, thing.team_id, EDITORS)
    _save(thing, changes, by=by, team=thing.team_id)
    return thing


@transaction.atomic
def save_check(check: Checked, *, by: User, **changes: Any) -> Checked:
    """Store a new or changed characteristic or defect type."""
    part = part_for(by, check.part_id, EDITORS, lock=True)
    if not changes.get("retired", check.retired):
        _require_room(part, check, changes.get("name", check.name))
    if isinstance(check, Characteristic):
        _check_characteristic(check, changes)
    _save(check, changes, by=by, team=part.team_id)
    return check


def _save(thing: Any, changes: dict[str, Any], *, by: User, team: int) -> None:
    action = f"{thing._meta.verbose_name.replace(' ', '_')}.{'changed' if thing.pk else 'created'}"
    changed = {name: value for name, value in changes.items() if value != getattr(thing, name)}
    if thing.pk and not changed:
        return
    vars(thing).update(changed)
    save_as(thing, thing.name)
    trail.record(action, thing, by=by, team=team, **{name: str(value)[:200] for name, value in changed.items()})


def _require_room(part: Part, check: Characteristic | DefectType, name: str) -> None:
    in_use = [*part.characteristics.filter(retired=False), *part.defect_types.filter(retired=False)]
    others = [each.name_key for each in in_use if each != check]
    if key_of(name) in others:
        raise InputError("name", f'"{name}" is taken by another characteristic or defect type of this part.')
    if len(others) >= MOST_CHECKS:
        raise Conflict(f"A part can have {MOST_CHECKS} characteristics and defect types. Retire one first.")


def _check_characteristic(characteristic: Characteristic, changes: dict[str, Any]) -> None:
    after = vars(characteristic) | changes
    for name in ("kind", "unit") if characteristic.pk else ():
        if after[name] != getattr(characteristic, name):
            raise InputError(name, "cannot change, as past readings rest on it. Retire this one and add another.")
    for name in ("unit", "lower", "upper") if after["kind"] != Kind.MEASUREMENT else ():
        if after[name] not in (None, ""):
            raise InputError(name, "is only for a measurement. Leave it blank.")
    if None not in (after["lower"], after["upper"]) and after["lower"] > after["upper"]:
        raise InputError("upper", "is below the lower limit. Swap them.")
    if after["retired"] and characteristic.pk and characteristic.part.assignments.filter(characteristic=characteristic):
        raise Conflict(f"A plan judges the mean of {characteristic}. Take that plan off the part first.")
