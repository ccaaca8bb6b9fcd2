from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from samplestats import InputError
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import COLLECTORS
from samplewise.ui.paging import page_of
from surveys.interviews import services
from surveys.interviews.access import response_to_use, responses_in
from surveys.interviews.conductor import ResponseConductor
from surveys.interviews.gates import ending_of
from surveys.interviews.posted import device_time_in
from surveys.interviews.record import record_of
from surveys.interviews.worklist import work_of
from surveys.waves.access import wave_for


class StartForm(forms.Form):
    """The key is made when the page is drawn, so a double tap sends the same one twice."""

    key = forms.UUIDField(widget=forms.HiddenInput)


def key_in(request: HttpRequest) -> UUID:
    if not (form := StartForm(request.POST)).is_valid():
        raise InputError(None, "Go back, reload the page and start again.")
    key: UUID = form.cleaned_data["key"]
    return key


class InterviewerConductor(ResponseConductor):
    def context(self) -> dict[str, Any]:
        wave = self.response.wave
        return {
            "heading": f"{wave.survey.name} · {wave.name}",
            "badge": "Paper form" if self.on_paper else "",
            "closed": not wave.is_open,
            "discard_url": reverse("surveys:discard", args=[self.response.pk]),
        }

    def ended(self) -> HttpResponse:
        if self.request.method != "POST":
            return redirect("surveys:response", self.response.pk)
        self.response.refresh_from_db()
        ending, wave = ending_of(self.response), self.response.wave
        if ending.counts:
            messages.success(self.request, f"The interview is finished, and counts in {wave.name}.")
        else:
            messages.warning(self.request, f"The interview is stored, but does not count. {ending.message}")
        return self._leave()

    def paused(self) -> HttpResponse:
        messages.success(self.request, "The interview is saved. Take it up again here.")
        return self._leave()

    def _leave(self) -> HttpResponse:
        if self.on_paper:
            return redirect("surveys:paper", self.response.wave_id)
        return redirect("fieldwork:worklist" if self.response.case_id else "surveys:worklist")


@never_cache
def worklist(request: PageRequest) -> HttpResponse:
    return render(request, "surveys/worklist.html", work_of(request.user, current_team(request, COLLECTORS)))


@require_POST
def start(request: PageRequest, wave_id: int) -> HttpResponse:
    wave_for(request.user, wave_id, COLLECTORS)
    key, device_time = key_in(request), device_time_in(request.POST)
    response = services.start_interview(wave_id=wave_id, by=request.user, key=key, device_time=device_time)
    return redirect("surveys:response", response.pk)


@never_cache
def one_response(request: PageRequest, response_id: int) -> HttpResponse:
    """The interview's page or, once it is finished, its answers and history."""
    response = response_to_use(request.user, response_id)
    if response.complete and request.method != "POST":
        return render(request, "surveys/response.html", record_of(response))
    return InterviewerConductor(request, response).reply()


@require_POST
def discard(request: PageRequest, response_id: int) -> HttpResponse:
    services.discard_interview(response_id=response_id, by=request.user)
    messages.success(request, "The interview was discarded.")
    return redirect("surveys:worklist")


def response_list(request: PageRequest, wave_id: int) -> HttpResponse:
    responses = responses_in(request.user, wave_id).with_flagged().select_related("by", "case").order_by("-id")
    only_flagged = "flagged" in request.GET
    context = {
        "wave": wave_for(request.user, wave_id, COLLECTORS),
        "page": page_of(request, responses.filter(Q(flagged=True)) if only_flagged else responses),
        "only_flagged": only_flagged,
    }
    return render(request, "surveys/responses.html", context)
