"""Making, revising and assigning plans."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from qc.catalog.names import save_as
from qc.plans.access import plan_for, version_of
from qc.plans.designing import checked_params, design_job
from qc.plans.models import Counts, Plan, PlanVersion
from samplestats import InputError
from samplewise.accounts.access import team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.jobs.crowding import refuse_if_crowding
from samplewise.jobs.models import Queue
from samplewise.jobs.services import enqueue


@transaction.atomic
def create_plan(*, team_id: int, by: User, name: str, method: str, params: Mapping[str, Any]) -> PlanVersion:
    """A plan and its first version, which a job works out."""
    plan = Plan(team=team_for(by, team_id, EDITORS))
    save_as(plan, name)
    return _add_version(plan, by, method, params)


@transaction.atomic
def revise_plan(*, plan_id: int, by: User, method: str, params: Mapping[str, Any], name: str = "") -> PlanVersion:
    """A new version for the lots opened from now on. Asking again for the latest version adds none."""
    plan = plan_for(by, plan_id, EDITORS, lock=True)
    if name and name != plan.name:
        save_as(plan, name)
        trail.record("plan.renamed", plan, by=by, team=plan.team_id)
    latest = version_of(plan)
    alive = latest.ready or (latest.job is not None and latest.job.active)
    if alive and (latest.method, latest.params) == (method, checked_params(method, params)):
        return latest
    if (method == "variables_plan") != (latest.counts == Counts.READINGS):
        raise InputError("method", "cannot change between counting defects and judging a mean. Make a new plan.")
    return _add_version(plan, by, method, params, number=latest.number + 1)


def switch_limits(*, plan_id: int, by: User, number: int, to: str) -> PlanVersion:
    """A new version for version `number`'s requirement, with other limits: optimal, calibrated, wald or single."""
    version = version_of(plan_for(by, plan_id, EDITORS), number)
    # The longest run is left to the new limits, as what suits one kind can make another impossible.
    params = {name: value for name, value in version.params.items() if name not in ("boundaries", "max_items")}
    if to == "single":
        return revise_plan(plan_id=plan_id, by=by, method="single_plan", params=params)
    method = "variables_plan" if version.counts == Counts.READINGS else "sequential_plan"
    return revise_plan(plan_id=plan_id, by=by, method=method, params=params | {"boundaries": to})


def _add_version(plan: Plan, by: User, method: str, params: Mapping[str, Any], number: int = 1) -> PlanVersion:
    version = plan.versions.create(number=number, method=method, params=checked_params(method, params), by=by)
    title, page = f"Work out {version}", version.get_absolute_url()
    refuse_if_crowding(by)
    version.job = enqueue(design_job, version.pk, by=by, team=plan.team_id, title=title, page=page, queue=Queue.SHORT)
    version.save(update_fields=["job"])
    trail.record("plan.created" if number == 1 else "plan.revised", plan, by=by, team=plan.team_id, version=number)
    return version


@transaction.atomic
def retire_plan(*, plan_id: int, by: User, retired: bool) -> Plan:
    """Take a plan off the list for new lots, or put it back."""
    plan = plan_for(by, plan_id, EDITORS, lock=True)
    if retired and (assigned := plan.assignments.first()):
        raise Conflict(f"{plan} is assigned to {assigned.part}. Give that part another plan first.")
    if plan.retired != retired:
        plan.retired = retired
        plan.save(update_fields=["retired"])
        trail.record("plan.retired" if retired else "plan.restored", plan, by=by, team=plan.team_id)
    return plan


def plan_to_use(team_id: int, plan_id: int) -> Plan:
    """One of a team's plans, refused as the field `plan` unless a lot can be given it."""
    plan = Plan.objects.filter(team=team_id, pk=plan_id).select_related("current").first()
    if plan is None:
        raise InputError("plan", "is not one of this team's plans.")
    if plan.retired:
        raise InputError("plan", f'"{plan}" is retired. Choose another.')
    return plan


def current_version(plan: Plan) -> PlanVersion:
    if plan.current is None:
        raise Conflict(f'The plan "{plan}" has not been worked out. Wait for that, or see on its page what went wrong.')
    return plan.current
