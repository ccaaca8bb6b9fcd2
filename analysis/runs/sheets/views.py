from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from analysis.runs.sheets.files import MOST_PRINTED, sheet_download, take_file
from analysis.runs.sheets.services import Entry, analyse_sheet, record_outcomes
from analysis.runs.sheets.sheet import Sheet, outcome_text, read_outcome, sheet_for
from samplestats import InputError
from samplestats.core.columns import level_text
from samplewise.accounts.current import PageRequest
from samplewise.errors import Conflict
from samplewise.ui.forms import errors_on
from samplewise.uploads.forms import table_file_field

_UNITS_A_PAGE = 200


@dataclass(frozen=True)
class Cell:
    """An outcome's box. `was` is what the sheet held when its user last heard."""

    text: str
    was: str
    problem: str = ""


class FileForm(forms.Form):
    file = table_file_field()
    decimal = forms.ChoiceField(
        label="Decimal mark",
        choices=[("", "Work it out"), ("point", "Point: 12.5"), ("comma", "Comma: 12,5")],
        required=False,
    )
    replace = forms.BooleanField(label="Replace outcomes that differ", required=False)

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self.fields["file"].help_text = "The downloaded sheet, with its column “response” filled in."


def run_sheet(request: PageRequest, run_id: int) -> HttpResponse:
    sheet, form, cells = sheet_for(request.user, run_id), FileForm(), {}
    if "upload" in request.POST:
        form = FileForm(request.POST, request.FILES)
        if form.is_valid() and _took_file(request, sheet, form):
            return redirect(request.get_full_path())
    elif request.method == "POST":
        cells = _saved(request, sheet)
        if "quietly" in request.POST:
            boxes = {unit: vars(cell) for unit, cell in cells.items()}
            return JsonResponse({"cells": boxes, "filled": sheet.run.outcomes.count()})
        if not any(cell.problem for cell in cells.values()):
            return _after_saving(request, sheet)
    return render(request, "analysis/runs/sheet.html", _context(request, sheet, cells) | {"form": form})


def _took_file(request: PageRequest, sheet: Sheet, form: FileForm) -> bool:
    given = form.cleaned_data
    options = {"decimal": given["decimal"] or None}
    with errors_on(form):
        count = take_file(sheet=sheet, by=request.user, file=given["file"], options=options, replace=given["replace"])
        messages.success(request, f"The file gave {count:,} outcome{pluralize(count)}.")
    return not form.errors


def _saved(request: PageRequest, sheet: Sheet) -> dict[int, Cell]:
    """Store the boxes that were changed, and give how each stands now."""
    cells, entries = {}, []
    for name in request.POST:
        kind, _, number = name.partition(".")
        if kind == "outcome" and number.isdecimal() and len(number) < 9:
            unit, text, was = int(number), str(request.POST[name]), request.POST.get(f"was.{number}", "")
            try:
                entry = Entry(unit, read_outcome(text), read_outcome(was))
            except InputError as error:
                cells[unit] = Cell(text, was, error.problem)
                continue
            if entry.value != entry.was:
                entries.append(entry)
                cells[unit] = Cell(outcome_text(entry.value), outcome_text(entry.value))
    for clash in record_outcomes(sheet=sheet, by=request.user, entries=entries):
        problem = f"Not saved. {clash} Choose which to keep."
        cells[clash.unit] = Cell(cells[clash.unit].text, outcome_text(clash.value), problem)
    return cells


def _after_saving(request: PageRequest, sheet: Sheet) -> HttpResponse:
    if "analyse" in request.POST:
        try:
            return redirect(analyse_sheet(sheet=sheet, by=request.user))
        except Conflict as conflict:
            messages.error(request, str(conflict))
    return redirect(request.get_full_path())


def _context(request: PageRequest, sheet: Sheet, cells: dict[int, Cell]) -> dict[str, Any]:
    page = Paginator(range(1, len(sheet.plan) + 1), _UNITS_A_PAGE).get_page(request.GET.get("page"))
    first, last = page.start_index(), page.end_index()
    stored = dict(sheet.run.outcomes.filter(unit__range=(first, last)).values_list("unit", "value"))
    settings, rows = sheet.plan[sheet.settings].iloc[first - 1 : last].itertuples(index=False, name=None), []
    for unit, levels in zip(page, settings, strict=True):
        text = outcome_text(stored.get(unit))
        rows.append((unit, [level_text(level) for level in levels], cells.get(unit, Cell(text, text))))
    return {
        "sheet": sheet,
        "page": page,
        "rows": rows,
        "filled": sheet.run.outcomes.count(),
        "printable": len(sheet.plan) <= MOST_PRINTED,
    }


def sheet_file(request: PageRequest, run_id: int, kind: str) -> FileResponse:
    return sheet_download(sheet_for(request.user, run_id), kind)
