from django import forms
from django.http import QueryDict

from qc.plans.designing import method_named
from qc.plans.models import Plan, PlanVersion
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


class PlanField(forms.ModelChoiceField[Plan]):
    def label_from_instance(self, plan: Plan) -> str:
        return f"{plan} (misses its risks)" if plan.current and plan.current.meets_risks is False else str(plan)
