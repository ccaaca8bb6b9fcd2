from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from qc.catalog.models import Kind, Part, Severity
from qc.plans.designing import method_named
from qc.plans.models import Assignment, Plan, PlanVersion
from samplewise.methods.forms import MethodForm

_NOT_ASKED = ("fractions", "inspection")


class PlanForm(MethodForm):
    name = forms.CharField(max_length=100, help_text="What inspectors will know it by, such as the parts it is for.")

    def __init__(self, method_name: str, data: QueryDict | None, *, like: PlanVersion | None = None) -> None:
        method = method_named(method_name)
        super().__init__(
            method,
            data,
            params=like.params if like else None,
            fields=[name for name in method.parameters if name not in _NOT_ASKED],
            initial={"name": like.plan.name if like else ""},
        )
        if method_name == "standard_plan":
            typical = self.fields["lot_size"]
            typical.label, typical.help_text = "Typical lot size", "For the plan's page and its tally sheet."


class PlanField(forms.ModelChoiceField[Plan]):
    def label_from_instance(self, plan: Plan) -> str:
        return f"{plan} (misses its risks)" if plan.current and plan.current.meets_risks is False else str(plan)


class AssignmentForm(forms.Form):
    def __init__(self, data: QueryDict | None, *, part: Part, plans: QuerySet[Plan]) -> None:
        super().__init__(data)
        purposes = [Assignment(severity=severity) for severity in ("", *Severity.values)]
        measured = part.characteristics.filter(kind=Kind.MEASUREMENT, retired=False)
        purposes += [Assignment(characteristic=each) for each in measured]
        self.purposes = {str(each.characteristic_id or each.severity or "all"): each for each in purposes}
        self.fields["plan"] = PlanField(plans, empty_label="Choose…")
        choices = [(key, each.scope) for key, each in self.purposes.items()]
        self.fields["purpose"] = forms.ChoiceField(label="For", choices=choices)

    @property
    def assignment(self) -> dict[str, Any]:
        purpose, plan = self.purposes[self.cleaned_data["purpose"]], self.cleaned_data["plan"]
        return {"plan_id": plan.pk, "severity": purpose.severity, "characteristic_id": purpose.characteristic_id}
