"""Survival curves with their bands."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from samplestats.core.charts import PALETTE, Spec, category, chart, layer, number, share
from samplestats.models.lifetimes.curves import Curve

_MOST_STEPS, _MOST_BANDS = 1_000, 4


def curves_chart(curves: Sequence[Curve], names: Sequence[str], time: str, by: str | None) -> Spec:
    shown = sorted(sorted(range(len(curves)), key=lambda at: -len(curves[at].observed))[: len(PALETTE)])
    steps = pd.concat([_steps(curves[at], _MOST_STEPS // len(shown)).assign(group=names[at]) for at in shown])
    x, y = number("time", time), share("estimate", "Still without the event", scale={"domain": [0, 1]})
    legend = {"columns": 3, "labelLimit": 90, "symbolOpacity": 1, "symbolType": "stroke"}
    colour: Spec = {"color": category("group", by, [names[at] for at in shown], legend=legend)} if by else {}
    limits = [share("lower", "Lower limit"), share("upper", "Upper limit")]
    line = {"type": "line", "interpolate": "step-after", "strokeWidth": 2}
    layers = [layer(line, tips=[number("at_risk", "At risk"), *limits], x=x, y=y, **colour)]
    if len(shown) <= _MOST_BANDS:
        area = {"type": "area", "interpolate": "step-after", "opacity": 0.16}
        band = layer(area, x=x, y=y | {"field": "lower"}, y2=limits[1], **colour)
        del band["encoding"]["tooltip"]
        layers.insert(0, band)
    cut = f" ({len(shown)} largest groups)" if len(shown) < len(curves) else ""
    return chart(f"Survival{f' by {by}' if by else ''}{cut}", *layers, data=steps, height=320)


def _steps(curve: Curve, most: int) -> pd.DataFrame:
    """Of many steps, those evenly spaced in number and in time."""
    times = curve.steps
    if len(times) > most:
        times = np.append(times[:: 2 * len(times) // most], np.linspace(0, times[-1], most // 2))
    steps = pd.DataFrame(curve.at(np.unique(np.append(times, curve.observed[-1])))).drop(columns="se")
    return steps.fillna({"lower": steps["estimate"], "upper": steps["estimate"]})
