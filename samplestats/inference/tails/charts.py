"""The return-level plot, and the pictures that check a trend or a threshold."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from samplestats.core.charts import ACCENT, PALETTE, Spec, chart, layer, number
from samplestats.core.columns import Floats
from samplestats.distributions.family import Family
from samplestats.inference.description.marks import UNPADDED, by_part, few
from samplestats.inference.fitting.empirical import plotting_points
from samplestats.inference.fitting.sample import Sample
from samplestats.inference.tails.likelihood import Tail
from samplestats.inference.tails.record import Record, Trend

Levels = Callable[[Floats], Floats]
"""Gives the estimates, lower limits and upper limits for some periods as rows, in the terms of `Record.values`."""

_DOTS = {"type": "point", "filled": True, "size": 30, "opacity": 0.85}
_POINTS = 14
"""Each costs a search for its limits, and a smooth line joins them."""


def names(record: Record) -> list[str]:
    """The charts that a record gets, all of which show single values."""
    with_excess = record.threshold is not None and len(record.values) >= 10
    return ["return_plot", *(["trend"] if record.trend else []), *(["mean_excess"] if with_excess else [])]


def draw(tail: Tail, member: Family, levels: Levels, longest: float, interval: str) -> dict[str, Spec]:
    record = tail.record
    drawn = {"return_plot": _return_plot(record, member, levels, longest, interval)}
    if record.trend:
        drawn["trend"] = _trend_chart(record, record.trend, member)
    if "mean_excess" in names(record):
        drawn["mean_excess"] = _mean_excess_chart(record, member)
    return drawn


def levels_table(record: Record, periods: Floats, rows: Floats) -> pd.DataFrame:
    """In the data's own terms, where the limits of minima change places."""
    estimate, *limits = record.in_data_units(rows)
    lower, upper = limits[:: record.sign]
    return pd.DataFrame({"period": periods, "estimate": estimate, "lower": lower, "upper": upper})


def _return_plot(record: Record, member: Family, levels: Levels, longest: float, interval: str) -> Spec:
    _, observed, shares = plotting_points(Sample.tallied(record.detrended(member)))
    seen = 1 / ((1 - shares) * record.rate)
    periods = 1 + np.geomspace(seen[0] * record.rate - 1, max(longest, seen[-1]) * record.rate - 1, _POINTS)
    periods = periods / record.rate
    rows = levels(periods)
    # A limit far beyond the curve would squeeze the data into a line.
    low, high = min(rows[0, 0], observed[0]), max(rows[0, -1], observed[-1])
    ends = np.array([np.nanmin([low, rows[1, 0]]), np.nanmin([np.nanmax([high, rows[2, -1]]), 2.5 * high - 1.5 * low])])
    curve = levels_table(record, periods, rows)
    banded = curve["lower"].notna().all()
    looks = {"Fitted level": ACCENT, **({interval: "#9db5f0"} if banded else {}), "Observed": PALETTE[1]}
    ticks = [tick for power in range(-3, 8) for tick in (10.0**power, 3 * 10.0**power)]
    axis = {"values": [tick for tick in ticks if periods[0] / 1.1 <= tick <= periods[-1]], "format": ",.10~g"}
    x = number("period", "Return period (years)", scale={"type": "log", "nice": False, "padding": 6}, axis=axis)
    scale = {"domain": sorted(record.in_data_units(ends).tolist()), "zero": False, "padding": 6}
    y, colour = number("estimate", record.name, scale=scale), by_part(looks)
    dots = pd.DataFrame({"period": seen, "estimate": record.in_data_units(observed), "part": "Observed"})
    band = layer(
        {"type": "area", "opacity": 0.35, "clip": True, "interpolate": "monotone"},
        data=curve.assign(part=interval),
        x=x,
        y=number("lower", record.name, scale=scale),
        y2=number("upper", "Up to"),
        color=colour,
    )
    return chart(
        "Return levels" + (f" at {record.trend.name} {record.trend.at:g}" if record.trend else ""),
        *([band] if banded else []),
        layer(
            {"type": "line", "interpolate": "monotone"}, data=curve.assign(part="Fitted level"), x=x, y=y, color=colour
        ),
        layer(_DOTS, data=dots, x=x, y=y, color=colour),
        height=320,
    )


def _trend_chart(record: Record, trend: Trend, member: Family) -> Spec:
    ends = np.array([min(trend.times.min(), trend.at), max(trend.times.max(), trend.at)])
    median = member.quantile(0.5) + member.values()["slope"] * (ends - trend.at) / trend.span
    line = pd.DataFrame({"time": ends, "value": record.in_data_units(median), "part": "Fitted median"})
    dots = pd.DataFrame({"time": trend.times, "value": record.in_data_units(record.values), "part": "Observed"})
    x = number("time", trend.name, scale=UNPADDED | {"padding": 8}, axis={"format": ".10~g"}, tip_format=".10~g")
    y = number("value", record.name, scale={"zero": False})
    return _fitted_and_observed(f"The {record.noun} over time", line, dots, x, y)


def _mean_excess_chart(record: Record, member: Family) -> Spec:
    """Above a threshold that is high enough, the mean excess is a straight line in the threshold."""
    ordered = np.sort(record.values)
    starts = np.unique(np.append(0, ordered[:-4]))
    firsts = np.searchsorted(ordered, starts := starts[starts < ordered[-1]], side="right")
    means = np.cumsum(ordered[::-1])[::-1][firsts] / (len(ordered) - firsts) - starts
    dots = pd.DataFrame({"level": record.in_data_units(starts), "excess": means, "part": "Observed"})
    scale, shape = member.values().values()
    ends = starts[[0, -1]]
    fitted = (scale + shape * ends) / (1 - shape) if shape < 1 else np.nan
    line = pd.DataFrame({"level": record.in_data_units(ends), "excess": fitted, "part": "Fitted"}).dropna()
    x = number("level", f"Threshold for {record.name}", scale=UNPADDED | {"padding": 8})
    return _fitted_and_observed("Mean excess: it should follow a line", line, dots, x, number("excess", "Mean excess"))


def _fitted_and_observed(title: str, line: pd.DataFrame, dots: pd.DataFrame, x: Spec, y: Spec) -> Spec:
    colour = by_part(dict.fromkeys(line["part"], ACCENT) | {"Observed": PALETTE[1]})
    return chart(
        title, layer(_DOTS, data=few(dots), x=x, y=y, color=colour), layer("line", data=line, x=x, y=y, color=colour)
    )
