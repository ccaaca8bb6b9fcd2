"""A trend's chart and tables. Each shows the same series: the answers or, in a split, the groups for one answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from samplestats.core import charts
from surveys.trends.breaks.finding import crosses
from surveys.trends.charts import trend_chart
from surveys.trends.figures.computing import Row
from surveys.trends.models import Annotation
from surveys.trends.services import Trend
from surveys.trends.wording import Words, is_clear, told_apart
from surveys.waves.periods import seasons_differ

MOST_LINES = len(charts.PALETTE)


@dataclass(frozen=True)
class Display:
    trend: Trend
    level: str | None
    annotations: Sequence[Annotation]

    @property
    def words(self) -> Words:
        return Words(self.trend)

    @property
    def series(self) -> dict[str | None, str]:
        """Their labels by code."""
        trend, words = self.trend, self.words
        labels: dict[str | None, str] = {code: words.group(code) for code in trend.groups}
        return told_apart(labels or {code: words.level(code) for code in trend.levels} or {None: "Mean"})

    def _by_series(self, rows: list[Row], wave: str) -> dict[tuple[int, str | None], Row]:
        key = "group" if self.trend.query.by else "level"
        shown = (row for row in rows if key == "level" or row.get("level") == self.level)
        return {(row[wave], row.get(key)): row for row in shown if row["estimate"] is not None}

    def estimates(self) -> list[dict[str, Any]]:
        """A line for each wave, the latest first."""
        rows, words, series = self._by_series(self.trend.estimates, "wave"), self.words, self.series
        lines = []
        for at, wave in enumerate(self.trend.waves):
            found = [rows.get((at, code)) for code in series]
            cells = [
                row and {"value": words.value(row), "interval": words.interval(row), "n": row["n"]} for row in found
            ]
            n = max((row["n"] for row in found if row), default=0)
            lines.append({"wave": wave, "cells": cells, "n": n, "asked": self.trend.facts[at]["asked"]})
        return lines[::-1]

    def changes(self) -> list[dict[str, Any]]:
        """A line for the waves compared, and then for each step or break, the latest first."""
        trend = self.trend
        steps = {(row["wave_from"], row["wave_to"]) for row in trend.changes}
        steps |= {(each.before, each.after) for each in trend.breaks}
        lines = [self._change_line(trend.changes, pair) for pair in sorted(steps, reverse=True)]
        if trend.compared and trend.query.compare and trend.query.compare not in steps:
            lines.insert(0, self._change_line(trend.compared, trend.query.compare))
        return lines

    def _change_line(self, changes: list[Row], pair: tuple[int, int]) -> dict[str, Any]:
        rows, words = self._by_series([row for row in changes if row["wave_to"] == pair[1]], "wave_to"), self.words
        before, after = (self.trend.waves[at] for at in pair)
        return {
            "before": before,
            "after": after,
            "shared": before.sample_id == after.sample_id,
            "seasons_differ": seasons_differ(before, after),
            "break": crosses(self.trend.breaks, *pair),
            "cells": [(row := rows.get((pair[1], code))) and _change_cell(words, row) for code in self.series],
        }

    def moves(self) -> dict[str, Any] | None:
        """A line for each earlier answer, with where its respondents went."""
        moves, words = self.trend.moves, self.words
        if not moves:
            return None
        rows = {(row["group"], row["level"]): row for row in moves}
        levels = [level for level in self.trend.levels if level not in self.trend.query.nets]
        lines = [
            {
                "label": words.level(group),
                "n": n,
                "cells": [
                    (row := rows.get((group, level)))
                    and {"value": words.value(row), "interval": words.interval(row), "stayed": level == group}
                    for level in levels
                ],
            }
            for group, n in {row["group"]: row["n"] for row in moves}.items()
        ]
        between = {"before": words.wave(moves[0]["wave_from"]), "after": words.wave(moves[0]["wave"])}
        return between | {"labels": [words.level(level) for level in levels], "lines": lines}

    def chart(self) -> charts.Spec:
        trend, words = self.trend, self.words
        rows = self._by_series(trend.estimates, "wave")
        series = self._largest(rows)
        subject = f"“{words.level(self.level)}”" if self.level is not None and trend.query.by else None
        title = f"{subject or ('Answers' if words.shares else 'Mean')} by wave, with 95% intervals"
        if len(series) < len(self.series):
            title += f" (the {MOST_LINES} largest of {len(self.series)})"
        return trend_chart(trend, title, rows, series, self.annotations)

    def _largest(self, rows: dict[tuple[int, str | None], Row]) -> dict[str | None, str]:
        """No more lines than there are colours."""
        series = self.series
        sizes = dict.fromkeys(series, 0.0)
        for (_, code), row in rows.items():
            sizes[code] += row["n"] if self.trend.query.by else row["estimate"]
        kept = sorted(sizes, key=lambda code: -sizes[code])[:MOST_LINES]
        return {code: label for code, label in series.items() if code in kept}


def _change_cell(words: Words, row: Row) -> dict[str, Any]:
    direction = ("up" if row["estimate"] > 0 else "down") if is_clear(row) else ""
    return {"value": words.change(row), "interval": words.interval(row), "direction": direction}
