"""A trend as lines with their bands, broken where the question changed, with its annotations."""

from collections.abc import Mapping, Sequence

import pandas as pd

from samplestats.core import charts
from surveys.trends.figures.computing import Row
from surveys.trends.models import Annotation
from surveys.trends.services import Trend
from surveys.trends.wording import Words
from surveys.waves.periods import period_of

_LEGEND = {"title": None, "symbolType": "stroke", "symbolOpacity": 1, "symbolStrokeWidth": 3, "symbolSize": 500}
_DASHES = [[1, 0], [7, 3], [2, 3], [10, 3, 2, 3], [4, 4]]
_PADDING = 0.3


def answer_chart(trend: Trend, level: str | None, annotations: Sequence[Annotation]) -> charts.Spec:
    """A small one, of a single answer."""
    label = Words(trend).level(level)
    rows = {(row["wave"], level): row for row in trend.estimates if row.get("level") == level}
    title = f"{label if level is None else f'“{label}”'} by wave, with 95% intervals"
    return trend_chart(trend, title, rows, {level: label}, annotations, height=190)


def trend_chart(
    trend: Trend,
    title: str,
    rows: Mapping[tuple[int, str | None], Row],
    series: Mapping[str | None, str],
    annotations: Sequence[Annotation],
    *,
    height: int = 340,
) -> charts.Spec:
    """`rows` are by wave and by the code of one of the `series`."""
    shares, split = Words(trend).shares, trend.query.by
    blank = dict.fromkeys(("estimate", "lower", "upper", "n"))
    broken = [each.after for each in trend.breaks if not each.declared]
    # A wave without answers has a row of blanks, which leaves a gap in the line.
    points = [
        {"wave": wave.name, "series": label, "stretch": sum(start <= at for start in broken)}
        | {key: rows.get((at, code), blank)[key] for key in blank}
        for at, wave in enumerate(trend.waves)
        for code, label in series.items()
    ]
    amount, names = charts.share if shares else charts.number, [wave.name for wave in trend.waves]
    x = charts.category("wave", "Wave", names, scale={"type": "point", "padding": _PADDING, "domain": names})
    x["axis"] = {"labelLimit": {"expr": f"max(110, 0.7 * width / {len(names)})"}}
    measure = "Mean" if not shares else "Share of those who answered" if height > 250 else "Share"
    y = amount("estimate", measure, scale={"zero": shares and not split and len(series) > 1})
    scale, legend = {"domain": list(series.values())}, _LEGEND if len(series) > 1 else None
    colour = charts.category("series", split.name if split else "Answer", scale=scale, legend=legend)
    limits = [amount("lower", "Lower limit (95%)"), amount("upper", "Upper limit (95%)")]
    band: charts.Spec = {"x": x, "y": y | {"field": "lower"}, "y2": limits[1], "color": colour}
    lines: charts.Spec = {"x": x, "y": y, "color": colour}
    stretch, gaps = {"field": "stretch", "type": "nominal"}, {"invalid": "break-paths-show-domains"}
    dashes = colour | {"scale": scale | {"range": _DASHES}}
    layers = [
        charts.layer({"type": "area", "opacity": 0.13 if len(series) <= 3 else 0.07, **gaps}, detail=stretch, **band),
        charts.layer({"type": "rule", "opacity": 0.4, "strokeWidth": 1.5}, **band),
        charts.layer({"type": "line", "strokeWidth": 2.2, **gaps}, strokeDash=dashes, detail=stretch, **lines),
    ]
    for layer in layers:
        del layer["encoding"]["tooltip"]
    tips = [*limits, charts.number("n", "n", tip_format=",d")]
    layers.append(charts.layer({"type": "circle", "size": 55, "opacity": 1}, tips=tips, **lines))
    layers += _events(trend, annotations, x)
    return charts.chart(title, *layers, data=pd.DataFrame(points, dtype=object), height=height)


def _events(trend: Trend, annotations: Sequence[Annotation], x: charts.Spec) -> list[charts.Spec]:
    """Breaks and annotations, each as a line just before the first wave that it can have touched."""
    events: dict[int, list[tuple[str, str]]] = {}
    for each in trend.breaks:
        if not each.declared:
            events.setdefault(each.after, []).append(("Break", f"The {each.what} changed"))
    periods = [(at, period) for at, wave in enumerate(trend.waves) if (period := period_of(wave))]
    for note in annotations:
        at = next((at for at, (_, end) in periods if note.date <= end), None)
        if at is not None and note.date >= periods[0][1][0]:
            events.setdefault(at, []).append((note.text, f"{note.date:%d %b %Y}: {note.text}"))
    rows = [
        {"wave": trend.waves[at].name, "label": label, "event": event, "line": line}
        for line, (at, (label, event)) in enumerate((at, one) for at in sorted(events) for one in events[at])
    ]
    if not rows:
        return []
    # Half a step back, but no further than the edge of the chart.
    step = f"width / {max(len(trend.waves) - 1 + 2 * _PADDING, 1)}"
    back = {"expr": f"-min({step} / 2, scale('x', datum.wave))"}
    late = "scale('x', datum.wave) > width / 2"
    text = {
        "type": "text",
        "xOffset": back,
        "y": {"expr": "8 + 15 * (datum.line % 3)"},
        "align": {"expr": f"{late} ? 'right' : 'left'"},
        "dx": {"expr": f"{late} ? -5 : 5"},
        "limit": {"expr": "width * 0.42"},
        "fontSize": 12,
    }
    rule = {"type": "rule", "color": charts.MUTED, "strokeDash": [3, 3], "strokeWidth": 1.5, "xOffset": back}
    data, tips = pd.DataFrame(rows), [charts.category("event", "Before or during it")]
    label = charts.layer(text, data=data, x=x, text={"field": "label"})
    del label["encoding"]["tooltip"]
    return [charts.layer(rule, data=data, tips=tips, x=x), label]
