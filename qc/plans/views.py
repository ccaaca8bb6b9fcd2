from dataclasses import replace
from typing import Any

from django.db.models import Count
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from qc.catalog.access import part_for
from qc.catalog.names import matching
from qc.plans import services
from qc.plans.access import plan_for, plans_of, usable_plans, version_of
from qc.plans.assignments import assign_plan, unassign_plan
from qc.plans.designing import method_named
from qc.plans.forms import AssignmentForm, PlanForm
from qc.plans.models import METHODS, Counts, PlanVersion
from qc.plans.tally_sheets import sheet_of_version
from samplestats import InputError
from samplestats.core.plain import records
from samplestats.quality.plans.wording import risks_sentence
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import COLLECTORS, EDITORS
from samplewise.methods.forms import refusal_for, settings_in_words
from samplewise.ui.forms import errors_on, posted
from samplewise.ui.paging import page_of, search_words


def plans(request: PageRequest) -> HttpResponse:
    team = current_team(request, COLLECTORS)
    found = matching(plans_of(request.user, team.pk), search_words(request))
    page = page_of(request, found.annotate(parts=Count("assignments__part", distinct=True)))
    return render(request, "qc/plans/list.html", {"team": team, "page": page})


def design(request: PageRequest, plan_id: int | None = None) -> HttpResponse:
    """Make a plan, or a new version of one."""
    like = version_of(plan_for(request.user, plan_id, EDITORS)) if plan_id else None
    team_id = like.plan.team_id if like else current_team(request, EDITORS).pk
    method = request.GET.get("method") or (like.method if like else "sequential_plan")
    form = PlanForm(method, posted(request), like=like)
    if form.is_valid():
        name, by = form.cleaned_data["name"], request.user
        try:
            if like:
                version = services.revise_plan(
                    plan_id=like.plan_id, by=by, name=name, method=method, params=form.params
                )
            else:
                version = services.create_plan(team_id=team_id, by=by, name=name, method=method, params=form.params)
            return redirect(version.plan)
        except InputError as error:
            form.refuse(error)
    methods = {
        name: label
        for name, label in METHODS.items()
        if like is None or (name == "variables_plan") == (like.counts == Counts.READINGS)
    }
    return render(request, "qc/plans/design.html", {"form": form, "like": like, "method": method, "methods": methods})


def plan(request: PageRequest, plan_id: int) -> HttpResponse:
    plan = plan_for(request.user, plan_id)
    version = version_of(plan, request.GET.get("version"))
    method, job = method_named(version.method), version.job
    context = {
        "plan": plan,
        "version": version,
        "settings": settings_in_words(method, version.params),
        "error": refusal_for(method, InputError(job.problem_field, job.problem)) if job and job.problem else "",
        "better": "calibrated" if version.counts == Counts.READINGS else "optimal",
        "versions": plan.versions.select_related("by").order_by("-number")[:20],
        "assignments": plan.assignments.select_related("part", "characteristic")[:50],
    }
    return render(request, "qc/plans/plan.html", context | (_workings(version) if version.ready else {}))


def _workings(version: PlanVersion) -> dict[str, Any]:
    """The verdict on the risks is taken out of the result, to stand first."""
    result, comparison, asked = version.workings.result, version.workings.comparison, version.params
    if version.meets_risks is None:
        return {"result": result}
    risks = risks_sentence(
        result.values["producer_risk"], result.values["consumer_risk"], asked["alpha"], asked["beta"]
    )
    shown = replace(result, summary=result.summary.replace(risks, "").strip())
    if comparison is None:
        return {"result": shown, "risks": risks}
    shown = replace(shown, headline=(), draw=lambda: {**result.charts, **comparison.charts})
    return {"result": shown, "risks": risks, "rivals": records(comparison.tables["plans"])}


def tally_sheet(request: PageRequest, plan_id: int, number: int) -> FileResponse:
    return sheet_of_version(version_of(plan_for(request.user, plan_id), number))


def assign(request: PageRequest, part_id: int) -> HttpResponse:
    part = part_for(request.user, part_id, EDITORS)
    form = AssignmentForm(posted(request), part=part, plans=usable_plans(request.user, part.team_id))
    if form.is_valid():
        with errors_on(form):
            return redirect(assign_plan(part_id=part_id, by=request.user, **form.assignment).part)
    return render(request, "qc/plans/assign.html", {"part": part, "form": form})


@require_POST
def unassign(request: PageRequest, assignment_id: int) -> HttpResponse:
    return redirect(unassign_plan(assignment_id=assignment_id, by=request.user))


@require_POST
def switch(request: PageRequest, plan_id: int, number: int, to: str) -> HttpResponse:
    return redirect(services.switch_limits(plan_id=plan_id, by=request.user, number=number, to=to).plan)


@require_POST
def retire(request: PageRequest, plan_id: int, retired: bool) -> HttpResponse:
    return redirect(services.retire_plan(plan_id=plan_id, by=request.user, retired=retired))


app_name = "plans"
urlpatterns = [
    path("", plans, name="list"),
    path("new/", design, name="new"),
    path("<int:plan_id>/", plan, name="plan"),
    path("<int:plan_id>/revise/", design, name="revise"),
    path("<int:plan_id>/retire/", retire, {"retired": True}, name="retire"),
    path("<int:plan_id>/restore/", retire, {"retired": False}, name="restore"),
    path("<int:plan_id>/versions/<int:number>/switch/<slug:to>/", switch, name="switch"),
    path("<int:plan_id>/versions/<int:number>/tally-sheet/", tally_sheet, name="tally_sheet"),
    path("assign/<int:part_id>/", assign, name="assign"),
    path("unassign/<int:assignment_id>/", unassign, name="unassign"),
]
