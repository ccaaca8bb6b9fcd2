"""A lot's path between the accept and reject lines."""

from collections.abc import Sequence
from itertools import accumulate

import pandas as pd

from samplestats.core import charts
from samplestats.core.charts import Spec
from samplestats.quality.limits import Limits

ACCEPT, REJECT, LOT = "Accept", "Reject", "This lot"
_MOST_CORNERS = 600


def path_chart(limits: Limits, counts: Sequence[int] = (), *, title: str = "When to accept and when to reject") -> Spec:
    """The plan's lines and, if `counts` gives each inspected item's defects, the lot's way between them."""
    stepwise = len(limits.rows) == limits.longest_run > 1
    edges = {
        ACCEPT: [(row.n, row.accept) for row in limits.rows if row.accept is not None],
        REJECT: [(row.n, row.reject) for row in limits.rows if row.reject is not None],
    }
    lines = pd.concat(
        _frame(name, _corners(points) if stepwise else _thinned(points)) for name, points in edges.items()
    )
    path = _frame(LOT, _corners(list(enumerate(accumulate(counts, initial=0)))))
    top = int(max(lines["count"].max(), path["count"].max())) + 1
    x = charts.number(
        "n", "Items inspected", scale={"domain": [0, limits.longest_run]}, axis=_whole(limits.longest_run)
    )
    y = charts.number(
        "count", "Defects found so far", scale={"domain": [-0.04 * top, top], "nice": False}, axis=_whole(top)
    )
    color = line_colors(with_lot=bool(counts))
    if stepwise:
        zones = lines.assign(edge=[-0.04 * top if name == ACCEPT else top for name in lines["line"]])
        shading = {"type": "area", "interpolate": "step-after", "opacity": 0.12, "aria": False}
        zone = charts.layer(shading, data=zones, x=x, y=y | {"stack": None}, y2={"field": "edge"}, color=color)
        del zone["encoding"]["tooltip"]  # The lines carry it, and a page would list these rows twice.
        layers = [zone, charts.layer({"type": "line", "interpolate": "step-after"}, data=lines, x=x, y=y, color=color)]
    else:
        shape = color | {"scale": color["scale"] | {"range": ["triangle-down", "triangle-up", "circle"]}}
        mark = {"type": "point", "filled": True, "size": 130, "opacity": 1}
        layers = [charts.layer(mark, data=lines, x=x, y=y, color=color, shape=shape)]
    if counts:
        line = {"type": "line", "interpolate": "step-after", "strokeWidth": 3}
        now = {"type": "circle", "size": 110, "opacity": 1}
        layers += [
            charts.layer(mark, data=data, x=x, y=y, color=color) for mark, data in ((line, path), (now, path[-1:]))
        ]
    return charts.chart(title, *layers)


def line_colors(*, with_lot: bool) -> Spec:
    names = [ACCEPT, REJECT, LOT][: 2 + with_lot]
    scale = {"domain": names, "range": [charts.GOOD, charts.BAD, charts.ACCENT][: len(names)]}
    return charts.category("line", "Line", scale=scale, legend={"title": None, "symbolOpacity": 1})


def _whole(top: int) -> Spec:
    return {"format": ",d", "tickCount": min(top, 6), "tickMinStep": 1}


def _frame(name: str, points: Sequence[tuple[int, int]]) -> pd.DataFrame:
    return pd.DataFrame(points, columns=["n", "count"]).assign(line=name)


def _corners(points: Sequence[tuple[int, int]]) -> Sequence[tuple[int, int]]:
    """The ends of a staircase and the points where it steps."""
    last = len(points) - 1
    return _thinned([point for at, point in enumerate(points) if at in (0, last) or point[1] != points[at - 1][1]])


def _thinned(points: Sequence[tuple[int, int]]) -> Sequence[tuple[int, int]]:
    return [*points[: -1 : len(points) // _MOST_CORNERS + 1], *points[-1:]]
