from django.core.exceptions import PermissionDenied
from django.db.models import Count, Max, QuerySet

from samplewise.accounts.access import owned
from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS, EDITORS
from surveys.openrosa.models import Device, Submission
from surveys.waves.access import wave_for


def device_at(secret: str) -> Device:
    """The device whose address holds this secret."""
    live = Device.objects.filter(digest=Device.digest_of(secret), revoked_at=None)
    device = live.select_related("wave__survey", "interviewer").first()
    user = device and device.interviewer
    if not device or (user and not (user.is_active and user.role_in(device.wave.survey.team_id) in COLLECTORS)):
        raise PermissionDenied("This address is not in use. Keep your interviews, and ask for a new address.")
    return device


def device_to_manage(by: User, device_id: int, *, lock: bool = False) -> Device:
    devices = Device.objects.select_related("wave__survey")
    return owned(devices, device_id, by=by, roles=EDITORS, team="wave__survey__team", lock=lock)


def devices_in(by: User, wave_id: int) -> QuerySet[Device]:
    """With how many submissions each has `sent`, and when it `last_sent` one."""
    devices = Device.objects.filter(wave=wave_for(by, wave_id, EDITORS)).select_related("interviewer")
    return devices.annotate(sent=Count("submissions"), last_sent=Max("submissions__received_at"))


def submission_to_review(by: User, submission_id: int) -> Submission:
    submissions = Submission.objects.select_related("wave__survey", "device")
    return owned(submissions, submission_id, by=by, roles=EDITORS, team="wave__survey__team")


def submissions_in(by: User, wave_id: int) -> QuerySet[Submission]:
    return Submission.objects.filter(wave=wave_for(by, wave_id, EDITORS)).select_related("device").defer("xml")
