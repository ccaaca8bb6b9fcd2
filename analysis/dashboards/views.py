from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from analysis.dashboards import access, services
from analysis.dashboards.forms import ArrangedForm, NameForm, PeriodForm, PinForm, wanted_in
from analysis.dashboards.models import Dashboard, Pin
from analysis.dashboards.tiles import Tile, tile_of
from analysis.runs.access import sees_rows
from qc.trends.scorecards.periods import Period
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import EDITORS, READERS
from samplewise.ui.forms import errors_on, posted
from samplewise.ui.paging import page_of

_MOVES = {"up": -1, "down": 1}


def _period(request: PageRequest, dashboard: Dashboard) -> Period:
    return Period.named(request.GET.get("period") or dashboard.period)


def dashboard_list(request: PageRequest) -> HttpResponse:
    team, form = current_team(request, READERS), NameForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            return redirect(services.create_dashboard(team_id=team.pk, by=request.user, **form.cleaned_data))
    page = page_of(request, access.dashboards_of(request.user, team.pk))
    return render(request, "analysis/dashboards/list.html", {"team": team, "page": page, "form": form})


def one(request: PageRequest, dashboard_id: int) -> HttpResponse:
    """Only the frames: each tile then loads by itself."""
    dashboard = access.dashboard_for(request.user, dashboard_id, READERS)
    period = _period(request, dashboard)
    query = {"period": period.name}
    frames = [(pin, reverse("dashboards:tile", args=[pin.pk], query=query)) for pin in dashboard.pins.all()]
    context = {"dashboard": dashboard, "period": period, "frames": frames}
    return render(request, "analysis/dashboards/dashboard.html", context)


def tile(request: PageRequest, pin_id: int) -> HttpResponse:
    pin = access.pin_for(request.user, pin_id, READERS)
    shown = tile_of(pin, _period(request, pin.dashboard), with_rows=sees_rows(request.user, pin.dashboard.team_id))
    return render(request, "analysis/dashboards/tile.html", {"tile": shown, "with_evidence": True})


def new_pin(request: PageRequest) -> HttpResponse:
    team_id, wanted = wanted_in(request.GET)
    _, exhibit = services.try_out(team_id=team_id, by=request.user, wanted=wanted)
    dashboards = access.dashboards_of(request.user, team_id)
    form = PinForm(posted(request), dashboards=dashboards, title=exhibit.title, charts=exhibit.result.charts)
    if form.is_valid():
        with errors_on(form):
            name, by = form.cleaned_data["name"], request.user
            dashboard_id = form.dashboard_id or services.create_dashboard(team_id=team_id, by=by, name=name).pk
            pin = services.add_pin(dashboard_id=dashboard_id, by=by, wanted=wanted, **form.shown)
            messages.success(request, f"“{pin}” is pinned here.")
            return redirect(pin.dashboard)
    context = {"form": form, "tile": Tile(exhibit.title, exhibit.aggregated())}
    return render(request, "analysis/dashboards/pin.html", context)


def arrange(request: PageRequest, dashboard_id: int) -> HttpResponse:
    """One form, so that whichever button is pressed saves all that was typed."""
    dashboard, pressed = access.dashboard_for(request.user, dashboard_id, EDITORS), request.POST.get("do", "")
    form = PeriodForm(posted(request), dashboard, name=dashboard.name)
    rows = [ArrangedForm(posted(request), pin) for pin in dashboard.pins.all()]
    edited = [row for row in rows if row.is_bound and row.has_changed() and pressed != f"{row.prefix}-remove"]
    if form.is_valid() and all(row.is_valid() for row in edited):
        with errors_on(form), transaction.atomic():
            services.change_dashboard(dashboard_id=dashboard_id, by=request.user, **form.cleaned_data)
            for row in edited:
                changes = {name: row.cleaned_data[name] for name in row.changed_data}
                services.change_pin(pin_id=row.pin.pk, by=request.user, **changes)
            if not pressed:
                return redirect(dashboard)
            for row in rows:
                _move_or_remove(request, row.pin, pressed.removeprefix(f"{row.prefix}-"))
            # The button that was pressed gets the focus back, so that a tile can be walked up the list by keyboard.
            return redirect(reverse("dashboards:arrange", args=[dashboard_id], query={"last": pressed}))
    last = "" if form.is_bound else request.GET.get("last", "")
    context = {"dashboard": dashboard, "form": form, "rows": rows, "last": last}
    return render(request, "analysis/dashboards/arrange.html", context)


def _move_or_remove(request: PageRequest, pin: Pin, action: str) -> None:
    if action == "remove":
        services.remove_pin(pin_id=pin.pk, by=request.user)
        messages.success(request, f"“{pin}” was taken off this dashboard.")
    elif action in _MOVES:
        pin = services.change_pin(pin_id=pin.pk, by=request.user, position=pin.position + _MOVES[action])
        messages.success(request, f"All is saved, and “{pin}” is in place {pin.position}.")


@require_POST
def delete(request: PageRequest, dashboard_id: int) -> HttpResponse:
    services.delete_dashboard(dashboard_id=dashboard_id, by=request.user)
    messages.success(request, "The dashboard was deleted.")
    return redirect("dashboards:list")


def share(request: PageRequest, dashboard_id: int) -> HttpResponse:
    dashboard = access.dashboard_for(request.user, dashboard_id, EDITORS)
    form = PeriodForm(posted(request), dashboard)
    if form.is_valid():
        services.create_link(dashboard_id=dashboard_id, by=request.user, **form.cleaned_data)
        return redirect("dashboards:share", dashboard_id)
    page = page_of(request, access.links_of(request.user, dashboard_id))
    links = [(link, request.build_absolute_uri(link.get_absolute_url()), Period.named(link.period)) for link in page]
    context = {"dashboard": dashboard, "form": form, "page": page, "links": links}
    return render(request, "analysis/dashboards/share.html", context)


@require_POST
def revoke(request: PageRequest, link_id: int) -> HttpResponse:
    link = services.revoke_link(link_id=link_id, by=request.user)
    messages.success(request, f"The link “{link}” no longer works.")
    return redirect("dashboards:share", link.dashboard_id)


app_name = "dashboards"
urlpatterns = [
    path("", dashboard_list, name="list"),
    path("pin/", new_pin, name="pin"),
    path("<int:dashboard_id>/", one, name="dashboard"),
    path("<int:dashboard_id>/arrange/", arrange, name="arrange"),
    path("<int:dashboard_id>/share/", share, name="share"),
    path("<int:dashboard_id>/delete/", delete, name="delete"),
    path("pins/<int:pin_id>/", tile, name="tile"),
    path("links/<int:link_id>/revoke/", revoke, name="revoke"),
]
