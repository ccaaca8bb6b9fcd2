from django import forms
from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import redirect, render

from samplewise.accounts.current import PageRequest
from samplewise.accounts.roles import EDITORS
from samplewise.ui.forms import errors_on, posted
from samplewise.ui.paging import page_of
from surveys.fieldwork.review import services
from surveys.fieldwork.review.models import Decision, Flag
from surveys.interviews.access import response_to_correct
from surveys.interviews.gates import ending_of
from surveys.interviews.record import record_of
from surveys.waves.access import wave_for


class DecisionForm(forms.Form):
    verdict = forms.ChoiceField(choices=Decision.Verdict.choices)
    reason = forms.CharField(
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
        help_text="Needed to exclude, or to undo that.",
    )


def review(request: PageRequest, wave_id: int) -> HttpResponse:
    wave = wave_for(request.user, wave_id, EDITORS)
    if request.method == "POST":
        services.start_check(wave_id=wave_id, by=request.user)
        return redirect("fieldwork:review", wave_id)
    waiting, shown = services.to_review(wave), request.GET.get("show", "")
    lists = {
        "approved": wave.responses.filter(excluded=False, pk__in=Decision.objects.values("response")),
        "excluded": wave.responses.filter(excluded=True),
    }
    decisions = Prefetch("decisions", Decision.objects.select_related("by").order_by("-pk"))
    responses = lists.get(shown, waiting).select_related("by").prefetch_related("review_flags", decisions)
    context = {
        "wave": wave,
        "check": services.current_check(wave, by=request.user),
        "waiting": waiting.count(),
        "shown": shown if shown in lists else "",
        "page": page_of(request, responses.order_by("pk")),
        "interviewers": services.flags_of(wave).filter(kind=Flag.Kind.INTERVIEWER).select_related("interviewer"),
    }
    return render(request, "surveys/fieldwork/review.html", context)


def decide(request: PageRequest, response_id: int) -> HttpResponse:
    response, form = response_to_correct(request.user, response_id), DecisionForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            decision = services.decide(response_id=response_id, by=request.user, **form.cleaned_data)
            messages.success(request, f"{response} is {decision.get_verdict_display().lower()}.")
            following = services.to_review(response.wave).order_by("pk").first()
            return (
                redirect("fieldwork:decide", following.pk)
                if following
                else redirect("fieldwork:review", response.wave_id)
            )
    context = {
        "form": form,
        "raised": response.review_flags.all(),
        "decisions": response.decisions.select_related("by").order_by("-pk"),
        "ending": ending_of(response),
    }
    return render(request, "surveys/fieldwork/decide.html", record_of(response) | context)
