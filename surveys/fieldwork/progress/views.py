from datetime import date

import pandas as pd
from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

import samplestats
from samplestats import InputError
from samplestats.core import charts
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import EDITORS
from samplewise.methods.forms import MethodForm
from samplewise.ui.forms import posted
from surveys.fieldwork.progress.services import Standing, even_pace, set_target, standing
from surveys.fieldwork.review.services import current_check, to_review
from surveys.waves.access import open_waves, wave_for
from surveys.waves.models import Wave

PLANS = {"sample_size": "Margin and cost", "allocate_sample": "Allocation", "power": "Power to see a change"}


class TargetForm(forms.Form):
    completes = forms.IntegerField(label="Completes wanted", min_value=1, max_value=10**9)
    due_on = forms.DateField(label="By", required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))


def planner(request: PageRequest) -> HttpResponse:
    """The figures are in the address, so that a plan can be passed on. It opens on the method's example."""
    team = current_team(request, EDITORS)
    name = request.GET.get("plan", "sample_size")
    if not (method := name in PLANS and samplestats.find_method(name)):
        raise Http404
    entered = request.GET if request.GET.keys() - {"plan", "wave"} else None
    form, result = MethodForm(method, entered, params=method.example.params), None
    if entered is None or form.is_valid():
        try:
            result = method.function(**(form.params if entered else method.example.params))
        except InputError as error:
            form.refuse(error)
    context = {"plans": PLANS, "plan": name, "form": form, "result": result, "example": entered is None}
    if (chosen := request.GET.get("wave", "")).isdecimal():
        context["wave"] = open_waves(request.user, team.pk).filter(pk=chosen[:18]).first()
    return render(request, "surveys/fieldwork/planner.html", context)


def progress(request: PageRequest, wave_id: int) -> HttpResponse:
    wave = wave_for(request.user, wave_id, EDITORS)
    now = standing(wave)
    form = TargetForm(posted(request), initial={"completes": now.target, "due_on": now.due_on})
    if form.is_valid():
        set_target(wave_id=wave_id, by=request.user, **form.cleaned_data)
        if "n" in request.GET:  # The planner says how many to draw.
            return redirect(reverse("fieldwork:sample", args=[wave_id], query=request.GET))
        return redirect("fieldwork:progress", wave_id)
    current_check(wave, by=request.user)
    context = {
        "wave": wave,
        "now": now,
        "form": form,
        "flagged": to_review(wave).count(),
        "chart": now.days and _chart(wave, now),
        "tallies": [("Interviewer", now.interviewers), ("Stratum", now.strata), ("Mode", now.modes)],
    }
    return render(request, "surveys/fieldwork/progress.html", context)


def _chart(wave: Wave, now: Standing) -> charts.Spec:
    rows: list[tuple[date, str, int, int | None]]
    rows = [(each.day, "Completes so far", each.total, each.completes) for each in now.days]
    if now.target:
        ends = (wave.starts_on or now.days[0].day, now.due_on or now.days[-1].day)
        rows += [(day, "Target", even_pace(wave, day) or now.target, None) for day in ends]
    data = pd.DataFrame([(day.isoformat(), *rest) for day, *rest in rows], columns=["day", "line", "total", "added"])
    line = charts.category("line", "Line", legend={"title": None} if now.target else None)
    when = {"field": "day", "type": "temporal", "title": "Day", "scale": {"type": "utc"}}
    lines = charts.layer(
        {"type": "line", "point": True},
        tips=[charts.number("added", "On that day")],
        x=when | {"axis": {"format": "%-d %b", "tickMinStep": 86_400_000, "tickCount": 6}},
        y=charts.number("total", "Completes"),
        color=line | {"scale": {"range": [charts.ACCENT, charts.MUTED]}},
        strokeDash=line,
    )
    # As a time, a tooltip would show the day before to readers west of Greenwich.
    lines["encoding"]["tooltip"][0]["type"] = "nominal"
    return charts.chart("Completes by day", lines, data=data)
