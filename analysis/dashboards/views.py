from django.http import HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import MEMBERS
from samplewise.ui.panels import panels_for


def home(request: PageRequest) -> HttpResponse:
    team = current_team(request, MEMBERS)
    panels = [
        render_to_string(panel.template, {"team": team, **panel.context(request.user, team)}, request)
        for panel in panels_for(request.user.role_in(team.pk))
    ]
    return render(request, "analysis/home.html", {"team": team, "panels": panels})
