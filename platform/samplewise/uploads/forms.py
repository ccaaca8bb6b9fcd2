from typing import Any

from django import forms

from samplewise.tables import EXTENSIONS
from samplewise.uploads.models import Upload
from samplewise.uploads.options import OPTIONS, Option

_SPELLED_OUT = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}


def table_file_field() -> forms.FileField:
    return forms.FileField(
        label="File",
        help_text="CSV, Excel, ODS, SPSS, Stata or Parquet. You will see how it was read before it is used.",
        widget=forms.FileInput({"accept": ",".join(EXTENSIONS)}),
    )


class Lines(forms.CharField):
    widget = forms.Textarea({"rows": 2})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class OptionsForm(forms.Form):
    """Every option of the reader."""

    def __init__(self, data: Any = None, *, upload: Upload) -> None:
        super().__init__(data, initial=upload.options, prefix="read")
        for option in OPTIONS:
            self.fields[option.name] = _field(option, upload.sheets if option.name == "sheet" else [])


def _field(option: Option, sheets: list[str]) -> forms.Field:
    common: dict[str, Any] = {"label": option.label, "help_text": option.help, "required": False}
    choices = [(each, _SPELLED_OUT.get(each, each.capitalize())) for each in option.choices]
    if choices := choices or [(sheet, sheet) for sheet in sheets]:
        return forms.ChoiceField(choices=[("", "Work it out"), *choices], **common)
    if option.type == "array":
        return Lines(label=option.label, help_text=f"{option.help} One to a line.", required=False)
    return forms.IntegerField(min_value=0, **common) if option.type == "integer" else forms.CharField(**common)


class QuestionsForm(forms.Form):
    """Only what the reader asked."""

    def __init__(self, data: Any = None, *, upload: Upload) -> None:
        super().__init__(data, prefix="answer")
        for question in upload.questions:
            self.fields[question["option"]] = forms.ChoiceField(
                label=f"{question['text'][0].upper()}{question['text'][1:]}. Which is meant?",
                choices=[(reading["value"], reading["meaning"]) for reading in question["readings"]],
                widget=forms.RadioSelect,
            )
