"""Estimates drawn as points with their intervals."""

from collections.abc import Sequence

import pandas as pd

from samplestats.core import charts
from samplestats.core.columns import level_text

_MOST_POINTS = 60


def joined_labels(table: pd.DataFrame, columns: Sequence[str]) -> list[str]:
    return [", ".join(map(level_text, row)) for row in table[list(columns)].astype(object).to_numpy()]


def interval_chart(
    table: pd.DataFrame,
    *,
    title: str,
    axis: str,
    by: Sequence[str],
    key: tuple[str, str] | None,
    in_percent: bool = False,
    zero_line: bool = False,
) -> charts.Spec:
    """A row for each group of `by`, and a colour for each value of `key` (a column and its title)."""
    each = table[key[0]].nunique() if key else 1
    coloured = bool(key and by and 1 < each <= len(charts.PALETTE))
    shown = table.head(_MOST_POINTS // each * each if coloured else _MOST_POINTS)
    rows = [*by, *([key[0]] if key and not coloured else [])]
    row_title = ", ".join([*by, *([key[1]] if key and not coloured else [])]) or "Group"
    data = shown[["estimate", "lower", "upper"]].assign(row=joined_labels(shown, rows) if rows else "All")
    place: charts.Spec = {"y": charts.category("row", row_title, data["row"].unique())}
    if key and coloured:
        data["series"] = joined_labels(shown, key[:1])
        series = charts.category("series", key[1], data["series"].unique())
        place["color"] = series
        place["yOffset"] = series
        place["y"] |= {"scale": {"paddingInner": 0.4}}
    measure = charts.share if in_percent else charts.number
    x = measure("estimate", axis, scale={"zero": in_percent or zero_line})
    limits = [measure("lower", "Lower limit"), measure("upper", "Upper limit")]
    layers = [
        charts.layer(
            {"type": "rule", "strokeWidth": 2, "color": charts.ACCENT}, x=x | {"field": "lower"}, x2=limits[1], **place
        ),
        charts.layer({"type": "point", "filled": True, "size": 60, "opacity": 1}, tips=limits, x=x, **place),
    ]
    del layers[0]["encoding"]["tooltip"]
    if zero_line:
        zero = {"type": "rule", "color": charts.MUTED, "strokeDash": [4, 3]}
        layers.insert(0, charts.layer(zero, data=pd.DataFrame([{"zero": 0}]), x={"datum": 0, "type": "quantitative"}))
    if len(shown) < len(table):
        title += f" (first {len(shown)} of {len(table):,})"
    return charts.chart(title, *layers, data=data, height=max(len(shown) * (14 if coloured else 30), 80))
