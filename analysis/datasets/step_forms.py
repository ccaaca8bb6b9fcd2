"""A form for each kind of step, and one for a plot."""

import calendar
import re
from datetime import datetime, timedelta
from functools import cache
from typing import Any, get_args
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.http import QueryDict

from analysis.datasets.forms import offer
from analysis.datasets.models import Dataset
from samplestats import InputError
from samplestats.core import kinds
from samplestats.core.arithmetic import Text, written
from samplestats.preparing import events
from samplewise.methods.controls.base import Typed
from samplewise.methods.controls.single import Number
from samplewise.tables.converting import KINDS_IN_WORDS

_CHOOSE, _WORK_IT_OUT = ("", "Choose…"), ("", "Work it out")
_TESTS = {
    "{} = {}": "is",
    "{} != {}": "is not",
    "{} > {}": "is above, or after",
    "{} >= {}": "is at least",
    "{} < {}": "is below, or before",
    "{} <= {}": "is at most",
    "contains({}, {})": "contains",
    "is_blank({})": "is blank",
    "not is_blank({})": "is not blank",
}
_DAY = r"\d{4}-\d\d-\d\d"
_MOMENT = rf"{_DAY}(?:[ T]\d\d:\d\d(?::\d\d)?)?"


def _formula_field(example: str) -> forms.CharField:
    looks = {
        "class": "font-monospace",
        "placeholder": f"Such as {example}",
        "spellcheck": "false",
        "autocomplete": "off",
    }
    return forms.CharField(widget=forms.TextInput(looks))


class ColumnsForm(forms.Form):
    """Its fields in `choosing` offer the data set's columns."""

    choosing: tuple[str, ...] = ("column",)
    holding = ""

    def __init__(self, data: QueryDict | None, *, dataset: Dataset, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial)
        self.columns = {each["name"]: each for each in dataset.columns if self.holding in ("", each["kind"])}
        titles = [
            (name, f"{name}: {each['label'][:60]}" if each["label"] else name) for name, each in self.columns.items()
        ]
        for name in self.choosing:
            offer(self, name, titles if len(titles) == 1 else [_CHOOSE, *titles])


class PlotForm(ColumnsForm):
    choosing = ("x", "y")
    y = forms.ChoiceField(label="Plot")
    x = forms.ChoiceField(label="Against")


class StepForm(ColumnsForm):
    kind = title = submit = ""

    @property
    def step(self) -> dict[str, Any]:
        return {"kind": self.kind} | {name: each for name, each in self.cleaned_data.items() if each not in (None, "")}

    @classmethod
    def filled_from(cls, step: dict[str, Any]) -> dict[str, Any]:
        return step


class MenuFilterForm(StepForm):
    kind, title, submit = "filter", "Filter the rows", "Keep these rows"
    column = forms.ChoiceField(label="Keep the rows where")
    test = forms.ChoiceField(choices=list(_TESTS.items()))
    value = forms.CharField(
        required=False,
        widget=forms.TextInput({"list": "levels", "autocomplete": "off"}),
        help_text="A number, a category as the table shows it, or a date such as 2026-03-31.",
    )

    @property
    def step(self) -> dict[str, Any]:
        column, test = self.columns[self.cleaned_data["column"]], self.cleaned_data["test"]
        name = written(column["name"])
        if test.count("{}") == 1:
            return {"kind": self.kind, "formula": test.format(name)}
        if not (value := self.cleaned_data["value"]):
            raise InputError("value", "is needed for this test.")
        if column["kind"] == "date" and re.fullmatch(_DAY, value) and not test.startswith("contains"):
            return {"kind": self.kind, "formula": _about_a_day(test, name, value)}
        return {"kind": self.kind, "formula": test.format(name, _spelled(value, column, test))}

    @property
    def levels(self) -> list[tuple[str, list[str]]]:
        return [
            (name, ["yes", "no"] if each["kind"] == "yes or no" else each["levels"] or [])
            for name, each in self.columns.items()
        ]


def _spelled(value: str, column: dict[str, Any], test: str) -> str:
    if column["kind"] == "yes or no":
        if value.lower() not in ("yes", "no", "true", "false"):
            raise InputError("value", "must be yes or no.")
        return str(int(value.lower() in ("yes", "true")))
    labelled = column.get("coded") and value in column["levels"]
    if column["kind"] == "number" and not test.startswith("contains"):
        if not (labelled or value[0].isalpha()):
            try:
                return str(Number(kinds.Number("Value")).read(Typed([value])))
            except InputError as error:
                raise InputError("value", error.problem.removeprefix("Value ")) from None
        if test not in ("{} = {}", "{} != {}"):
            raise InputError("value", "must be a number for this test. A label goes with “is” and “is not”.")
    return written(Text(value))


def _about_a_day(test: str, name: str, day: str) -> str:
    """A day stands for all its times."""
    following = f"{_moment(day, 'value', whole_day=True):%Y-%m-%d}"
    return {
        "{} = {}": f'{name} >= "{day}" and {name} < "{following}"',
        "{} != {}": f'{name} < "{day}" or {name} >= "{following}"',
        "{} > {}": f'{name} >= "{following}"',
        "{} <= {}": f'{name} < "{following}"',
    }.get(test, test.format(name, f'"{day}"'))


