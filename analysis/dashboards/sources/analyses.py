"""An analysis. A pin follows its latest finished repeat."""

from analysis.dashboards.sources.exhibit import Exhibit, Source, Wanted, named, still_there
from analysis.dashboards.sources.methods import as_of, method_in_words, settings_of
from analysis.dashboards.sources.small_cells import why_withheld
from analysis.runs.models import Run
from qc.trends.scorecards.periods import Period
from samplewise.errors import Conflict


def source(team_id: int, wanted: Wanted) -> Source:
    return {"analysis": named(Run.objects.all(), team_id, wanted.analysis, "analysis")}


def exhibit(team_id: int, source: Source, period: Period) -> Exhibit:
    pinned = still_there(Run.objects.all(), team_id, source["analysis"], "analysis")
    same = Run.objects.filter(team=team_id, method=pinned.method, dataset=pinned.dataset_id, pk__gte=pinned.pk)
    finished = same.filter(steps_json=pinned.steps_json).exclude(result_file="").select_related("dataset")
    repeats = (run for run in finished.order_by("-pk").iterator() if _settings(run) == _settings(pinned))
    return of_run(next(repeats, pinned), period)


def _settings(run: Run) -> object:
    """What the analyst chose. A survey's design changes with each wave, and a seed with each new run."""
    return run.asked | {"seed": None}, run.handling.unweighted


def of_run(run: Run, period: Period) -> Exhibit:
    if (result := run.result()) is None:
        raise Conflict("This analysis has no result at present.")
    return Exhibit(
        title=run.title,
        about=f"{run.dataset or 'Analysis'} · {as_of(run.created_at, period)}",
        result=result,
        method=[*method_in_words(run.method), f"Computed with samplestats {run.library_version}."],
        page=run.get_absolute_url(),
        settings=settings_of(run.method, run.params),
        withheld=why_withheld(run),
    )
