from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from samplewise.accounts.current import PageRequest
from samplewise.accounts.roles import READERS
from samplewise.ui.forms import errors_on, posted
from surveys.waves.access import wave_for
from surveys.waves.models import Wave
from surveys.waves.releases import release_wave
from surveys.waves.services import ask_latest_version, set_opt_in, set_status


class ReleaseForm(forms.Form):
    reason = forms.CharField(label="What was corrected", max_length=500, required=False, help_text="Readers see this.")


@require_POST
def change_status(request: PageRequest, wave_id: int, status: Wave.Status) -> HttpResponse:
    wave = set_status(wave_id=wave_id, by=request.user, status=status)
    messages.success(request, f"{wave.name} is {wave.status}.")
    return redirect(wave)


@require_POST
def publish(request: PageRequest, wave_id: int) -> HttpResponse:
    wave = ask_latest_version(wave_id=wave_id, by=request.user)
    messages.success(request, f"New interviews in {wave.name} ask version {wave.version.number}.")
    return redirect(wave)


@require_POST
def recruitment(request: PageRequest, wave_id: int) -> HttpResponse:
    set_opt_in(wave_id=wave_id, by=request.user, opt_in="opt_in" in request.POST)
    return redirect("surveys:weighting", wave_id)


def releases(request: PageRequest, wave_id: int) -> HttpResponse:
    wave, form = wave_for(request.user, wave_id, READERS), ReleaseForm(posted(request))
    form.fields["reason"].required = wave.changed_since_release
    if form.is_valid():
        with errors_on(form):
            release_wave(wave_id=wave_id, by=request.user, **form.cleaned_data)
            messages.success(request, f"The figures of {wave.name} are frozen.")
            return redirect(wave)
    made = wave.releases.select_related("by").order_by("-number")
    return render(request, "surveys/releases.html", {"wave": wave, "form": form, "releases": made})
