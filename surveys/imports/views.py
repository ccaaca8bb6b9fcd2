from django.http import HttpResponse
from django.shortcuts import redirect, render

from samplestats.core.display import label_for
from samplewise.accounts.current import PageRequest
from samplewise.ui.forms import errors_on, posted
from surveys.imports.forms import FileForm, LayoutForm
from surveys.imports.services import import_to_use, start_import, upload_results
from surveys.questionnaire.access import survey_to_edit
from surveys.waves.order import in_order


def new_import(request: PageRequest, survey_id: int) -> HttpResponse:
    survey, form = survey_to_edit(request.user, survey_id), FileForm(posted(request), request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            return redirect(upload_results(survey_id=survey_id, by=request.user, options={}, **form.cleaned_data))
    imports = survey.imports.select_related("upload", "job").order_by("-id")[:50]
    return render(request, "surveys/imports.html", {"survey": survey, "form": form, "imports": imports})


def one_import(request: PageRequest, import_id: int) -> HttpResponse:
    batch = import_to_use(request.user, import_id)
    form = LayoutForm(posted(request), batch=batch)
    if form.is_valid():
        with errors_on(form):
            return redirect(start_import(import_id=import_id, by=request.user, layout=form.layout))
    at_fault = batch.job.problem_field if batch.job else ""
    subject = form[at_fault].label if at_fault in form.fields and at_fault != "carry_over" else label_for(at_fault)
    context = {
        "batch": batch,
        "survey": batch.survey,
        "form": form,
        "error": batch.job and f"{subject} {batch.job.problem}".strip(),
        "waves": in_order(list(batch.waves.order_by("id"))) if batch.visible else [],
    }
    return render(request, "surveys/import.html", context)
