from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from samplestats import InputError
from samplewise.accounts.current import PageRequest
from samplewise.accounts.roles import EDITORS
from samplewise.ui.forms import errors_on, posted
from surveys.fieldwork.coding.results import without_coded
from surveys.fieldwork.quotas import services
from surveys.fieldwork.quotas.conditions import in_words
from surveys.questionnaire.codebook import Codebook
from surveys.questionnaire.models import Kind
from surveys.waves.access import wave_for

MOST_OFFERED = 60


class LimitForm(forms.Form):
    limit = forms.IntegerField(min_value=0, max_value=10**9, help_text="0 screens out all who fit.")


class QuotaForm(LimitForm):
    name = forms.CharField(max_length=100, help_text="Such as “Men under 35”.")
    where = forms.MultipleChoiceField(label="Answers", required=False)
    number = forms.ChoiceField(label="With a number in", required=False)
    low = forms.DecimalField(label="From", required=False, max_digits=15)
    high = forms.DecimalField(label="To", required=False, max_digits=15)

    def __init__(self, data: Any, *, codebook: Codebook) -> None:
        super().__init__(data)
        self.offered = [
            (entry.title, [(f"{entry.name}:{code}", entry.label_of(code)) for code in entry.choices])
            for entry in codebook
            if 0 < len(entry.choices) <= MOST_OFFERED
        ]
        numbers = [(entry.name, entry.title) for entry in codebook if entry.kind == Kind.NUMBER]
        self.fields["where"].choices = self.offered  # type: ignore[attr-defined]
        self.fields["number"].choices = [("", "No question"), *numbers]  # type: ignore[attr-defined]

    @property
    def ticked(self) -> set[str]:
        """The titles of the questions that have a chosen answer."""
        chosen = set(self["where"].value() or ())
        return {title for title, answers in self.offered if chosen & dict(answers).keys()}

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        number, *ends = (given.pop(name, None) for name in ("number", "low", "high"))
        if number:
            written = "..".join("" if end is None else f"{end:f}" for end in ends)
            given["where"] = [*given.get("where", []), f"{number}:{written}"]
        elif ends != [None, None]:
            self.add_error("number", "Choose the question that this range is for.")
        return given


def quotas(request: PageRequest, wave_id: int) -> HttpResponse:
    wave = wave_for(request.user, wave_id, EDITORS)
    codebook = without_coded(wave.survey)
    form = QuotaForm(posted(request), codebook=codebook)
    if form.is_valid():
        with errors_on(form):
            services.add_quota(wave_id=wave_id, by=request.user, **form.cleaned_data)
            return redirect("fieldwork:quotas", wave_id)
    rows = [(quota, in_words(quota.conditions, codebook)) for quota in services.quotas_of(wave)]
    context = {"wave": wave, "form": form, "quotas": rows, "overfull": [quota for quota, _ in rows if quota.over]}
    return render(request, "surveys/fieldwork/quotas.html", context)


@require_POST
def change(request: PageRequest, quota_id: int) -> HttpResponse:
    quota = services.quota_to_edit(request.user, quota_id)
    if "remove" in request.POST:
        services.remove_quota(quota_id=quota_id, by=request.user)
    elif (form := LimitForm(request.POST)).is_valid():
        services.change_limit(quota_id=quota_id, by=request.user, **form.cleaned_data)
        messages.success(request, f"The limit of “{quota}” is saved.")
    else:
        raise InputError("limit", "must be a whole number, 0 or more.")
    return redirect("fieldwork:quotas", quota.wave_id)
