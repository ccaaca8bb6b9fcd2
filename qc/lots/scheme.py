"""Which plans a new lot gets, and what each of them counts."""

from qc.catalog.models import Part, Severity
from qc.lots.models import Inspection, Lot
from qc.plans.fitting import fit_to_lot
from qc.plans.models import Assignment, Plan
from qc.plans.services import current_version
from samplestats import InputError


def assignments_for(part: Part, plan: Plan | None) -> list[Assignment]:
    """The part's own plans, unless another is chosen for the lot."""
    assigned = list(Assignment.objects.filter(part=part.pk).select_related("plan__current", "characteristic"))
    if plan and plan not in [each.plan for each in assigned]:
        return [Assignment(plan=plan)]
    if not assigned:
        raise InputError("plan", f"is needed, as {part} has none of its own. Choose one.")
    return assigned


def assignments_again(lot: Lot) -> list[Assignment]:
    """For a resubmission: the part's plans, or else the plan that was chosen for the lot."""
    version = None if lot.part.assignments.exists() else lot.tests[0].version
    return assignments_for(lot.part, version.plan if version else None)


def severities_counted(assignments: list[Assignment]) -> dict[str, list[str]]:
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


def inspections_for(assignments: list[Assignment], size: int) -> list[Inspection]:
    counted = severities_counted(assignments)
    inspections = []
    for assignment in assignments:
        version = current_version(assignment.plan)
        if severities := counted[assignment.severity]:
            fitted = fit_to_lot(version, size)
            inspections.append(
                Inspection(
                    version=version,
                    counts=version.counts,
                    severities=" ".join(severities),
                    table_id=fitted.table,
                    single_n=fitted.single_n,
                    finite=fitted.finite,
                    remark=fitted.remark,
                )
            )
    return inspections
