"""A control chart for readers who may not see single points."""

from dataclasses import replace

import numpy as np
import pandas as pd

from samplestats.core import charts
from samplestats.core.result import Result
from samplestats.quality.process.drawing import SIGNAL
from samplestats.quality.process.track import signalling

POINTS, MOST_DRAWN = 5, 100
_MEAN = f"Mean of {POINTS} points"


def stretches(points: pd.DataFrame) -> pd.DataFrame:
    """The mean of each whole stretch. Were a part of one counted, each new point would show in the mean's change."""
    whole = len(points) // POINTS * POINTS

    def cut(column: "pd.Series[float]") -> np.ndarray:
        return column.to_numpy(float)[:whole].reshape(-1, POINTS)

    first = points["point"].to_numpy(int)[:whole:POINTS]
    means = {"mean": cut(points["statistic"]).mean(axis=1), "center": cut(points["center"]).mean(axis=1)}
    signals = cut(signalling(points).astype(float)).sum(axis=1).astype(int)
    return pd.DataFrame({"first_point": first, "last_point": first + POINTS - 1, **means, "signals": signals})


def with_stretches(result: Result) -> Result:
    """A result of `control_chart`, with a table and a chart `stretches` that give away no single point."""
    if (table := stretches(result.tables["points"])).empty:
        return result
    in_percent, axis = "points.statistic" in result.percent, result.labels["points.statistic"]
    return replace(
        result,
        tables={**result.tables, "stretches": table[::-1]},
        draw=lambda: {**result.charts, "stretches": _picture(table.tail(MOST_DRAWN), axis, in_percent)},
        labels={**result.labels, "stretches": f"In stretches of {POINTS} points", "signals": "Points that signal"},
        percent=[*result.percent, *(["stretches.mean", "stretches.center"] if in_percent else [])],
    )


def _picture(table: pd.DataFrame, axis: str, in_percent: bool) -> charts.Spec:
    x = charts.number(
        "last_point", "Up to point", scale={"zero": False, "nice": False, "padding": 12}, axis={"format": ",d"}
    )
    y = (charts.share if in_percent else charts.number)("mean", axis, scale={"zero": False})
    scale = {"domain": [_MEAN, "Has a signal", "Centre"], "range": [charts.ACCENT, charts.BAD, charts.MUTED]}
    color = charts.category("kind", "Line", scale=scale, legend={"title": None})
    tips = [charts.number("signals", "Points that signal")]
    centre = table.assign(mean=table["center"], kind="Centre")
    layers = [
        charts.layer({"type": "line", "strokeDash": [5, 3]}, data=centre, x=x, y=y, color=color),
        charts.layer({"type": "line", "point": True}, data=table.assign(kind=_MEAN), tips=tips, x=x, y=y, color=color),
    ]
    if len(flagged := table[table["signals"] > 0]):
        layers.append(charts.layer(SIGNAL, data=flagged.assign(kind="Has a signal"), x=x, y=y, color=color))
    return charts.chart(f"Level, in whole stretches of {POINTS} points", *layers)
