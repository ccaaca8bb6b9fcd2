from io import BytesIO
from typing import Any

import pandas as pd
from django import forms
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from samplestats.core.display import label_for
from samplewise.accounts.current import PageRequest
from samplewise.accounts.roles import EDITORS
from samplewise.documents.replies import download
from samplewise.documents.spreadsheets import write_xlsx
from samplewise.tables import EXTENSIONS
from samplewise.ui.forms import errors_on, posted
from samplewise.uploads.forms import OptionsForm
from samplewise.uploads.models import Upload
from surveys.exports.codebook import codebook
from surveys.exports.names import ANY
from surveys.exports.plan import plan_tables
from surveys.imports.models import Import
from surveys.wave_imports.report import Settings
from surveys.wave_imports.services import import_responses, imports_into, wave_import_to_use
from surveys.waves.access import wave_for


class ResponsesForm(forms.Form):
    file = forms.FileField(
        help_text="CSV, Excel, ODS, SPSS, Stata or Parquet, or an export from Samplewise.",
        widget=forms.FileInput({"accept": ",".join([*EXTENSIONS, ".zip"])}),
    )
    mode = forms.CharField(
        max_length=50, required=False, help_text="How they were interviewed, such as paper or phone."
    )
    skip_unknown = forms.BooleanField(label="Leave out columns that are not questions", required=False)
    strict = forms.BooleanField(
        label="Import nothing if a row breaks a rule",
        required=False,
        help_text="Otherwise such a row is imported with a flag.",
    )
    choices_as = forms.TypedChoiceField(
        label="How choices are written",
        choices=[("", "Work it out"), ("codes", "As codes"), ("labels", "In words")],
        empty_value=None,
        required=False,
    )


def _forms(data: Any, files: Any, earlier: Import | None) -> tuple[ResponsesForm, OptionsForm]:
    options = OptionsForm(data, upload=earlier.upload if earlier else Upload())
    del options.fields["text_columns"]  # The questionnaire says which those are.
    return ResponsesForm(data, files, initial=earlier.layout if earlier else None), options


def new_import(request: PageRequest, wave_id: int) -> HttpResponse:
    wave = wave_for(request.user, wave_id, EDITORS)
    form, options = _forms(posted(request), request.FILES or None, None)
    if form.is_valid() and options.is_valid():
        with errors_on(form):
            file, settings = form.cleaned_data.pop("file"), Settings(**form.cleaned_data)
            read = options.cleaned_data
            return redirect(
                import_responses(wave_id=wave_id, by=request.user, file=file, options=read, settings=settings)
            )
    imports = imports_into(request.user, wave_id).defer("report")[:20]
    context = {"wave": wave, "form": form, "options": options, "imports": imports, "unfolded": bool(options.errors)}
    return render(request, "surveys/wave_imports/new.html", context)


def one_import(request: PageRequest, import_id: int) -> HttpResponse:
    batch = wave_import_to_use(request.user, import_id)
    form, options = _forms(None, None, batch)
    at_fault = batch.job.problem_field if batch.job else ""
    field = (form.fields | options.fields).get(at_fault)
    context = {
        "batch": batch,
        "wave": batch.into,
        "form": form,
        "options": options,
        "unfolded": bool(field),
        "error": batch.job and f"{field.label if field else label_for(at_fault)} {batch.job.problem}".strip(),
    }
    return render(request, "surveys/wave_imports/report.html", context)


def blank_workbook(request: PageRequest, wave_id: int) -> FileResponse:
    """The wave's questions as headers, with the codebook."""
    wave = wave_for(request.user, wave_id, EDITORS)
    tables = plan_tables(wave.survey, ANY, contacts=True, only=wave.version_id)
    facts = ("response_id", "interviewed_on", *["case_code"] * wave.cases.exists())
    for table in tables:
        table.columns = [
            each
            for each in table.columns
            if (each.role in ("row", "answer") and not each.derived) or (each.role == "fact" and each.source in facts)
        ]
    sheets = {table.name: pd.DataFrame(columns=[column.name for column in table.columns]) for table in tables}
    write_xlsx(sheets | {"codebook": codebook(tables)}, file := BytesIO())
    return download(file.getvalue(), f"{wave.name} responses.xlsx")


urlpatterns = [
    path("surveys/waves/<int:wave_id>/imports/", new_import, name="wave_imports"),
    path("surveys/waves/<int:wave_id>/imports/blank/", blank_workbook, name="blank_workbook"),
    path("surveys/wave-imports/<int:import_id>/", one_import, name="wave_import"),
]
