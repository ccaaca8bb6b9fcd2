"""The values beside their centres, and the differences between groups."""

from collections.abc import Sequence

import pandas as pd

from samplestats.core.arrays import evenly
from samplestats.core.charts import ACCENT, MUTED, Spec, category, chart, layer, number
from samplestats.core.columns import Floats, level_text
from samplestats.core.interval_charts import interval_chart
from samplestats.models.comparisons.groups import Groups
from samplestats.models.comparisons.means import Figures

_MOST_STRIPS, _MOST_DOTS, _MOST_DOTS_A_STRIP = 30, 1_500, 200
_GOLDEN = 0.618034


def comparison_charts(
    groups: Groups, table: pd.DataFrame, found: Figures, pairs: pd.DataFrame | None, *, of_medians: bool
) -> dict[str, Spec]:
    centre = "median" if of_medians else "mean"
    centres = table.assign(group=groups.names, estimate=table[centre])
    values = [group.ordered * groups.unit for group in groups.each]
    charts = {"values": _strips(f"{groups.column} by {groups.by}", centres, values, groups.column, groups.by, centre)}
    if pairs is None and len(groups.each) == 2:
        pairs = pd.DataFrame([{"group": groups.levels[1], "reference": groups.levels[0], **found}])
    if pairs is None:
        return charts
    names = [f"{level_text(a)} − {level_text(b)}" for a, b in zip(pairs["group"], pairs["reference"], strict=True)]
    axis = f"Difference in {groups.column}"
    if groups.differences:
        changes, centre = [groups.differences.ordered * groups.unit], "typical change" if of_medians else "mean"
        charts["changes"] = _strips("Each subject's change", pairs.assign(group=names), changes, axis, "Pair", centre)
    charts["differences"] = interval_chart(
        pairs.assign(Pair=names), title="Differences between groups", axis=axis, by=["Pair"], key=None, zero_line=True
    )
    return charts


def _strips(title: str, centres: pd.DataFrame, ordered: Sequence[Floats], axis: str, by: str, centre: str) -> Spec:
    """A strip of dots for each group. Those of a large group are evenly spaced through its sorted values."""
    shown = centres[["group", "estimate", "lower", "upper"]].head(_MOST_STRIPS)
    most = min(_MOST_DOTS // len(shown), _MOST_DOTS_A_STRIP)
    dots = pd.DataFrame(
        [
            (name, values[at], round(place * _GOLDEN % 1, 2))
            for name, values in zip(shown["group"], ordered, strict=False)
            for place, at in enumerate(evenly(len(values), most))
        ],
        columns=["group", "value", "jitter"],
    )
    kinds = ["Value" if len(dots) == sum(map(len, ordered)) else "Some values", f"{centre.capitalize()} and interval"]
    colour = category("kind", "", scale={"domain": kinds, "range": [MUTED, ACCENT]}, legend={"symbolOpacity": 1})
    y = category("group", by, shown["group"])
    x, upper = number("estimate", axis, scale={"zero": False, "padding": 12}), number("upper", "Upper limit")
    middle: Spec = {"y": y, "yOffset": number("jitter", "", scale={"domain": [-0.5, 1.5]}), "color": colour}
    dot, limits = {"type": "point", "filled": True}, [number("lower", "Lower limit"), upper]
    return chart(
        title + (f" (first {len(shown)} of {len(centres):,} groups)" if len(shown) < len(centres) else ""),
        layer(dot | {"size": 24, "opacity": 0.7}, data=dots.assign(kind=kinds[0]), x=x | {"field": "value"}, **middle),
        layer({"type": "rule", "strokeWidth": 3}, x=x | {"field": "lower"}, x2=upper, **middle),
        layer(dot | {"size": 110, "opacity": 1}, tips=limits, x=x, **middle),
        data=shown.assign(kind=kinds[1], jitter=0.5),
        height=max(110, min(64 * len(shown), 720)),
    )
