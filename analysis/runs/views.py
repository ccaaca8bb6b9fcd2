import re
from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

import samplestats
from analysis.datasets.access import dataset_to_use, datasets_of
from analysis.datasets.models import Dataset
from analysis.runs import access
from analysis.runs.comparing.views import compare
from analysis.runs.deleting import delete_run
from analysis.runs.forms import RunForm
from analysis.runs.models import Run
from analysis.runs.next_models import Step
from analysis.runs.next_steps import DRAWS, draws_dataset, next_steps
from analysis.runs.repeating import data_download, equivalents
from analysis.runs.services import has_later_data, repeat_run, run_on_latest, start_run
from analysis.runs.sheets.sheet import PLANNER
from analysis.runs.sheets.views import run_sheet, sheet_file
from samplestats import InputError, Result
from samplestats.core import kinds
from samplestats.core.registry import Method
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.models import Team, User
from samplewise.accounts.roles import EDITORS, READERS
from samplewise.errors import Conflict
from samplewise.jobs.models import Status
from samplewise.methods import reference
from samplewise.methods.censoring import OpenStatus
from samplewise.methods.forms import refusal_for, settings_in_words
from samplewise.methods.results import table_download
from samplewise.ui.forms import posted
from samplewise.ui.paging import page_of, search_words

_ON_THE_HOME_PAGE = 4
_DATASETS_OFFERED = 200


def latest_runs(user: User, team: Team) -> dict[str, Any]:
    runs = access.runs_of(user, team.pk).exclude(job__status__in=(Status.FAILED, Status.CANCELLED))
    return {"runs": runs[:_ON_THE_HOME_PAGE]}


def run_list(request: PageRequest) -> HttpResponse:
    team = current_team(request, READERS)
    runs = access.runs_of(request.user, team.pk)
    for word in search_words(request):
        # A viewer's search of findings would give away one that is withheld.
        finding = Q(summary__icontains=word) if access.sees_rows(request.user, team.pk) else Q()
        runs = runs.filter(Q(title__icontains=word) | Q(dataset__name__icontains=word) | finding)
    return render(request, "analysis/runs/list.html", {"team": team, "page": page_of(request, runs)})


def _id_in_query(request: PageRequest, name: str) -> int | None:
    text = request.GET.get(name, "")
    if text and not (text.isdecimal() and len(text) < 19):
        raise Http404
    return int(text) if text else None


def chosen_dataset(request: PageRequest) -> Dataset | None:
    dataset_id = _id_in_query(request, "dataset")
    return None if dataset_id is None else dataset_to_use(request.user, dataset_id)


def _step_after(run: Run, result: Result | None, name: str, source: str) -> Step:
    for step in next_steps(run, result):
        if (step.method.name, step.source) == (name, source):
            return step
    raise Http404


def _lists_in_query(request: PageRequest, method: Method) -> dict[str, Any] | None:
    """A link may fill in lists of formulas, choices or shares, as the catalogue's and a comparison's do."""
    lists = {}
    for name, each in method.parameters.items():
        texts = list(dict.fromkeys(request.GET.getlist(name)))
        are_shares = isinstance(each.kind, kinds.Number) and all(re.fullmatch(r"0\.[0-9]{1,9}", text) for text in texts)
        if texts and each.many and (are_shares or isinstance(each.kind, kinds.Formula | kinds.Choice)):
            lists[name] = texts
    return lists or None


def new_run(request: PageRequest, name: str) -> HttpResponse:
    """A method's form: empty, `like` an earlier run, or set to `use` a part of that run's result."""
    method, like = access.method_named(name), _id_in_query(request, "like")
    earlier = None if like is None else access.run_to_edit(request.user, like)
    source = request.GET.get("use")
    step = _step_after(earlier, earlier.result(in_full=False), name, source) if earlier and source else None
    if earlier and not step and earlier.method != name:
        raise Http404
    dataset = chosen_dataset(request) if method.takes_data else None
    if dataset and not dataset.ready:
        messages.info(request, "This data set must be read before it can be analysed.")
        return redirect(dataset)
    owner = dataset or earlier
    team_id = owner.team_id if owner else current_team(request, EDITORS).pk
    params = step.params if step else earlier.asked if earlier else _lists_in_query(request, method)
    unweighted = bool(earlier and earlier.dataset == dataset and earlier.handling.unweighted)
    form = RunForm(method, posted(request), dataset=dataset, params=params, unweighted=unweighted)
    if form.is_valid():
        try:
            given: dict[str, Any] = {"params": form.params, "dataset_id": form.dataset_id, "key": form.key}
            return redirect(
                start_run(team_id=team_id, by=request.user, method=method, unweighted=form.unweighted, **given)
            )
        except InputError as error:
            form.refuse(error)
        except Conflict as conflict:
            form.add_error(None, str(conflict))
    ready = datasets_of(request.user, team_id).exclude(table_file="")
    offered = dict(ready.values_list("pk", "name")[:_DATASETS_OFFERED]) | ({dataset.pk: dataset} if dataset else {})
    context = {"method": method, "form": form, "dataset": dataset, "offered": offered, "earlier": earlier}
    return render(request, "analysis/runs/new.html", context | {"step": step, "about": reference.introduction(method)})