def _moment(text: str, field: str, *, whole_day: bool = False) -> datetime:
    """With `whole_day`, a day without a time stands for its end."""
    try:
        return datetime.fromisoformat(text) + timedelta(days=whole_day and bool(re.fullmatch(_DAY, text)))
    except (ValueError, OverflowError):
        raise InputError(field, f'has "{text[:60]}", which is no date. Write it like 2026-03-31 14:30.') from None


class FormulaFilterForm(StepForm):
    kind, title, submit, choosing = "filter", "Filter the rows by a formula", "Keep these rows", ()
    formula = _formula_field('age >= 18 and region = "North"')


class DeriveForm(StepForm):
    kind, title, submit, choosing = "derive", "Add a column", "Add the column", ()
    name = forms.CharField(max_length=200)
    formula = _formula_field('if(age < 30, "young", "older")')


class RetypeForm(StepForm):
    kind, title, submit = "retype", "Correct a column's type", "Correct the type"
    column = forms.ChoiceField()
    to = forms.ChoiceField(
        label="Holds", choices=[_CHOOSE, *((kind, words.capitalize()) for kind, words in KINDS_IN_WORDS.items())]
    )
    decimal = forms.ChoiceField(
        label="Decimal mark", required=False, choices=[_WORK_IT_OUT, ("point", "Point: 1.5"), ("comma", "Comma: 1,5")]
    )
    date_order = forms.ChoiceField(
        required=False, choices=[_WORK_IT_OUT, ("dmy", "Day first"), ("mdy", "Month first"), ("ymd", "Year first")]
    )
    blank_misfits = forms.BooleanField(
        label="Leave blank the cells that do not convert",
        required=False,
        help_text="Otherwise they are listed and nothing changes.",
    )


class CensoredForm(RetypeForm):
    kind, title, submit, holding = "censored", "Read censored values", "Read them as censored", "text"
    to = date_order = None  # type: ignore[assignment]  # Django's way to leave out inherited fields.


@cache
def _zones() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in sorted({*available_timezones(), settings.TIME_ZONE})]


class _EventsForm(StepForm):
    holding, field_order = "date", ["column", "unit", "period"]
    column = forms.ChoiceField(label="Time of each event")
    zone = forms.ChoiceField(
        label="Time zone",
        choices=_zones,
        initial=lambda: settings.TIME_ZONE,
        help_text="Where the log was kept, so that a change of the clocks is allowed for.",
    )
    opens = forms.TimeField(label="Observed each day from", required=False, widget=forms.TimeInput({"type": "time"}))
    closes = forms.TimeField(
        label="Until",
        required=False,
        widget=forms.TimeInput({"type": "time"}),
        help_text="Leave both blank for all day.",
    )
    weekdays = forms.TypedMultipleChoiceField(
        label="On",
        coerce=int,
        choices=list(enumerate(calendar.day_abbr, 1)),
        initial=list(range(1, 8)),
        widget=forms.CheckboxSelectMultiple,
    )
    gaps = forms.CharField(
        label="Other gaps",
        required=False,
        widget=forms.Textarea({"rows": 3, "placeholder": "2026-04-03\n2026-04-14 10:00 to 2026-04-14 13:30"}),
        help_text="Holidays and outages, one to a line: a day, or from and to.",
    )
    start = forms.CharField(
        label="Observation began",
        required=False,
        help_text="Such as 2026-03-01 08:00. Left blank, with the first event's day, or its period if that is shorter.",
    )
    end = forms.CharField(
        label="Observation ended", required=False, help_text="Left blank, likewise with the last event's."
    )

    @property
    def step(self) -> dict[str, Any]:
        step = super().step
        step |= {name: _moment(step[name], name, whole_day=name == "end") for name in ("start", "end") if name in step}
        return step | {"gaps": [_gap(line.strip()) for line in step.get("gaps", "").splitlines() if line.strip()]}

    @classmethod
    def filled_from(cls, step: dict[str, Any]) -> dict[str, Any]:
        return step | {"gaps": "\n".join(" to ".join(gap).replace("T", " ") for gap in step["gaps"])}


def _gap(line: str) -> tuple[datetime, datetime]:
    found = re.fullmatch(rf"({_MOMENT})\s*(?:to|until|[-–,;\t])\s*({_MOMENT})|({_DAY})", line)
    if not found:
        raise InputError("gaps", f'has "{line[:60]}". Write a day, or 2026-04-14 10:00 to 2026-04-14 13:30.')
    return _moment(found[1] or found[3], "gaps"), _moment(found[2] or found[3], "gaps", whole_day=True)


class WaitsForm(_EventsForm):
    kind, title, submit = "waits", "Waiting times between events", "Work out the waits"
    unit = forms.ChoiceField(
        label="In", choices=[(each, each.capitalize()) for each in get_args(events.Unit)], initial="minutes"
    )


class CountsForm(_EventsForm):
    kind, title, submit = "counts", "Events per period", "Count the events"
    period = forms.ChoiceField(
        label="Per", choices=[(each, each.capitalize()) for each in get_args(events.Period)], initial="hour"
    )


STEP_FORMS: dict[str, type[StepForm]] = {
    "menu": MenuFilterForm,
    **{form.kind: form for form in (FormulaFilterForm, DeriveForm, RetypeForm, CensoredForm, WaitsForm, CountsForm)},
}
