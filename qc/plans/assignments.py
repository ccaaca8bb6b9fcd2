"""Which plans a part's lots get, and what each of them counts."""

from collections.abc import Iterable

from django.db import transaction

from qc.catalog.access import part_for
from qc.catalog.models import Characteristic, Kind, Part, Severity
from qc.plans.access import assignment_to_change
from qc.plans.models import Assignment, Counts, Plan
from qc.plans.services import current_version, plan_to_use
from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail


@transaction.atomic
def assign_plan(
    *, part_id: int, by: User, plan_id: int, severity: str = "", characteristic_id: int | None = None
) -> Assignment:
    """Give a part's new lots this plan, in place of any that it has for the same purpose."""
    part = part_for(by, part_id, EDITORS, lock=True)
    plan = plan_to_use(part.team_id, plan_id)
    characteristic = None
    if current_version(plan).counts == Counts.READINGS:
        if severity:
            raise InputError("plan", "judges a mean, and counts no defects. Assign it to a measurement.")
        characteristic = measurement_of(part, characteristic_id)
    elif characteristic_id:
        raise InputError("plan", "counts defects, and cannot judge a mean. Assign it to all defects or one severity.")
    assignment, _ = Assignment.objects.update_or_create(
        part=part, severity=severity, characteristic=characteristic, defaults={"plan": plan}
    )
    trail.record("plan.assigned", assignment, by=by, team=part.team_id, purpose=assignment.scope)
    return assignment


def measurement_of(part: Part, characteristic_id: int | None = None) -> Characteristic:
    """The measurement whose mean a plan is to judge. It need not be named if the part has only one."""
    measured = Characteristic.objects.filter(part=part.pk, kind=Kind.MEASUREMENT, retired=False)
    matches = list(measured.filter(pk=characteristic_id) if characteristic_id else measured)
    if len(matches) != 1:
        raise InputError("plan", f"judges a mean. On the page of {part}, assign it to one of that part's measurements.")
    return matches[0]


@transaction.atomic
def unassign_plan(*, assignment_id: int, by: User) -> Part:
    assignment = assignment_to_change(by, assignment_id)
    trail.record("plan.unassigned", assignment, by=by, team=assignment.part.team_id, purpose=assignment.scope)
    assignment.delete()
    return assignment.part


def assignments_of(part: Part) -> list[Assignment]:
    return list(Assignment.objects.filter(part=part.pk).select_related("plan__current", "characteristic"))


def assignments_for(part: Part, plan: Plan | None) -> list[Assignment]:
    """The part's own plans. A plan chosen for one lot takes the place of those that serve the same purpose."""
    assigned = assignments_of(part)
    if plan and plan not in [each.plan for each in assigned]:
        measured = measurement_of(part) if current_version(plan).counts == Counts.READINGS else None
        kept = [each for each in assigned if each.characteristic != measured]
        assigned = [Assignment(plan=plan, characteristic=measured), *kept]
    if not assigned:
        raise InputError("plan", f"is needed, as {part} has none of its own. Choose one.")
    if lacks_plan_for_defects(part, assigned):
        raise InputError("plan", f"for defects is needed: a plan for a mean cannot release {part} alone. Choose one.")
    return assigned


def lacks_plan_for_defects(part: Part, assignments: list[Assignment]) -> bool:
    """Whether single items can be defective while only means are judged."""
    if any(each.characteristic is None for each in assignments):
        return False
    can_fail = part.characteristics.filter(retired=False).exclude(kind=Kind.MEASUREMENT, lower=None, upper=None)
    return can_fail.exists() or part.defect_types.filter(retired=False).exists()


def severities_counted(assignments: Iterable[Assignment]) -> dict[str, list[str]]:
    """The severities that each plan for defects counts, by the severity that it is assigned to.

    No defect goes uncounted. A severity without a plan falls to the plan for all defects, then to the plan for the
    next milder severity, and then to that for the next graver one.
    """
    counted: dict[str, list[str]] = {each.severity: [] for each in assignments if each.characteristic is None}
    order = Severity.values
    for at, severity in enumerate(order if counted else []):
        candidates = [severity, "", *order[at + 1 :], *reversed(order[:at])]
        counted[next(each for each in candidates if each in counted)].append(severity)
    return counted
