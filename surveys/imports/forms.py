from typing import Any

from django import forms

from samplewise.ui.forms import described
from samplewise.uploads.forms import Lines, table_file_field
from surveys.imports.layout import ROLES, Layout, likely_columns
from surveys.imports.models import Import


class FileForm(forms.Form):
    file = table_file_field()


class LayoutForm(forms.Form):
    wave_name = forms.CharField(
        label="Name of the wave", max_length=100, required=False, help_text="If no column tells waves apart."
    )
    missing_codes = Lines(
        required=False,
        help_text="Answers that enter no figure, one to a line: “-99” for all questions, or “age: 98, 99” for one.",
    )
    carry_over = forms.ChoiceField(
        label="Do the waves share a sample?",
        required=False,
        widget=forms.RadioSelect,
        choices=[
            ("none", described("No, each was drawn afresh", "A stratum or cluster label that recurs is another one.")),
            ("clusters", described("The same clusters return", "Such as the same areas or schools, with new people.")),
            ("respondents", described("The same respondents return", "A panel, even if some leave and others join.")),
        ],
        help_text="This decides the interval of a change between waves.",
    )
    opt_in = forms.BooleanField(label="An opt-in sample: the respondents chose to take part", required=False)

    def __init__(self, data: Any, *, batch: Import) -> None:
        super().__init__(data, initial=batch.layout or likely_columns(batch.upload.columns))
        self.has_waves = batch.survey.waves.visible().exists()
        columns = [(column["name"], column["name"]) for column in batch.upload.columns]
        for role, (label, help_text) in ROLES.items():
            choices = [("", "None: the file is one wave" if role == "wave" else "None"), *columns]
            self.fields[role] = forms.ChoiceField(label=label, help_text=help_text, choices=choices, required=False)

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        could_share = (given.get("wave") or self.has_waves) and (given.get("clusters") or given.get("respondent"))
        if could_share and not given.get("carry_over"):
            self.add_error("carry_over", "Say whether clusters or respondents carry over from wave to wave.")
        return given

    @property
    def layout(self) -> Layout:
        return Layout(**{name: value for name, value in self.cleaned_data.items() if value})
