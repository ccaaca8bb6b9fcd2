"""The methods that make plans, and the job that runs one for a version."""

from collections.abc import Mapping
from typing import Any

from qc.plans.models import METHODS, Plan, PlanVersion, Workings
from qc.plans.tables import freeze
from samplestats import InputError, Result, find_method
from samplestats.core.plain import records
from samplestats.core.registry import Method
from samplestats.quality.limits import Limits
from samplestats.quality.plans.requirement import Requirement
from samplestats.quality.plans.sampling import Sampling
from samplestats.quality.plans.single import smallest_single
from samplewise.jobs.claim import Claim
from samplewise.jobs.kinds import job_kind
from samplewise.jobs.models import Queue
from samplewise.jobs.services import move_to_long_queue

QUICK_SINGLE_N = 1000


def method_named(name: str) -> Method:
    if name in METHODS and (method := find_method(name)):
        return method
    raise InputError("method", f"must be one of {', '.join(METHODS)}.")


def checked_params(name: str, params: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters with every default written out, so that a stored plan keeps its meaning if a default changes."""
    method = method_named(name)
    defaults = {key: each.default for key, each in method.parameters.items() if not each.required}
    checked = {key: value for key, value in (defaults | method.check(params)).items() if value is not None}
    if "limits" in checked:
        checked["limits"] = Limits.from_rows(checked["limits"]).to_rows()
    if "p2" in checked:
        requirement_of(checked)
    return checked


def requirement_of(params: Mapping[str, Any]) -> Requirement:
    sampling = Sampling(params["model"], params.get("lot_size"))
    return Requirement(params["p1"], params["p2"], params["alpha"], params["beta"], sampling)


@job_kind("plan.design")
def design_job(claim: Claim) -> None:
    version = PlanVersion.objects.get(pk=claim.job.subject_id)
    if "p2" in version.params and claim.job.queue == Queue.SHORT and _single_n(version.params) > QUICK_SINGLE_N:
        move_to_long_queue(claim)
    result = method_named(version.method).function(**version.params)
    workings = Workings(version=version, result_json=result.to_json())
    rows: list[dict[str, Any]] = version.params.get("limits") or records(result.tables["limits"])
    version.meets_risks, version.single_n = _promises(version, result)
    with claim.finishing():
        version.table_id = freeze((row["n"], row["accept"], row["reject"]) for row in rows)
        version.save(update_fields=["table", "meets_risks", "single_n"])
        workings.save()
        # Jobs can end out of order, and an older version must not displace a newer one.
        plan = Plan.objects.select_for_update(no_key=True).get(pk=version.plan_id)
        plan.current = plan.versions.exclude(table=None).latest("number")
        plan.save(update_fields=["current"])


def _single_n(params: Mapping[str, Any]) -> int:
    return smallest_single(requirement_of(params))[0]


def _promises(version: PlanVersion, result: Result) -> tuple[bool | None, int | None]:
    if version.method == "single_plan":
        return True, result.values["n"]
    return result.values.get("meets_risks"), result.values.get("single_n")
