"""The histogram and the box plot."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from samplestats.core.arrays import evenly
from samplestats.core.charts import PALETTE, Spec, category, chart, layer, number
from samplestats.core.columns import Floats
from samplestats.core.histograms import bars
from samplestats.inference.description.figures import outlier_limits
from samplestats.inference.description.marks import box_layers, marker_lines

MOST_BOXES = 30
_MOST_DOTS_A_BOX = 50


def histogram_chart(ordered: Floats, *, column: str, mean: float, median: float) -> Spec:
    lines = marker_lines([("Mean", mean), ("Median", median)], title=column)
    return chart(f"Histogram of {column}", bars(ordered, title=column, counted="Rows"), lines)


def box_plot(figures: pd.DataFrame, groups: Sequence[Floats], *, column: str, by: str | None) -> Spec:
    """A box for each row of `figures`, whose sorted values are in `groups`. Of many groups, the largest."""
    boxes, dots = [], []
    below, above = outlier_limits(figures["lower_fence"].to_numpy(), figures["upper_fence"].to_numpy())
    for at in np.sort(np.argsort(-figures["n"].to_numpy(), kind="stable")[:MOST_BOXES]):
        values, row = groups[at], figures.iloc[at]
        inside = (values >= below[at]) & (values <= above[at])
        low, high = values[inside].min(initial=row["q1"]), values[inside].max(initial=row["q3"])
        boxes.append({**row[["group", "n", "q1", "median", "q3"]].to_dict(), "low": low, "high": high})
        far = np.unique(values[~inside])
        dots += [(row["group"], value) for value in far[evenly(len(far), _MOST_DOTS_A_BOX)]]

    group = category("group", by or "Rows", [box["group"] for box in boxes])
    tips = [number("n", "n"), number("median", "Median"), number("q1", "Lower quartile")]
    whisker = number("low", column, scale={"zero": False, "padding": 12})
    return chart(
        f"Box plot of {column}" + (f" by {by}" if by else ""),
        *box_layers(group, whisker, tips),
        layer(
            {"type": "point", "color": PALETTE[1]},
            data=pd.DataFrame(dots, columns=["group", "value"]),
            y=group,
            x=number("value", column),
        ),
        data=pd.DataFrame(boxes),
        height=max(80, 36 * len(boxes)),
    )
