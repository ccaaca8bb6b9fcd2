import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode
from uuid import UUID, uuid4, uuid5

from django import forms
from django.http import QueryDict

from analysis.datasets.models import Dataset
from analysis.runs.censoring import censored_defaults, check_status, marks_in, plain_statuses
from analysis.runs.handling import DESIGN_PARAMETERS, alternative_to, design_of, honours_design, wave_defaults
from analysis.runs.questions import LIFETIME_FAMILIES
from samplestats import InputError
from samplestats.core.registry import Method
from samplewise.methods.censoring import OpenStatus
from samplewise.methods.forms import MethodForm

_ON_CENSORING = {"right_censored", "left_censored", "lower_column", "all_exact"}
_QUESTION = "still_running"


class RunForm(MethodForm):
    visit = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4, required=False)

    def __init__(
        self,
        method: Method,
        data: QueryDict | None,
        *,
        dataset: Dataset | None,
        params: Mapping[str, Any] | None,
        unweighted: bool = False,
    ) -> None:
        self.design, self.dataset_id, fields = design_of(dataset), dataset.pk if dataset else None, None
        if self.design:
            params = params or wave_defaults(method, self.design)
            # The survey supplies these, unless the run that is copied had its own.
            fields = [
                name
                for name, each in method.parameters.items()
                if name not in DESIGN_PARAMETERS
                or each.required
                or not honours_design(method)
                or params.get(name) not in (None, each.default)
            ]
        params = {**censored_defaults(method, dataset), **(params or {})}
        self.dataset, self.for_lifetimes = dataset, params.get("distributions") == LIFETIME_FAMILIES
        censors = "right_censored" in method.parameters
        self.marks = marks_in(dataset) if censors else []
        is_open = censors and not (self.marks or params.keys() & _ON_CENSORING)
        self.statuses = plain_statuses(dataset) if dataset and is_open else {}
        column = params.get("column") or next(iter(self.statuses), "")
        self.status = self.statuses.get(column)
        if self.status:
            params |= {"column": column, "right_censored": self.status.column, "censored_values": self.status.marks}
        if data and _QUESTION in data:
            data = data.copy()
            data.update(QueryDict(data.pop(_QUESTION)[-1]))
        super().__init__(method, data, columns=dataset.columns if dataset else None, params=params, fields=fields)
        if self.marks:
            self.folded |= {"right_censored", "censored_values"}
        self.alternative = None if honours_design(method) else alternative_to(method)
        if self.design and self.design.features:
            self.fields["unweighted"] = forms.BooleanField(
                label="Analyse the rows unweighted",
                help_text="The result then describes those who answered, not the population, and says so.",
                required=False,
                initial=unweighted,
            )

    def clean(self) -> None:
        super().clean()
        if self.design and "by" in wave_defaults(self.method, self.design):
            # An emptied field asks for the waves to be pooled.
            self.params.setdefault("by", [])
        if self.dataset and self.for_lifetimes and not self.marks and not self.errors:
            try:
                check_status(self.method, self.params, self.dataset, are_lifetimes=True)
            except OpenStatus as question:
                self.refuse(question)

    def refuse(self, error: InputError) -> None:
        if isinstance(error, OpenStatus):
            self.fields = {_QUESTION: _question(error), **self.fields}
            self.add_error(_QUESTION, "Choose one. Counting those that still run as failures makes lives look short.")
        elif error.parameter == "unweighted" and self.alternative:
            self.add_error("unweighted", f"Tick this to go on, or use {self.alternative.title} instead.")
        else:
            super().refuse(error)

    @property
    def for_browser(self) -> dict[str, Any]:
        return super().for_browser | {"statuses": [(name, asdict(each)) for name, each in self.statuses.items()]}

    @property
    def unweighted(self) -> bool:
        return bool(self.cleaned_data.get("unweighted"))

    @property
    def key(self) -> UUID:
        """The same for a double click, and another for someone who went back and changed something."""
        return uuid5(
            self.cleaned_data.get("visit") or uuid4(), json.dumps([self.dataset_id, self.params, self.unweighted])
        )


def _question(question: OpenStatus) -> forms.ChoiceField:
    """Each answer is a query that fills in the form's own fields."""
    answers: list[tuple[dict[str, str], str]] = []
    for status in question.statuses:
        others = [[level] for level in status.levels if level not in status.marks]
        for marks in filter(None, [status.marks, *others]):
            fields = {f"censored_values.{at}": mark for at, mark in enumerate(marks)}
            label = f"Those where “{status.column}” is “{'” or “'.join(marks)}”"
            answers.append(({"right_censored": status.column, **fields}, label))
    answers.append(({"right_censored": "", "all_exact": "True"}, "None: every value is exact"))
    return forms.ChoiceField(
        label="Which have not failed yet?",
        choices=[(urlencode(fields), label) for fields, label in answers],
        widget=forms.RadioSelect,
    )
