from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from samplestats import InputError
from samplewise.accounts.current import PageRequest
from samplewise.accounts.roles import EDITORS
from samplewise.ui.forms import errors_on, posted
from samplewise.ui.paging import page_of
from samplewise.ui.shown_once import secret_to_show, show_once, shown_once
from surveys.interviews.respondents import is_local
from surveys.openrosa import protocol
from surveys.openrosa.access import devices_in, submission_to_review, submissions_in
from surveys.openrosa.comparison import compared
from surveys.openrosa.devices import add_device, address_of, revoke_device, settings_code
from surveys.openrosa.models import Device, Submission
from surveys.openrosa.reading import interview_if_readable
from surveys.openrosa.review import accept_submission, dismiss_submission, xml_of
from surveys.openrosa.xforms import form_for_devices
from surveys.questionnaire.media import add_media, media_of
from surveys.waves.access import interviewers_in, wave_for
from surveys.waves.models import Wave


class NewDeviceForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="Such as “Tablet 4” or “Amina's phone”.")

    def __init__(self, data: Any, *, wave: Wave) -> None:
        super().__init__(data)
        people = interviewers_in(wave.survey.team_id)
        choices = [("", "No one in particular"), *((user.username, str(user)) for user in people)]
        self.fields["interviewer"] = forms.ChoiceField(
            choices=choices, required=False, help_text="Its interviews count as theirs."
        )
        modes = [("in person", "In person"), ("phone", "By phone")]
        self.fields["mode"] = forms.ChoiceField(label="Interviews are held", choices=modes)


def devices(request: PageRequest, wave_id: int) -> HttpResponse:
    wave = wave_for(request.user, wave_id, EDITORS)
    form = NewDeviceForm(posted(request), wave=wave)
    if form.is_valid():
        with errors_on(form):
            return show_once(request, add_device(wave_id=wave_id, by=request.user, **form.cleaned_data)[1])
    submissions, in_use = submissions_in(request.user, wave_id), Device.objects.filter(wave=wave).exists()
    context = {
        "wave": wave,
        "form": form,
        "page": page_of(request, devices_in(request.user, wave_id).order_by("-id")),
        "waiting": submissions.filter(status=Submission.Status.WAITING).count(),
        "held": submissions.exclude(status=Submission.Status.STORED).exists(),
        "media": media_of(form_for_devices(wave.version_id).media, wave.survey_id).items() if in_use else (),
        "new": _set_up(request, wave),
    }
    return shown_once(request, "surveys/devices/list.html", context)


def _set_up(request: PageRequest, wave: Wave) -> dict[str, object] | None:
    """How to set up the device that was just added."""
    import segno

    secret = secret_to_show(request)
    if not (secret and (device := Device.objects.filter(wave=wave, digest=Device.digest_of(secret)).first())):
        return None
    address = address_of(request, secret)
    code = segno.make_qr(settings_code(device, address)).svg_data_uri(scale=4, light="#fff")
    return {"device": device, "address": address, "code": code, "local": is_local(request)}


@require_POST
def revoke(request: PageRequest, device_id: int) -> HttpResponse:
    device = revoke_device(device_id=device_id, by=request.user)
    messages.success(request, f"The address of {device} no longer works.")
    return redirect("surveys:devices", device.wave_id)


@require_POST
def upload_media(request: PageRequest, wave_id: int) -> HttpResponse:
    wave = wave_for(request.user, wave_id, EDITORS)
    try:
        named = form_for_devices(wave.version_id).media
        add_media(survey_id=wave.survey_id, by=request.user, named=named, files=request.FILES.getlist("files"))
    except InputError as error:
        messages.error(request, error.naming("The upload"))
    return redirect("surveys:devices", wave_id)


def held(request: PageRequest, wave_id: int) -> HttpResponse:
    kept = submissions_in(request.user, wave_id).exclude(status=Submission.Status.STORED).order_by("-status", "id")
    context = {"wave": wave_for(request.user, wave_id, EDITORS), "page": page_of(request, kept)}
    return render(request, "surveys/devices/held.html", context)


def one_submission(request: PageRequest, submission_id: int) -> HttpResponse:
    submission = submission_to_review(request.user, submission_id)
    rival = None if submission.revision else submission.response
    interview = interview_if_readable(submission)
    context = {
        "submission": submission,
        "rival": rival,
        "interview": interview,
        "lines": interview and compared(interview.answers, submission.version_id, rival),
        "files": submission.files.order_by("name"),
    }
    return render(request, "surveys/devices/submission.html", context)


def xml(request: PageRequest, submission_id: int) -> HttpResponseBase:
    return xml_of(request.user, submission_id)


@require_POST
def decide(request: PageRequest, submission_id: int, accept: bool) -> HttpResponse:
    """Then on to the next that waits."""
    submission = (accept_submission if accept else dismiss_submission)(submission_id=submission_id, by=request.user)
    outcome = f"is now response {submission.response_id}" if accept else "is dismissed, and counts nowhere"
    messages.success(request, f"{submission} {outcome}.")
    waiting = submissions_in(request.user, submission.wave_id).filter(status=Submission.Status.WAITING)
    return redirect(following) if (following := waiting.first()) else redirect("surveys:held", submission.wave_id)


urlpatterns = [
    path("surveys/waves/<int:wave_id>/devices/", devices, name="devices"),
    path("surveys/waves/<int:wave_id>/media/", upload_media, name="upload_media"),
    path("surveys/devices/<int:device_id>/revoke/", revoke, name="revoke_device"),
    path("surveys/waves/<int:wave_id>/submissions/", held, name="held"),
    path("surveys/submissions/<int:submission_id>/", one_submission, name="submission"),
    path("surveys/submissions/<int:submission_id>/xml/", xml, name="submission_xml"),
    path("surveys/submissions/<int:submission_id>/accept/", decide, {"accept": True}, name="accept_submission"),
    path("surveys/submissions/<int:submission_id>/dismiss/", decide, {"accept": False}, name="dismiss_submission"),
    *protocol.urlpatterns,
]
