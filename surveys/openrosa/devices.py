"""Giving a device its address, and taking it away."""

import base64
import json
import zlib

from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from surveys.openrosa.access import device_to_manage
from surveys.openrosa.models import Device
from surveys.openrosa.xforms import form_for_devices
from surveys.waves.access import interviewers_in, wave_for


def add_device(*, wave_id: int, by: User, name: str, interviewer: str = "", mode: str = "") -> tuple[Device, str]:
    """The device, and its secret, which cannot be shown again. `interviewer` is a user name."""
    wave = wave_for(by, wave_id, EDITORS)
    if wave.batch_id:
        raise Conflict(f"{wave.name} was imported whole. Open a new wave to collect more.")
    user = interviewers_in(wave.survey.team_id).filter(username=User.normalize_username(interviewer)).first()
    if interviewer and not user:
        raise InputError("interviewer", "must be the user name of a collector, editor or admin of this team.")
    form_for_devices(wave.version_id)  # So that the editor, and not the phone, hears of a form that cannot be served.
    device = Device(wave=wave, name=name, interviewer=user)
    device.mode = mode or device.mode
    secret = device.draw_secret()
    with transaction.atomic():
        device.save()
        trail.record("device.added", device, by=by, team=wave.survey.team_id, wave=wave.name)
    return device, secret


@transaction.atomic
def revoke_device(*, device_id: int, by: User) -> Device:
    """What it has sent stays. Safe to repeat."""
    device = device_to_manage(by, device_id, lock=True)
    if not device.revoked_at:
        device.revoked_at = timezone.now()
        device.save(update_fields=["revoked_at"])
        trail.record("device.revoked", device, by=by, team=device.wave.survey.team_id, wave=device.wave.name)
    return device


def address_of(request: HttpRequest, secret: str) -> str:
    """The base address, to which a client adds `/formList` and `/submission`."""
    return request.build_absolute_uri(reverse("surveys:collect", args=[secret]))


def settings_code(device: Device, address: str) -> str:
    """The text of the QR code that sets Collect up: its settings as JSON, compressed with zlib, in Base64."""
    general = {"server_url": address, "form_update_mode": "match_exactly", "autosend": "wifi_and_cellular"}
    if device.interviewer:
        general["metadata_username"] = device.interviewer.username
    project = {"name": f"{device.wave.survey.name[:40]}: {device.wave.name[:40]}"}
    settings = json.dumps({"general": general, "admin": {}, "project": project}, separators=(",", ":"))
    return base64.b64encode(zlib.compress(settings.encode())).decode()
