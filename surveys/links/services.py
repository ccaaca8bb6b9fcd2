import io
from contextlib import suppress
from datetime import datetime
from uuid import UUID

from django.db import IntegrityError, transaction
from django.utils import timezone

from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.statements import run
from surveys.interviews.models import Response
from surveys.interviews.services import begin_self_completion, require_open
from surveys.links.access import link_to_edit
from surveys.links.models import Link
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


def arrive(link: Link, *, key: UUID, language: str, device_time: datetime | None) -> Response:
    """It needs no lock: of two taps at once, the key's constraint lets one through."""
    with suppress(IntegrityError), transaction.atomic():
        response = begin_self_completion(link.wave, key, language=language, device_time=device_time)
        run(("INSERT INTO links_arrival (response_id, link_id) VALUES (%s, %s)", [response.pk, link.pk]))
        return response
    # The key gives the interview's address, so a key that came by another way must not open its interview.
    if not (earlier := link.arrivals.select_related("response").filter(response__key=key).first()):
        raise Conflict("Go back, reload the page and start again.")
    return earlier.response


def qr_code(address: str) -> bytes:
    """A PNG that is sharp at poster size."""
    import segno

    file = io.BytesIO()
    segno.make_qr(address, error="m").save(file, kind="png", scale=24)
    return file.getvalue()
