"""A lot's record, and all that is done to a lot away from the bench."""

from collections.abc import Callable
from functools import partial
from uuid import UUID

from django import forms
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from qc.lots import dispositions, history, opening
from qc.lots.access import item_to_change, lot_for
from qc.lots.corrections import correct_item, review_correction, standing_items
from qc.lots.forms import CorrectionForm, DispositionForm, PhotoForm, ReasonForm, ResubmissionForm
from qc.lots.models import Lot
from qc.lots.photos import attach_photo, photo_of
from qc.lots.printing import inspection_record, sheet_of_lot
from qc.lots.standing import chart_of, standing_of
from samplewise.accounts.current import PageRequest
from samplewise.ui.forms import errors_on, posted
from samplewise.ui.paging import page_of


def lot(request: PageRequest, lot_id: int) -> HttpResponse:
    lot = history.load(lot_for(request.user, lot_id))
    items = standing_items(lot)
    context = {
        "lot": lot,
        "standing": standing_of(lot),
        "charts": [chart_of(each, items) for each in lot.tests if each.version],
        "page": page_of(request, lot.items.exclude(number=None).select_related("by").order_by("number"), 50),
        "resubmission": lot.resubmissions.on_record().first(),
    }
    return render(request, "qc/lots/lot.html", context)


def _came_from(request: PageRequest, lot: Lot) -> str:
    """Whoever left the bench for a form goes back to it."""
    return reverse("lots:bench", args=[lot.pk]) if request.GET.get("from") == "bench" else lot.get_absolute_url()


def _ask(request: PageRequest, lot: Lot, template: str, form: forms.Form, service: Callable[..., Lot]) -> HttpResponse:
    if form.is_valid():
        with errors_on(form):
            return redirect(_came_from(request, service(lot_id=lot.pk, by=request.user, **form.cleaned_data)))
    return render(request, f"qc/lots/{template}.html", {"lot": lot, "form": form, "back": _came_from(request, lot)})


def dispose(request: PageRequest, lot_id: int) -> HttpResponse:
    lot = lot_for(request.user, lot_id)
    return _ask(request, lot, "dispose", DispositionForm(posted(request), lot=lot), dispositions.dispose_of_lot)


def resubmit(request: PageRequest, lot_id: int) -> HttpResponse:
    lot = lot_for(request.user, lot_id)
    form = ResubmissionForm(posted(request), initial={"size": lot.size})
    return _ask(request, lot, "resubmit", form, opening.resubmit_lot)


def cancel(request: PageRequest, lot_id: int) -> HttpResponse:
    return _ask(request, lot_for(request.user, lot_id), "cancel", ReasonForm(posted(request)), opening.cancel_lot)


def item(request: PageRequest, lot_id: int, key: UUID) -> HttpResponse:
    """Three forms on one page. The address says which was sent."""
    lot, by = lot_for(request.user, lot_id), request.user
    item = item_to_change(by, lot, key)
    sent = {request.GET.get("form", "correct"): posted(request)}
    correction = CorrectionForm(sent.get("correct"), item=item)
    undo = ReasonForm(sent.get("undo"), prefix="undo")
    photo = PhotoForm(sent.get("photo"), request.FILES if sent.get("photo") is not None else None)
    change = partial(correct_item, lot_id=lot_id, by=by, key=key)
    if correction.is_valid():
        with errors_on(correction):
            return redirect(
                _came_from(request, change(entry=correction.entry, reason=correction.cleaned_data["reason"]))
            )
    if undo.is_valid():
        with errors_on(undo):
            return redirect(_came_from(request, change(entry=None, **undo.cleaned_data)))
    if photo.is_valid():
        with errors_on(photo):
            return redirect(_came_from(request, attach_photo(lot_id=lot_id, by=by, key=key, **photo.cleaned_data)))
    context = {"lot": lot, "item": item, "correction": correction, "undo": undo, "photo": photo}
    return render(request, "qc/lots/item.html", context | {"back": _came_from(request, lot)})


def photo(request: PageRequest, lot_id: int, key: UUID) -> FileResponse:
    return photo_of(request.user, lot_id, key)


def pdf(request: PageRequest, lot_id: int) -> FileResponse:
    return inspection_record(lot_for(request.user, lot_id))


def tally_sheet(request: PageRequest, lot_id: int) -> FileResponse:
    return sheet_of_lot(lot_for(request.user, lot_id))


@require_POST
def pause(request: PageRequest, lot_id: int, paused: bool) -> HttpResponse:
    return redirect(opening.pause_lot(lot_id=lot_id, by=request.user, paused=paused).next_page)


@require_POST
def review(request: PageRequest, lot_id: int, correction_id: int, confirm: bool) -> HttpResponse:
    return redirect(review_correction(lot_id=lot_id, by=request.user, correction_id=correction_id, confirm=confirm))


@require_POST
def sign(request: PageRequest, lot_id: int, disposition_id: int) -> HttpResponse:
    return redirect(dispositions.sign_off(lot_id=lot_id, by=request.user, disposition_id=disposition_id))
