"""How a lot stands, in words and as charts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from qc.catalog.models import Characteristic, Kind
from qc.lots.models import Correction, Decision, Inspection, Item, Lot, Status
from qc.lots.observations import Found, Observed, Value
from qc.lots.verdicts import count_for, reading_for
from qc.plans.models import Counts
from qc.plans.tables import limits_of, sum_limits_of
from samplestats.core.charts import Spec
from samplestats.core.display import figure
from samplestats.quality.path_chart import path_chart
from samplestats.quality.plans.wording import counted


@dataclass(frozen=True)
class Standing:
    tone: str
    headline: str
    detail: str


def standing_of(lot: Lot) -> Standing:
    found = _found(lot.defects, lot.counts_defects)
    so_far = f"{counted(lot.n, 'item')} inspected, {found}." if lot.n else "No item has been inspected."
    match lot.status, lot.decision:
        case Status.CANCELLED, _:
            return Standing("neutral", "This lot was cancelled", so_far)
        case Status.HELD, _:
            return Standing("warning", "Hold this lot", "A correction changes the verdict. An editor must review it.")
        case Status.PAUSED, _:
            return Standing("warning", "Paused", so_far)
        case _, Decision.ACCEPT:
            return Standing("success", "Accept this lot", f"Decided at item {lot.n:,}, with {found}.")
        case _, Decision.REJECT:
            return Standing("error", "Reject this lot", f"Decided at item {lot.n:,}, with {found}. {_why(lot)}".strip())
    return Standing("info", _outlook(lot), so_far)


def good_items_to_accept(lot: Lot) -> int | None:
    """The fewest that would satisfy every plan for defects. None if some plan can no longer accept."""
    needed = [
        limits_of(each.table_id).good_items_to_accept(each.n, each.defects)
        for each in lot.tests
        if each.decision == Decision.CONTINUE and each.counts != Counts.READINGS
    ]
    return None if None in needed else max(filter(None, needed), default=0)


def _outlook(lot: Lot) -> str:
    needed = good_items_to_accept(lot)
    if needed is None:
        return "Too many defects to accept. Finish the sample"
    if needed == 0:
        return "Keep measuring: the mean is not yet clear"
    return f"At least {counted(needed, 'more good item' if lot.n else 'good item')} to accept"


def _why(lot: Lot) -> str:
    if lot.critical:
        return "One critical defect rejects a lot."
    rejecting = [each.scope for each in lot.tests if each.decision == Decision.REJECT]
    return f"What failed: {'; '.join(rejecting)}." if rejecting != ["All defects"] else ""


def _found(count: int, counts_defects: bool) -> str:
    noun = "defect" if counts_defects else "defective item"
    return counted(count, noun) if count else f"no {noun}s"


def progress_of(inspection: Inspection) -> str:
    """Such as "12 items, 1 defect"."""
    if inspection.counts == Counts.READINGS:
        mean = figure(inspection.total / (inspection.n or 1), beside=abs(sum_limits_of(inspection.table_id).unit))
        return counted(inspection.n, "reading") + (f", mean {mean}" if inspection.n else "")
    return f"{counted(inspection.n, 'item')}, {_found(inspection.defects, inspection.counts == Counts.DEFECTS)}"


def chart_of(inspection: Inspection, items: Sequence[Item]) -> Spec:
    title = "This lot's path" if len(inspection.lot.tests) == 1 else inspection.scope
    if inspection.counts == Counts.READINGS:
        readings = [reading_for(inspection, item) for item in items[: inspection.n]]
        return sum_limits_of(inspection.table_id).chart(readings) | {"title": inspection.scope}
    counts = [count_for(inspection, item) for item in items[: inspection.n]]
    return path_chart(limits_of(inspection.table_id), counts, title=title)


def defects_in_words(found: Sequence[Found]) -> str:
    """Such as "Scratch × 2, Crack (critical)"."""
    return ", ".join(_in_words(defect) for defect in found) or "Good"


def _in_words(defect: Found) -> str:
    if not defect["name"]:
        return "Defective" if defect["count"] == 1 else f"{defect['count']:,} defects"
    times = f" × {defect['count']:,}" if defect["count"] > 1 else ""
    return f"{defect['name']}{times} ({defect['severity']})"


def readings_in_words(observations: Mapping[str, Value], lot: Lot) -> str:
    """Such as "Bore 12.03 mm, Length 40.1 mm"."""
    return ", ".join(
        f"{each['name']} {observations[str(each['id'])]:.15g} {each['unit']}".strip()
        for each in lot.checklist
        if each["kind"] == Kind.MEASUREMENT and str(each["id"]) in observations
    )


def change_in_words(correction: Correction) -> str:
    before, after = (_content_in_words(each, correction.lot) for each in (correction.before, correction.after))
    if correction.decision_before == correction.decision_after:
        return f"{before} → {after}."
    was, becomes = correction.get_decision_before_display(), correction.get_decision_after_display()
    return f"{before} → {after}. This takes the lot from {was.lower()} to {becomes.lower()}."


def _content_in_words(content: Mapping[str, Any] | None, lot: Lot) -> str:
    if content is None:
        return "undone"
    said = [defects_in_words(content["found"]), readings_in_words(content["observations"], lot)]
    return ", ".join(filter(None, [*said, content["serial"] and f"serial {content['serial']}", content["note"]]))


def limits_in_words(observed: Observed) -> str:
    return Characteristic(**observed).limits
