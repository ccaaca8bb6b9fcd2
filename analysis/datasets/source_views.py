"""Pages that bring a data set in."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from analysis.datasets.access import datasets_of
from analysis.datasets.forms import InspectionsForm, PasteForm, UploadForm, WavesForm
from analysis.datasets.models import Dataset
from analysis.datasets.services import paste_dataset, upload_dataset, view_dataset
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import EDITORS
from samplewise.ui.forms import errors_on, posted
from samplewise.ui.paging import page_of, search_words
from surveys.questionnaire.access import survey_to_edit, surveys_of


def dataset_list(request: PageRequest) -> HttpResponse:
    team = current_team(request, EDITORS)
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            return redirect(upload_dataset(team_id=team.pk, by=request.user, **form.cleaned_data))
    datasets = datasets_of(request.user, team.pk)
    for word in search_words(request):
        datasets = datasets.filter(name__icontains=word)
    return render(request, "analysis/datasets/list.html", {"page": page_of(request, datasets), "form": form})


def _page(request: PageRequest, form: forms.Form, make: Callable[[], Dataset], **words: Any) -> HttpResponse:
    if form.is_valid():
        with errors_on(form):
            return redirect(make())
    return render(request, "analysis/datasets/new.html", {"form": form, **words})


def paste(request: PageRequest) -> HttpResponse:
    team, form = current_team(request, EDITORS), PasteForm(posted(request))
    return _page(
        request,
        form,
        lambda: paste_dataset(team_id=team.pk, by=request.user, **form.cleaned_data),
        title="Paste cells",
        lede="A row for each observation, and a column for each thing that you noted.",
    )


def choose_survey(request: PageRequest) -> HttpResponse:
    surveys = surveys_of(request.user, current_team(request, EDITORS).pk)
    return render(request, "analysis/datasets/surveys.html", {"page": page_of(request, surveys)})


def of_survey(request: PageRequest, survey_id: int) -> HttpResponse:
    survey = survey_to_edit(request.user, survey_id)
    form = WavesForm(posted(request), survey=survey, initial={"waves": request.GET.getlist("wave")})
    return _page(
        request,
        form,
        lambda: view_dataset(team_id=survey.team_id, by=request.user, view=form.view, name=form.cleaned_data["name"]),
        title=f"Analyse {survey.name}",
        lede="The responses that its figures rest on, with their weights and design and without contact details.",
    )


def of_inspections(request: PageRequest) -> HttpResponse:
    team = current_team(request, EDITORS)
    form = InspectionsForm(posted(request), team=team, initial=request.GET.dict())
    return _page(
        request,
        form,
        lambda: view_dataset(team_id=team.pk, by=request.user, view=form.view, name=form.cleaned_data["name"]),
        title="Analyse inspections",
        lede="A view of your lots that can be brought up to date. Cancelled lots and undone items are left out.",
    )
