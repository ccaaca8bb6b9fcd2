from typing import Any

from django import forms

from samplestats import InputError
from samplestats.core import kinds
from samplewise.methods.controls.base import Typed
from samplewise.methods.controls.single import Number


class ReadingField(forms.CharField):
    """A number with a decimal point or a decimal comma."""

    def to_python(self, value: Any) -> Any:
        try:
            return Number(kinds.Number("This")).read(Typed([super().to_python(value) or ""]))
        except InputError as error:
            raise forms.ValidationError(error.problem) from None

    def run_validators(self, value: Any) -> None:
        """They are for text."""
