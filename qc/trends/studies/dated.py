"""A control chart's points by day, so that it can be shown for one period against its frozen limits."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from qc.trends.scorecards.periods import Period
from samplestats import Result
from samplestats.core.charts import Spec
from samplestats.core.columns import numbers
from samplestats.quality.process.counted import COUNT_CHARTS
from samplestats.quality.process.drawing import control_picture, cusum_picture
from samplestats.quality.process.findings import signals_sentence
from samplestats.quality.process.stretches import POINTS, with_stretches
from samplestats.quality.process.track import RULES

_DAY = "day"


def with_days(result: Result, data: pd.DataFrame, params: Mapping[str, Any], days: "pd.Series[Any]") -> Result:
    """`days` has each row's date. A subgroup takes that of its last reading."""
    points, used = result.tables["points"], ~np.isnan(numbers(data, params["column"]))
    if params["chart"] in COUNT_CHARTS and params["chart"] != "c":
        used &= ~np.isnan(numbers(data, params["size"]))
    found = days.ffill()[used]  # A date is often written only on its day's first row.
    if "subgroup" in points:
        found = found.groupby(data[params["subgroup"]][used], sort=False, observed=True).max()
    dated = points.assign(**{_DAY: found.dt.strftime("%Y-%m-%d").to_numpy(object, na_value=None)})
    return replace(
        result, tables={**result.tables, "points": dated}, labels={**result.labels, f"points.{_DAY}": str(days.name)}
    )


def days_in(data: pd.DataFrame, params: Mapping[str, Any]) -> "pd.Series[Any] | None":
    """A file's dates: its subgroups if they are dates, or else its first column of them."""
    dated = [name for name, column in data.items() if column.dtype.kind == "M" and column.notna().any()]
    return data[params["subgroup"] if params.get("subgroup") in dated else dated[0]] if dated else None


def dated_by(result: Result) -> str | None:
    """The name of the column that gave a chart's points their days."""
    return result.labels.get(f"points.{_DAY}")


def within(result: Result, period: Period, params: Mapping[str, Any]) -> Result:
    """A dated chart's points in the period, with their own numbers, limits and signals, and their stretches."""
    every = result.tables["points"].infer_objects()
    days = every[_DAY].fillna("")
    inside = ((days >= period.first.isoformat()) & (days < period.end.isoformat())).to_numpy()
    if not inside.any():
        return Result(summary=f"The chart has no point {period.words}.")
    points, patterns = every[inside], [name for name in ("run", *RULES) if name in every]
    tables = {"points": points}
    if "spread" in result.tables:
        spread = result.tables["spread"].infer_objects()
        tables["spread"] = spread[spread["point"].isin(points["point"])]
    counts = {f"n_{name}": int(points[name].sum()) for name in ("beyond", *patterns)}
    narrowed = replace(
        result,
        summary=signals_sentence(points, tables.get("spread"), patterns, params.get("run_length")),
        values={name: value for name, value in result.values.items() if name not in ("n", "n_dropped")} | counts,
        tables=tables,
        draw=lambda: _pictures(result, tables, ["beyond", *patterns], params),
    )
    # Stretches keep their places in the whole series. Cut anew, two periods' means would differ by single points.
    kept = np.repeat(inside[POINTS - 1 :: POINTS], POINTS)
    stretched = with_stretches(replace(narrowed, tables={"points": every[: len(kept)][kept]}), params["chart"])
    return replace(stretched, tables={**stretched.tables, **tables})


def _pictures(
    result: Result, tables: Mapping[str, pd.DataFrame], signals: list[str], params: Mapping[str, Any]
) -> dict[str, Spec]:
    points, labels = tables["points"], result.labels
    if "cusum_high" in points:
        return {"points": cusum_picture("Drift", points, params["threshold"], None)}
    axis, in_percent = labels["points.statistic"], "points.statistic" in result.percent
    drawn = {"points": control_picture("Level", points, signals, axis=axis, baseline=None, in_percent=in_percent)}
    if len(spread := tables.get("spread", points[:0])):
        drawn["spread"] = control_picture("Spread", spread, ["beyond"], axis=labels["spread.statistic"], baseline=None)
    return drawn
