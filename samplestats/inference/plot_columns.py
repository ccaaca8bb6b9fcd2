"""A picture of any two columns."""

from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.charts import chart
from samplestats.core.columns import with_own_type
from samplestats.core.errors import InputError
from samplestats.core.kinds import Column
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.inference.description.pairs import plot_of
from samplestats.preparing.bins import positions, scale_of
from samplestats.surveys.design.parameters import Weights
from samplestats.surveys.design.sample import starting_weights


def _example() -> pd.DataFrame:
    rng = np.random.default_rng(7)
    distance = rng.gamma(4, 30, 200).round()
    return pd.DataFrame({"distance": distance, "hours": (8 + distance / 15 * rng.lognormal(0, 0.2, 200)).round(1)})


@method(
    title="Plot two columns",
    question="How do two columns go together?",
    example=Example({"x": "distance", "y": "hours"}, _example),
)
def plot_columns(
    *,
    data: pd.DataFrame,
    x: Annotated[str, Column("First column", "Numbers, categories or times.")],
    y: Annotated[str, Column("Second column", "What may depend on the first.")],
    weights: Weights = None,
) -> Result:
    """A picture of any two columns, chosen to suit what they hold.

    Two numbers give a scatter plot, a number and a category give box plots, two categories give shares, and a time
    runs along the bottom. It describes the rows and tests nothing.

    Method: up to 2,000 rows without weights are drawn one by one. Otherwise two numbers are counted on a grid of 40 by
    40, and a number over time is shown by its mean and range in 120 stretches. Boxes run between the quartiles (the
    inverse of the weighted distribution function) and whiskers to the extremes. Beyond 20 categories, or 10 colours,
    the rarest are put together.

    Returns: values `n` and `n_dropped`; table `plotted`, with what is drawn.

    Reference: Cleveland (1993), Visualizing Data.
    """
    if x == y:
        raise InputError("y", "is the same as the first column. Choose another.")
    weight = starting_weights(data, weights)
    kept = weight > 0
    columns = [with_own_type(data[name]) for name in (x, y)]
    for column in columns:
        kept &= column.notna().to_numpy() if scale_of(column) == "category" else ~np.isnan(positions(column))
    if not (n := int(kept.sum())):
        raise InputError("y", f'"{y}" and "{x}" have no row in which both are filled in.')
    order = ["time", "category", "number"]
    first, second = sorted((column[kept] for column in columns), key=lambda column: order.index(scale_of(column)))
    plot, title = plot_of(first, second, weight[kept]), f"{second.name} by {first.name}"
    return Result(
        summary=f"The chart shows {title}, in {n:,} {'weighted ' if weights else ''}row{'s' * (n > 1)}: {plot.shows}.",
        values={"n": n, "n_dropped": len(data) - n},
        tables={"plotted": plot.table},
        labels={"plotted": "What is drawn"} | {f"plotted.{name}": label for name, label in plot.labels.items()},
        percent=["plotted.share"],
        draw=lambda: {"plot": chart(title, *plot.layers(), data=plot.table, height=plot.height)},
        row_level=["plot", "plotted"] if plot.row_level else [],
    )
