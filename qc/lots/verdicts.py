"""Applying a lot's plans to its items, in memory."""

from collections.abc import Sequence

from qc.catalog.models import Severity
from qc.lots.models import Decision, Inspection, Item, Lot
from qc.plans.models import Counts
from qc.plans.tables import limits_of, sum_limits_of

LOT_COUNTS = ("decision", "n", "defective", "defects", "critical")
INSPECTION_COUNTS = ("decision", "n", "defects", "total")


def advance(lot: Lot, item: Item) -> None:
    """Count one more item. All plans must accept; one rejection, or one critical defect, rejects."""
    lot.n += 1
    lot.defective += bool(item.defects)
    lot.defects += item.defects if lot.counts_defects else bool(item.defects)
    lot.critical += critical_defects(item)
    for inspection in lot.tests:
        if inspection.decision == Decision.CONTINUE:
            _advance(inspection, item)
    decisions = {inspection.decision for inspection in lot.tests}
    if lot.critical or Decision.REJECT in decisions:
        lot.decision = Decision.REJECT
    elif Decision.CONTINUE not in decisions:
        lot.decision = Decision.ACCEPT


def _advance(inspection: Inspection, item: Item) -> None:
    inspection.n += 1
    if inspection.counts == Counts.READINGS:
        inspection.total += reading_for(inspection, item)
        inspection.decision = sum_limits_of(inspection.table_id).decide(inspection.n, inspection.total)
    else:
        inspection.defects += count_for(inspection, item)
        inspection.decision = limits_of(inspection.table_id).decide(inspection.n, inspection.defects)


def replay(lot: Lot, items: Sequence[Item]) -> None:
    """Start again from the first item, and count up to the verdict."""
    lot.decision, lot.n, lot.defective, lot.defects, lot.critical = Decision.CONTINUE, 0, 0, 0, 0
    for inspection in lot.tests:
        inspection.decision, inspection.n, inspection.defects, inspection.total = Decision.CONTINUE, 0, 0, 0
    # A critical defect that has been seen rejects the lot, even if it lies past the point of acceptance.
    critical_seen = any(critical_defects(item) for item in items)
    for item in items:
        advance(lot, item)
        if lot.decision == Decision.REJECT or (lot.decision == Decision.ACCEPT and not critical_seen):
            break


def count_for(inspection: Inspection, item: Item) -> int:
    count = sum(defect["count"] for defect in item.found if defect["severity"] in inspection.severities)
    return count if inspection.counts == Counts.DEFECTS else min(count, 1)


def reading_for(inspection: Inspection, item: Item) -> float:
    return float(item.observations[str(inspection.characteristic_id)])


def critical_defects(item: Item) -> int:
    return sum(defect["count"] for defect in item.found if defect["severity"] == Severity.CRITICAL)
