from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from qc.trends.alerts.services import alerts_of, mark_seen
from samplewise import mail
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import READERS
from samplewise.ui.paging import page_of


def alert_list(request: PageRequest) -> HttpResponse:
    team, closed = current_team(request, READERS), "closed" in request.GET
    page = page_of(request, alerts_of(request.user, team.pk, closed=closed))
    context = {"team": team, "page": page, "closed": closed, "sends_mail": mail.is_configured()}
    return render(request, "qc/trends/alerts.html", context)


@require_POST
def seen(request: PageRequest, alert_id: int) -> HttpResponse:
    mark_seen(alert_id=alert_id, by=request.user)
    return redirect("home" if "home" in request.GET else "alerts:list")


app_name = "alerts"
urlpatterns = [
    path("", alert_list, name="list"),
    path("<int:alert_id>/seen/", seen, name="seen"),
]
