from django.db.models import Case, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from analysis.runs import access
from analysis.runs.comparing.comparison import MOST_COMPARED, Comparison, compare_runs
from analysis.runs.models import Run
from samplestats import InputError
from samplewise.accounts.current import PageRequest
from samplewise.accounts.models import User
from samplewise.errors import Conflict
from samplewise.ui.paging import page_of


def others_in(request: HttpRequest) -> list[int]:
    texts = request.GET.getlist("with")
    if not all(text.isdecimal() and len(text) < 19 for text in texts):
        raise InputError("with", "must be the id of an analysis. Repeat it to name several.")
    return [int(text) for text in texts]


def compare(request: PageRequest, run_id: int) -> HttpResponse:
    """The comparison that the address names, or the runs to choose from."""
    run, problem = access.run_to_edit(request.user, run_id), ""
    if "with" in request.GET or "chosen" in request.GET:
        try:
            return _shown(request, run, compare_runs(run_id=run_id, others=others_in(request), by=request.user))
        except InputError:
            problem = f"Tick from 1 to {MOST_COMPARED - 1} analyses."
        except Conflict as conflict:
            problem = str(conflict)
    context = {"run": run, "page": page_of(request, _likeliest_first(request.user, run)), "problem": problem}
    return render(request, "analysis/runs/choose.html", context | {"ticked": request.GET.getlist("with")})


def _likeliest_first(by: User, run: Run) -> QuerySet[Run]:
    likeness = Case(
        When(method=run.method, dataset=run.dataset_id, then=0),
        When(dataset=run.dataset_id, dataset__isnull=False, then=1),
        When(method=run.method, then=2),
        default=3,
    )
    return access.runs_of(by, run.team_id).exclude(pk=run.pk).exclude(result_file="").order_by(likeness, "-id")


def _shown(request: PageRequest, run: Run, comparison: Comparison) -> HttpResponse:
    blocks = [(block, block.chart(comparison.letters)) for block in comparison.figures]
    runs = comparison.runs
    context = {
        "run": run,
        "comparison": comparison,
        "named": list(zip(comparison.letters, runs, strict=True)),
        # Estimates with their intervals come before the single figures.
        "blocks": sorted(blocks, key=lambda each: not each[0].measure),
        "ranks": comparison.ranking and comparison.ranking.shown_table("models"),
        "can_refit": comparison.not_ranked and len({each.dataset_id for each in runs}) == 1,
    }
    return render(request, "analysis/runs/comparison.html", context)
