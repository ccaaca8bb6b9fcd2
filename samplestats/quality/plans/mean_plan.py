"""A sequential plan for a mean, in the units of the readings."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from samplestats.core import charts
from samplestats.core.charts import Spec
from samplestats.core.columns import Floats
from samplestats.quality.path_chart import ACCEPT, LOT, REJECT, line_colors
from samplestats.quality.plans.curves import curve_charts
from samplestats.quality.plans.normal_walk import Walk


@dataclass(frozen=True)
class MeanPlan:
    walk: Walk
    slope: float
    unit: float
    """Sigma, negative if low readings are the bad ones."""

    def table(self) -> pd.DataFrame:
        n = np.arange(1, self.walk.items + 1)
        accept, reject = self._edges()
        return pd.DataFrame({"n": n, "accept": self.slope * n + accept, "reject": self.slope * n + reject})

    def chart(self, readings: list[float]) -> Spec:
        """The limits and the lot's path, less the slope, which would otherwise dwarf the distance between them."""
        last = self.walk.items
        corners = np.unique([1, max(last - 1, 1), last])
        lines = [
            pd.DataFrame({"n": corners, "sum": edge[corners - 1], "line": name})
            for name, edge in zip((ACCEPT, REJECT), self._edges(), strict=True)
        ]
        if readings:
            sums = np.cumsum([0, *(np.array(readings) - self.slope)])
            shown = np.unique(np.linspace(0, len(readings), 600).round().astype(int))
            lines.append(pd.DataFrame({"n": shown, "sum": sums[shown], "line": LOT}))
        return charts.chart(
            "When to accept and when to reject",
            charts.layer(
                {"type": "line", "point": len(readings) < 60},
                x=charts.number("n", "Items measured", axis={"format": ",d", "tickMinStep": 1}),
                y=charts.number("sum", f"Running sum of (reading − {self.slope:,.10g})", scale={"padding": 12}),
                color=line_colors(with_lot=bool(readings)),
            ),
            data=pd.concat(lines),
        )

    def curves(self, mean_good: float, mean_bad: float) -> dict[str, Spec]:
        means = [*(mean_good + (mean_bad - mean_good) * step / 24 for step in range(-12, 37) if step != 24), mean_bad]
        table = pd.DataFrame([self.walk.ending((mean - self.slope) / self.unit) for mean in means]).assign(p=means)
        x = charts.number("p", "The lot's mean", scale={"zero": False}, tip_format=",.8~r")
        return curve_charts(table, x, {"Good lot": mean_good, "Bad lot": mean_bad})

    def _edges(self) -> tuple[Floats, Floats]:
        """By item, how far each limit lies from the slope."""
        still_open = np.append(np.ones(self.walk.items - 1), 0)
        return -self.walk.accept * self.unit * still_open, self.walk.reject * self.unit * still_open
