"""The bench: the page at which items are logged, and the calls that its script makes."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request
from rest_framework.response import Response

from qc.catalog.models import Kind, Severity
from qc.lots import history
from qc.lots.access import lot_for, supervises
from qc.lots.api.items import ItemPhoto, Items, UndoItem
from qc.lots.corrections import standing_items
from qc.lots.deliveries import recent_deliveries
from qc.lots.draws import next_units
from qc.lots.models import Lot
from qc.lots.standing import chart_of, defects_in_words, good_items_to_accept, progress_of, standing_of
from samplewise.accounts.current import PageRequest
from samplewise.accounts.models import User
from samplewise.api.views import Api

RECENT = 12

_SCRIPT = {"authentication_classes": [SessionAuthentication], "schema": None}


@never_cache
def bench(request: PageRequest, lot_id: int) -> HttpResponse:
    lot = history.load(lot_for(request.user, lot_id))
    same, *others = recent_deliveries(request.user, lot.team_id, first=lot)
    context = {
        "lot": lot,
        "state": state_of(lot, request.user),
        "measurements": [each for each in lot.checklist if each["kind"] == Kind.MEASUREMENT],
        "choices": _choices(lot),
        "same": same,
        "deliveries": others,
    }
    return render(request, "qc/lots/bench.html", context)


def _choices(lot: Lot) -> list[dict[str, Any]]:
    """What an inspector can say is wrong with an item."""
    checks = [
        {**each, "several": each["kind"] == Kind.COUNT} for each in lot.checklist if each["kind"] != Kind.MEASUREMENT
    ]
    typed = lot.part.defect_types.filter(retired=False).values("name", "severity", "instructions")
    named = [*checks, *({**each, "kind": "type", "several": lot.counts_defects} for each in typed)]
    other = {"kind": "other", "severity": Severity.MAJOR, "several": lot.counts_defects}
    return [*named, other | {"name": "Something else" if named else "Defect"}]


def state_of(lot: Lot, user: User) -> dict[str, Any]:
    items, supervisor = standing_items(lot), supervises(user, lot.team_id)
    return {
        **asdict(standing_of(lot)),
        "revision": lot.revision,
        "status": lot.status,
        "decision": lot.decision,
        "n": lot.n,
        "toAccept": good_items_to_accept(lot),
        "draws": next_units(lot, user.pk),
        "recent": [
            {
                "key": item.key,
                "number": item.number,
                "bad": bool(item.found),
                "text": defects_in_words(item.found),
                "page": reverse("lots:item", args=[lot.pk, item.key]) if supervisor or item.by_id == user.pk else None,
            }
            for item in items[-RECENT:]
        ],
        "mine": [item.key for item in items if item.by_id == user.pk][-RECENT:],
        "inspections": [
            {"chart": chart_of(each, items), "text": f"{each.get_decision_display()}: {progress_of(each)}"}
            for each in lot.tests
        ],
    }


class State(Api):
    def get(self, request: Request, lot_id: int) -> Response:
        lot = lot_for(self.user, lot_id)
        unchanged = request.query_params.get("after") == str(lot.revision)
        return Response(status=204) if unchanged else Response(state_of(lot, self.user))


# The API's own calls, for a caller with a session instead of a token.
state, items, undo, photo = (view.as_view(**_SCRIPT) for view in (State, Items, UndoItem, ItemPhoto))


@login_not_required
def offline_worker(request: HttpRequest) -> HttpResponse:
    """A service worker governs only the paths below its own, so this one cannot be a static file."""
    return HttpResponse(Path(__file__).with_name("offline.js").read_bytes(), "text/javascript")
