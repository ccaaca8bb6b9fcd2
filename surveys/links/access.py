from django.db.models import Count, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from samplewise.accounts.access import owned
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from surveys.interviews.models import Response
from surveys.links.models import Arrival, Link
from surveys.waves.access import wave_for


def links_of(by: User, wave_id: int) -> QuerySet[Link]:
    """With how many interviews each has `started` and `finished`."""
    finished = Count("arrivals", filter=Q(arrivals__response__status=Response.Status.COMPLETE))
    links = Link.objects.filter(wave=wave_for(by, wave_id, EDITORS))
    return links.annotate(started=Count("arrivals"), finished=finished).order_by("-id")


def link_to_edit(by: User, link_id: int, *, lock: bool = False) -> Link:
    links = Link.objects.select_related("wave__survey")
    return owned(links, link_id, by=by, roles=EDITORS, team="wave__survey__team", lock=lock)


def link_at(secret: str) -> Link:
    return get_object_or_404(Link.objects.select_related("wave__survey"), secret=secret, revoked_at=None)


def refuse_if_revoked(response: Response) -> None:
    if Arrival.objects.filter(response=response, link__revoked_at__isnull=False).exists():
        raise Http404
