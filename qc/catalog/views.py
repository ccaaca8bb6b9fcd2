from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse

from qc.catalog import access
from qc.catalog.forms import CharacteristicForm, DefectTypeForm, PartForm, SupplierForm
from qc.catalog.models import Characteristic, DefectType, Kind, Part, Supplier
from qc.catalog.names import matching
from qc.catalog.services import save_check, save_listed
from qc.plans.assignments import assignments_of, lacks_plan_for_defects, severities_counted
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import COLLECTORS, EDITORS
from samplewise.ui.forms import errors_on, posted
from samplewise.ui.paging import page_of, search_words


def parts(request: PageRequest) -> HttpResponse:
    team = current_team(request, COLLECTORS)
    found = matching(access.parts_of(request.user, team.pk), search_words(request))
    page = page_of(request, found.prefetch_related("assignments__plan"))
    return render(request, "qc/catalog/parts.html", {"team": team, "page": page})


def suppliers(request: PageRequest) -> HttpResponse:
    team = current_team(request, COLLECTORS)
    page = page_of(request, matching(access.suppliers_of(request.user, team.pk), search_words(request)))
    return render(request, "qc/catalog/suppliers.html", {"team": team, "page": page})


def part(request: PageRequest, part_id: int) -> HttpResponse:
    part = access.part_for(request.user, part_id)
    assignments = assignments_of(part)
    counted = severities_counted(assignments)
    context = {
        "part": part,
        "assignments": [(each, None if each.characteristic else counted[each.severity]) for each in assignments],
        "mean_alone": assignments and lacks_plan_for_defects(part, assignments),
    }
    return render(request, "qc/catalog/part.html", context)


def supplier(request: PageRequest, supplier_id: int) -> HttpResponse:
    return render(request, "qc/catalog/supplier.html", {"supplier": access.supplier_for(request.user, supplier_id)})


def edit_part(request: PageRequest, part_id: int | None = None) -> HttpResponse:
    part = access.part_for(request.user, part_id, EDITORS) if part_id else Part(team=current_team(request, EDITORS))
    return _edit(request, part, PartForm, save_listed, ("Parts", reverse("qc:parts")))


def edit_supplier(request: PageRequest, supplier_id: int | None = None) -> HttpResponse:
    known = supplier_id and access.supplier_for(request.user, supplier_id, EDITORS)
    supplier = known or Supplier(team=current_team(request, EDITORS))
    return _edit(request, supplier, SupplierForm, save_listed, ("Suppliers", reverse("qc:suppliers")))


def new_check(request: PageRequest, part_id: int, model: type[Characteristic | DefectType]) -> HttpResponse:
    return _edit_check(request, model(part=access.part_for(request.user, part_id, EDITORS), severity=""))


def edit_characteristic(request: PageRequest, characteristic_id: int) -> HttpResponse:
    return _edit_check(request, access.characteristic_to_change(request.user, characteristic_id))


def edit_defect_type(request: PageRequest, defect_type_id: int) -> HttpResponse:
    return _edit_check(request, access.defect_type_to_change(request.user, defect_type_id))


def _edit_check(request: PageRequest, check: Characteristic | DefectType) -> HttpResponse:
    form = CharacteristicForm if isinstance(check, Characteristic) else DefectTypeForm
    return _edit(request, check, form, save_check, (check.part.name, check.part.get_absolute_url()))


def _edit(
    request: PageRequest, thing: Any, form_class: type[forms.Form], save: Callable[..., Any], back: tuple[str, str]
) -> HttpResponse:
    form = form_class(posted(request), initial=vars(thing).copy())
    title = f"{'Change the' if thing.pk else 'New'} {thing._meta.verbose_name}"
    if thing.pk and isinstance(thing, Part | Supplier):
        back = thing.name, thing.get_absolute_url()
    for name in form.fields.keys() & ({"kind", "unit"} if thing.pk else {"retired"}):
        del form.fields[name]
    if getattr(thing, "kind", "") not in ("", Kind.MEASUREMENT):
        del form.fields["lower"], form.fields["upper"]
    if form.is_valid():
        with errors_on(form):
            save(thing, by=request.user, **form.cleaned_data)
            return redirect(getattr(thing, "part", thing))
    return render(request, "qc/catalog/edit.html", {"title": title, "form": form, "back": back})


app_name = "qc"
urlpatterns = [
    path("parts/", parts, name="parts"),
    path("parts/new/", edit_part, name="new_part"),
    path("parts/<int:part_id>/", part, name="part"),
    path("parts/<int:part_id>/change/", edit_part, name="edit_part"),
    path("parts/<int:part_id>/characteristics/new/", new_check, {"model": Characteristic}, name="new_characteristic"),
    path("parts/<int:part_id>/defect-types/new/", new_check, {"model": DefectType}, name="new_defect_type"),
    path("parts/characteristics/<int:characteristic_id>/", edit_characteristic, name="characteristic"),
    path("parts/defect-types/<int:defect_type_id>/", edit_defect_type, name="defect_type"),
    path("suppliers/", suppliers, name="suppliers"),
    path("suppliers/new/", edit_supplier, name="new_supplier"),
    path("suppliers/<int:supplier_id>/", supplier, name="supplier"),
    path("suppliers/<int:supplier_id>/change/", edit_supplier, name="edit_supplier"),
]
