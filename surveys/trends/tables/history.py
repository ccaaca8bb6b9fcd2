"""A wave's toplines beside those of the waves before it, for a tracker's report."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from surveys.trends.breaks.finding import Break, crosses
from surveys.trends.movements import Changes, finished_waves, what_changed
from surveys.trends.services import Reading, Trend
from surveys.trends.tables.banners import Table
from surveys.trends.wording import Words, is_clear
from surveys.waves.models import Wave

MOST_EARLIER = 3


@dataclass(frozen=True)
class Past:
    """Of one answer, or of a mean, in words."""

    values: list[str]
    """In each earlier wave. A dagger marks one that lies across a break."""
    change: str = ""
    """Since the wave before."""
    interval: str = ""
    clear: bool = False


@dataclass(frozen=True)
class History:
    earlier: list[Wave] = field(default_factory=list)
    changes: Changes | None = None
    trends: dict[tuple[int, bool], Trend] = field(default_factory=dict)
    """By variable id, and whether it is of the mean."""

    def of(self, table: Table, level: str | None) -> Past:
        last = len(self.earlier)
        if not (trend := self.trends.get((table.entry.variable_id, level is None))):
            return Past(["–"] * last)
        words = Words(trend)
        rows = {
            row["wave"]: row for row in trend.estimates if row.get("level") == level and row["estimate"] is not None
        }
        values = [
            words.value(rows[at]) + "†" * bool(crosses(trend.breaks, at, last)) if at in rows else "–"
            for at in range(last)
        ]
        for row in trend.changes:
            is_latest = (row.get("level"), row["wave_from"], row["wave_to"]) == (level, last - 1, last)
            if is_latest and row["lower"] != row["upper"]:
                return Past(values, words.change(row), words.interval(row), is_clear(row))
        return Past(values)

    def breaks_in(self, table: Table) -> list[str]:
        trend = self.trends.get((table.entry.variable_id, False))
        return [_told(trend, each) for each in trend.breaks] if trend else []

    @property
    def notes(self) -> list[str]:
        return [note for trend in self.trends.values() for note in trend.notes]


def history_of(reading: Reading, wave: Wave, tables: Sequence[Table], *, without_dont_know: bool) -> History:
    """`reading` is as the wave asked it."""
    before = reading.waves[: reading.waves.index(wave)]
    if not (earlier := [each for each in finished_waves(reading) if each in before][-MOST_EARLIER:]):
        return History()
    queries = [trend.query for table in tables for trend in table.blocks[0].trends]
    trends = {
        (each.query.question.variable_id, each.query.statistic == "mean"): each
        for each in reading.trends(queries, [*earlier, wave])
        if each
    }
    changes = (
        None if wave.provisional else what_changed(reading, wave_to=wave.name, without_dont_know=without_dont_know)
    )
    return History(earlier, changes, trends)


def _told(trend: Trend, found: Break) -> str:
    before, after = trend.waves[found.before], trend.waves[found.after]
    what = f"The {found.what} changed between {before} and {after}"
    sides = [side for each in found.differences for side in ((before, each["before"]), (after, each["after"]))]
    details = " ".join(f"{wave}: “{text}”" for wave, text in sides if text)
    if found.declared:
        return f"{what}, but they are taken as comparable. {details} ({'; '.join(e.reason for e in found.declared)})"
    return f"† {what}, so no change is tested across that. {details}"
