"""Editors see all of a run. Viewers see finished ones, without their settings or anything row-level."""

from django.db.models import QuerySet
from django.http import Http404

import samplestats
from analysis.runs.models import Run
from analysis.runs.small_cells import why_withheld
from samplestats import Result
from samplestats.core.registry import Method
from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS, READERS
from samplewise.methods.results import without_rows


def sees_rows(by: User, team_id: int) -> bool:
    return by.role_in(team_id) in EDITORS


def runs_of(by: User, team_id: int) -> QuerySet[Run]:
    runs = Run.objects.filter(team=team_for(by, team_id, READERS)).select_related("by", "job", "dataset")
    return (runs if sees_rows(by, team_id) else runs.exclude(result_file="")).order_by("-id")


def on_the_same_data(by: User, run: Run) -> QuerySet[Run]:
    """The finished ones, itself included. Without a data set, that is itself alone."""
    finished = runs_of(by, run.team_id).exclude(result_file="")
    return finished.filter(dataset=run.dataset_id) if run.dataset_id else finished.filter(pk=run.pk)


def run_to_read(by: User, run_id: int) -> Run:
    run = owned(Run.objects.select_related("by", "job", "dataset"), run_id, by=by, roles=READERS)
    # A refusal may quote a cell.
    if not (run.result_file or sees_rows(by, run.team_id)):
        raise Http404
    return run


def run_to_edit(by: User, run_id: int, *, lock: bool = False) -> Run:
    return owned(Run.objects.select_related("job", "dataset"), run_id, by=by, roles=EDITORS, lock=lock)


def result_for(by: User, run: Run, *, in_full: bool = True) -> Result | None:
    with_rows = sees_rows(by, run.team_id)
    result = run.result(in_full=in_full and with_rows)
    if result is None or with_rows:
        return result
    return Result(summary=reason) if (reason := why_withheld(run)) else without_rows(result)


def listed_summary(by: User, run: Run) -> str:
    return run.summary if run.has_open_summary or sees_rows(by, run.team_id) else ""


def finished_result(by: User, run_id: int, *, in_full: bool = True) -> Result:
    if (result := result_for(by, run_to_read(by, run_id), in_full=in_full)) is None:
        raise Http404
    return result


def method_named(name: str) -> Method:
    if (method := samplestats.find_method(name)) is None:
        raise Http404
    return method
