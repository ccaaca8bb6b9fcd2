"""Building blocks for Vega-Lite charts, so that every chart has titled axes, a tooltip and the same look.

Give a chart's data fixed field names and put users' words in titles and cells: Vega-Lite reads dots and brackets
in a field name as a path. A page builds a chart's table view from its tooltips.
"""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from samplestats.core.plain import plain, records

Spec = dict[str, Any]

# Mid-tones, which stand out on light and on dark pages.
ACCENT, GOOD, BAD, MUTED = "#4270e0", "#1a936f", "#d9484f", "#8590a2"
PALETTE = [ACCENT, "#d9822b", GOOD, "#b05fc9", BAD, "#1f9bb8", "#9c8a1e", "#d6619f", MUTED, "#96674a"]

# A long name beside a row takes two lines where the rows have room. What is still too long loses its middle, since
# names that begin alike differ at the end.
_LETTERS = 20
_BREAK = f"lastindexof(slice(datum.label, 0, {_LETTERS + 1}), ' ')"
_WRAPS = f"length(datum.label) > {_LETTERS} && {_BREAK} > 0 && height / length(domain('y')) >= 26"
_ROW_LABELS = {
    "labelExpr": f"{_WRAPS} ? [slice(datum.label, 0, {_BREAK}), "
    f"truncate(slice(datum.label, {_BREAK} + 1), {_LETTERS}, 'left')] : truncate(datum.label, {_LETTERS}, 'center')",
    "labelOffset": {"condition": {"test": _WRAPS, "value": -6}, "value": 0},
    "labelLineHeight": 12,
    "labelSeparation": 0,
}
_COLUMN_WIDTH = "width / length(domain('x')) - 6"
# For the x axis of a grid, where a column without its name could not be read.
EVERY_COLUMN = {"labelLimit": {"expr": f"max({_COLUMN_WIDTH}, 16)"}, "labelOverlap": False}


def number(field: str, title: str, **options: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, **options}


def share(field: str, title: str, **options: Any) -> Spec:
    """A fraction, shown in percent."""
    return number(field, title, **{"axis": {"format": ".2~%"}, "tip_format": ".1%", **options})


def category(field: str, title: str, order: Iterable[Any] | None = None, **options: Any) -> Spec:
    """Levels in the given order, or as they come in the data."""
    sort = None if order is None else [plain(level) for level in order]
    return {"field": field, "type": "nominal", "title": title, "sort": sort, **options}


def layer(mark: str | Spec, *, data: pd.DataFrame | None = None, tips: Iterable[Spec] = (), **channels: Spec) -> Spec:
    """One mark with its encoding. The tooltip lists every titled channel, then `tips`."""
    tooltip = {
        channel["field"]: {key: channel[key] for key in ("field", "type", "title")}
        | ({"format": channel.get("tip_format", ",.5~r")} if channel["type"] == "quantitative" else {})
        for channel in (*channels.values(), *tips)
        if channel.get("title") and "field" in channel
    }
    encoding: Spec = {
        # The far end of a band shares its axis with the near end, and takes nothing but a field.
        name: {"field": channel["field"]}
        if name in ("x2", "y2") and "field" in channel
        else {key: value for key, value in channel.items() if key != "tip_format"}
        for name, channel in channels.items()
    }
    spec: Spec = {
        "mark": mark,
        "encoding": encoding | ({"tooltip": list(tooltip.values())} if tooltip else {}),
    }
    return spec if data is None else spec | {"data": {"values": records(data)}}


def chart(title: str, *layers: Spec, data: pd.DataFrame | None = None, height: int = 280, **options: Any) -> Spec:
    """Layers on shared axes. `data` serves the layers that have none of their own."""
    spec: Spec = {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "title": title,
        "width": 640,
        "height": height,
        "layer": list(layers),
        "config": {
            "font": "system-ui, sans-serif",
            "view": {"stroke": None},
            "mark": {"color": ACCENT},
            "rule": {"color": ACCENT},
            "range": {"category": PALETTE},
            "title": {"anchor": "start", "fontSize": 14, "offset": 12},
            "axis": {
                "labelFontSize": 12,
                "titleFontSize": 12,
                "titleFontWeight": 500,
                "titlePadding": 10,
                "gridColor": MUTED,
                "gridOpacity": 0.18,
                "domainColor": MUTED,
                "tickColor": MUTED,
                "labelOverlap": True,
                "labelSeparation": 6,
            },
            "axisQuantitative": {"tickCount": 6},
            "axisYDiscrete": _ROW_LABELS,
            "axisXDiscrete": {"labelLimit": {"expr": f"max({_COLUMN_WIDTH}, 70)"}},
            "axisX": {"grid": False, "labelAngle": 0, "titleLimit": {"expr": "width + 30"}},
            "axisY": {"titleLimit": {"expr": "height + 40"}},
            "legend": {
                "orient": "top",
                "columns": 3,
                "labelLimit": 190,
                "labelFontSize": 12,
                "titleFontSize": 12,
                "titleFontWeight": 500,
            },
        },
        **options,
    }
    return spec if data is None else spec | {"data": {"values": records(data)}}
