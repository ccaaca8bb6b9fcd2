"""The map of an experiment."""

import numpy as np
import pandas as pd

from samplestats.core.charts import PALETTE, Spec, category, chart, layer
from samplestats.core.columns import level_text
from samplestats.models.experiments.layouts import Layout

_MOST_LINES, _MOST_PLACES, _UNITS_A_LINE = 24, 20, 10
_AXES = {"block": ("Block", "Plot in the block"), "row": ("Row", "Column"), "subject": ("Subject", "Order")}


def layout_chart(layout: Layout, sheet: pd.DataFrame, names: list[str], first_factor: str) -> Spec:
    """A cell for each unit. Where the treatments outnumber the colours, the colour shows one factor."""
    given = layout.treatments.ravel()
    if layout.balanced_within:
        line, place = np.divmod(np.arange(len(given)), layout.treatments.shape[1])
        down, across = _AXES[layout.balanced_within[0]]
        lines = [str(at + 1) for at in range(_MOST_LINES)]
    else:
        line, place = np.divmod(np.arange(len(given)), _UNITS_A_LINE)
        down, across = "Units", "Place in the line"
        lines = [f"From {at * _UNITS_A_LINE + 1}" for at in range(_MOST_LINES)]
    shown = (line < _MOST_LINES) & (place < _MOST_PLACES)
    short = max(map(len, names)) <= 2
    keys = names if short else [f"{at + 1}: {name}" for at, name in enumerate(names)]
    cells = pd.DataFrame(
        {
            "line": [lines[at] for at in line[shown]],
            "place": place[shown] + 1,
            "unit": sheet["unit"][shown].to_numpy(),
            "treatment": [keys[at] for at in given[shown]],
            "mark": [names[at] if short else str(at + 1) for at in given[shown]],
            "level": [level_text(level) for level in sheet[first_factor][shown]],
        }
    )
    legend = {"symbolOpacity": 1}
    colour: Spec = {}
    if len(names) <= len(PALETTE) and "whole_plot" not in layout.places:
        colour["color"] = category("treatment", "Treatment", keys, legend=None if short else legend)
    elif cells["level"].nunique() <= len(PALETTE):
        colour["color"] = category("level", first_factor, sorted(set(cells["level"])), legend=legend)
    x, y = category("place", across, scale={"paddingInner": 0.08}), category("line", down, scale={"paddingInner": 0.12})
    tips = [category("unit", "Unit"), category("treatment", "Treatment")]
    return chart(
        "Layout" if shown.all() else f"Layout ({shown.sum():,} of {len(given):,} units)",
        layer({"type": "rect", "opacity": 0.2, "cornerRadius": 3}, tips=tips, x=x, y=y, **colour),
        layer({"type": "text", "fontWeight": 700}, tips=tips, x=x, y=y, text=category("mark", ""), **colour),
        data=cells,
        height=max(34 * cells["line"].nunique(), 68),
    )
