"""How every form is drawn, and how a service's refusal gets onto it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict
from django.utils.html import format_html

from samplestats import InputError
from samplewise.errors import Conflict


class StyledField(forms.BoundField):
    def build_widget_attrs(self, attrs: dict[str, Any], widget: forms.Widget | None = None) -> dict[str, Any]:
        widget = widget or self.field.widget
        if isinstance(widget, forms.CheckboxInput | forms.RadioSelect):
            style = "form-check-input"
        else:
            style = "form-select" if isinstance(widget, forms.Select) else "form-control"
        classes = [style, widget.attrs.get("class", ""), "is-invalid" if self.errors else ""]
        return super().build_widget_attrs(attrs, widget) | {"class": " ".join(filter(None, classes))}


class Renderer(TemplatesSetting):
    form_template_name = "ui/form.html"
    field_template_name = "ui/field.html"
    bound_field_class = StyledField


def posted(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to: nothing on a first visit."""
    return request.POST if request.method == "POST" else None


@contextmanager
def errors_on(form: forms.BaseForm) -> Iterator[None]:
    """Put a refusal raised in the block beside its field, and carry on after the block to draw the form again."""
    try:
        yield
    except InputError as error:
        if error.parameter in form.fields:
            form.add_error(error.parameter, error.naming(str(form[error.parameter].label)))
        else:
            form.add_error(None, error.naming(error.parameter and error.parameter.replace("_", " ").capitalize()))
    except Conflict as conflict:
        form.add_error(None, str(conflict))


def described(label: object, description: str) -> str:
    """A radio button's label, with a line of explanation under it."""
    return format_html('<span class="choice-title">{}</span> <span class="choice-help">{}</span>', label, description)
