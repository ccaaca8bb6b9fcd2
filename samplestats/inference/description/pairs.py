"""The picture that suits two columns, by what each of them holds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.charts import ACCENT, Spec, category, layer, number, share
from samplestats.core.columns import Floats
from samplestats.preparing.bins import binned, positions, scale_of

_MOST_POINTS, _MOST_GROUPS, _MOST_COLOURS, _GRID, _STRETCHES = 2_000, 20, 10, 40, 120
# Ticks at midnight may be thinned out, so those between them name the day too.
_TIME_AXIS = {
    "tickCount": 6,
    "format": {"minutes": "%H:%M", "hours": "%-d %b %H:%M", "date": "%-d %b", "week": "%-d %b"}
    | dict.fromkeys(("month", "quarter"), "%b %Y"),
}


@dataclass(frozen=True)
class Plot:
    shows: str
    table: pd.DataFrame
    layers: Callable[[], list[Spec]]
    labels: dict[str, str]
    height: int = 320
    row_level: bool = True


def plot_of(x: "pd.Series[Any]", y: "pd.Series[Any]", weight: Floats) -> Plot:
    """Of columns without blanks. A time comes before a category, and that before a number."""
    if scale_of(y) == "category":
        return _shares(x, y, weight)
    if scale_of(x) == "category":
        return _boxes(x, y, weight)
    if len(x) <= _MOST_POINTS and np.ptp(weight) == 0:
        return _points(x, y)
    return (_over_time if scale_of(x) != scale_of(y) else _grid)(x, y, weight)


def _axis(field: str, column: "pd.Series[Any]") -> Spec:
    if scale_of(column) == "time":
        return {"field": field, "type": "temporal", "title": str(column.name), "axis": _TIME_AXIS}
    return number(field, str(column.name), scale={"zero": False})


def _shown(values: Floats, column: "pd.Series[Any]") -> Any:
    # With the time of day, or a browser would take a bare date for midnight in UTC and show the day before.
    return np.datetime_as_string(values.astype("datetime64[ms]"), "s") if scale_of(column) == "time" else values


def _points(x: "pd.Series[Any]", y: "pd.Series[Any]") -> Plot:
    table = pd.DataFrame({"x": _shown(positions(x), x), "y": _shown(positions(y), y)})
    mark = {"type": "circle", "size": 36, "opacity": 0.55}
    labels = {"x": str(x.name), "y": str(y.name)}
    return Plot("each point is a row", table, lambda: [layer(mark, x=_axis("x", x), y=_axis("y", y))], labels)


def _cells(x: "pd.Series[Any]", y: "pd.Series[Any]", weight: Floats, across: int, up: int) -> pd.DataFrame:
    """The rows and the weight in each pair of classes that has any."""
    classes = {"x": binned(x, across), "y": binned(y, up)}
    found = pd.Series(weight).groupby([each.codes for each in classes.values()]).agg(["size", "sum"])
    table = {}
    for level, ((name, each), column) in enumerate(zip(classes.items(), (x, y), strict=True)):
        at = found.index.get_level_values(level).to_numpy()
        if each.names:
            table[name] = pd.Categorical.from_codes(at, pd.Index(each.names))
        else:
            table[name], table[f"{name}_to"] = _shown(each.edges[at], column), _shown(each.edges[at + 1], column)
    return pd.DataFrame(table | {"n": found["size"].to_numpy(), "share": found["sum"].to_numpy() / weight.sum()})


def _grid(x: "pd.Series[Any]", y: "pd.Series[Any]", weight: Floats) -> Plot:
    shade = share("share", "Share of all", scale={"type": "sqrt", "range": [0.15, 1]}, tip_format=".2%")
    shade["legend"] = shade.pop("axis")
    box: dict[str, Any] = {"x": _axis("x", x), "x2": _axis("x_to", x), "y": _axis("y", y), "y2": _axis("y_to", y)}
    box["x2"]["title"] = box["y2"]["title"] = "Up to"
    return Plot(
        "stronger cells hold more of them",
        _cells(x, y, weight, _GRID, _GRID),
        lambda: [layer({"type": "rect", "color": ACCENT}, **box, opacity=shade, tips=[number("n", "Rows")])],
        {"x": f"{x.name} from", "x_to": "to", "y": f"{y.name} from", "y_to": "to"},
    )


def _shares(x: "pd.Series[Any]", y: "pd.Series[Any]", weight: Floats) -> Plot:
    table = _cells(x, y, weight, _MOST_GROUPS, _MOST_COLOURS)
    table["share"] /= table.groupby("x")["share"].transform("sum")
    table["end"] = table.groupby("x")["share"].cumsum()
    drawn = table.assign(start=table["end"] - table["share"])
    colours = category("y", str(y.name), table["y"].cat.categories)
    scale = share("start", "", axis={"format": ".0%", "title": "Share"}, scale={"domain": [0, 1]})
    bars: dict[str, Any]
    if timed := scale_of(x) == "time":
        bars = {"x": _axis("x", x), "x2": _axis("x_to", x) | {"title": "Up to"}, "y": scale, "y2": {"field": "end"}}
    else:
        bars = {"y": category("x", str(x.name), table["x"].cat.categories), "x": scale, "x2": {"field": "end"}}
    tips = [share("share", "Share"), number("n", "Rows")]
    return Plot(
        f"each bar splits its rows by {y.name}",
        table.drop(columns="end"),
        lambda: [layer("rect" if timed else "bar", data=drawn, **bars, color=colours, tips=tips)],
        {"x": str(x.name), "x_to": "to", "y": str(y.name)},
        height=320 if timed else 40 + 30 * table["x"].nunique(),
        # The rarest of many categories may be single people's own words.
        row_level=bool(table["n"].min() < 5),
    )


def _boxes(x: "pd.Series[Any]", y: "pd.Series[Any]", weight: Floats) -> Plot:
    groups, values, rows = binned(x, _MOST_GROUPS), positions(y), []
    names = {"min": "Minimum", "q1": "Lower quartile", "median": "Median", "q3": "Upper quartile", "max": "Maximum"}
    for at, name in enumerate(groups.names):
        own = groups.codes == at
        five = np.quantile(values[own], np.linspace(0, 1, 5), weights=weight[own], method="inverted_cdf")
        rows.append({"x": name, "n": int(own.sum()), **dict(zip(names, five, strict=True))})

    def layers() -> list[Spec]:
        tips = [number("n", "Rows"), *(number(name, title) for name, title in names.items())]

        def part(mark: Spec, start: str, **end: Any) -> Spec:
            return layer(mark, y=category("x", str(x.name), groups.names), x=_axis(start, y), tips=tips, **end)

        return [
            part({"type": "rule"}, "min", x2={"field": "max"}),
            part({"type": "bar", "size": 18, "opacity": 0.45}, "q1", x2={"field": "q3"}),
            part({"type": "tick", "size": 22, "thickness": 3, "opacity": 1}, "median"),
        ]

    shows = "each box holds the middle half, and its line runs from the least to the most"
    return Plot(shows, pd.DataFrame(rows), layers, {"x": str(x.name), **names}, height=40 + 34 * groups.size)


def _over_time(x: "pd.Series[Any]", y: "pd.Series[Any]", weight: Floats) -> Plot:
    stretches, values = binned(x, _STRETCHES), positions(y)
    rows = pd.DataFrame({"y": values, "weight": weight, "sum": values * weight}).groupby(stretches.codes)
    found = rows.agg(n=("y", "size"), min=("y", "min"), max=("y", "max"), sum=("sum", "sum"), weight=("weight", "sum"))
    middles = (stretches.edges[:-1] + stretches.edges[1:])[found.index] / 2
    table = found.assign(x=_shown(middles, x), mean=found["sum"] / found["weight"])[["x", "n", "mean", "min", "max"]]
    tips = [number("n", "Rows"), number("min", "Minimum"), number("max", "Maximum")]
    # Unjoined, so that a stretch without rows stays a gap.
    return Plot(
        "each point is the mean of a stretch of time, and its line the range",
        table.reset_index(drop=True),
        lambda: [
            layer({"type": "rule", "opacity": 0.3}, x=_axis("x", x), y=_axis("min", y), y2={"field": "max"}),
            layer({"type": "circle", "size": 36, "opacity": 1}, x=_axis("x", x), y=_axis("mean", y), tips=tips),
        ],
        {"x": str(x.name)},
    )
