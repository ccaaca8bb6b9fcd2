import secrets
from collections.abc import Collection
from typing import Any

from django import forms

from samplewise.ui.forms import described
from samplewise.uploads.forms import Lines, table_file_field
from surveys.fieldwork.coding.results import asked_questions
from surveys.fieldwork.samples.models import Frame
from surveys.fieldwork.samples.panels import CASE_ID
from surveys.fieldwork.samples.plan import MOST_CASES, MOST_SEED, ROLES, Plan, likely_columns
from surveys.questionnaire.models import Kind
from surveys.waves.access import waves_of
from surveys.waves.models import Wave

WHOM = [
    ("respondents", described("Those who responded", "Their weights rise to stand for the rest.")),
    ("everyone", described("Its whole sample", "Also those who missed that wave.")),
]


class FrameForm(forms.Form):
    file = table_file_field()


class PlanForm(forms.Form):
    n = forms.IntegerField(
        label="Cases to draw", min_value=1, max_value=MOST_CASES, required=False,
        help_text="Allow for those who will not respond. Strata share them by size.",
    )  # fmt: skip
    sizes = Lines(label="Or cases in each stratum", required=False, help_text="One to a line, such as “North: 120”.")
    per_cluster = forms.IntegerField(label="Cases in each cluster", min_value=1, max_value=MOST_CASES, required=False)
    seed = forms.IntegerField(min_value=0, max_value=MOST_SEED, help_text="The same seed draws the same sample.")

    def __init__(self, data: Any, *, frame: Frame) -> None:
        likely = likely_columns(frame.upload.columns)
        initial = {"seed": secrets.randbelow(10**6), "id": _first_distinct(frame, likely.values()), **likely}
        super().__init__(data, initial=initial)
        columns = [(column["name"], column["name"]) for column in frame.upload.columns]
        for role, (label, help_text) in ROLES.items():
            choices = columns if role == "id" else [("", "None"), *columns]
            self.fields[role] = forms.ChoiceField(
                label=label, help_text=help_text, choices=choices, required=role == "id"
            )

    def clean_sizes(self) -> dict[str, int]:
        sizes = {}
        for line in self.cleaned_data["sizes"]:
            name, _, size = line.replace("\t", ":").rpartition(":")
            if not (name and size.strip().isdecimal() and len(size) < 10) or name.strip() in sizes:
                raise forms.ValidationError(f"“{line[:60]}” must be a new stratum, a colon and a whole number.")
            sizes[name.strip()] = int(size)
        return sizes

    @property
    def plan(self) -> Plan:
        return Plan(**self.cleaned_data)


def _first_distinct(frame: Frame, taken: Collection[str]) -> str:
    """A column without listed levels has too many to list."""
    filled = (column for column in frame.upload.columns if column["name"] not in taken and not column["blanks"])
    return next((c["name"] for c in filled if c["levels"] is None or len(c["levels"]) == frame.upload.rows), "")


def preload_field(earlier: Wave) -> forms.Field:
    """It starts from the questions that the earlier wave had filled in."""
    entries = [entry for entry in asked_questions(earlier.survey) if entry.kind != Kind.OTHER]
    before = earlier.samples.exclude(earlier=None).values_list("preload", flat=True).first() or []
    return forms.MultipleChoiceField(
        label="Fill in their earlier answers to",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        choices=[(entry.name, entry.title) for entry in entries if entry.name != CASE_ID],
        initial=[entry.name for entry in entries if entry.variable_id in before],
    )


class CarryOverForm(forms.Form):
    def __init__(self, data: Any, *, wave: Wave) -> None:
        super().__init__(data)
        self.earlier = [each for each in reversed(waves_of(wave.survey)) if each.pk < wave.pk and each.counted]
        waves = [(each.pk, each.name) for each in self.earlier]
        self.fields = {
            "earlier_id": forms.TypedChoiceField(label="From", coerce=int, choices=waves),
            "everyone": forms.TypedChoiceField(
                label="Whom", coerce=lambda chosen: chosen == "everyone", widget=forms.RadioSelect, choices=WHOM
            ),
            "preload": preload_field(self.earlier[0] if self.earlier else wave),
        }
