"""A pin as it stands now. Pages, links, the API and reports all get theirs here, and none waits for a job."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from analysis.dashboards.models import Pin
from analysis.dashboards.sources import analyses, scorecards, studies, trends
from analysis.dashboards.sources.exhibit import Exhibit, Source, Wanted
from qc.trends.scorecards.periods import Period
from samplestats.core.charts import Spec
from samplestats.core.display import Shown, TableView
from samplewise.errors import Conflict

log = logging.getLogger(__name__)

_ROWS = 8


@dataclass(frozen=True)
class Kind:
    source: Callable[[int, Wanted], Source]
    """Checks what is wanted against a team, and gives what to store."""
    exhibit: Callable[[int, Source, Period], Exhibit]


KINDS: dict[str, Kind] = {
    Pin.Kind.TREND: Kind(trends.source, trends.exhibit),
    Pin.Kind.SCORECARD: Kind(scorecards.source, scorecards.exhibit),
    Pin.Kind.STUDY: Kind(studies.source, studies.exhibit),
    Pin.Kind.ANALYSIS: Kind(analyses.source, analyses.exhibit),
}


@dataclass(frozen=True)
class Tile:
    title: str
    exhibit: Exhibit | None
    problem: str = ""
    chart_name: str = ""

    @property
    def headline(self) -> list[Shown]:
        if not self.exhibit:
            return []
        values = self.exhibit.result.shown_values()
        return [values[name] for name in self.exhibit.result.headline if name in values]

    @property
    def drawn(self) -> str | None:
        """The name of the chart that it shows."""
        charts = self.exhibit.result.charts if self.exhibit else {}
        return self.chart_name if self.chart_name in charts else next(iter(charts), None)

    @property
    def chart(self) -> Spec | None:
        return self.exhibit.result.charts[self.drawn] if self.exhibit and self.drawn else None

    @property
    def for_editors_alone(self) -> bool:
        return self.exhibit is not None and self.drawn in self.exhibit.result.row_level

    @property
    def table(self) -> TableView | None:
        """The top of the first table that holds no single records."""
        if not self.exhibit:
            return None
        result = self.exhibit.aggregated().result
        return next((result.shown_table(name, limit=_ROWS) for name, rows in result.tables.items() if len(rows)), None)


def tile_of(pin: Pin, period: Period, *, with_rows: bool = False) -> Tile:
    """One that cannot be shown says why, and takes no other down with it."""
    try:
        exhibit = KINDS[pin.kind].exhibit(pin.dashboard.team_id, pin.source, period)
        exhibit = exhibit if with_rows else exhibit.aggregated()
        _ = exhibit.result.charts  # Drawn here, where a fault is caught.
    except Conflict as conflict:
        return Tile(pin.title, None, str(conflict))
    except Exception:
        log.exception("Pin %s could not be shown", pin.pk)
        return Tile(pin.title, None, "This could not be worked out. The server's log has the cause.")
    return Tile(pin.title, exhibit, chart_name=pin.chart)
