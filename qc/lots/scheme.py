"""The inspections that a new lot gets."""

from collections.abc import Mapping
from dataclasses import asdict

from qc.lots.models import Decision, Inspection, Lot, Regime
from qc.plans.assignments import assignments_for, assignments_of, severities_counted
from qc.plans.fitting import fit_to_lot
from qc.plans.models import Assignment
from qc.plans.services import current_version


def assignments_again(lot: Lot) -> list[Assignment]:
    """For a resubmission: the part's plans, with the one chosen for the lot if the part has none for defects.

    A mean that rejected the lot is judged again, even if its plan was chosen for that lot alone.
    """
    own = any(each.characteristic is None for each in assignments_of(lot.part))
    version = None if own else lot.tests[0].version
    assignments = assignments_for(lot.part, version.plan if version else None)
    judged = [each.characteristic for each in assignments]
    return assignments + [
        Assignment(plan=each.version.plan, characteristic=measured)
        for each in lot.tests
        if each.decision == Decision.REJECT and each.version
        if (measured := each.characteristic) and not measured.retired and measured not in judged
    ]


def inspections_for(assignments: list[Assignment], size: int, regimes: Mapping[str, str]) -> list[Inspection]:
    """`regimes` are those of `switching.regimes_of`."""
    counted = severities_counted(assignments)
    inspections = []
    for each in assignments:
        version = current_version(each.plan)
        severities = "" if each.characteristic else " ".join(counted[each.severity])
        regime = regimes.get(severities, Regime.NORMAL.value) if version.is_standard else ""
        if severities or each.characteristic:
            purpose = {"severities": severities, "characteristic": each.characteristic}
            fitted = asdict(fit_to_lot(version, size, regime))
            inspections.append(Inspection(version=version, counts=version.counts, regime=regime, **purpose, **fitted))
    return inspections
