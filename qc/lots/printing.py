"""A lot on paper."""

from datetime import datetime
from typing import Any

from django.http import FileResponse
from django.utils import timezone

from qc.lots import history
from qc.lots.models import Correction, Disposition, Inspection, Item, Lot
from qc.lots.standing import (
    change_in_words,
    defects_in_words,
    limits_in_words,
    progress_of,
    readings_in_words,
    standing_of,
)
from qc.plans.tally_sheets import print_sheets, sheet
from samplewise.documents.pdf import render_pdf
from samplewise.documents.replies import download
from samplewise.errors import Conflict

MOST_ITEMS_LISTED = 2000


def sheet_of_lot(lot: Lot) -> FileResponse:
    inspections = history.load(lot).tests
    sheets = [
        sheet(each.version, each.table_id, f"{each.scope}. {each.remark}") for each in inspections if each.version
    ]
    if not sheets:
        raise Conflict("This lot was imported with its verdict, so it has no plan to print.")
    return print_sheets(
        sheets, f"Tally sheet, lot {lot}", [str(lot), str(lot.part), str(lot.supplier), f"{lot.size:,}"]
    )


def inspection_record(lot: Lot) -> FileResponse:
    lot, title = history.load(lot), f"Inspection record, lot {lot}"
    items = lot.items.exclude(number=None).select_related("by").order_by("number")
    abridged = items.count() > MOST_ITEMS_LISTED
    listed = items.exclude(defects=0)[:MOST_ITEMS_LISTED] if abridged else items
    facts = {
        "Part": lot.part.name,
        "Supplier": lot.supplier.name,
        "Items in the lot": f"{lot.size:,}",
        "Inspected": f"{lot.n:,}, of which {lot.defective:,} defective",
        "Imported by" if lot.source_id else "Opened by": str(lot.opened_by),
        "Opened": _when(lot.opened_at),
        "Decided": _when(lot.decided_at),
        "Resubmission of": lot.resubmits and str(lot.resubmits),
    }
    tables = [
        _table("Plans", ["For", "Plan", "Outcome"], [_inspection(each) for each in lot.tests]),
        _table(
            "Disposition", ["Action", "Reason", "Sign-off"], [_disposition(each) for each in lot.dispositions.all()]
        ),
        _table(
            "Characteristics",
            ["Name", "Limits", "Severity"],
            [[each["name"], limits_in_words(each), each["severity"]] for each in lot.checklist],
        ),
        _table("Corrections", ["Item", "Change", "By"], [_correction(each) for each in lot.corrections.all()]),
        _table(
            f"Defective items (up to {MOST_ITEMS_LISTED:,})" if abridged else "Items",
            ["Item", "Result", "Drawn no.", "Logged"],
            [_item(each, lot) for each in listed],
        ),
    ]
    data = {
        "title": title,
        "footer": f"{lot.team.name} · printed {_when(timezone.now())}",
        "standing": vars(standing_of(lot)),
        "facts": [(label, text) for label, text in facts.items() if text],
        "tables": [table for table in tables if table["rows"]],
    }
    return download(render_pdf("inspection_record.typ", data), f"{title}.pdf")


def _table(title: str, headers: list[str], rows: list[list[str]]) -> dict[str, Any]:
    return {"title": title, "headers": headers, "rows": rows}


def _when(moment: datetime | None) -> str:
    return f"{timezone.localtime(moment):%Y-%m-%d %H:%M %Z}" if moment else ""


def _joined(*parts: object) -> str:
    return "\n".join(str(part) for part in parts if part)


def _inspection(inspection: Inspection) -> list[str]:
    plan = _joined(inspection.version, inspection.remark, inspection.misses_risks and "This plan misses its risks.")
    return [inspection.scope, plan, f"{inspection.get_decision_display()}: {progress_of(inspection)}"]


def _disposition(disposition: Disposition) -> list[str]:
    return [
        _joined(disposition.get_action_display(), disposition.lapsed_at and "(no longer in force)"),
        disposition.reason,
        _joined(
            disposition.by != disposition.signed_by and f"Proposed by {disposition.by}, {_when(disposition.at)}",
            f"{disposition.signed_by}, {_when(disposition.signed_at)}" if disposition.signed_by else "Not signed off",
        ),
    ]


def _correction(correction: Correction) -> list[str]:
    review = correction.reviewed_by and f"by {correction.reviewed_by}, {_when(correction.reviewed_at)}"
    return [
        str(correction.number),
        _joined(change_in_words(correction), correction.reason and f"Reason: {correction.reason}"),
        _joined(f"{correction.by}, {_when(correction.at)}", f"{correction.get_state_display()} {review or ''}"),
    ]


def _item(item: Item, lot: Lot) -> list[str]:
    result = _joined(
        defects_in_words(item.found),
        readings_in_words(item.observations, lot),
        item.serial and f"Serial {item.serial}",
        item.note,
        item.photo and "Has a photo",
        (item.number or 0) > lot.n and "Past the verdict, and not counted",
    )
    return [str(item.number), result, f"{item.unit:,}" if item.unit else "", f"{item.by}, {_when(item.at)}"]
