from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from samplewise.accounts.current import PageRequest
from samplewise.documents.models import Export
from samplewise.ui.forms import described, errors_on, posted
from surveys import logic
from surveys.exports.contacts import candidates, mark_contacts
from surveys.exports.formats import FORMATS
from surveys.exports.services import export_responses, responses_export
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.translations import published, translations_of
from surveys.waves.access import waves_of
from surveys.waves.models import Wave


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        choices=[(name, described(each.title, each.description)) for name, each in FORMATS.items()],
        widget=forms.RadioSelect,
        initial="xlsx",
    )
    wave = forms.Field()
    language = forms.Field()
    labels = forms.BooleanField(
        label="Write choices in words", required=False, help_text="Such as “Agree” in place of its code, 4."
    )
    contacts = forms.BooleanField(
        label="Include contact details", required=False, help_text="The file then tells who gave which answers."
    )

    def __init__(
        self, data: Any, *, waves: list[Wave], languages: list[logic.Language], initial: dict[str, Any]
    ) -> None:
        super().__init__(data, initial=initial)
        choices = [(0, "All waves, in one table"), *((wave.pk, wave.name) for wave in reversed(waves))]
        self.fields["wave"] = forms.TypedChoiceField(label="Waves", choices=choices, coerce=int)
        self.fields["language"] = forms.ChoiceField(
            label="Language of the labels",
            choices=[(each.name, each.label) for each in languages],
            required=all(each.name for each in languages),
        )
        if len(languages) < 2:
            del self.fields["language"]


def new_export(request: PageRequest, survey_id: int) -> HttpResponse:
    survey = survey_to_edit(request.user, survey_id)
    waves, languages = waves_of(survey), translations_of(published(survey)).languages()
    came_from = {name: request.GET.get(name) for name in ("wave", "language")}
    form = ExportForm(posted(request), waves=waves, languages=languages, initial=came_from)
    if form.is_valid():
        with errors_on(form):
            wanted = [wave] if (wave := form.cleaned_data.pop("wave")) else []
            return redirect(export_responses(survey_id=survey_id, by=request.user, waves=wanted, **form.cleaned_data))
    made = Export.objects.filter(kind=responses_export.name, subject_id=survey.pk).select_related("job").order_by("-id")
    context = {"survey": survey, "form": form, "has_waves": bool(waves), "exports": made[:10]}
    context["contacts"] = [each.question for each in candidates(survey) if each.contact]
    return render(request, "surveys/export.html", context)


def contact_questions(request: PageRequest, survey_id: int) -> HttpResponse:
    survey = survey_to_edit(request.user, survey_id)
    if request.method == "POST":
        mark_contacts(survey_id=survey_id, by=request.user, questions=request.POST.getlist("questions"))
        messages.success(request, "Saved. It holds for exports that are made from now on.")
        return redirect("surveys:export", survey_id)
    return render(request, "surveys/contact_questions.html", {"survey": survey, "candidates": candidates(survey)})
