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
_GUIDES = {"center": "Centre", "lower": "Limit of a mean", "upper": "Limit of a mean"}
_LABELS = {
    "stretches": f"In stretches of {POINTS} points",
    "stretches.lower": "Lower limit",
    "stretches.upper": "Upper limit",
    "signals": "Points that signal",
}


def stretches(points: pd.DataFrame, *, smoothed: bool) -> pd.DataFrame:
    """The mean of each whole stretch. Were a part of one counted, each new point would show in the mean's change.

    Its limits are three standard errors of that mean. `smoothed` points are not independent, and keep their own.
    """
    whole = len(points) // POINTS * POINTS

    def cut(column: "pd.Series[float]") -> np.ndarray:
        return column.to_numpy(float)[:whole].reshape(-1, POINTS)

    first = points["point"].to_numpy(int)[:whole:POINTS]
    statistic, center, lower, upper = (cut(points[name]) for name in ("statistic", "center", "lower", "upper"))
    means = {"mean": statistic.mean(axis=1), "center": center.mean(axis=1)}
    # A count's limit may be cut off at zero, so the farther one gives the error.
    reach = np.inf if smoothed else np.linalg.norm(np.maximum(upper - center, center - lower), axis=1) / POINTS
    means["lower"] = np.maximum(means["center"] - reach, lower.mean(axis=1))
    means["upper"] = np.minimum(means["center"] + reach, upper.mean(axis=1))
    signals = cut(signalling(points).astype(float)).sum(axis=1).astype(int)
    return pd.DataFrame({"first_point": first, "last_point": first + POINTS - 1, **means, "signals": signals})


def with_stretches(result: Result, chart: str) -> Result:
    """A result of `control_chart`, with a table and a chart `stretches` that give away no single point."""
    if (table := stretches(result.tables["points"], smoothed=chart == "ewma")).empty:
        return result
    in_percent, axis = "points.statistic" in result.percent, result.labels["points.statistic"]
    return replace(
        result,
        tables={**result.tables, "stretches": table[::-1].dropna(axis=1)},  # A CUSUM's points have no limits.
        draw=lambda: {**result.charts, "stretches": _picture(table.tail(MOST_DRAWN), axis, in_percent)},
        labels={**result.labels, **_LABELS},
        percent=[*result.percent, *(f"stretches.{name}" for name in ("mean", *_GUIDES) if in_percent)],
    )


def _picture(table: pd.DataFrame, axis: str, in_percent: bool) -> charts.Spec:
    x = charts.number(
        "last_point", "Up to point", scale={"zero": False, "nice": False, "padding": 12}, axis={"format": ",d"}
    )
    y = (charts.share if in_percent else charts.number)("mean", axis, scale={"zero": False})
    guides = table.melt("last_point", list(_GUIDES), var_name="series").dropna().rename(columns={"value": "mean"})
    guides["kind"] = guides["series"].map(_GUIDES)
    colours = {_MEAN: charts.ACCENT, "Has a signal": charts.BAD, "Centre": charts.MUTED}
    colours |= {_GUIDES["upper"]: charts.PALETTE[1]} if table["upper"].notna().any() else {}
    scale = {"domain": list(colours), "range": list(colours.values())}
    color = charts.category("kind", "Line", scale=scale, legend={"title": None})
    tips = [charts.number("signals", "Points that signal")]
    dashed, series = (
        {"type": "line", "interpolate": "step", "strokeDash": [5, 3]},
        {"field": "series", "type": "nominal"},
    )
    table = table[["last_point", "mean", "signals"]]
    layers = [
        charts.layer(dashed, data=guides, detail=series, x=x, y=y, color=color),
        charts.layer({"type": "line", "point": True}, data=table.assign(kind=_MEAN), tips=tips, x=x, y=y, color=color),
    ]
    if len(flagged := table[table["signals"] > 0]):
        layers.append(charts.layer(SIGNAL, data=flagged.assign(kind="Has a signal"), x=x, y=y, color=color))
    return charts.chart(f"Level, in whole stretches of {POINTS} points", *layers)
