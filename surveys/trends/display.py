"""A trend's chart and tables. Each shows the same series: the answers or, in a split, the groups for one answer."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from samplestats.core import charts
from surveys.trends.figures import Row
from surveys.trends.services import Trend
from surveys.trends.wording import Words, is_clear

MOST_LINES = len(charts.PALETTE)
_LEGEND = {"title": None, "symbolType": "stroke", "symbolOpacity": 1, "symbolStrokeWidth": 3, "symbolSize": 500}
_DASHES = [[1, 0], [7, 3], [2, 3], [10, 3, 2, 3], [4, 4]]


@dataclass(frozen=True)
class Display:
    trend: Trend
    level: str | None

    @property
    def words(self) -> Words:
        return Words(self.trend)

    @property
    def series(self) -> dict[str | None, str]:
        """Their labels by code. Two codes with one label stay apart."""
        trend, words = self.trend, self.words
        labels: dict[str | None, str] = {code: words.group(code) for code in trend.groups}
        labels = labels or {code: words.level(code) for code in trend.levels} or {None: "Mean"}
        alike = list(labels.values())
        return {code: label if alike.count(label) == 1 else f"{label} ({code})" for code, label in labels.items()}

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
            lines.append({"wave": wave, "cells": cells, "n": max((row["n"] for row in found if row), default=0)})
        return lines[::-1]

    def changes(self) -> list[dict[str, Any]]:
        rows, words, waves = self._by_series(self.trend.changes, "wave_to"), self.words, self.trend.waves
        series = self.series
        return [
            {
                "before": waves[before],
                "after": waves[after],
                "shared": waves[before].sample_id == waves[after].sample_id,
                "cells": [(row := rows.get((after, code))) and _change_cell(words, row) for code in series],
            }
            for before, after in sorted({(row["wave_from"], row["wave_to"]) for row in rows.values()}, reverse=True)
        ]

    def chart(self) -> charts.Spec:
        trend, words = self.trend, self.words
        rows = self._by_series(trend.estimates, "wave")
        series = self._largest(rows)
        blank = dict.fromkeys(("estimate", "lower", "upper", "n"))
        # A wave without answers has a row of blanks, which breaks the line.
        points = [
            {"wave": wave.name, "series": label} | {key: rows.get((at, code), blank)[key] for key in blank}
            for at, wave in enumerate(trend.waves)
            for code, label in series.items()
        ]
        amount = charts.share if words.shares else charts.number
        measure = "Share of those who answered" if words.shares else "Mean"
        legend = trend.query.by.name if trend.query.by else "Answer"
        names = [wave.name for wave in trend.waves]
        x = charts.category("wave", "Wave", names, scale={"type": "point", "padding": 0.3, "domain": names})
        x["axis"] = {"labelLimit": 110}
        y = amount("estimate", measure, scale={"zero": words.shares and not trend.query.by})
        scale = {"domain": list(series.values())}
        colour = charts.category("series", legend, scale=scale, legend=_LEGEND if len(series) > 1 else None)
        limits = [amount("lower", "Lower limit (95%)"), amount("upper", "Upper limit (95%)")]
        band: charts.Spec = {"x": x, "y": y | {"field": "lower"}, "y2": limits[1], "color": colour}
        lines: charts.Spec = {"x": x, "y": y, "color": colour}
        layers = [
            charts.layer(
                {"type": "area", "opacity": 0.13 if len(series) <= 3 else 0.07, "invalid": "break-paths-show-domains"},
                **band,
            ),
            charts.layer({"type": "rule", "opacity": 0.4, "strokeWidth": 1.5}, **band),
            charts.layer(
                {"type": "line", "strokeWidth": 2.2, "invalid": "break-paths-show-domains"},
                strokeDash=colour | {"scale": scale | {"range": _DASHES}},
                **lines,
            ),
        ]
        for layer in layers:
            del layer["encoding"]["tooltip"]
        tips = [*limits, charts.number("n", "n", tip_format=",d")]
        layers.append(charts.layer({"type": "circle", "size": 55, "opacity": 1}, tips=tips, **lines))
        subject = f"“{words.level(self.level)}”" if self.level is not None and trend.query.by else None
        title = f"{subject or ('Answers' if words.shares else 'Mean')} by wave, with 95% intervals"
        if len(series) < len(self.series):
            title += f" (the {MOST_LINES} largest of {len(self.series)})"
        return charts.chart(title, *layers, data=pd.DataFrame(points, dtype=object), height=340)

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
