"""The list of lots, and opening one."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from qc.catalog.access import part_for, parts_of, supplier_for, suppliers_of
from qc.catalog.models import key_of
from qc.lots.access import lots_of
from qc.lots.deliveries import recent_deliveries
from qc.lots.finding import SHOWN, narrowed
from qc.lots.forms import LotFilterForm, LotForm, ReasonForm
from qc.lots.opening import open_lot
from qc.lots.switching import restart_inspection
from qc.plans.access import usable_plans
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import COLLECTORS, EDITORS
from samplewise.ui.forms import errors_on, posted
from samplewise.ui.paging import page_of

SUGGESTIONS = 2000


def lots(request: PageRequest) -> HttpResponse:
    team = current_team(request, COLLECTORS)
    form = LotFilterForm(request.GET)
    form.is_valid()  # A filter that makes no sense is left out.
    asked = form.cleaned_data
    found = narrowed(lots_of(request.user, team.pk), **asked)
    # A scanner types a code and presses Enter.
    if asked.get("q") and len(scanned := found.filter(code_key=key_of(asked["q"]))[:2]) == 1:
        return redirect(scanned[0].next_page)
    context = {
        "team": team,
        "page": page_of(request, found),
        "asked": asked,
        "filtered": any(asked.values()),
        "tabs": {name: label for name, (label, _) in SHOWN.items()},
        "part": team.parts.filter(pk=asked.get("part") or 0).first(),
        "supplier": team.suppliers.filter(pk=asked.get("supplier") or 0).first(),
    }
    return render(request, "qc/lots/list.html", context)


def new(request: PageRequest) -> HttpResponse:
    team, by = current_team(request, COLLECTORS), request.user
    plans = usable_plans(by, team.pk)
    form = LotForm(posted(request), plans=plans, initial=request.GET.dict())
    if form.is_valid():
        with errors_on(form):
            plan = form.cleaned_data["plan"]
            lot = open_lot(team_id=team.pk, by=by, **form.cleaned_data | {"plan": plan and plan.pk})
            return redirect(lot.next_page)
    context = {
        "team": team,
        "form": form,
        "has_plans": plans.exists(),
        "deliveries": recent_deliveries(by, team.pk),
        "asked": request.POST or request.GET,
        "parts": parts_of(by, team.pk).values_list("name", flat=True)[:SUGGESTIONS],
        "suppliers": suppliers_of(by, team.pk).values_list("name", flat=True)[:SUGGESTIONS],
    }
    return render(request, "qc/lots/new.html", context)


def restart(request: PageRequest, supplier_id: int, part_id: int) -> HttpResponse:
    by, form = request.user, ReasonForm(posted(request))
    supplier, part = supplier_for(by, supplier_id, EDITORS), part_for(by, part_id, EDITORS)
    if form.is_valid():
        with errors_on(form):
            restart_inspection(supplier_id=supplier_id, part_id=part_id, by=by, **form.cleaned_data)
            return redirect(supplier)
    return render(request, "qc/lots/restart.html", {"supplier": supplier, "part": part, "form": form})
