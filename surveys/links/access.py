from django.db.models import Count, Q, QuerySet
from django.http import Http404

from samplewise.accounts.access import owned
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.statements import built, columns, run
from surveys.interviews.models import Response
from surveys.interviews.statements import wave_with_survey
from surveys.links.models import Link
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
    (rows,) = run((f"SELECT {columns(Link)} FROM links_link WHERE secret = %s AND revoked_at IS NULL", [secret]))
    if not rows:
        raise Http404
    link = built(Link, rows[0])
    link.wave = wave_with_survey(link.wave_id)
    return link


def refuse_if_revoked(response: Response) -> None:
    arrivals = "links_arrival JOIN links_link ON links_link.id = link_id"
    (revoked,) = run((f"SELECT 1 FROM {arrivals} WHERE response_id = %s AND revoked_at IS NOT NULL", [response.pk]))
    if revoked:
        raise Http404
