"""The chances of each move, and the forecast."""

import numpy as np
import pandas as pd

from samplestats.core.charts import EVERY_COLUMN, PALETTE, Spec, category, chart, layer, number, share
from samplestats.core.columns import Floats

_MOST_STEPS, _MOST_LABELLED = 100, 7


def transitions_chart(names: list[str], counts: Floats, matrix: Floats) -> Spec:
    shown = np.sort(np.argsort(-counts.sum(axis=1), kind="stable")[: 2 * len(PALETTE)])
    cells = pd.DataFrame(
        [(names[a], names[b], matrix[a, b], counts[a, b]) for a in shown if counts[a].any() for b in shown],
        columns=["origin", "target", "chance", "count"],
    )
    x = category("target", "To", axis=EVERY_COLUMN, scale={"paddingInner": 0.04})
    y = category("origin", "From", scale={"paddingInner": 0.08})
    labelled, tips = len(shown) <= _MOST_LABELLED, [number("count", "Moves")]
    shade = share("chance", "Chance", scale={"domain": [0, 1], "range": [0.03, 0.4 if labelled else 1]}, legend=None)
    del shade["axis"]
    layers = [layer({"type": "rect", "cornerRadius": 3}, tips=tips, x=x, y=y, opacity=shade)]
    if labelled:
        text = number("chance", "Chance", format=".0%", tip_format=".1%")
        layers.append(layer({"type": "text", "fontWeight": 700, "fontSize": 13}, tips=tips, x=x, y=y, text=text))
    cut = f" ({len(shown)} commonest states)" if len(shown) < len(names) else ""
    return chart(f"Chance of each move{cut}", *layers, data=cells, height=len(shown) * (44 if labelled else 22))


def forecast_chart(names: list[str], ahead: dict[str, Floats]) -> Spec:
    shares = ahead["probability"]
    shown = np.sort(np.argsort(-shares.max(axis=0), kind="stable")[: len(PALETTE)])
    steps = np.unique(np.geomspace(1, len(shares), _MOST_STEPS).round().astype(int)) - 1
    lines = pd.DataFrame({name: values[np.ix_(steps, shown)].ravel() for name, values in ahead.items()})
    x, y = number("step", "Waves ahead", axis={"tickMinStep": 1, "format": "d"}), share("probability", "Share")
    colour = category("state", "State", legend={"symbolOpacity": 1})
    limits = [share("lower", "Lower limit"), share("upper", "Upper limit")]
    band = layer({"type": "area", "opacity": 0.16}, x=x, y=y | {"field": "lower"}, y2=limits[1], color=colour)
    del band["encoding"]["tooltip"]
    return chart(
        "Forecast" + (f" ({len(shown)} largest states)" if len(shown) < len(names) else ""),
        band,
        layer({"type": "line", "point": len(steps) <= 20}, tips=limits, x=x, y=y, color=colour),
        data=lines.assign(step=steps.repeat(len(shown)), state=[names[at] for at in shown] * len(steps)),
    )
