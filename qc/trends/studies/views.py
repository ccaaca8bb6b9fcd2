from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

import samplestats
from qc.lots.access import supervises
from qc.trends.models import Study
from qc.trends.studies import access, classifying, services
from qc.trends.studies.forms import FileForm, FromFileForm, FromLogForm, LimitsForm, SettingsForm
from qc.trends.studies.logged import KINDS_FOR, suggested_params
from qc.trends.studies.running import method_of
from samplestats import InputError
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import EDITORS, MEMBERS
from samplewise.methods.forms import refusal_for, settings_in_words
from samplewise.methods.results import table_download
from samplewise.ui.forms import errors_on, posted
from samplewise.ui.paging import page_of


def study_list(request: PageRequest) -> HttpResponse:
    team = current_team(request, MEMBERS)
    kinds = [(kind, samplestats.find_method(kind)) for kind in Study.Method]
    context = {"team": team, "page": page_of(request, access.studies_of(request.user, team.pk)), "kinds": kinds}
    return render(request, "qc/trends/studies.html", context)


def new(request: PageRequest, method: str) -> HttpResponse:
    team = current_team(request, EDITORS)
    if method not in Study.Method.values:
        raise Http404
    from_log = FromLogForm(posted(request), team_id=team.pk, method=method)
    logged = method in KINDS_FOR and request.GET.get("from", "log" if from_log.offered else "file") == "log"
    form = from_log if logged else FromFileForm(posted(request), request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            return redirect(services.create_study(team_id=team.pk, by=request.user, method=method, **form.cleaned_data))
    context = {"form": form, "kind": Study.Method(method), "logged": logged, "can_log": method in KINDS_FOR}
    return render(request, "qc/trends/new_study.html", context | {"method": samplestats.find_method(method)})


def one(request: PageRequest, study_id: int) -> HttpResponseBase:
    study = access.study_to_read(request.user, study_id)
    result, edits = access.result_for(request.user, study), supervises(request.user, study.team_id)
    if "table" in request.GET:
        if result is None:
            raise Http404
        return table_download(result, request.GET["table"])
    context: dict[str, Any] = {"study": study, "result": result, "edits": edits}
    if edits:
        readable = study.upload is None or study.upload.ready
        if readable and result is None and not (study.replacement or (study.job and study.job.active)):
            return redirect("studies:settings", study.pk)
        context |= {
            "readable": readable,
            "reread": study.upload and readable and study.upload.table_file.name != study.result_table,
            "refusal": refusal_for(method_of(study), error) if (error := _refusal(study)) else "",
            "settings": settings_in_words(method_of(study), suggested_params(study, []) | study.params),
        }
    return render(request, "qc/trends/study.html", context)


def _refusal(study: Study) -> InputError | None:
    return InputError(study.job.problem_field or None, study.job.problem) if study.job and study.job.problem else None


def settings(request: PageRequest, study_id: int) -> HttpResponse:
    study = access.study_to_edit(request.user, study_id)
    if study.upload and not study.upload.ready:
        return redirect(study)
    try:
        form = SettingsForm(study, posted(request))
    except InputError as nothing_logged:
        return render(request, "qc/trends/settings.html", {"study": study, "problem": nothing_logged})
    refusal = None if form.is_bound or study.replacement else _refusal(study)
    if form.is_valid():
        try:
            name = form.cleaned_data["name"]
            return redirect(services.set_params(study_id=study_id, by=request.user, params=form.every_param, name=name))
        except InputError as error:
            refusal = error
    if refusal:
        form.refuse(refusal)
    return render(request, "qc/trends/settings.html", {"study": study, "form": form})


def new_file(request: PageRequest, study_id: int) -> HttpResponse:
    study, form = access.study_to_edit(request.user, study_id), FileForm(posted(request), request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            return redirect(services.replace_file(study_id=study_id, by=request.user, **form.cleaned_data))
    return render(request, "qc/trends/new_file.html", {"study": study, "form": form})


def limits(request: PageRequest, study_id: int) -> HttpResponse:
    study = access.study_to_edit(request.user, study_id)
    form = LimitsForm(posted(request), initial={"since": study.since})
    if study.upload:
        del form.fields["since"]
    if form.is_valid():
        with errors_on(form):
            return redirect(services.reset_limits(study_id=study_id, by=request.user, **form.cleaned_data))
    return render(request, "qc/trends/limits.html", {"study": study, "form": form})


@require_POST
def run(request: PageRequest, study_id: int) -> HttpResponse:
    return redirect(services.run_again(study_id=study_id, by=request.user))


@require_POST
def delete(request: PageRequest, study_id: int) -> HttpResponse:
    services.delete_study(study_id=study_id, by=request.user)
    messages.success(request, "It was deleted.")
    return redirect("studies:list")


app_name = "studies"
urlpatterns = [
    path("", study_list, name="list"),
    path("new/<slug:method>/", new, name="new"),
    path("<int:study_id>/", one, name="study"),
    path("<int:study_id>/settings/", settings, name="settings"),
    path("<int:study_id>/file/", new_file, name="file"),
    path("<int:study_id>/limits/", limits, name="limits"),
    path("<int:study_id>/run/", run, name="run"),
    path("<int:study_id>/delete/", delete, name="delete"),
    path("<int:study_id>/classify/", classifying.next_measurement, name="classify"),
]
