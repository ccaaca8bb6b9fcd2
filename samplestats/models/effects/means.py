"""The means behind an analysis of variance, as a table and as charts."""

import numpy as np
import pandas as pd

from samplestats.core import charts
from samplestats.core.charts import Spec
from samplestats.core.columns import Floats, level_text
from samplestats.core.interval_charts import interval_chart
from samplestats.core.intervals import wald
from samplestats.core.model_formula import Variable
from samplestats.core.model_matrix import Factor

_MOST_LEVELS = 30


def level_means(variable: Variable, factor: Factor, y: Floats, sd: float, df: float, confidence: float) -> pd.DataFrame:
    """Observed means, with limits from the error that the factor is tested against."""
    n = np.bincount(factor.codes)
    mean = y[0] + np.bincount(factor.codes, y - y[0]) / n
    levels = pd.Series(factor.levels, dtype=object)
    return pd.DataFrame(
        {"term": str(variable), "level": levels, "n": n, "mean": mean, **wald(mean, sd / np.sqrt(n), df, confidence)}
    )


def means_chart(means: pd.DataFrame, outcome: str) -> Spec:
    table = means.rename(columns={"mean": "estimate"})
    table["level"] = [f"{term} {level_text(level)}" for term, level in zip(means["term"], means["level"], strict=True)]
    title = f"Mean {outcome} at each level"
    return interval_chart(table, title=title, axis=f"Mean {outcome}", by=[], key=("level", "Level"))


def interaction_chart(factors: dict[Variable, Factor], y: Floats, outcome: str) -> Spec:
    """For two factors: the one with more levels runs along the axis, and each level of the other has a line."""
    (along, first), (lines, second) = sorted(factors.items(), key=lambda each: -len(each[1].levels))
    kept = (first.codes < _MOST_LEVELS) & (second.codes < len(charts.PALETTE))
    cells = pd.DataFrame({"along": first.codes[kept], "line": second.codes[kept], "y": y[kept]})
    points = cells.groupby(["along", "line"])["y"].agg(["mean", "size"]).reset_index()
    orders = {}
    for field, factor in (("along", first), ("line", second)):
        orders[field] = [level_text(factor.levels[at]) for at in np.unique(points[field])]
        points[field] = [level_text(factor.levels[at]) for at in points[field]]
    place = {
        "x": charts.category("along", str(along), orders["along"]),
        "y": charts.number("mean", f"Mean {outcome}", scale={"zero": False}),
        "color": charts.category("line", str(lines), orders["line"]),
    }
    dot = {"type": "point", "filled": True, "size": 60, "opacity": 1}
    return charts.chart(
        f"Lines that are not parallel show an interaction{'' if kept.all() else ' (first levels)'}",
        charts.layer("line", data=points, tips=(), **place),
        charts.layer(dot, data=points, tips=[charts.number("size", "Rows")], **place),
    )
