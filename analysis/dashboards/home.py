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
_EMPTY_STATE, _BUTTON = '<div class="empty">', 'class="btn '


def home(request: PageRequest) -> HttpResponse:
    team = current_team(request, MEMBERS)
    role = request.user.role_in(team.pk)
    panels = [
        render_to_string(panel.template, {"team": team, **panel.context(request.user, team)}, request)
        for panel in panels_for(role)
    ]
    # Areas that the team does not use go last and share a row, led by those in which this user can make a start.
    unused = sorted((panel for panel in panels if _EMPTY_STATE in panel), key=lambda panel: _BUTTON not in panel)
    context: dict[str, Any] = {
        "team": team,
        "panels": [each for each in panels if each.strip() and each not in unused],
        "unused": unused,
    }
    if role in READERS:
        context["briefing"] = briefing_for(request.user, team)
        context["dashboards"] = dashboards_of(request.user, team.pk)[:_DASHBOARDS]
    return render(request, "analysis/home.html", context)
