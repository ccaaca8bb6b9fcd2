"""A plan's table as one page to fill in by hand."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from django.http import FileResponse

from qc.plans.models import Counts, PlanVersion
from qc.plans.tables import limits_of, sum_limits_of
from samplestats.core.display import figure
from samplestats.quality.limits import Limits
from samplewise.documents.pdf import render_pdf
from samplewise.documents.replies import download
from samplewise.errors import Conflict

ROOMY_ROWS, MOST_ROWS = 200, 600
FIELDS = ("Lot", "Part", "Supplier", "Items in the lot", "Inspector", "Date")

Line = tuple[str, str, str]


def sheet_of_version(version: PlanVersion) -> FileResponse:
    if version.table_id is None:
        raise Conflict("This version has not been worked out, so it has no tally sheet.")
    size = version.params.get("lot_size")
    made_for = f"Only for lots of {size:,} items." if size and version.params.get("model") == "hypergeometric" else ""
    note = f"For a lot of {size:,} items under normal inspection." if version.is_standard else made_for
    return print_sheets([sheet(version, version.table_id, note)], f"Tally sheet, {version}")


def print_sheets(sheets: list[dict[str, Any]], title: str, filled: Sequence[str] = ()) -> FileResponse:
    """A page for each sheet. `filled` gives the first of `FIELDS`."""
    fields = list(zip(FIELDS, [*filled, *[""] * len(FIELDS)], strict=False))
    return download(render_pdf("tally_sheet.typ", {"title": title, "fields": fields, "sheets": sheets}), f"{title}.pdf")


def sheet(version: PlanVersion, table_id: str, note: str) -> dict[str, Any]:
    if version.counts == Counts.READINGS:
        sums = sum_limits_of(table_id)
        marks = ("≤", "≥") if sums.unit > 0 else ("≥", "≤")
        lines = [(f"{n:,}", *(figure(end, beside=abs(sums.unit) / 10) for end in ends)) for n, *ends in sums.rows]
        how = "Write each reading, and add it to the total. A tie on the last line accepts."
    else:
        marks, lines = ("≤", "≥"), [*_lines(limits_of(table_id))]
        what = (
            "its number of defects" if version.counts == Counts.DEFECTS else "0 if it is good or 1 if it is defective"
        )
        how = f"For each item write {what}, and add that to the total. One critical defect rejects the lot."
    if len(lines) > MOST_ROWS:
        raise Conflict(f"This plan needs {len(lines):,} lines, and a page holds {MOST_ROWS}. Use the bench for it.")
    warning = "This plan misses its risks." if version.meets_risks is False and table_id == version.table_id else ""
    return {
        "plan": str(version),
        "note": f"{note} {warning}".strip(),
        "how": f"Draw items at random. {how} Stop as soon as the total reaches a limit on its line.",
        "headers": ["Item", "Found", "Total", f"Accept {marks[0]}", f"Reject {marks[1]}"],
        "lines": lines,
    }


def _lines(limits: Limits) -> Iterator[Line]:
    """A line for each item or, if they are too many, for each run of items with the same numbers."""
    numbers = {row.n: tuple("–" if each is None else str(each) for each in row[1:]) for row in limits.rows}
    by_item = limits.longest_run <= ROOMY_ROWS
    items = range(1, limits.longest_run + 1)
    for (accept, reject, _), run in groupby(items, key=lambda n: (*numbers.get(n, ("–", "–")), n * by_item)):
        first, *others = run
        yield f"{first}–{others[-1]}" if others else str(first), str(accept), str(reject)
