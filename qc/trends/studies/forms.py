from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict

from qc.catalog.models import Supplier
from qc.trends.models import Study
from qc.trends.studies.logged import logged_table, suggested_params
from qc.trends.studies.running import method_of
from qc.trends.studies.services import characteristics_for
from samplewise.methods.forms import MethodForm
from samplewise.tables import Table
from samplewise.uploads.forms import table_file_field
from samplewise.uploads.summary import summarise


def _since(label: str, help_text: str = "") -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(label=label, help_text=help_text, required=False, widget=widget)


class FileForm(forms.Form):
    file = table_file_field()


class FromFileForm(FileForm):
    name = forms.CharField(max_length=150)
    field_order = ["name"]


class FromLogForm(forms.Form):
    name = forms.CharField(max_length=150)
    characteristic = forms.TypedChoiceField(label="What was logged", coerce=int)
    supplier = forms.TypedChoiceField(coerce=int, required=False, empty_value=None)
    lot_code = forms.CharField(label="Lot codes that start with", max_length=100, required=False)
    since = _since("Logged since")

    def __init__(self, data: QueryDict | None, *, team_id: int, method: str) -> None:
        super().__init__(data)
        self.offered = [(each.pk, f"{each.part}: {each}") for each in characteristics_for(team_id, method)]
        suppliers = Supplier.objects.filter(team=team_id).order_by("name_key").values_list("pk", "name")
        choices = {"characteristic": [("", "Choose…"), *self.offered], "supplier": [("", "All"), *suppliers]}
        for name, field in self.fields.items():
            if isinstance(field, forms.ChoiceField):
                field.choices = choices[name]


class LimitsForm(forms.Form):
    since = _since("Start the chart at", "Readings logged before this day are left out.")


class SettingsForm(MethodForm):
    name = forms.CharField(max_length=150)

    def __init__(self, study: Study, data: QueryDict | None) -> None:
        method = method_of(study)
        columns = study.upload.columns if study.upload else summarise(Table(logged_table(study)))
        params = suggested_params(study, [column["name"] for column in columns]) | study.params
        fields = [name for name in method.parameters if name != "observation"]
        super().__init__(method, data, columns=columns, params=params, fields=fields, initial={"name": study.name})

    @property
    def every_param(self) -> Mapping[str, Any]:
        """With the blanks too, so that a suggestion that was cleared stays cleared."""
        return dict.fromkeys(self.parameter_fields) | self.params
