from collections.abc import Mapping
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import Http404, QueryDict

from analysis.dashboards.models import Dashboard, Pin
from analysis.dashboards.sources.exhibit import Wanted
from qc.trends.scorecards.periods import Period
from samplestats.core.charts import Spec

_NEW = "new"


class _SourceForm(forms.Form):
    """The query that a Pin button sends."""

    team = forms.IntegerField()
    kind = forms.ChoiceField(choices=Pin.Kind.choices)
    survey = forms.IntegerField(required=False)
    question = forms.CharField(required=False)
    by = forms.CharField(required=False)
    answer = forms.CharField(required=False, max_length=200)
    statistic = forms.ChoiceField(required=False, choices={"mean": "Mean", "proportion": "Share"})
    supplier = forms.IntegerField(required=False)
    part = forms.IntegerField(required=False)
    listed = forms.ChoiceField(required=False, choices={"supplier": "Supplier", "part": "Part"})
    study = forms.IntegerField(required=False)
    analysis = forms.IntegerField(required=False)


def wanted_in(query: QueryDict) -> tuple[int, Wanted]:
    """With the id of its team."""
    form = _SourceForm(query)
    if not form.is_valid():
        raise Http404
    team_id, where = form.cleaned_data.pop("team"), [*filter(None, query.getlist("where"))]
    return team_id, Wanted(**form.cleaned_data, where=where, without_dont_know="without_dont_know" in query)


class NameForm(forms.Form):
    name = forms.CharField(max_length=100)


class PeriodForm(NameForm):
    """For a dashboard's settings, and for a link."""

    def __init__(self, data: QueryDict | None, dashboard: Dashboard, *, name: str = "") -> None:
        super().__init__(data, initial={"name": name, "period": dashboard.period})
        self.fields["period"] = forms.ChoiceField(choices=Period.named(dashboard.period).choices)


class TileForm(forms.Form):
    title = forms.CharField(max_length=200)
    width = forms.ChoiceField(choices=Pin.Width.choices)


class ArrangedForm(TileForm):
    """A tile's row on the Arrange page. It sends what it first showed, so a colleague's later change is not undone."""

    def __init__(self, data: QueryDict | None, pin: Pin) -> None:
        on_page = data is not None and f"{pin.pk}-title" in data
        super().__init__(
            data if on_page else None, prefix=str(pin.pk), initial={"title": pin.title, "width": pin.width}
        )
        self.pin = pin
        for field in self.fields.values():
            field.show_hidden_initial = True


class PinForm(TileForm):
    dashboard = forms.ChoiceField()
    name = forms.CharField(label="Name of the new dashboard", max_length=100)
    field_order = ["dashboard", "name"]

    def __init__(
        self, data: QueryDict | None, *, dashboards: QuerySet[Dashboard], title: str, charts: Mapping[str, Spec]
    ) -> None:
        super().__init__(data, initial={"title": title[:200]})
        shared = set(dashboards.filter(links__isnull=False, links__revoked_at=None).values_list("pk", flat=True))
        if offered := {str(each.pk): each.name + " (shared by link)" * (each.pk in shared) for each in dashboards}:
            # What lands on a shared dashboard is public at once, so then none is chosen beforehand.
            blank = {"": "Choose…"} if shared else {}
            self.fields["dashboard"] = forms.ChoiceField(choices=blank | offered | {_NEW: "A new dashboard…"})
            self.fields["name"].required = self["dashboard"].data in (None, _NEW)
            self.fields["name"].widget.attrs["data-for-new"] = True
        else:
            del self.fields["dashboard"]
        if len(charts) > 1:
            self.fields["chart"] = forms.ChoiceField(choices={name: spec["title"] for name, spec in charts.items()})

    @property
    def dashboard_id(self) -> int | None:
        chosen = self.cleaned_data.get("dashboard", _NEW)
        return None if chosen == _NEW else int(chosen)

    @property
    def shown(self) -> dict[str, Any]:
        return {name: self.cleaned_data.get(name, "") for name in ("title", "width", "chart")}
