"""Marks, legends and thinning that the charts of several methods share."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from samplestats.core.arrays import evenly
from samplestats.core.charts import ACCENT, PALETTE, Spec, category, layer, number

UNPADDED = {"zero": False, "nice": False}
_MOST_DOTS = 400


def marker_lines(places: Sequence[tuple[str, float]], *, title: str) -> Spec:
    """Named upright lines, told apart by colour and by dash."""
    names = list(dict.fromkeys(name for name, _ in places))
    return layer(
        {"type": "rule", "strokeWidth": 2},
        data=pd.DataFrame(places, columns=["line", "at"]),
        x=number("at", title),
        color=category("line", "", scale={"domain": names, "range": PALETTE[1:]}),
        strokeDash=category("line", "", scale={"domain": names}),
        tips=[category("line", "Line")],
    )


def by_part(looks: dict[str, str]) -> Spec:
    legend = {"symbolOpacity": 0.8}
    return category("part", "", scale={"domain": list(looks), "range": list(looks.values())}, legend=legend)


def box_layers(y: Spec, x: Spec, tips: Sequence[Spec] = ()) -> list[Spec]:
    """A box from the field `q1` to `q3` with a tick at `median`, on a whisker from `x` to the field `high`."""
    marks: list[tuple[Spec, str, dict[str, Any]]] = [
        ({"type": "rule"}, x["field"], {"x2": number("high", "Up to")}),
        (
            {"type": "bar", "size": 22, "fillOpacity": 0.45, "stroke": ACCENT},
            "q1",
            {"x2": number("q3", "Upper quartile")},
        ),
        ({"type": "tick", "size": 22, "thickness": 3, "opacity": 1}, "median", {}),
    ]
    return [layer(mark, y=y, x=x | {"field": start}, tips=tips, **end) for mark, start, end in marks]


def few(dots: pd.DataFrame) -> pd.DataFrame:
    return dots.iloc[evenly(len(dots), _MOST_DOTS)]
