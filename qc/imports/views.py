from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from qc.catalog.models import Characteristic, key_of
from qc.imports.columns import NEEDED, ROLES, guessed, headers_for
from qc.imports.services import import_to_use, start_import, upload_lots
from qc.lots.models import LotImport
from qc.plans.access import usable_plans
from qc.plans.forms import PlanField
from qc.plans.models import Plan
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import EDITORS
from samplewise.ui.forms import errors_on, posted
from samplewise.uploads.forms import table_file_field


class FileForm(forms.Form):
    file = table_file_field()


class ColumnsForm(forms.Form):
    def __init__(self, data: QueryDict | None, *, batch: LotImport, plans: QuerySet[Plan]) -> None:
        names = [column["name"] for column in batch.upload.columns]
        super().__init__(data, initial=guessed(names) | batch.columns | {"plan": batch.plan_id})
        for role, about in ROLES.items():
            choices = [("", "Choose…" if role in NEEDED else "None"), *zip(names, names, strict=True)]
            self.fields[role] = forms.ChoiceField(label=about.label, choices=choices, required=role in NEEDED)
        self.fields["plan"] = PlanField(
            plans, required=False, label="Plan for rows that name none", empty_label="Each part's own"
        )
        chosen = {role: name for role, name in self.initial.items() if role in ROLES and name}
        self.filled_in = list(chosen.values())
        self.unused = _unused(batch, names, chosen)


def _unused(batch: LotImport, names: list[str], chosen: dict[str, str]) -> list[str]:
    """As far as the headers tell, and what an earlier try found in the rows."""
    if "inspected" in chosen:
        used = {key_of(name) for role, name in chosen.items() if role not in ("serial", "note", "plan_name")}
    else:
        checks = Characteristic.objects.filter(part__team=batch.team_id, retired=False).values_list("name", "unit")
        used = {*map(key_of, chosen.values()), *(key for each in checks for key in headers_for(*each))}
    found = set(batch.unused_columns or ())
    return [name for name in names if key_of(name) not in used or name in found]


def new_import(request: PageRequest) -> HttpResponse:
    team, form = current_team(request, EDITORS), FileForm(posted(request), request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            return redirect(upload_lots(team_id=team.pk, by=request.user, options={}, **form.cleaned_data))
    return render(request, "qc/imports/new.html", {"form": form})


def one_import(request: PageRequest, import_id: int) -> HttpResponse:
    batch = import_to_use(request.user, import_id)
    form = ColumnsForm(posted(request), batch=batch, plans=usable_plans(request.user, batch.team_id))
    if form.is_valid():
        with errors_on(form):
            plan = form.cleaned_data.pop("plan")
            # A column that is chosen only now is expected to be read, and one that is given up is not.
            chosen, before = set(form.cleaned_data.values()), set(form.filled_in)
            known = sorted(set(form.unused) - (chosen - before) | before - chosen)
            given = {"columns": form.cleaned_data, "plan": plan and plan.pk, "unused_columns": known}
            return redirect(start_import(import_id=import_id, by=request.user, **given))
    context = {"batch": batch, "form": form, "under_way": batch.lots.filter(decided_at=None).count()}
    return render(request, "qc/imports/import.html", context)
