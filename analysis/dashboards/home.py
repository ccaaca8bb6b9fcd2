from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from analysis.dashboards.access import dashboards_of
from analysis.dashboards.briefing import briefing_for
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import MEMBERS, READERS
from samplewise.ui.panels import panels_for

_DASHBOARDS = 6
_EMPTY_STATE = '<div class="empty">'


def home(request: PageRequest) -> HttpResponse:
    team = current_team(request, MEMBERS)
    role = request.user.role_in(team.pk)
    panels = [
        render_to_string(panel.template, {"team": team, **panel.context(request.user, team)}, request)
        for panel in panels_for(role)
    ]
    # An area that the team does not use must not stand above those that it does.
    context: dict[str, Any] = {"team": team, "panels": sorted(panels, key=lambda panel: _EMPTY_STATE in panel)}
    if role in READERS:
        context["briefing"] = briefing_for(request.user, team)
        context["dashboards"] = dashboards_of(request.user, team.pk)[:_DASHBOARDS]
    return render(request, "analysis/home.html", context)
