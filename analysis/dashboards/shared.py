"""What a link's holder sees. Nothing is read from the query, and nothing depends on who is signed in."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.utils.cache import add_never_cache_headers

from analysis.dashboards.access import link_at
from analysis.dashboards.models import Link
from analysis.dashboards.tiles import tile_of
from qc.trends.scorecards.periods import Period

View = Callable[..., HttpResponseBase]


def for_link_holders(view: View) -> View:
    """Gives the view the link that the secret opens. No cache or search engine may keep what outlives a revocation."""

    @login_not_required
    @wraps(view)
    def opened(request: HttpRequest, secret: str, **parts: Any) -> HttpResponseBase:
        response = view(request, link_at(secret), **parts)
        add_never_cache_headers(response)
        response["X-Robots-Tag"] = "noindex"
        return response

    return opened


@for_link_holders
def dashboard(request: HttpRequest, link: Link) -> HttpResponse:
    frames = [(pin, reverse("shared:tile", args=[link.secret, pin.pk])) for pin in link.dashboard.pins.all()]
    context = {"link": link, "period": Period.named(link.period), "frames": frames}
    return render(request, "analysis/dashboards/shared.html", context)


@for_link_holders
def tile(request: HttpRequest, link: Link, pin_id: int) -> HttpResponse:
    pin = get_object_or_404(link.dashboard.pins, pk=pin_id)
    return render(request, "analysis/dashboards/tile.html", {"tile": tile_of(pin, Period.named(link.period))})


app_name = "shared"
urlpatterns = [
    path("<slug:secret>/", dashboard, name="dashboard"),
    path("<slug:secret>/pins/<int:pin_id>/", tile, name="tile"),
]
