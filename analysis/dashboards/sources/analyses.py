"""An analysis. A pin follows its latest finished repeat."""

from analysis.dashboards.models import Pin
from analysis.dashboards.sources.exhibit import Exhibit, Source, Wanted, named, still_there
from analysis.dashboards.sources.methods import as_of, method_in_words, settings_of
from analysis.runs.models import Run
from analysis.runs.services import keep_current
from analysis.runs.small_cells import why_withheld
from qc.trends.scorecards.periods import Period
from samplewise.errors import Conflict


def source(team_id: int, wanted: Wanted) -> Source:
    return {"analysis": named(Run.objects.all(), team_id, wanted.analysis, "analysis")}


def exhibit(team_id: int, source: Source, period: Period) -> Exhibit:
    pinned = still_there(Run.objects.all(), team_id, source["analysis"], "analysis")
    return of_run(_shown_for(pinned), period, in_full=False)


def update_pinned_analyses() -> None:
    """Those of waves and inspections. An upload has no later data."""
    pinned = [each["analysis"] for each in Pin.objects.filter(kind=Pin.Kind.ANALYSIS).values_list("source", flat=True)]
    for run in Run.objects.filter(pk__in=pinned, dataset__view__isnull=False):
        keep_current(_shown_for(run))


def _shown_for(pinned: Run) -> Run:
    same = Run.objects.filter(team=pinned.team_id, method=pinned.method, dataset=pinned.dataset_id, pk__gte=pinned.pk)
    finished = same.filter(steps_json=pinned.steps_json).exclude(result_file="").select_related("dataset")
    # By the age of the data, so that an exact repeat of an old run does not take the pin back.
    newest_first = finished.order_by("-frozen_at", "-pk").iterator()
    repeats = (run for run in newest_first if run.series == pinned.series or _settings(run) == _settings(pinned))
    return next(repeats, pinned)


def _settings(run: Run) -> object:
    """What the analyst chose. A survey's design changes with each wave, and a seed with each new run."""
    return run.asked | {"seed": None}, run.handling.unweighted


def of_run(run: Run, period: Period, *, in_full: bool = True) -> Exhibit:
    if (result := run.result(in_full=in_full)) is None:
        raise Conflict("This analysis has no result at present.")
    unfiltered = "" if period.name == "all" else "An analysis covers all the data that it was run on."
    return Exhibit(
        title=run.title,
        about=f"{run.dataset or 'Analysis'} · {as_of(run.frozen_at, unfiltered=unfiltered)}",
        result=result,
        method=[*method_in_words(run.method), f"Computed with samplestats {run.library_version}."],
        page=run.get_absolute_url(),
        settings=settings_of(run.method, run.params),
        withheld=why_withheld(run),
        unfiltered=unfiltered,
    )
