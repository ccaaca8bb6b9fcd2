from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.generic import RedirectView

from qc.lots.access import supervises
from qc.trends.models import Change
from qc.trends.scorecards import showing
from qc.trends.scorecards.cards import Card, Side, card_for
from qc.trends.scorecards.periods import USUAL
from samplestats.quality.suppliers.drawing import MOST_BARS
from samplestats.quality.suppliers.drift import LOTS_PER_FALSE_ALARM
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import READERS
from samplewise.ui.paging import page_of

LINES_A_PAGE, LATEST_LOTS = 25, 5


class Filters(forms.Form):
    period = forms.CharField(required=False, empty_value=USUAL)
    supplier = forms.IntegerField(required=False)
    part = forms.IntegerField(required=False)
    decision = forms.ChoiceField(required=False, choices=[("accept", "Accepted"), ("reject", "Rejected")])
    defect = forms.CharField(required=False, max_length=100)


def _asked(request: PageRequest, **fixed: int) -> tuple[Card, dict[str, str]]:
    form = Filters(request.GET)
    if not form.is_valid():
        raise Http404
    asked: dict[str, Any] = form.cleaned_data | fixed
    among_lots = {name: asked.pop(name) for name in ("decision", "defect")}
    return card_for(request.user, lambda: current_team(request, READERS), **asked), among_lots


def _scope(card: Card) -> str:
    chosen = {side: subject.pk for side, subject in {"supplier": card.supplier, "part": card.part}.items() if subject}
    return urlencode({"period": card.period.name, **chosen})


def _render(request: PageRequest, card: Card, listed: Side, **context: Any) -> HttpResponse:
    with_lots = supervises(request.user, card.team_id)
    context |= {
        "card": card,
        "finding": showing.finding(card),
        "listed": listed,
        "page": Paginator(card.lines(listed), LINES_A_PAGE).get_page(request.GET.get("page")),
        "scope": _scope(card),
        "with_lots": with_lots,
        "monthly": showing.monthly_chart(card),
        "pareto": showing.defects_chart(card),
        "defects": card.pareto["defect"].head(MOST_BARS).tolist(),
        "behind": Change.objects.filter(team=card.team_id).exists(),
        "lots_per_false_alarm": LOTS_PER_FALSE_ALARM,
    }
    if with_lots and (followed := showing.followed(card)):
        context |= {"stream": followed[0], "latest": followed[1][:LATEST_LOTS], "drift": showing.drift_chart(*followed)}
    return render(request, "qc/trends/scorecard.html", context)


def overview(request: PageRequest, side: Side) -> HttpResponse:
    return _render(request, _asked(request)[0], side)


def one(request: PageRequest, side: Side, pk: int) -> HttpResponse:
    card, _ = _asked(request, **{side: pk})
    return _render(request, card, "part" if side == "supplier" else "supplier", side=side, subject=getattr(card, side))


def lots(request: PageRequest) -> HttpResponse:
    card, among_lots = _asked(request)
    page = page_of(request, card.scores(request.user, **among_lots))
    return render(request, "qc/trends/lots.html", {"card": card, "page": page, "scope": _scope(card), **among_lots})


app_name = "scorecards"
urlpatterns = [
    path("", RedirectView.as_view(pattern_name="scorecards:suppliers")),
    path("suppliers/", overview, {"side": "supplier"}, name="suppliers"),
    path("suppliers/<int:pk>/", one, {"side": "supplier"}, name="supplier"),
    path("parts/", overview, {"side": "part"}, name="parts"),
    path("parts/<int:pk>/", one, {"side": "part"}, name="part"),
    path("lots/", lots, name="lots"),
]
