"""Charts of residuals, none of which grows with the number of rows."""

import numpy as np
import pandas as pd

from samplestats.core import charts
from samplestats.core.charts import Spec
from samplestats.models.residuals.checks import bands
from samplestats.models.residuals.record import Residuals

ROW_LEVEL = ("residuals", "normal_quantiles")
DOT = {"type": "point", "filled": True, "size": 30, "opacity": 0.7}
GUIDE = {"color": charts.MUTED, "strokeDash": [4, 3]}

_MOST_POINTS = 600
_EXTREMES = 20
_RESIDUAL = "Standardised residual"


def residual_charts(residuals: Residuals) -> dict[str, Spec]:
    """For a model with normal errors."""
    return {"residuals": against_fitted(residuals), "normal_quantiles": _normal_quantiles(residuals)}


def against_fitted(residuals: Residuals) -> Spec:
    values = residuals.standard
    at = np.union1d(residuals.sample(_MOST_POINTS - _EXTREMES), np.argsort(np.abs(values))[-_EXTREMES:])
    points = pd.DataFrame({"fitted": residuals.fitted[at], "residual": values[at], "row": residuals.rows[at] + 1})
    dots = charts.layer(
        DOT,
        data=points,
        x=charts.number("fitted", f"Fitted {residuals.outcome}", scale={"zero": False}),
        y=charts.number("residual", _RESIDUAL),
        tips=[charts.number("row", "Row", tip_format="d")],
    )
    zero = charts.layer(
        {"type": "rule", **GUIDE}, data=pd.DataFrame([{"zero": 0}]), y={"datum": 0, "type": "quantitative"}
    )
    shown = f" ({len(at)} of {len(values):,} rows)" if len(at) < len(values) else ""
    return charts.chart(f"Residuals should form an even band{shown}", zero, dots)


def _normal_quantiles(residuals: Residuals) -> Spec:
    from scipy.special import ndtr, ndtri

    ordered, n = np.sort(residuals.standard), len(residuals.standard)
    ranks = np.arange(n)
    if n > _MOST_POINTS // 2:  # Evenly spaced along the axis, which keeps every point of the tails.
        edge = ndtri(0.5 / n)
        ranks = np.unique((ndtr(np.linspace(edge, -edge, _MOST_POINTS // 2)) * n).astype(np.intp))
    points = pd.DataFrame({"normal": ndtri((ranks + 0.5) / n), "residual": ordered[ranks]})
    ends = points.iloc[[0, -1]].assign(residual=lambda rows: rows["normal"] * ordered.std())
    x, y = charts.number("normal", "Normal quantile"), charts.number("residual", _RESIDUAL)
    return charts.chart(
        "Residuals should follow the line",
        charts.layer({"type": "line", **GUIDE}, data=ends, x=x, y=y),
        charts.layer(DOT, data=points, x=x, y=y),
    )


def calibration(residuals: Residuals, *, shares: bool) -> Spec:
    """The mean outcome against the mean prediction, in up to ten groups of rows with like predictions."""
    rows = pd.DataFrame({"predicted": residuals.fitted, "observed": residuals.y})
    groups = rows.groupby(bands(residuals.fitted, min(max(len(rows) // 15, 3), 10)))
    points = groups.mean().assign(n=groups.size())
    top = points[["predicted", "observed"]].to_numpy().max()
    measure, what = (charts.share, "share") if shares else (charts.number, "mean")
    x, y = measure("predicted", f"Predicted {what}"), measure("observed", f"Observed {what}")
    return charts.chart(
        "Predictions should follow the line",
        charts.layer(
            {"type": "line", **GUIDE}, data=pd.DataFrame({"predicted": [0, top], "observed": [0, top]}), x=x, y=y
        ),
        charts.layer(DOT | {"size": 70, "opacity": 1}, data=points, x=x, y=y, tips=[charts.number("n", "Rows")]),
    )
