import io
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from surveys.interviews.models import Response
from surveys.interviews.services import require_open, start_self_completion
from surveys.links.access import link_to_edit
from surveys.links.models import Arrival, Link
from surveys.waves.access import wave_for


@transaction.atomic
def create_link(*, wave_id: int, by: User, name: str) -> Link:
    """Safe to repeat: a link in force that has this name is given again."""
    wave = wave_for(by, wave_id, EDITORS, lock=True)
    require_open(wave)
    link, new = Link.objects.get_or_create(wave=wave, name=name, revoked_at=None, defaults={"by": by})
    if new:
        trail.record("link.created", link, by=by, team=wave.survey.team_id, wave=wave.name)
    return link


@transaction.atomic
def revoke_link(*, link_id: int, by: User) -> Link:
    """Its unfinished interviews stop too. Finished ones stay."""
    link = link_to_edit(by, link_id, lock=True)
    if not link.revoked_at:
        link.revoked_at = timezone.now()
        link.save(update_fields=["revoked_at"])
        trail.record("link.revoked", link, by=by, team=link.wave.survey.team_id, wave=link.wave.name)
    return link


@transaction.atomic
def arrive(link: Link, *, key: UUID, language: str, device_time: datetime | None) -> Response:
    # The key gives the interview's address, so a key that came by another way must not open its interview.
    if Response.objects.filter(wave=link.wave_id, key=key).exclude(pk__in=link.arrivals.values("response")).exists():
        raise Conflict("Go back, reload the page and start again.")
    response = start_self_completion(wave_id=link.wave_id, key=key, language=language, device_time=device_time)
    Arrival.objects.get_or_create(response=response, link=link)
    return response


def qr_code(address: str) -> bytes:
    """A PNG that is sharp at poster size."""
    import segno

    file = io.BytesIO()
    segno.make_qr(address, error="m").save(file, kind="png", scale=24)
    return file.getvalue()
