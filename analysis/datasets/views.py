"""A data set's own pages."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analysis.datasets import services, source_views
from analysis.datasets.access import dataset_to_use
from analysis.datasets.forms import NameForm
from analysis.datasets.models import Dataset
from analysis.datasets.sources.standing import is_outdated, view_of
from analysis.datasets.step_forms import STEP_FORMS, PlotForm, StepForm
from analysis.datasets.steps import read_step
from analysis.runs.access import runs_of
from analysis.runs.deleting import delete_dataset
from analysis.runs.handling import design_of
from analysis.runs.services import known_method, start_run
from samplestats import InputError
from samplewise.accounts.current import PageRequest
from samplewise.ui.forms import errors_on, posted

_LATEST_RUNS = 8
_COLUMNS_SHOWN = 2_000
_LIMITS_OFFERED = 3


def one_dataset(request: PageRequest, dataset_id: int) -> HttpResponse:
    dataset = dataset_to_use(request.user, dataset_id)
    form = NameForm(posted(request), initial={"name": dataset.name})
    if form.is_valid():
        return redirect(services.rename_dataset(dataset_id=dataset_id, by=request.user, **form.cleaned_data))
    return _overview(request, dataset, form, PlotForm(None, dataset=dataset))


def _overview(request: PageRequest, dataset: Dataset, form: NameForm, plot: PlotForm) -> HttpResponse:
    view = view_of(dataset)
    context = {
        "dataset": dataset,
        "job": dataset.job if dataset.job == dataset.latest_job else None,
        "refused": _refused_step(dataset),
        "source": view and {"title": view.title(dataset.team_id), "link": view.link()},
        "outdated": is_outdated(dataset),
        "design": design_of(dataset),
        "columns": [(column, _bars(column.get("histogram", []))) for column in dataset.columns[:_COLUMNS_SHOWN]],
        "has_dates": any(column["kind"] == "date" for column in dataset.columns),
        "with_limits": [column for column in dataset.columns if column.get("limit")][:_LIMITS_OFFERED],
        "steps": [(read_step(step), dataset.step_notes.get(step["id"], [])) for step in dataset.steps],
        "runs": runs_of(request.user, dataset.team_id).filter(dataset=dataset)[:_LATEST_RUNS],
    }
    return render(request, "analysis/datasets/dataset.html", context | {"form": form, "plot": plot})


def _bars(counts: list[int]) -> str:
    """An SVG path in a box of 120 by 28. A class with any rows stays visible."""
    width, most = min(120 / (len(counts) or 1), 20), max(counts, default=0)
    return "".join(
        f"M{at * width:.1f} 28v-{max(28 * count / most, 1):.1f}h{width - 1:.1f}V28z"
        for at, count in enumerate(counts)
        if count
    )


def _refused_step(dataset: Dataset) -> dict[str, Any] | None:
    """A step that its job could not apply."""
    failed = dataset.job and dataset.job == dataset.latest_job and dataset.job.problem_field
    return dataset.wanted_steps[-1] if failed and len(dataset.wanted_steps) > len(dataset.steps) else None


def plot(request: PageRequest, dataset_id: int) -> HttpResponse:
    dataset = dataset_to_use(request.user, dataset_id)
    form = PlotForm(posted(request), dataset=dataset)
    if form.is_valid():
        with errors_on(form):
            given: dict[str, Any] = {"method": known_method("plot_columns"), "params": form.cleaned_data}
            return redirect(start_run(team_id=dataset.team_id, by=request.user, dataset_id=dataset_id, **given))
    return _overview(request, dataset, NameForm(initial={"name": dataset.name}), form)


def new_step(request: PageRequest, dataset_id: int, kind: str) -> HttpResponse:
    dataset = dataset_to_use(request.user, dataset_id)
    if kind not in STEP_FORMS:
        raise Http404
    if not dataset.has_table:
        return redirect(dataset)
    form = _step_form(request, dataset, kind)
    if form.is_valid():
        with errors_on(form):
            return redirect(services.add_step(dataset_id=dataset_id, by=request.user, step=form.step))
    return render(request, "analysis/datasets/step.html", {"dataset": dataset, "form": form, "kind": kind})


def _step_form(request: PageRequest, dataset: Dataset, kind: str) -> StepForm:
    """Empty, or `again` as it was when its job refused it."""
    form_class, refused = STEP_FORMS[kind], _refused_step(dataset)
    if request.method == "GET" and "again" in request.GET and dataset.job and refused and refused["kind"] == kind:
        form = form_class(None, dataset=dataset, initial=form_class.filled_from(refused))
        form.cleaned_data = {}
        with errors_on(form):
            raise InputError(dataset.job.problem_field, dataset.job.problem)
        return form
    return form_class(posted(request), dataset=dataset, initial={"column": request.GET.get("column")})


@require_POST
def remove_step(request: PageRequest, dataset_id: int, step_id: str) -> HttpResponse:
    return redirect(services.remove_step(dataset_id=dataset_id, by=request.user, step_id=step_id))


@require_POST
def refresh(request: PageRequest, dataset_id: int) -> HttpResponse:
    return redirect(services.refresh_dataset(dataset_id=dataset_id, by=request.user))


@require_POST
def delete(request: PageRequest, dataset_id: int) -> HttpResponse:
    delete_dataset(dataset_id=dataset_id, by=request.user)
    messages.success(request, "The data set and its analyses were deleted.")
    return redirect("datasets:list")


app_name = "datasets"
urlpatterns = [
    path("", source_views.dataset_list, name="list"),
    path("pasted/", source_views.paste, name="paste"),
    path("of-survey/", source_views.choose_survey, name="surveys"),
    path("of-survey/<int:survey_id>/", source_views.of_survey, name="survey"),
    path("of-inspections/", source_views.of_inspections, name="inspections"),
    path("<int:dataset_id>/", one_dataset, name="dataset"),
    path("<int:dataset_id>/plot/", plot, name="plot"),
    path("<int:dataset_id>/refresh/", refresh, name="refresh"),
    path("<int:dataset_id>/steps/new/<slug:kind>/", new_step, name="step"),
    path("<int:dataset_id>/steps/<slug:step_id>/remove/", remove_step, name="remove_step"),
    path("<int:dataset_id>/delete/", delete, name="delete"),
]
