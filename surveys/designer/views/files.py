from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from samplestats import InputError
from samplewise.accounts.current import PageRequest
from samplewise.ui.forms import errors_on
from surveys.designer.access import work_for
from surveys.designer.documents.downloads import file_of
from surveys.designer.editing import read_edit
from surveys.designer.services import attach_lookup, edit_draft
from surveys.designer.views.designing import revision_in
from surveys.logic.form.texts import languages_of
from surveys.questionnaire.media import add_media, media_of, names_in
from surveys.questionnaire.renames import new_names
from surveys.questionnaire.services import FaultyForm, upload_questionnaire


class XlsFormForm(forms.Form):
    xlsform = forms.FileField(
        label="XLSForm",
        help_text="A workbook as for ODK or KoboToolbox. It replaces the draft, and Undo brings that back.",
        widget=forms.FileInput({"accept": ".xlsx,.xls,.ods"}),
    )


class LookupForm(forms.Form):
    file = forms.FileField(
        label="Table",
        help_text="A CSV file or a workbook, with the columns' names on top. It replaces a file of the same name.",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls,.ods"}),
    )


@never_cache
def files(request: PageRequest, survey_id: int) -> HttpResponse:
    work, action, by, faults = work_for(request.user, survey_id), request.POST.get("action"), request.user, []
    importing = XlsFormForm(request.POST, request.FILES) if action == "import" else XlsFormForm()
    attaching = LookupForm(request.POST, request.FILES) if action == "attach" else LookupForm()
    named = names_in(work.draft.questionnaire)
    if importing.is_valid():
        with errors_on(importing):
            try:
                revision = revision_in(request.POST)
                work = upload_questionnaire(survey_id=survey_id, by=by, revision=revision, **importing.cleaned_data)
            except FaultyForm as refusal:
                faults = refusal.faults
            else:
                messages.success(request, "The file is now the draft.")
                return redirect("surveys:review" if new_names(work) else "surveys:questionnaire", survey_id)
    elif attaching.is_valid():
        with errors_on(attaching):
            revision = revision_in(request.POST)
            _, name = attach_lookup(survey_id=survey_id, by=by, revision=revision, **attaching.cleaned_data)
            messages.success(request, f"The table is attached as {name}.")
            return redirect(request.path)
    elif action == "media":
        try:
            add_media(survey_id=survey_id, by=by, files=request.FILES.getlist("files"), named=named)
        except InputError as error:
            messages.error(request, error.naming("The upload"))
        return redirect(request.path)
    elif action == "remove_lookup":
        edit = read_edit({"action": action, "name": request.POST.get("name")})
        edit_draft(survey_id=survey_id, by=by, revision=revision_in(request.POST), edit=edit)
        return redirect(request.path)
    context = {
        "survey": work.survey,
        "work": work,
        "importing": importing,
        "attaching": attaching,
        "refused": faults,
        "lookups": list(work.draft.questionnaire.lookups.items()),
        "media": media_of(named, survey_id).items(),
        "languages": languages_of(work.draft.questionnaire),
    }
    return render(request, "surveys/designer/files.html", context)


@never_cache
def take_away(request: PageRequest, survey_id: int, version: str, name: str) -> FileResponse:
    return file_of(work_for(request.user, survey_id, version), name, request.GET.get("language", ""))
