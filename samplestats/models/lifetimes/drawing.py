"""Survival curves with their bands."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from samplestats.core.charts import PALETTE, Spec, category, chart, layer, number, share
from samplestats.core.columns import Floats
from samplestats.models.lifetimes.curves import Curve

_MOST_STEPS, _MOST_BANDS = 1_000, 4


def curves_chart(
    curves: Sequence[Curve], names: Sequence[str], time: str, by: str | None, at: Sequence[float] = ()
) -> Spec:
    """Step by step, or read off only `at` some times."""
    shown = sorted(sorted(range(len(curves)), key=lambda each: -len(curves[each].observed))[: len(PALETTE)])
    most, joined = _MOST_STEPS // len(shown), "linear" if at else "step-after"
    steps = pd.concat(
        _read(curves[each], np.unique(at) if at else _steps(curves[each], most)).assign(group=names[each])
        for each in shown
    )
    x, y = number("time", time), share("estimate", "Still without the event", scale={"domain": [0, 1]})
    legend = {"symbolOpacity": 1, "symbolType": "stroke"}
    colour: Spec = {"color": category("group", by, [names[each] for each in shown], legend=legend)} if by else {}
    limits = [share("lower", "Lower limit"), share("upper", "Upper limit")]
    line = {"type": "line", "interpolate": joined, "strokeWidth": 2, "point": bool(at)}
    layers = [layer(line, tips=[number("at_risk", "At risk"), *limits], x=x, y=y, **colour)]
    if len(shown) <= _MOST_BANDS:
        area = {"type": "area", "interpolate": joined, "opacity": 0.16}
        band = layer(area, x=x, y=y | {"field": "lower"}, y2=limits[1], **colour)
        del band["encoding"]["tooltip"]
        layers.insert(0, band)
    cut = f" ({len(shown)} largest groups)" if len(shown) < len(curves) else ""
    return chart(
        f"Survival{f' by {by}' if by else ''}{', at round times' if at else ''}{cut}", *layers, data=steps, height=320
    )


def _steps(curve: Curve, most: int) -> Floats:
    """Of many steps, those evenly spaced in number and in time."""
    times = curve.steps
    if len(times) > most:
        times = np.append(times[:: 2 * len(times) // most], np.linspace(0, times[-1], most // 2))
    return np.unique(np.append(times, curve.observed[-1]))


def _read(curve: Curve, times: Floats) -> pd.DataFrame:
    steps = pd.DataFrame(curve.at(times)).drop(columns="se").dropna(subset="estimate")
    return steps.fillna({"lower": steps["estimate"], "upper": steps["estimate"]})