def one_run(request: PageRequest, run_id: int) -> HttpResponse | FileResponse:
    if "table" in request.GET:
        return table_download(access.finished_result(request.user, run_id), request.GET["table"])
    run = access.run_to_read(request.user, run_id)
    with_rows = access.sees_rows(request.user, run.team_id)
    result = access.result_for(request.user, run, in_full=False)
    steps = next_steps(run, result) if with_rows else []
    context = {
        "run": run,
        "result": result,
        "with_rows": with_rows,
        "remedies": [step for step in steps if step.is_remedy],
        "further": [step for step in steps if not step.is_remedy],
        "has_company": access.on_the_same_data(request.user, run).exclude(pk=run.pk).exists(),
    }
    return render(request, "analysis/runs/run.html", context | (_for_editors(run) if with_rows else {}))


def _for_editors(run: Run) -> dict[str, Any]:
    if (method := samplestats.find_method(run.method)) is None:
        return {}
    context: dict[str, Any] = {"method": method, "settings": settings_in_words(method, run.params), **equivalents(run)}
    before = Run.objects.filter(Q(pk=run.series) | Q(original=run.series), team=run.team_id, pk__lt=run.pk)
    context |= {"later_data": has_later_data(run), "is_plan": run.method == PLANNER}
    context["before"] = before.exclude(result_file="").order_by("pk").last() if run.original else None
    if run.job and run.job.problem:
        error = InputError(run.job.problem_field or None, run.job.problem)
        form = RunForm(method, None, dataset=run.dataset, params=run.asked, unweighted=run.handling.unweighted)
        form.refuse(error)
        context |= {"form": form, "refusal": refusal_for(method, error)}
    return context


@require_POST
def repeat(request: PageRequest, run_id: int) -> HttpResponse:
    return redirect(repeat_run(run_id=run_id, by=request.user))


@require_POST
def latest(request: PageRequest, run_id: int) -> HttpResponse:
    return redirect(run_on_latest(run_id=run_id, by=request.user))


@require_POST
def take_step(request: PageRequest, run_id: int, source: str, name: str) -> HttpResponse:
    """A next step that makes something: a run, or a data set of draws."""
    run = access.run_to_edit(request.user, run_id)
    result = access.finished_result(request.user, run_id)
    step = _step_after(run, result, name, source)
    if step.at_once:
        same: dict[str, Any] = {"dataset_id": run.dataset_id, "unweighted": run.handling.unweighted}
        # An earlier release may have let the run leave out a status column, and the form asks about it.
        with suppress(OpenStatus):
            return redirect(
                start_run(team_id=run.team_id, by=request.user, method=step.method, params=step.params, **same)
            )
    elif source != DRAWS:
        raise Http404
    dataset_id = run.dataset_id if step.at_once else draws_dataset(run=run, result=result, by=request.user).pk
    return redirect(reverse("runs:new", args=[name], query={"like": run.pk, "use": step.source, "dataset": dataset_id}))


@require_POST
def delete(request: PageRequest, run_id: int) -> HttpResponse:
    delete_run(run_id=run_id, by=request.user)
    messages.success(request, "The analysis was deleted.")
    return redirect("runs:list")


def data(request: PageRequest, run_id: int) -> FileResponse:
    return data_download(access.run_to_edit(request.user, run_id))


app_name = "runs"
urlpatterns = [
    path("", run_list, name="list"),
    path("new/<slug:name>/", new_run, name="new"),
    path("<int:run_id>/", one_run, name="run"),
    path("<int:run_id>/data/", data, name="data"),
    path("<int:run_id>/repeat/", repeat, name="repeat"),
    path("<int:run_id>/latest/", latest, name="latest"),
    path("<int:run_id>/compare/", compare, name="compare"),
    path("<int:run_id>/sheet/", run_sheet, name="sheet"),
    path("<int:run_id>/sheet/<slug:kind>/", sheet_file, name="sheet_file"),
    path("<int:run_id>/next/<slug:source>/<slug:name>/", take_step, name="next"),
    path("<int:run_id>/delete/", delete, name="delete"),
]
