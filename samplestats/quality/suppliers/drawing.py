"""A scorecard's charts."""

from collections.abc import Mapping

import pandas as pd

from samplestats.core import charts
from samplestats.core.charts import Spec
from samplestats.quality.process.drawing import SIGNAL

MOST_BARS = 10


def pareto(counts: Mapping[str, int]) -> pd.DataFrame:
    """Defects by name, commonest first, with each one's share and the running share."""
    table = pd.DataFrame(sorted(counts.items(), key=lambda each: (-each[1], each[0])), columns=["defect", "count"])
    return table.assign(share=table["count"] / table["count"].sum(), running=lambda rows: rows["share"].cumsum())


def pareto_chart(table: pd.DataFrame) -> Spec:
    shown = table.head(MOST_BARS)
    y = charts.category("defect", "Defect", shown["defect"], axis={"labelOverlap": False})
    axis = {"format": ".0%", "title": "Share of the defects found"}
    color = charts.category("series", "Shown as", legend={"title": None})
    bars = charts.layer(
        "bar",
        data=shown.assign(series="This defect"),
        x=charts.share("share", "Share", axis=axis, scale={"domain": [0, 1]}),
        y=y,
        color=color,
        tips=[charts.number("count", "Found")],
    )
    line = charts.layer(
        {"type": "line", "point": True},
        data=shown.assign(series="Running total"),
        x=charts.share("running", "Running share", axis=axis),
        y=y,
        color=color,
    )
    return charts.chart("The commonest defects", bars, line, height=max(34 * len(shown), 90))


def monthly_chart(months: pd.DataFrame) -> Spec:
    """From columns `month`, `rate`, `lower`, `upper`, `lots` and `rejected`."""
    scale = {"domain": ["Estimate", "95% limits, if steady"], "range": [charts.ACCENT, charts.MUTED]}
    color = charts.category("series", "Shown as", scale=scale, legend={"title": None})
    x, axis = charts.category("month", "Month"), {"format": ".2~%", "title": "Items defective"}
    limits = charts.layer(
        {"type": "rule", "strokeWidth": 3, "opacity": 0.5},
        data=months.assign(series="95% limits, if steady"),
        x=x,
        y=charts.share("lower", "Lower limit", axis=axis, tip_format=".2%"),
        y2=charts.share("upper", "Upper limit", tip_format=".2%"),
        color=color,
    )
    line = charts.layer(
        {"type": "line", "point": True},
        data=months.assign(series="Estimate"),
        x=x,
        y=charts.share("rate", "Items defective", axis=axis, tip_format=".2%"),
        color=color,
        tips=[charts.number("lots", "Lots"), charts.number("rejected", "Rejected")],
    )
    return charts.chart("Defect rate by month", limits, line, height=220)


def drift_chart(title: str, lots: pd.DataFrame) -> Spec:
    """From columns `lot`, `day` and `drift`, the sum as a share of its threshold."""
    lots = lots.assign(order=range(1, len(lots) + 1), kind="Evidence")
    x = charts.number("order", "Latest lots, in order", axis={"format": "d", "tickMinStep": 1}, scale={"nice": False})
    y = charts.share("drift", "Way to a signal", scale={"domain": [0, 1.05], "nice": False}, tip_format=".0%")
    scale = {"domain": ["Evidence", "Signal"], "range": [charts.ACCENT, charts.BAD]}
    color = charts.category("kind", "Shown as", scale=scale, legend={"title": None})
    tips = [charts.category("lot", "Lot"), charts.category("day", "Decided")]
    layers = [charts.layer({"type": "line", "point": True}, data=lots, x=x, y=y, color=color, tips=tips)]
    if len(signals := lots[lots["drift"] >= 1]):
        layers.append(charts.layer(SIGNAL, data=signals.assign(kind="Signal"), x=x, y=y, color=color, tips=tips))
    return charts.chart(title, *layers, height=220)
