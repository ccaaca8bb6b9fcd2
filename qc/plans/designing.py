"""The methods that make plans, and the job that runs one for a version."""

import math
from collections.abc import Mapping
from typing import Any

from qc.plans.models import METHODS, Counts, Plan, PlanVersion, Workings
from qc.plans.tables import freeze
from samplestats import InputError, Result, find_method
from samplestats.core.plain import records
from samplestats.core.progress import stage
from samplestats.core.registry import Method
from samplestats.quality.limits import Limits
from samplestats.quality.plans.comparison import compare_plans
from samplestats.quality.plans.requirement import Requirement
from samplestats.quality.plans.sampling import Sampling
from samplestats.quality.plans.single import smallest_single
from samplestats.quality.plans.small_lots import QUICK_SINGLE_N
from samplestats.quality.plans.sum_limits import SumLimits
from samplewise.jobs.claim import Claim
from samplewise.jobs.kinds import job_kind
from samplewise.jobs.models import Queue
from samplewise.jobs.services import move_to_long_queue

TYPICAL_LOT = 1000


def method_named(name: str) -> Method:
    if name in METHODS and (method := find_method(name)):
        return method
    raise InputError("method", f"must be one of {', '.join(METHODS)}.")


def checked_params(name: str, params: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters with every default written out, so that a stored plan keeps its meaning if a default changes."""
    method = method_named(name)
    defaults = {key: each.default for key, each in method.parameters.items() if not each.required}
    given = {"lot_size": TYPICAL_LOT, **params} if name == "standard_plan" else params
    checked = {key: value for key, value in (defaults | method.check(given)).items() if value is not None}
    if checked.get("inspection", "normal") != "normal":
        raise InputError("inspection", "is set for each supplier and part by the switching rules. Leave it out.")
    if name == "standard_plan":
        method.function(**checked)  # A look-up, so an AQL that the standard lacks can be refused at once.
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
    wanted = requirement_of(version.params) if "p2" in version.params else None
    if wanted and claim.job.queue == Queue.SHORT and smallest_single(wanted)[0] > QUICK_SINGLE_N:
        move_to_long_queue(claim)
    # Finding the optimal plan takes most of the time, whether it is the plan chosen or a rival.
    split = 0.8 if version.limits_kind == "optimal" or not wanted else 0.2
    with stage(0, split):
        result = method_named(version.method).function(**version.params)
        workings, limits = Workings(version=version, result_json=result.to_json()), _limits(version, result)
    if wanted and isinstance(limits, Limits):
        with stage(split, 1):
            workings.comparison_json = compare_plans(wanted, version.limits_kind, limits).to_json()
    single = version.limits_kind == "single"
    version.meets_risks = single or result.values.get("meets_risks")
    version.single_n = result.values.get("n" if single else "single_n")
    with claim.finishing():
        version.table_id = freeze(limits)
        version.save(update_fields=["table", "meets_risks", "single_n"])
        workings.save()
        # Jobs can end out of order, and an older version must not displace a newer one.
        plan = Plan.objects.select_for_update(no_key=True).get(pk=version.plan_id)
        plan.current = plan.versions.exclude(table=None).latest("number")
        plan.save(update_fields=["current"])


def _limits(version: PlanVersion, result: Result) -> Limits | SumLimits:
    params = version.params
    rows: list[dict[str, Any]] = params.get("limits") or records(result.tables["limits"])
    if version.counts != Counts.READINGS:
        return Limits.from_rows(rows)
    unit = math.copysign(params["sigma"], params["mean_bad"] - params["mean_good"])
    return SumLimits(tuple((row["n"], row["accept"], row["reject"]) for row in rows), unit)
