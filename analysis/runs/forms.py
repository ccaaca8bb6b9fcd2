import json
from collections.abc import Mapping
from typing import Any
from uuid import UUID, uuid4, uuid5

from django import forms
from django.http import QueryDict

from analysis.datasets.models import Dataset
from samplestats.core.registry import Method
from samplewise.methods.forms import MethodForm


class RunForm(MethodForm):
    visit = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4, required=False)

    def __init__(
        self, method: Method, data: QueryDict | None, *, dataset: Dataset | None, params: Mapping[str, Any] | None
    ) -> None:
        super().__init__(method, data, columns=dataset.upload.columns if dataset else None, params=params)
        self.dataset_id = dataset.pk if dataset else None

    @property
    def key(self) -> UUID:
        """The same for a double click, and another for someone who went back and changed something."""
        return uuid5(self.cleaned_data.get("visit") or uuid4(), json.dumps([self.dataset_id, self.params]))
