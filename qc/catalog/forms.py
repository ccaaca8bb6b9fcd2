from typing import Any

from django import forms

from qc.catalog.models import Kind, Severity
from samplestats import InputError
from samplestats.core import kinds
from samplewise.methods.controls.base import Typed
from samplewise.methods.controls.single import Number
from samplewise.ui.forms import described


class ReadingField(forms.CharField):
    """A number with a decimal point or a decimal comma."""

    def to_python(self, value: Any) -> Any:
        try:
            return Number(kinds.Number("This")).read(Typed([super().to_python(value) or ""]))
        except InputError as error:
            raise forms.ValidationError(error.problem) from None

    def run_validators(self, value: Any) -> None:
        """They are for text."""


def _text(help_text: str, max_length: int) -> forms.CharField:
    widget = forms.Textarea({"rows": 3})
    return forms.CharField(required=False, max_length=max_length, help_text=help_text, widget=widget)


class PartForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="Its name or number, as inspectors will type or scan it.")
    instructions = _text("Shown at the bench for every lot.", 5000)


class SupplierForm(forms.Form):
    name = forms.CharField(max_length=100)
    notes = _text("Such as whom to call.", 5000)


_SEVERITIES = {
    Severity.CRITICAL: "One such defect rejects the lot.",
    Severity.MAJOR: "The item is unlikely to do its job.",
    Severity.MINOR: "The item is off its specification, but usable.",
}


class DefectTypeForm(forms.Form):
    name = forms.CharField(max_length=100)
    severity = forms.ChoiceField(
        choices=[(each.value, described(each.label, text)) for each, text in _SEVERITIES.items()],
        widget=forms.RadioSelect,
    )
    instructions = _text("How to check for it.", 1000)
    retired = forms.BooleanField(required=False, label="Retired: leave it out from now on")


class CharacteristicForm(DefectTypeForm):
    kind = forms.ChoiceField(choices=Kind.choices, widget=forms.RadioSelect)
    unit = forms.CharField(required=False, max_length=20, help_text="For a measurement, such as mm.")
    lower = ReadingField(required=False, label="Lower limit", help_text="A reading on a limit is within it.")
    upper = ReadingField(required=False, label="Upper limit")

    field_order = ["name", "kind", "unit", "lower", "upper"]
