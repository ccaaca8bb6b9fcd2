"""Control charts as pictures."""

import pandas as pd

from samplestats.core import charts
from samplestats.core.charts import Spec

MOST_POINTS = 500
SIGNAL = {"type": "point", "shape": "diamond", "filled": True, "size": 130, "opacity": 1}
_NAMES = ["Point", "Signal", "Limit", "Centre"]


def control_picture(
    title: str, points: pd.DataFrame, signals: list[str], *, axis: str, baseline: int | None, in_percent: bool = False
) -> Spec:
    """The latest points between their limits. `signals` names the columns that flag a point."""
    shown = points.tail(MOST_POINTS)
    fields = {"statistic": "Point", "lower": "Limit", "upper": "Limit", "center": "Centre"}
    lines = shown.melt("point", list(fields), var_name="series", value_name="value")
    flagged = shown.loc[shown[signals].any(axis=1), ["point", "statistic"]].rename(columns={"statistic": "value"})
    options = {"scale": {"zero": False}}
    y = (
        charts.share("value", axis, **options)
        if in_percent
        else charts.number("value", axis, tip_format=",.7~r", **options)
    )
    return _picture(title, lines.assign(kind=lines["series"].map(fields)), flagged, y, len(points), baseline)


def cusum_picture(title: str, points: pd.DataFrame, threshold: float, baseline: int | None) -> Spec:
    """The upward sum above zero and the downward sum below it."""
    shown = points.tail(MOST_POINTS)
    shown = shown.assign(cusum_low=-shown["cusum_low"], lower=-threshold, upper=threshold, center=0.0)
    fields = {"cusum_high": "Point", "cusum_low": "Point", "lower": "Limit", "upper": "Limit", "center": "Centre"}
    lines = shown.melt("point", list(fields), var_name="series", value_name="value")
    lines = lines.assign(kind=lines["series"].map(fields))
    y = charts.number("value", "Drift up or down, in standard errors")
    return _picture(title, lines, lines[lines["value"].abs() > threshold], y, len(points), baseline)


def _picture(title: str, lines: pd.DataFrame, flagged: pd.DataFrame, y: Spec, total: int, baseline: int | None) -> Spec:
    x = charts.number(
        "point", "Point", scale={"zero": False, "nice": False, "padding": 8}, axis={"format": ",d", "tickMinStep": 1}
    )
    scale = {"domain": _NAMES, "range": [charts.ACCENT, charts.BAD, charts.PALETTE[1], charts.MUTED]}
    color = charts.category("kind", "Line", scale=scale, legend={"title": None})
    series = {"field": "series", "type": "nominal"}
    guides, path = lines[lines["kind"] != "Point"], lines[lines["kind"] == "Point"]
    guide = {"type": "line", "interpolate": "step", "strokeDash": [5, 3], "strokeWidth": 1.5}
    layers = [
        charts.layer(guide, data=guides, detail=series, x=x, y=y, color=color),
        charts.layer(
            {"type": "line", "point": total <= 120, "strokeWidth": 1.5}, data=path, detail=series, x=x, y=y, color=color
        ),
    ]
    if len(flagged):
        layers.append(charts.layer(SIGNAL, data=flagged.assign(kind="Signal"), x=x, y=y, color=color))
    if baseline and total - MOST_POINTS < baseline < total:
        end, at = pd.DataFrame({"point": [baseline + 0.5]}), {"field": "point", "type": "quantitative"}
        label = {"type": "text", "text": "Baseline ends", "align": "right", "dx": -4, "y": 6, "color": charts.MUTED}
        layers += [charts.layer(mark, data=end, x=at) for mark in ({"type": "rule", "color": charts.MUTED}, label)]
    return charts.chart(title if total <= MOST_POINTS else f"{title} (last {MOST_POINTS})", *layers)
