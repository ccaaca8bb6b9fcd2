"""How a plan's precision or power changes with its size."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from samplestats.core import charts


def sizes_around(n: int, smallest: int, largest: float = np.inf) -> list[int]:
    """Sizes worth comparing with `n`, which is among them."""
    sizes = np.linspace(max(n / 5, smallest), min(max(3 * n, 20), largest), 57)
    return sorted({n, *(round(size) for size in sizes.tolist())})


def size_chart(
    title: str, curve: pd.DataFrame, n: int, x_title: str, y: charts.Spec, tips: Sequence[charts.Spec] = ()
) -> charts.Spec:
    """`y` against the column `n` of `curve`, with the plan marked."""
    x, plan = charts.number("n", x_title, scale={"zero": False, "nice": False}), curve[curve["n"] == n]
    label = {"type": "text", "text": f"n = {n:,}", "align": "left", "dx": 12, "color": charts.MUTED, "fontSize": 12}
    rising = curve[y["field"]].iloc[-1] > curve[y["field"]].iloc[0]
    return charts.chart(
        title,
        charts.layer("line", tips=tips, x=x, y=y),
        charts.layer({"type": "point", "filled": True, "size": 110, "opacity": 1}, data=plan, tips=tips, x=x, y=y),
        charts.layer(label | {"dy": 10 if rising else -10}, data=plan, x=x, y=y),
        data=curve,
    )
