"""The page that opens a wave. In a panel it also closes the wave before, and carries its people over."""

from typing import Any

from django import forms
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render

from samplewise.accounts.current import PageRequest
from samplewise.ui.forms import described, errors_on, posted
from surveys.fieldwork.samples.forms import WHOM, preload_field
from surveys.fieldwork.samples.panels import carry_over
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.drafts import latest_questionnaire
from surveys.waves.access import waves_of
from surveys.waves.models import Wave
from surveys.waves.order import next_name
from surveys.waves.services import open_wave, set_status

_OTHERS = ("others", described("Other people", "Draw a new sample next, or use a link."))


class WaveForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="Such as “March 2026” or “Wave 3”.")

    def __init__(self, data: Any, *, waves: list[Wave]) -> None:
        super().__init__(data, initial={"name": next_name([wave.name for wave in waves])})
        if not waves:
            return
        last = waves[-1]
        if last.responses.counting().exclude(case=None).exists():
            self.fields["whom"] = forms.ChoiceField(
                label=f"Whom does it ask, after {last}?", widget=forms.RadioSelect, choices=[*WHOM, _OTHERS]
            )
            self.fields["preload"] = preload_field(last)
        if last.is_open:
            self.fields["close"] = forms.BooleanField(label=f"Close {last}", initial=True, required=False)


def new_wave(request: PageRequest, survey_id: int) -> HttpResponse:
    survey, by = survey_to_edit(request.user, survey_id), request.user
    form = WaveForm(posted(request), waves=(waves := waves_of(survey)))
    if form.is_valid():
        given = form.cleaned_data
        with errors_on(form), transaction.atomic():
            wave = open_wave(survey_id=survey_id, by=by, name=given["name"])
            if given.get("close"):
                set_status(wave_id=waves[-1].pk, by=by, status=Wave.Status.CLOSED)
            if (whom := given.get("whom")) in dict(WHOM):
                everyone = whom == "everyone"
                carry_over(wave_id=wave.pk, by=by, earlier_id=waves[-1].pk, everyone=everyone, preload=given["preload"])
            return redirect(wave)
    context = {"survey": survey, "form": form, "version": latest_questionnaire(survey)}
    return render(request, "surveys/new_wave.html", context)
