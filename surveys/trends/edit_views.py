"""The pages on which editors annotate a trend, group its answers and mend its breaks."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from samplestats import InputError
from samplestats.core.columns import level_text
from samplewise.accounts.current import PageRequest
from samplewise.ui.forms import errors_on, posted
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.codebook import Entry, codebook_of
from surveys.questionnaire.models import Kind
from surveys.trends import editing
from surveys.trends.models import Grouping
from surveys.waves.access import waves_of
from surveys.waves.models import Wave


class AnnotationForm(forms.Form):
    text = forms.CharField(label="What happened", max_length=200, help_text="A few words, such as “Fares rose”.")
    date = forms.DateField(widget=forms.DateInput({"type": "date"}))
    everywhere = forms.BooleanField(label="Show it on every trend of this survey", required=False)


class ComparableForm(forms.Form):
    reason = forms.CharField(label="Why they can be compared", max_length=500, help_text="Readers see this.")
    all_questions = forms.BooleanField(
        label="A change of mode does no harm to the other questions either", required=False
    )


class BreakForm(forms.Form):
    wave = forms.Field()
    difference = forms.CharField(
        label="What was different", max_length=500, required=False,
        help_text="Readers see this. Leave it blank to take away a mark on that wave.",
    )  # fmt: skip

    def __init__(self, data: Any, waves: list[Wave]) -> None:
        super().__init__(data)
        choices = [("", "Choose a wave"), *((wave.name, wave.name) for wave in waves[1:])]
        self.fields["wave"] = forms.ChoiceField(label="First wave that was asked differently", choices=choices)


class GroupingForm(forms.Form):
    """The question's nets and a blank one, or a number's bands."""

    def __init__(self, data: Any, entry: Entry, grouping: Grouping) -> None:
        super().__init__(data)
        self.count = 0 if entry.kind == Kind.NUMBER else min(len(grouping.nets) + 1, editing.MOST_NETS)
        if not self.count:
            self.fields["edges"] = forms.CharField(
                label="Bands start at",
                required=False,
                initial=" ".join(map(level_text, grouping.edges)),
                help_text="Numbers with spaces between them. “35 55” gives under 35, 35 to 54, and 55 and over.",
            )
        choices = [(code, entry.label_of(code)) for code in entry.choices]
        nets: list[dict[str, Any]] = [*grouping.nets_of(entry), {}]
        for at, net in enumerate(nets[: self.count]):
            self.fields[f"label{at}"] = forms.CharField(
                label="Net" if net else "New net",
                max_length=100,
                required=False,
                initial=net.get("label"),
                help_text="Clear its name to remove it." if net else "Its name, such as “Agree or strongly agree”.",
            )
            self.fields[f"codes{at}"] = forms.MultipleChoiceField(
                label="It adds up",
                choices=choices,
                required=False,
                initial=net.get("codes"),
                widget=forms.CheckboxSelectMultiple,
            )

    def grouping(self) -> dict[str, Any]:
        given = self.cleaned_data
        try:
            edges = [float(word.rstrip(",;")) for word in given.get("edges", "").split()]
        except ValueError:
            raise InputError("edges", "must be numbers with spaces between them, such as 2.5 10 100.") from None
        nets = [{"label": given[f"label{at}"], "codes": given[f"codes{at}"]} for at in range(self.count)]
        if nets and nets[-1]["codes"] and not nets[-1]["label"] and not self.fields[f"label{self.count - 1}"].initial:
            raise InputError(f"label{self.count - 1}", "needs a name.")
        return {"nets": [net for net in nets if net["label"]], "edges": edges}


def _trend_url(survey_id: int, request: PageRequest) -> str:
    return f"{reverse('surveys:trend', args=[survey_id])}?{urlencode({'question': request.GET.get('question', '')})}"


def _entry(request: PageRequest, survey_id: int) -> Entry:
    return codebook_of(survey_to_edit(request.user, survey_id)).find(request.GET.get("question", ""), "question")


def _show(request: PageRequest, survey_id: int, entry: Entry, form: forms.Form, title: str, lede: str) -> HttpResponse:
    context = {"entry": entry, "form": form, "title": title, "lede": lede, "back": _trend_url(survey_id, request)}
    return render(request, "surveys/trend_edit.html", context)


def annotate(request: PageRequest, survey_id: int) -> HttpResponse:
    entry, form = _entry(request, survey_id), AnnotationForm(posted(request))
    if form.is_valid():
        question = "" if form.cleaned_data.pop("everywhere") else request.GET["question"]
        editing.annotate(survey_id=survey_id, by=request.user, question=question, **form.cleaned_data)
        return redirect(_trend_url(survey_id, request))
    return _show(
        request,
        survey_id,
        entry,
        form,
        "Add an annotation",
        "It is drawn before the first wave that it can have touched.",
    )


@require_POST
def remove_annotation(request: PageRequest, annotation_id: int) -> HttpResponse:
    return redirect(
        _trend_url(editing.remove_annotation(annotation_id=annotation_id, by=request.user).survey_id, request)
    )


def group(request: PageRequest, survey_id: int) -> HttpResponse:
    entry = _entry(request, survey_id)
    form = GroupingForm(posted(request), entry, Grouping.objects.filter(pk=entry.variable_id).first() or Grouping())
    if form.is_valid():
        with errors_on(form):
            editing.group_answers(
                survey_id=survey_id, by=request.user, question=request.GET["question"], **form.grouping()
            )
            return redirect(_trend_url(survey_id, request))
    title = "Nets" if form.count else "Bands"
    return _show(request, survey_id, entry, form, title, "They appear in trends, toplines and banner tables.")


def mark_break(request: PageRequest, survey_id: int) -> HttpResponse:
    entry = _entry(request, survey_id)
    form = BreakForm(posted(request), waves_of(survey_to_edit(request.user, survey_id)))
    if form.is_valid():
        editing.mark_break(survey_id=survey_id, by=request.user, question=request.GET["question"], **form.cleaned_data)
        return redirect(_trend_url(survey_id, request))
    lede = "For a change that a file does not show. No change is tested across it."
    return _show(request, survey_id, entry, form, "Mark a break", lede)


def declare(request: PageRequest, survey_id: int) -> HttpResponse:
    entry, form = _entry(request, survey_id), ComparableForm(posted(request))
    asked: dict[str, Any] = {name: request.GET.get(name, "") for name in ("question", "wave_from", "wave_to")}
    if "mode" not in request.GET:
        del form.fields["all_questions"]
    if form.is_valid():
        with errors_on(form):
            editing.declare_comparable(survey_id=survey_id, by=request.user, **asked, **form.cleaned_data)
            messages.success(request, f"{asked['wave_from']} and {asked['wave_to']} are now compared.")
            return redirect(_trend_url(survey_id, request))
    waves = f"{asked['wave_from']} and {asked['wave_to']}" if asked["wave_from"] and asked["wave_to"] else "two waves"
    title = f"Declare {waves} comparable"
    return _show(request, survey_id, entry, form, title, "The line is then joined, and changes are tested across it.")


@require_POST
def withdraw(request: PageRequest, comparability_id: int) -> HttpResponse:
    row = editing.withdraw_comparable(comparability_id=comparability_id, by=request.user)
    return redirect(_trend_url(row.survey_id, request))
