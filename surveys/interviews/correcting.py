"""The page on which an editor corrects a finished response."""

from dataclasses import replace

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from samplewise.accounts.current import PageRequest
from samplewise.ui.forms import errors_on, posted
from surveys import logic
from surveys.attachments.services import attach
from surveys.interviews.access import response_to_correct
from surveys.interviews.controls import controls_for
from surveys.interviews.corrections import correct_response, day_of, form_to_correct
from surveys.interviews.posted import SEEN, answers_in, files_in, fingerprint
from surveys.interviews.words import words_for


class CorrectionForm(forms.Form):
    reason = forms.CharField(max_length=1000, help_text="It is kept with the change, beside your name.")
    revision = forms.IntegerField(widget=forms.HiddenInput)


@never_cache
def correct(request: PageRequest, response_id: int) -> HttpResponse:
    response = response_to_correct(request.user, response_id)
    questionnaire, current = form_to_correct(response), response.current_revision()
    fields = logic.review(questionnaire, current.answers, today=day_of(response))
    form = CorrectionForm(posted(request), initial={"revision": current.number})
    names, refusals = files_in(request, fields, lambda upload: attach(response, upload).name)
    typed = _edited(request, questionnaire, fields, answers_in(request.POST) | names)
    rows = _rows(fields)
    deleted = [row for row in rows if row in request.POST.getlist("delete")]
    for refusal in refusals.values():
        form.add_error(None, refusal)
    if form.is_valid():
        with errors_on(form):
            # Inner rows go first, while the rows around them are still there.
            changes = typed | dict.fromkeys(sorted(deleted, key=len, reverse=True))
            added = correct_response(response_id=response_id, by=request.user, changes=changes, **form.cleaned_data)
            changed = added.number != current.number
            messages.success(request, "The correction is saved." if changed else "No answer was changed.")
            return redirect("surveys:response", response_id)
    controls = controls_for([_showing(field, typed.get(field.path)) for field in fields], words_for(None))
    context = {"response": response, "form": form, "controls": controls, "rows": rows, "deleted": deleted}
    return render(request, "surveys/interviews/correct.html", context)


def _rows(fields: list[logic.Field]) -> dict[str, str]:
    """By path, each row of a repeat in words: its number and its first answer."""
    rows: dict[str, str] = {}
    for field in fields:
        if row := field.path.rpartition("/")[0]:
            name = row.replace("[", " ").replace("]", "").replace("/", ", ")
            rows.setdefault(row, f"{name}: {field.saved[:40]}".removesuffix(": "))
    return rows


def _edited(
    request: PageRequest, questionnaire: logic.Form, fields: list[logic.Field], typed: dict[str, str]
) -> dict[str, str]:
    """Only what the editor changed, so that an answer which no control can show stays as it is."""

    def untouched(field: logic.Field) -> bool:
        given = logic.as_saved(questionnaire.by_key[field.name], typed[field.path])
        return fingerprint(field, given) == request.POST.get(SEEN + field.path)

    return {field.path: typed[field.path] for field in fields if field.path in typed and not untouched(field)}


def _showing(field: logic.Field, typed: str | None) -> logic.Field:
    """With what was typed, and with any stored code that is not on the list, so that it can be kept."""
    value = field.saved if typed is None else typed
    codes = [value] if field.kind == "select_one" else value.split()
    choices = [replace(offer, selected=offer.code in codes) for offer in field.choices]
    if field.kind in ("select_one", "select_multiple", "rank"):
        unlisted = [code for code in codes if code and all(offer.code != code for offer in choices)]
        choices += [logic.Offer(code, "", True, False, None, {}) for code in unlisted]
    # A scale could not show a number outside it.
    return replace(field, value=value, choices=choices, bounds=None, required=False)
