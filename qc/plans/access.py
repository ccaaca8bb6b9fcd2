"""Inspectors read plans. Editors make and assign them."""

from django.db.models import QuerySet
from django.http import Http404

from qc.plans.models import Assignment, Plan, PlanVersion
from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS, EDITORS, Roles


def plans_of(by: User, team_id: int) -> QuerySet[Plan]:
    return team_for(by, team_id, COLLECTORS).plans.select_related("current").order_by("retired", "name_key", "id")


def usable_plans(by: User, team_id: int) -> QuerySet[Plan]:
    return plans_of(by, team_id).filter(retired=False, current__isnull=False)


def plan_for(by: User, plan_id: int, roles: Roles = COLLECTORS, *, lock: bool = False) -> Plan:
    return owned(Plan.objects.all(), plan_id, by=by, roles=roles, lock=lock)


def version_of(plan: Plan, number: str | int | None = None) -> PlanVersion:
    """The version with that number, or the latest."""
    versions = plan.versions.select_related("job", "by").order_by("-number")
    if number is not None:
        versions = (
            versions.filter(number=number) if str(number).isdecimal() and len(str(number)) < 9 else versions.none()
        )
    if version := versions.first():
        return version
    raise Http404


def assignment_to_change(by: User, assignment_id: int) -> Assignment:
    assignments = Assignment.objects.select_related("part", "plan", "characteristic")
    return owned(assignments, assignment_id, by=by, roles=EDITORS, team="part__team")
