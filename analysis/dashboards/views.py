from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from analysis.dashboards import access, services
from analysis.dashboards.forms import NameForm, PeriodForm, PinForm, TileForm, wanted_in
from analysis.dashboards.models import Dashboard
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
    dashboard = access.dashboard_for(request.user, dashboard_id, EDITORS)
    form = PeriodForm(posted(request), dashboard, name=dashboard.name)
    if form.is_valid():
        with errors_on(form):
            return redirect(services.change_dashboard(dashboard_id=dashboard_id, by=request.user, **form.cleaned_data))
    rows = [
        (pin, TileForm(initial={"title": pin.title, "width": pin.width}, auto_id=f"pin-{pin.pk}-%s"))
        for pin in dashboard.pins.all()
    ]
    context = {"dashboard": dashboard, "form": form, "rows": rows, "last": request.GET.get("last", "")}
    return render(request, "analysis/dashboards/arrange.html", context)


@require_POST
def change_pin(request: PageRequest, pin_id: int) -> HttpResponse:
    pin, form, pressed = access.pin_for(request.user, pin_id, EDITORS), TileForm(request.POST), request.POST.get("do")
    if pressed == "remove":
        services.remove_pin(pin_id=pin_id, by=request.user)
        messages.success(request, f"“{pin}” was taken off this dashboard.")
    elif form.is_valid():
        position = pin.position + _MOVES[pressed] if pressed in _MOVES else None
        pin = services.change_pin(pin_id=pin_id, by=request.user, position=position, **form.cleaned_data)
        messages.success(request, f"“{pin}” is saved, in place {pin.position}.")
    else:
        messages.error(request, "Give the tile a title of at most 200 characters.")
    # The button that was pressed gets the focus back, so that a tile can be walked up the list from the keyboard.
    return redirect(reverse("dashboards:arrange", args=[pin.dashboard_id], query={"last": f"{pin_id}-{pressed}"}))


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
    path("pins/<int:pin_id>/change/", change_pin, name="change_pin"),
    path("links/<int:link_id>/revoke/", revoke, name="revoke"),
]
