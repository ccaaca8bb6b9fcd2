"""Forms that bring a data set in."""

from typing import Any

from django import forms
from django.http import QueryDict

from analysis.datasets.sources.inspections import InspectionsView
from analysis.datasets.sources.waves import WavesView, repeats_of
from samplewise.accounts.models import Team
from samplewise.ui.forms import described
from samplewise.uploads.forms import table_file_field
from surveys.questionnaire.models import Survey
from surveys.waves.access import waves_of


def _name_field(source: str) -> forms.CharField:
    return forms.CharField(max_length=200, required=False, help_text=f"Left blank, it is named after {source}.")


class UploadForm(forms.Form):
    file = table_file_field()
    name = _name_field("the file")


class PasteForm(forms.Form):
    cells = forms.CharField(
        strip=False,
        widget=forms.Textarea({"rows": 12, "class": "font-monospace", "wrap": "off", "spellcheck": "false"}),
        help_text="Copy them from a spreadsheet, with the row of headers. You will see how they were read.",
    )
    name = forms.CharField(max_length=200, required=False)


class WavesForm(forms.Form):
    waves = forms.TypedMultipleChoiceField(
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick none for all waves, later ones included.",
    )
    repeat = forms.ChoiceField(
        label="A row for each", required=False, help_text="A repeat's rows come with their response's answers."
    )
    name = _name_field("the survey and its waves")

    def __init__(self, data: QueryDict | None, *, survey: Survey, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.survey = survey
        offer(self, "waves", [(wave.pk, wave.name) for wave in reversed(waves_of(survey))])
        if repeats := repeats_of(survey):
            offer(self, "repeat", [("", "Response"), *((name, f"Row of {name}") for name in repeats)])
        else:
            del self.fields["repeat"]

    @property
    def view(self) -> WavesView:
        chosen = self.cleaned_data
        return WavesView(survey=self.survey.pk, waves=sorted(chosen["waves"]), repeat=chosen.get("repeat", ""))


class InspectionsForm(forms.Form):
    rows = forms.ChoiceField(
        label="A row for each",
        widget=forms.RadioSelect,
        choices=[
            ("lots", described("Lot", "With its size, counts and verdict.")),
            ("items", described("Item", "With its defects, and a column for each measurement.")),
        ],
    )
    part = forms.TypedChoiceField(coerce=int, required=False, empty_value=None)
    supplier = forms.TypedChoiceField(coerce=int, required=False, empty_value=None)
    first = forms.DateField(
        label="From",
        required=False,
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        help_text="By the day of a lot's verdict, or of its opening while it has none.",
    )
    last = forms.DateField(label="Up to", required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    name = _name_field("what you chose")

    def __init__(self, data: QueryDict | None, *, team: Team, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        offer(self, "part", [("", "All parts"), *team.parts.order_by("name").values_list("pk", "name")])
        offer(self, "supplier", [("", "All suppliers"), *team.suppliers.order_by("name").values_list("pk", "name")])

    @property
    def view(self) -> InspectionsView:
        return InspectionsView(**{name: value for name, value in self.cleaned_data.items() if name != "name"})


class NameForm(forms.Form):
    name = forms.CharField(max_length=200)


def offer(form: forms.Form, name: str, choices: list[tuple[Any, str]]) -> None:
    field = form.fields[name]
    assert isinstance(field, forms.ChoiceField)
    field.choices = choices
