from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from qc.catalog.forms import ReadingField
from qc.catalog.models import Kind, key_of
from qc.lots.api.bodies import LONGEST_NOTE
from qc.lots.finding import SHOWN
from qc.lots.models import Action, Decision, Item, Lot
from qc.lots.observations import MOST_DEFECTS_ON_AN_ITEM, Entry, Observed, is_typed
from qc.lots.opening import LARGEST_LOT
from qc.plans.forms import PlanField
from qc.plans.models import Assignment, Plan


def _text(label: str, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=LONGEST_NOTE, widget=forms.Textarea({"rows": 2}), **options)


def _size(label: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=1, max_value=LARGEST_LOT)


def _count(label: str, initial: int | None) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=0, max_value=MOST_DEFECTS_ON_AN_ITEM, initial=initial)


class LotForm(forms.Form):
    code = forms.CharField(label="Lot code", max_length=100, help_text="Type it or scan it.")
    part = forms.CharField(max_length=100, widget=forms.TextInput({"list": "parts"}))
    supplier = forms.CharField(max_length=100, widget=forms.TextInput({"list": "suppliers"}))
    size = _size("Items in the lot")

    def __init__(self, data: QueryDict | None, *, plans: QuerySet[Plan], initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        if Assignment.objects.filter(plan__in=plans).exists():
            self.fields["plan"] = PlanField(plans, required=False, empty_label="The part's own plans")
        else:
            only = plans[0] if len(plans) == 1 else None
            self.fields["plan"] = PlanField(plans, initial=only, empty_label="Choose…")
        self.fields["part" if initial.get("code") else "code"].widget.attrs["autofocus"] = not self.is_bound


class LotFilterForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    show = forms.ChoiceField(required=False, choices=[(name, label) for name, (label, _) in SHOWN.items()])
    part = forms.IntegerField(required=False)
    supplier = forms.IntegerField(required=False)


class ReasonForm(forms.Form):
    reason = _text("Reason")


class DispositionForm(forms.Form):
    def __init__(self, data: QueryDict | None, *, lot: Lot) -> None:
        super().__init__(data)
        rejected = lot.decision == Decision.REJECT
        choices = [each for each in Action.choices if rejected or each[0] != Action.CONCESSION]
        self.fields["action"] = forms.ChoiceField(label="What is to be done", choices=choices, widget=forms.RadioSelect)
        self.fields["reason"] = _text("Reason")


class ResubmissionForm(forms.Form):
    size = _size("Items in the lot now")


class PhotoForm(forms.Form):
    photo = forms.FileField(widget=forms.FileInput({"accept": "image/jpeg,image/png,image/webp"}))


class CorrectionForm(forms.Form):
    """All that was said of an item, filled in as it stands."""

    def __init__(self, data: QueryDict | None, *, item: Item) -> None:
        super().__init__(data)
        self.checklist: list[Observed] = item.lot.checklist
        for each in self.checklist:
            self.fields[f"observed{each['id']}"] = _observation(each, item.observations.get(str(each["id"])))
        typed = {key_of(each["name"]): each for each in item.found if is_typed(each)}
        names = {each.name_key: each.name for each in item.lot.part.defect_types.filter(retired=False)}
        names |= {key: each["name"] for key, each in typed.items()}
        self.type_fields = {name: f"type-{key.encode().hex()}" for key, name in names.items()}
        for key, name in names.items():
            self.fields[self.type_fields[name]] = _count(name, typed[key]["count"] if key in typed else 0)
        untyped = sum(each["count"] for each in item.found if not each["name"])
        alone = not self.fields
        if item.lot.counts_defects:
            self.fields["defects"] = _count("Defects" if alone else "Other defects", untyped)
        else:
            choices = [(0, "Good" if alone else "No"), (1, "Defective" if alone else "Yes")]
            self.fields["defects"] = forms.TypedChoiceField(
                label="Result" if alone else "Another defect",
                choices=choices,
                coerce=int,
                initial=untyped,
                widget=forms.RadioSelect,
            )
        self.fields["serial"] = forms.CharField(max_length=100, required=False, initial=item.serial)
        self.fields["note"] = _text("Note", required=False, initial=item.note)
        self.fields["reason"] = _text("Reason for the correction")

    @property
    def entry(self) -> Entry:
        given = self.cleaned_data
        return Entry(
            defects=given["defects"],
            observations={each["name"]: given[f"observed{each['id']}"] for each in self.checklist},
            defect_types={name: given[field] for name, field in self.type_fields.items()},
            serial=given["serial"],
            note=given["note"],
        )


def _observation(observed: Observed, value: Any) -> forms.Field:
    if observed["kind"] == Kind.PASS_FAIL:
        initial = {True: "pass", False: "fail"}.get(value)
        choices = [("pass", "Pass"), ("fail", "Fail")]
        return forms.ChoiceField(label=observed["name"], choices=choices, initial=initial, widget=forms.RadioSelect)
    if observed["kind"] == Kind.COUNT:
        return _count(observed["name"], value)
    unit = f" ({observed['unit']})" if observed["unit"] else ""
    return ReadingField(label=observed["name"] + unit, initial=value)
