"""The scree plot, biplot, cluster map, silhouette plot and dendrogram."""

import numpy as np
import pandas as pd

from samplestats.core.arrays import evenly
from samplestats.core.charts import ACCENT, MUTED, PALETTE, Spec, category, chart, layer, number, share
from samplestats.core.columns import Codes, Floats
from samplestats.core.display import percent
from samplestats.models.multivariate.points import Points

_MOST_DOTS, _MOST_BARS, _MOST_ARROWS, _MOST_WIDTHS, _MOST_LEAVES = 1_000, 20, 12, 300, 40
_DOT = {"type": "point", "filled": True, "size": 30, "opacity": 0.6}


def _of_rows(shown: int, points: Points) -> str:
    return f" ({shown:,} of {points.n:,} rows)" if shown < points.n else ""


def _plane(points: Points, variances: Floats, axes: Floats, shown: Codes) -> tuple[pd.DataFrame, Spec, Spec]:
    """Some rows on the first two components, and the axes to draw them on."""
    first, second = axes[:2] @ points.z[:, shown] * points.unit
    x, y = (
        number(field, f"Component {at + 1} ({percent(variances[at] / variances.sum(), 0)})", scale={"padding": 24})
        for at, field in enumerate("xy")
    )
    return pd.DataFrame({"row": points.rows[shown] + 1, "x": first, "y": second}), x, y


def scree(components: pd.DataFrame) -> Spec:
    x, y = category("component", "Component"), share("proportion", "Share of the variation")
    colour = category("kind", "", scale={"domain": ["Each", "Running total"], "range": PALETTE[:2]})
    shown = components.head(_MOST_BARS)
    total = shown.assign(kind="Running total", proportion=shown["cumulative"])
    return chart(
        "Variation held by each component",
        layer({"type": "bar", "opacity": 0.8}, data=shown.assign(kind="Each"), x=x, y=y, color=colour),
        layer({"type": "line", "point": True}, data=total, x=x, y=y, color=colour),
    )


def biplot(points: Points, variances: Floats, axes: Floats) -> Spec:
    dots, x, y = _plane(points, variances, axes, evenly(points.n, _MOST_DOTS))
    lengths = np.hypot(axes[0], axes[1])
    longest = np.argsort(-lengths)[:_MOST_ARROWS]
    ends = axes[:2, longest] * np.quantile(np.hypot(dots["x"], dots["y"]), 0.9) / lengths.max()
    arrows = pd.DataFrame({"column": [points.columns[at] for at in longest], "x": ends[0], "y": ends[1]})
    colour = category("kind", "", scale={"domain": ["Row", "Column"], "range": [MUTED, ACCENT]})
    text = {"type": "text", "fontWeight": 600, "fontSize": 12, "limit": 110, "dy": {"expr": "datum.y > 0 ? -9 : 9"}}
    return chart(
        f"Rows and columns{_of_rows(len(dots), points)}",
        layer(_DOT, data=dots.assign(kind="Row"), tips=[number("row", "Row")], x=x, y=y, color=colour),
        layer({"type": "rule", "strokeWidth": 2}, x=x, y=y, x2={"datum": 0}, y2={"datum": 0}, color=colour),
        layer(text, x=x, y=y, text=category("column", "Column"), color=colour),
        data=arrows.assign(kind="Column"),
        height=380,
    )


def _cluster_colour(labels: Codes) -> Spec:
    legend = {"symbolOpacity": 1} if labels.max() < len(PALETTE) else None
    return category("cluster", "Cluster", range(1, labels.max() + 2), legend=legend)


def cluster_map(points: Points, labels: Codes) -> Spec:
    shown = np.union1d(evenly(points.n, _MOST_DOTS), np.unique(labels, return_index=True)[1])
    if len(points.columns) > 2:
        dots, x, y = _plane(points, *points.principal_axes(), shown)
    else:
        values = points.z[:, shown].T * points.steps + points.means
        dots = pd.DataFrame({"row": points.rows[shown] + 1, "x": values[:, 0], "y": values[:, -1]})
        x, y = (number(field, points.columns[at], scale={"zero": False}) for field, at in (("x", 0), ("y", -1)))
        y = y if len(points.columns) == 2 else category("cluster", "Cluster", range(1, labels.max() + 2))
    return chart(
        f"The clusters{_of_rows(len(dots), points)}",
        layer(_DOT, tips=[number("row", "Row")], x=x, y=y, color=_cluster_colour(labels)),
        data=dots.assign(cluster=labels[shown] + 1),
        height=340,
    )


def profiles(points: Points, centres: Floats, labels: Codes) -> Spec:
    apart = centres.T / np.sqrt(np.where(points.variances > 0, points.variances, 1))[:, None]
    telling = np.sort(np.argsort(-np.ptp(apart, axis=1))[:_MOST_BARS])
    return chart(
        "What sets the clusters apart",
        layer(
            _DOT | {"size": 110, "opacity": 0.85},
            x=number("apart", "Standard deviations from the mean", scale={"padding": 12}),
            y=category("column", "Column", axis={"grid": True}),
            color=_cluster_colour(labels),
        ),
        data=pd.DataFrame(
            [(points.columns[at], cluster, value) for at in telling for cluster, value in enumerate(apart[at], 1)],
            columns=["column", "cluster", "apart"],
        ),
        height=max(32 * len(telling), 80),
    )


def silhouette_plot(labels: Codes, widths: Floats) -> Spec:
    shown = np.lexsort((-widths, labels))[evenly(len(widths), _MOST_WIDTHS)]
    edges = np.linspace(0, 1, len(shown) + 1)
    return chart(
        "How well each row fits its cluster",
        layer(
            {"type": "rect"},
            x=share("left", "Rows, cluster by cluster"),
            x2=number("right", ""),
            y=number("width", "Silhouette"),
            y2={"datum": 0},
            color=_cluster_colour(labels),
        ),
        data=pd.DataFrame(
            {"left": edges[:-1], "right": edges[1:], "width": widths[shown], "cluster": labels[shown] + 1}
        ),
        height=220,
    )


def dendrogram(tree: Floats, k: int, unit: float) -> Spec:
    """The last merges, with a line where the tree is cut."""
    from scipy.cluster import hierarchy

    drawn = hierarchy.dendrogram(tree, max(_MOST_LEAVES, k), "lastp", no_plot=True)
    corners = pd.DataFrame({"place": np.ravel(drawn["icoord"]) / 10, "height": np.ravel(drawn["dcoord"]) * unit})
    y = number("height", "Distance at which they merge")
    colour = category("kind", "", scale={"domain": ["Merge", f"Cut into {k}"], "range": PALETTE[:2]})
    x = number("place", "Rows, or groups of rows", axis={"labels": False, "ticks": False}, scale={"nice": False})
    detail = {"field": "merge", "type": "nominal"}
    level = pd.DataFrame([{"height": (tree[-k, 2] + tree[1 - k, 2]) / 2 * unit, "kind": f"Cut into {k}"}])
    return chart(
        "How the rows merge",
        layer("line", x=x, y=y, detail=detail, order=number("corner", ""), color=colour),
        layer({"type": "rule", "strokeDash": [5, 4], "strokeWidth": 2}, data=level, y=y, color=colour),
        data=corners.assign(merge=corners.index // 4, corner=corners.index % 4, kind="Merge"),
    )
