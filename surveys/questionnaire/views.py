from django import forms
from django.contrib import messages
from django.db.models import Count, Q, Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render

from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import EDITORS, READERS
from samplewise.ui.forms import errors_on, posted
from samplewise.ui.paging import page_of, search_words
from surveys.questionnaire import services
from surveys.questionnaire.access import survey_to_edit, surveys_of
from surveys.questionnaire.engine import form_of, questions_in
from surveys.questionnaire.models import Kind, Question, Version


class NameForm(forms.Form):
    name = forms.CharField(max_length=200, help_text="One survey holds all the waves of a poll.")


class SettingsForm(NameForm):
    smallest_cell = forms.IntegerField(
        label="Fewest respondents behind a figure",
        min_value=1,
        max_value=10_000,
        help_text="Viewers get no figure that rests on fewer. Editors see all.",
    )


class XlsFormForm(forms.Form):
    xlsform = forms.FileField(
        label="XLSForm",
        help_text="A workbook with a survey sheet and a choices sheet, as for ODK or KoboToolbox.",
        widget=forms.FileInput({"accept": ".xlsx,.xls,.ods"}),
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


def questionnaire(request: PageRequest, survey_id: int) -> HttpResponse:
    survey = survey_to_edit(request.user, survey_id)
    form, faults = XlsFormForm(posted(request), request.FILES or None), []
    if form.is_valid():
        with errors_on(form):
            try:
                services.upload_questionnaire(survey_id=survey_id, by=request.user, **form.cleaned_data)
            except services.FaultyForm as refusal:
                faults = refusal.faults
            else:
                messages.success(request, "The questionnaire is saved as a draft. Opening a wave publishes it.")
                return redirect("surveys:questionnaire", survey_id)
    version = services.latest_questionnaire(survey)
    context = {
        "survey": survey,
        "form": form,
        "faults": faults,
        "version": version,
        "questions": [each for each in _questions(version) if each[0].label or each[1] != Kind.OTHER]
        if version
        else [],
        "missing_lookups": form_of(version.pk).missing_lookups if version and not version.batch_id else [],
        "published": survey.versions.exclude(number=None).defer("definition").order_by("-number"),
    }
    return render(request, "surveys/questionnaire.html", context)


def _questions(version: Version) -> list[tuple[Question, Kind]]:
    if version.number is None:
        return questions_in(form_of(version.pk))
    questions = version.questions.select_related("variable").order_by("position")
    return [(question, Kind(question.variable.kind)) for question in questions]
