"""The table of coefficients, and its forest chart."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from samplestats.core.arrays import rescaled
from samplestats.core.charts import Spec
from samplestats.core.columns import Floats
from samplestats.core.display import figure
from samplestats.core.interval_charts import interval_chart
from samplestats.core.intervals import t_test, wald
from samplestats.core.model_matrix import DesignMatrix

RATIOS = {"estimate": "ratio", "lower": "ratio_lower", "upper": "ratio_upper"}


def coefficient_table(
    names: Sequence[str],
    estimate: Floats,
    se: Floats,
    confidence: float,
    *,
    df: ArrayLike = np.inf,
    ratios: bool = False,
) -> pd.DataFrame:
    """Wald tests and limits, from the normal distribution unless there are `df`. `ratios` adds them exponentiated."""
    columns = {"estimate": estimate, "se": se, **t_test(estimate, se, df), **wald(estimate, se, df, confidence)}
    if ratios:
        with np.errstate(over="ignore"):
            columns |= {ratio: np.exp(columns[name]) for name, ratio in RATIOS.items()}
    return pd.DataFrame({"term": list(names), **columns})


def ratio_labels(ratio: str) -> dict[str, str]:
    """For the columns of a `ratio`, such as "Odds ratio"."""
    return {"ratio": ratio, "ratio_lower": f"{ratio}, lower limit", "ratio_upper": f"{ratio}, upper limit"}


def forest_chart(table: pd.DataFrame, *, title: str, axis: str) -> Spec:
    """Each coefficient with its interval, beside a line at 0. The intercept is left out unless it is alone."""
    effects = table.iloc[1:] if len(table) > 1 and table["term"].iloc[0] == "Intercept" else table
    return interval_chart(effects, title=title, axis=axis, by=[], key=("term", "Term"), zero_line=True)


def effects_chart(table: pd.DataFrame, model: DesignMatrix, *, title: str, axis: str = "") -> Spec:
    """A forest chart that compares terms fairly: each number's effect is that of a round step, near its spread."""
    steps = np.ones(len(table))
    for at, values in enumerate(model.x.T):
        if not np.isin(values, (0, 1)).all():
            column, unit = rescaled(values)
            near, widest = (np.log10(size * unit or 1) for size in (2 * column.std(), np.ptp(column)))
            steps[at] = 10 ** min(np.round(near), np.floor(widest))
    names = [
        name if step == 1 else f"{name}, per {figure(step)}" for name, step in zip(model.names, steps, strict=True)
    ]
    axis = axis or f"Change in {model.formula.response}"
    return forest_chart(table[list(RATIOS)].mul(steps, axis=0).assign(term=names), title=title, axis=axis)
