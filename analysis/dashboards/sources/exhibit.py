"""What is asked to be pinned, and what every kind of source gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

from samplestats import InputError, Result
from samplewise.errors import Conflict
from samplewise.methods.results import without_rows

M = TypeVar("M", bound=Model)
Source = dict[str, Any]
"""It is stored, so keys may only be added."""


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """A source as its own page names it. Each kind reads its own fields."""

    kind: str
    survey: int | None = None
    question: str = ""
    by: str = ""
    where: Sequence[str] = ()
    answer: str = ""
    statistic: str = ""
    without_dont_know: bool = False
    supplier: int | None = None
    part: int | None = None
    listed: str = ""
    study: int | None = None
    analysis: int | None = None


@dataclass(frozen=True, kw_only=True)
class Exhibit:
    """A finding with all that it takes to show it on a page, on paper or in a workbook."""

    title: str
    about: str
    """Where it comes from, and what time it covers."""
    result: Result
    method: Sequence[str]
    page: str
    """The path of the evidence."""
    settings: Sequence[tuple[str, str]] = ()
    """For editors alone, since a setting can hold readings."""
    withheld: str = ""
    """Why even its aggregates are for editors alone, if they are."""

    unfiltered: str = ""
    """Why the period that was asked for does not narrow it, if it does not."""

    def aggregated(self) -> "Exhibit":
        return replace(
            self, result=Result(summary=self.withheld) if self.withheld else without_rows(self.result), settings=()
        )

    def check_chart(self, name: str) -> None:
        if name not in self.result.charts:
            raise InputError(
                "chart", f"must be one of this result's: {', '.join(self.result.charts) or 'it has none'}."
            )


def named(objects: QuerySet[M], team_id: int, pk: int | None, field: str) -> int:
    """The id that `field` gives, if it is one of the team's `objects`."""
    if pk is None or not objects.filter(team=team_id, pk=pk).exists():
        raise InputError(field, "must be the id of one that belongs to the dashboard's team.")
    return pk


def still_there(objects: QuerySet[M], team_id: int, pk: int, noun: str) -> M:
    if (found := objects.filter(team=team_id, pk=pk).first()) is None:
        raise Conflict(f"The {noun} behind this has been deleted.")
    return found
