"""The mosaic plot, the residuals, and the shares stratum by stratum."""

import numpy as np
import pandas as pd

from samplestats.core.charts import (
    ACCENT,
    BAD,
    EVERY_COLUMN,
    MUTED,
    PALETTE,
    Spec,
    category,
    chart,
    layer,
    number,
    share,
)
from samplestats.core.columns import Codes, Floats, level_text
from samplestats.core.interval_charts import interval_chart
from samplestats.core.proportions import share_limits
from samplestats.models.crosstabs.counts import Counts

_MOST_GROUPS, _MOST_STRATA, _GAP = 20, 29, 0.004


def table_charts(counts: Counts, confidence: float) -> dict[str, Spec]:
    charts = {"mosaic": _mosaic(counts)}
    if not counts.two_by_two:
        return charts | {"residuals": _residuals(counts)}
    return {"shares": _shares(counts, confidence), **charts} if counts.strata else charts


def _largest(totals: Floats, most: int) -> Codes:
    return np.sort(np.argsort(-totals, kind="stable")[:most])


def _merged(table: Floats, names: list[str], most: int) -> tuple[Floats, list[str]]:
    """The table with its smallest rows added into one."""
    if len(names) <= most:
        return table, names
    kept = _largest(table.sum(axis=1), most - 1)
    rest = np.delete(table, kept, axis=0).sum(axis=0)
    return np.vstack([table[kept], rest]), [*(names[at] for at in kept), f"{len(names) - len(kept)} others"]


def _mosaic(counts: Counts) -> Spec:
    table, groups = _merged(counts.pooled, counts.names[0], _MOST_GROUPS)
    table, levels = _merged(table.T, counts.names[1], len(PALETTE))
    widths, heights = table.sum(axis=0) / table.sum(), table / table.sum(axis=0)
    right, gap = widths.cumsum(), np.minimum(_GAP, widths / 4)
    tiles = pd.DataFrame(
        {
            "group": np.tile(groups, len(levels)),
            "level": np.repeat(levels, len(groups)),
            "count": table.ravel(),
            "share": heights.ravel(),
            "left": np.tile(right - widths + gap, len(levels)),
            "right": np.tile(right - gap, len(levels)),
            "bottom": (heights.cumsum(axis=0) - heights).ravel(),
            "top": heights.cumsum(axis=0).ravel(),
        }
    )
    x = share("left", f"Share of all, by {counts.by}", scale={"domain": [0, 1]})
    y = share("bottom", f"Share by {counts.column}", scale={"domain": [0, 1.08], "nice": False})
    colour = category("level", counts.column, levels)
    rectangles = layer(
        {"type": "rect", "opacity": 0.85},
        data=tiles,
        x=x,
        x2=number("right", ""),
        y=y,
        y2=number("top", ""),
        color=colour,
        tips=[category("group", counts.by), number("count", "Count"), share("share", "Share of the group")],
    )
    del rectangles["encoding"]["tooltip"][:2]  # A tile's corner tells a reader nothing.
    heads = pd.DataFrame({"group": groups, "left": right - widths / 2, "bottom": 1.04, "width": widths})
    text = {"type": "text", "color": MUTED, "fontWeight": 600, "limit": {"expr": "max(datum.width * width - 4, 1)"}}
    names = layer(text, data=heads[heads["width"] > 0.03], x=x, y=y, text=category("group", ""))
    del names["encoding"]["tooltip"]
    return chart(f"{counts.column} by {counts.by}", rectangles, names, height=320)


def _residuals(counts: Counts) -> Spec:
    (groups, levels), table = counts.names, counts.pooled
    cells = pd.DataFrame(
        [
            (groups[group], levels[level], counts.residuals[group, level], table[group, level])
            for group in _largest(table.sum(axis=1), _MOST_GROUPS)
            for level in _largest(table.sum(axis=0), len(PALETTE))
        ],
        columns=["group", "level", "residual", "count"],
    )
    return chart(
        "More or fewer than expected" + (" (largest levels)" if len(cells) < table.size else ""),
        layer(
            {"type": "point", "filled": True, "opacity": 0.85},
            data=cells.assign(size=cells["residual"].abs(), side=np.where(cells["residual"] > 0, "More", "Fewer")),
            x=category("level", counts.column, axis=EVERY_COLUMN),
            y=category("group", counts.by),
            size=number("size", "", scale={"domain": [0, max(4, cells["residual"].abs().max())]}, legend=None),
            color=category("side", "", scale={"domain": ["More", "Fewer"], "range": [ACCENT, BAD]}),
            tips=[number("count", "Count"), number("residual", "Adjusted residual")],
        ),
        height=max(36 * cells["group"].nunique(), 100),
    )


def _shares(counts: Counts, confidence: float) -> Spec:
    kept = _largest(counts.layers.sum(axis=(1, 2)), _MOST_STRATA)
    lines = np.vstack([*counts.layers[kept], counts.pooled])
    (groups, levels), strata = counts.names, [*(level_text(counts.strata[at]) for at in kept), "All together"]
    table = pd.DataFrame(share_limits(lines[:, 1], lines.sum(axis=1), confidence))
    cut = f" ({len(kept)} largest)" if len(kept) < len(counts.strata) else ""
    return interval_chart(
        table.assign(Among=np.repeat(strata, 2), group=groups * len(strata)),
        title=f"Like with like in {counts.within}{cut}",
        axis=f'Share with {counts.column} "{levels[1]}"',
        by=["Among"],
        key=("group", counts.by),
        in_percent=True,
    ) | {"height": max(44 * len(strata), 260)}
