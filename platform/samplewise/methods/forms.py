"""A method's web form."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.safestring import SafeString, mark_safe

from samplestats import InputError
from samplestats.core import kinds
from samplestats.core.parameters import Parameter
from samplestats.core.registry import Method
from samplestats.distributions.catalog import NOTATIONS
from samplewise.methods.controls.base import Control, Typed
from samplewise.methods.controls.choosing import control_for
from samplewise.methods.controls.distribution import fields_of
from samplewise.methods.controls.single import Checkbox
from samplewise.methods.formula_help import FormulaHelp, formula_help
from samplewise.methods.slots import kinds_within
from samplewise.methods.wording import parameter_at_fault, reworded
from samplewise.uploads.summary import ColumnSummary


class ControlWidget(forms.Widget):
    def __init__(self, control: Control) -> None:
        super().__init__()
        self.control, self.use_fieldset = control, control.grouped

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Typed:
        return Typed.sent((key, texts) for key, texts in data.lists() if key.partition(".")[0] == name)[name]

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        return mark_safe(self.control.render(name, value, attrs or {}))


class ParameterBoundField(forms.BoundField):
    field: "ParameterField"

    @property
    def widget_type(self) -> str:
        return "checkbox" if isinstance(self.field.control, Checkbox) else "control"


class ParameterField(forms.Field):
    bound_field_class = ParameterBoundField
    formula_help: FormulaHelp | None = None

    def __init__(self, parameter: Parameter, control: Control, value: Any, *, required: bool) -> None:
        kind, initial, widget = parameter.kind, control.filled(value), ControlWidget(control)
        super().__init__(label=kind.label, help_text=kind.help, required=required, initial=initial, widget=widget)
        self.parameter, self.control = parameter, control

    def clean(self, value: Typed) -> Any:
        """What was entered, still as text: the form reads it only if the field is on show."""
        return value

    def read(self, typed: Typed) -> Any:
        value = self.control.read(typed)
        if value is None and self.parameter.required:
            raise self.control.refusal("is needed.")
        return value

    @property
    def when(self) -> str:
        return json.dumps(dict(self.parameter.kind.when))


@cache
def _empty_families() -> dict[str, str]:
    return {family: fields_of(family, "@name@", Typed()) for family in NOTATIONS}


def _is_optional(method: Method, name: str) -> bool:
    """Whether a blank means "without". The column to work on, and what a main choice calls for, are mostly needed."""
    parameter, kind = method.parameters[name], method.parameters[name].kind
    called_for = not kind.advanced and any(not method.parameters[choice].kind.advanced for choice in kind.when)
    return parameter.default is None and not called_for and not (name == "column" and method.needs_data)


class MethodForm(forms.Form):
    """A field for each parameter. Once valid, `params` holds what was given. Draw it with `<c-method-fields>`.

    `columns` are those of the data, if there are any; `params` fills the form in; `fields` names the parameters to
    ask for, if not all. A subclass may declare fields of its own, which come first.
    """

    def __init__(
        self,
        method: Method,
        data: QueryDict | None = None,
        *,
        columns: Sequence[ColumnSummary] | None = None,
        params: Mapping[str, Any] | None = None,
        fields: Sequence[str] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(data, **options)
        self.method, self.columns = method, columns or ()
        self.params: dict[str, Any] = {}
        self.parameter_fields: dict[str, ParameterField] = {}
        for name in fields or method.parameters:
            parameter = method.parameters[name]
            if columns is None and any(isinstance(kind, kinds.Column) for kind in kinds_within(parameter.kind)):
                continue
            value = (params or {}).get(name, None if parameter.required else parameter.default)
            value = [value] if parameter.many and isinstance(value, str | int | float) else value
            control, required = control_for(parameter, self.columns), not _is_optional(method, name)
            field = self.parameter_fields[name] = ParameterField(parameter, control, value, required=required)
            field.formula_help = formula_help(parameter.kind, self.columns, is_model=method.area != "inference")
        self.fields.update(self.parameter_fields)
        self.folded = {name for name, field in self.parameter_fields.items() if field.parameter.kind.advanced}

    def clean(self) -> None:
        for name, field in self.parameter_fields.items():
            typed = self.cleaned_data.pop(name)
            try:
                if self.shows(name) and (value := field.read(typed)) is not None:
                    self.params[name] = value
            except InputError as error:
                self.add_error(name, error.problem)

    def refuse(self, error: InputError) -> None:
        """Put the method's refusal beside its field, in the form's words. It works on a fresh form too."""
        if not self.is_bound and not hasattr(self, "cleaned_data"):
            self.full_clean()
            self.cleaned_data = {}
        name = parameter_at_fault(error)
        self.add_error(name if name in self.fields and self.shows(name) else None, refusal_for(self.method, error))

    def shows(self, name: str) -> bool:
        """Whether the choices made so far call for this field."""
        conditions = self.parameter_fields[name].parameter.kind.when if name in self.parameter_fields else {}
        return all(self._chosen(choice) & set(values) for choice, values in conditions.items())

    def _chosen(self, name: str) -> set[str]:
        if name in self.parameter_fields and self.shows(name) and any(texts := self[name].value().texts):
            return set(texts)
        return {self.defaults[name]}

    @property
    def defaults(self) -> dict[str, str]:
        """What each choice that other fields depend on amounts to while it is blank or hidden."""
        parameters = self.method.parameters
        deciding = {name: parameters[name].default for each in parameters.values() for name in each.kind.when}
        return {name: str(default) if isinstance(default, str | int) else "" for name, default in deciding.items()}

    def _listed(self, *, advanced: bool) -> list[tuple[forms.BoundField, bool]]:
        return [
            (each, self.shows(each.name)) for each in self.visible_fields() if (each.name in self.folded) == advanced
        ]

    @property
    def main_fields(self) -> list[tuple[forms.BoundField, bool]]:
        return self._listed(advanced=False)

    @property
    def advanced_fields(self) -> list[tuple[forms.BoundField, bool]]:
        return self._listed(advanced=True)

    @property
    def unfolded(self) -> bool:
        """Advanced options come into view when one is wrong or has been set, the seed aside: every run has one."""
        shown = [each for each, is_shown in self.advanced_fields if is_shown]
        return any(each.errors or (each.name != "seed" and self._is_set(each.name)) for each in shown)

    def _is_set(self, name: str) -> bool:
        field = self.parameter_fields[name]
        try:
            value, default = field.read(self[name].value()), field.parameter.default
        except InputError:
            return True
        return value is not None and value != (list(default) if isinstance(default, tuple) else default)

    def _kinds(self) -> list[kinds.Kind]:
        return [kind for field in self.parameter_fields.values() for kind in kinds_within(field.parameter.kind)]

    @property
    def for_browser(self) -> dict[str, Any]:
        levels = [(column["name"], column["levels"]) for column in self.columns if column["levels"]]
        return {
            "defaults": self.defaults,
            "levels": levels if any(isinstance(kind, kinds.Level) for kind in self._kinds()) else [],
            "families": [(name, list(family.parameters())) for name, family in NOTATIONS.items()],
        }

    @property
    def family_fields(self) -> dict[str, str]:
        """Each family's empty fields, for the browser to put in when the family is chosen."""
        if not any(isinstance(kind, kinds.Distribution) for kind in self._kinds()):
            return {}
        return _empty_families()


def refusal_for(method: Method, error: InputError) -> str:
    """A method's refusal, with its parameters called what the form calls them."""
    labels = {name: parameter.kind.label for name, parameter in method.parameters.items()}
    return reworded(error, {"data": "The data set"} | labels, quote='"')


def settings_in_words(method: Method, params: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each parameter that has a value and applies, as its label and that value."""
    form = MethodForm(method, columns=(), params=params)
    return [
        (field.parameter.kind.label, field.control.in_words(params[name]))
        for name, field in form.parameter_fields.items()
        if params.get(name) is not None and form.shows(name)
    ]
