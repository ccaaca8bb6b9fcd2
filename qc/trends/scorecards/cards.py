"""Reading scorecards. They hold only sums, so viewers may see them; the lots behind them are for editors."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, Literal

import pandas as pd
from django.db.models import OuterRef, QuerySet, Subquery

from qc.catalog.access import part_for, supplier_for
from qc.catalog.models import Part, Supplier
from qc.lots.models import DefectTally
from qc.trends.models import Month, Score, Stream
from qc.trends.scorecards.periods import Period
from qc.trends.scorecards.recording import NO_TYPE
from qc.trends.scorecards.totals import Totals
from samplestats.quality.suppliers.drawing import pareto
from samplestats.quality.suppliers.drift import THRESHOLD
from samplewise.accounts.access import team_for
from samplewise.accounts.models import Team, User
from samplewise.accounts.roles import EDITORS, READERS

Side = Literal["supplier", "part"]


@dataclass(frozen=True)
class Line:
    """One supplier or part within a scorecard."""

    subject: Supplier | Part
    totals: Totals
    drifting: bool
    watched: bool


@dataclass(frozen=True)
class Card:
    """The lots of a team, or those of one supplier, one part or both."""

    team_id: int
    period: Period
    supplier: Supplier | None = None
    part: Part | None = None

    @cached_property
    def _streams(self) -> QuerySet[Stream]:
        chosen = {side: getattr(self, side) for side in ("supplier", "part") if getattr(self, side)}
        return Stream.objects.filter(team=self.team_id, **chosen)

    @cached_property
    def streams(self) -> dict[int, Stream]:
        streams = self._streams.select_related("supplier", "part").order_by("-drifted_at", "id")
        return {stream.pk: stream for stream in streams}

    @cached_property
    def _with_earlier(self) -> list[tuple[int, date, dict[str, Any]]]:
        months = Month.objects.filter(stream__in=self._streams, month__gte=self.period.earlier_first)
        return list(months.filter(month__lt=self.period.end).order_by("month").values_list("stream", "month", "totals"))

    @cached_property
    def _months(self) -> list[tuple[int, date, dict[str, Any]]]:
        return [row for row in self._with_earlier if row[1] >= self.period.first]

    @cached_property
    def totals(self) -> Totals:
        return Totals.of(totals for _, _, totals in self._months)

    @cached_property
    def earlier(self) -> Totals:
        return Totals.of(totals for _, month, totals in self._with_earlier if month < self.period.first)

    @cached_property
    def pareto(self) -> pd.DataFrame:
        return pareto(self.totals.defects)

    @cached_property
    def by_month(self) -> dict[date, Totals]:
        months = defaultdict(list)
        for _, month, totals in self._months:
            months[month].append(totals)
        return {month: Totals.of(totals) for month, totals in months.items()}

    @cached_property
    def drifting(self) -> list[Stream]:
        """The streams whose latest lots signalled, if that was in the period."""
        return [stream for stream in self.streams.values() if self.period.holds(stream.drifted_at)]

    @cached_property
    def watched(self) -> dict[Stream, float]:
        """The other streams whose latest lot, in the period, left them at least halfway to a signal; and how far.

        A signal takes more evidence than a few lots often hold, and a steady supplier is seldom this far.
        """
        latest = Score.objects.filter(stream=OuterRef("pk")).order_by("-decided_at", "-lot")[:1]
        levels = self._streams.annotate(
            level=Subquery(latest.values("drift")), at=Subquery(latest.values("decided_at"))
        )
        halfway = levels.filter(drifted_at=None, level__gte=THRESHOLD // 2).order_by("-level", "id")
        return {
            self.streams[pk]: level / THRESHOLD
            for pk, level, at in halfway.values_list("pk", "level", "at")
            if self.period.holds(at) and pk in self.streams
        }

    def lines(self, side: Side) -> list[Line]:
        """Those that are drifting first, then those to watch, and then the worst."""
        found, drifting = defaultdict(list), {getattr(stream, side) for stream in self.drifting}
        watched = {getattr(stream, side) for stream in self.watched} - drifting
        for stream_id, _, totals in self._months:
            if stream := self.streams.get(stream_id):
                found[getattr(stream, side)].append(totals)
        lines = [Line(each, Totals.of(totals), each in drifting, each in watched) for each, totals in found.items()]
        lines.sort(key=lambda line: (-(line.totals.rate or 0), line.subject.name_key))
        return sorted(lines, key=lambda line: (not line.drifting, not line.watched))

    def scores(self, by: User, *, decision: str = "", defect: str = "") -> QuerySet[Score]:
        """The lots behind the figures, latest first."""
        team_for(by, self.team_id, EDITORS)
        scores = Score.objects.filter(stream__in=self._streams, month__gte=self.period.first, month__lt=self.period.end)
        if decision:
            scores = scores.filter(lot__decision=decision)
        if defect:
            tallies = DefectTally.objects.filter(name__in=[defect, *([""] if defect == NO_TYPE else [])])
            scores = scores.filter(lot__in=tallies.values("lot"))
        return scores.select_related("lot__part", "lot__supplier").order_by("-decided_at", "-lot")


def card_for(by: User, team: Callable[[], Team], *, period: str, supplier: int | None, part: int | None) -> Card:
    """A supplier or a part settles the team. Without either, `team` is asked."""
    of_supplier = None if supplier is None else supplier_for(by, supplier, READERS)
    of_part = None if part is None else part_for(by, part, READERS)
    team_id = subject.team_id if (subject := of_supplier or of_part) else team_for(by, team().pk, READERS).pk
    return Card(team_id, Period.named(period), of_supplier, of_part)
