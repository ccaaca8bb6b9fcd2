from django import forms
from django.contrib import messages
from django.db.models import Count, Q, Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render

from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import EDITORS, READERS
from samplewise.ui.forms import posted
from samplewise.ui.paging import page_of, search_words
from surveys.questionnaire import services
from surveys.questionnaire.access import survey_to_edit, surveys_of


class NameForm(forms.Form):
    name = forms.CharField(max_length=200, help_text="One survey holds all the waves of a poll.")


class SettingsForm(NameForm):
    smallest_cell = forms.IntegerField(
        label="Fewest respondents behind a figure",
        min_value=1,
        max_value=10_000,
        help_text="Viewers get no figure that rests on fewer. Editors see all.",
    )


def survey_list(request: PageRequest) -> HttpResponse:
    team = current_team(request, READERS)
    shown = Q(waves__batch=None) | Q(waves__batch__visible=True)
    surveys = surveys_of(request.user, team.pk).filter(*(Q(name__icontains=word) for word in search_words(request)))
    surveys = surveys.annotate(
        wave_count=Count("waves", filter=shown),
        open_count=Count("waves", filter=Q(waves__status="open")),
        counted=Sum("waves__counted", filter=shown, default=0),
    )
    return render(request, "surveys/list.html", {"team": team, "page": page_of(request, surveys)})


def new_survey(request: PageRequest) -> HttpResponse:
    team, form = current_team(request, EDITORS), NameForm(posted(request))
    if form.is_valid():
        return redirect(services.create_survey(team_id=team.pk, by=request.user, **form.cleaned_data))
    return render(request, "surveys/new.html", {"form": form})


def settings(request: PageRequest, survey_id: int) -> HttpResponse:
    survey = survey_to_edit(request.user, survey_id)
    form = SettingsForm(posted(request), initial={"name": survey.name, "smallest_cell": survey.smallest_cell})
    if form.is_valid():
        messages.success(request, "The settings are saved.")
        return redirect(services.change_survey(survey_id=survey_id, by=request.user, **form.cleaned_data))
    return render(request, "surveys/settings.html", {"survey": survey, "form": form})
