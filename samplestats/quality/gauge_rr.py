"""How much of the variation in readings comes from measuring."""

import math
from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core import charts
from samplestats.core.charts import Spec
from samplestats.core.columns import level_text
from samplestats.core.display import percent
from samplestats.core.kinds import Column, Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.quality.measurement.crossed import Study, anova_table, variance_components
from samplestats.quality.process.readings import Measured

_SOURCES = {
    "gauge": "Measuring in all (gauge R&R)",
    "repeatability": "Repeated readings (repeatability)",
    "reproducibility": "Between operators (reproducibility)",
    "operator": "Operator",
    "interaction": "Operator by part",
    "part": "Part",
    "total": "Total",
}


def _study() -> pd.DataFrame:
    rng = np.random.default_rng(8)
    part, operator, _ = np.indices((10, 3, 3)).reshape(3, -1)
    gap = rng.normal(2, 0.2, 10)[part] + np.array([0, 0.02, -0.015])[operator] + rng.normal(0, 0.02, 90)
    return pd.DataFrame({"part": part + 1, "operator": np.array(["A", "B", "C"])[operator], "gap_mm": gap.round(3)})


@method(
    title="Gauge R&R",
    question="Can we trust this way of measuring?",
    example=Example({"column": "gap_mm", "part": "part", "operator": "operator", "tolerance": 1.2}, _study),
)
def gauge_rr(
    *,
    data: pd.DataFrame,
    column: Measured,
    part: Annotated[str, Column("Part", "Which part was measured.", holds="categories")],
    operator: Annotated[str, Column("Operator", "Who measured it.", holds="categories")],
    tolerance: Annotated[
        float | None, Number("Tolerance", "The upper specification limit less the lower.", above=0)
    ] = None,
    pool_above: Annotated[
        float,
        Number(
            "Pool the interaction above",
            "With a p-value above this, operators are taken to differ by the same amount on every part.",
            at_least=0,
            at_most=1,
            advanced=True,
        ),
    ] = 0.05,
) -> Result:
    """The variation in readings, split into the gauge's repeatability, the operators' reproducibility and the parts.

    Use it on a study in which every operator measures every part the same number of times, at least twice. Measuring
    that takes under 10% of the variation is usually called acceptable, and over 30% unacceptable.

    Method: two-way analysis of variance with random parts and operators. A negative component becomes 0.

    Returns: `percent_study`, `percent_tolerance`, `distinct_categories`, `interaction_kept`; tables `components` and
    `anova`.

    Reference: Automotive Industry Action Group (2010), Measurement Systems Analysis, 4th edition.
    """
    study = Study.of(data, column, part, operator)
    anova = anova_table(study.readings)
    p_value, squares = anova.loc[["interaction"], ["p_value", "sum_of_squares"]].to_numpy()[0]
    # Where repeats agree exactly there is no test, and any interaction at all is real.
    kept = bool(squares if math.isnan(p_value) else p_value <= pool_above)
    variances = variance_components(anova, study.readings.shape, kept)
    sd = np.sqrt(pd.Series(variances))
    components = pd.DataFrame(
        {
            "variance": variances,
            "sd": sd,
            "percent_study": 100 * sd / sd["total"],
            "percent_tolerance": 600 * sd / (tolerance or np.nan),
        }
    )
    of_study = math.sqrt(variances["gauge"] / variances["total"])
    of_tolerance = 6 * math.sqrt(variances["gauge"]) / tolerance if tolerance else None
    distinct = max(1, math.floor(1.41 * sd["part"] / sd["gauge"])) if variances["gauge"] else None
    components = components.reset_index(names="source")
    return Result(
        summary=_summary(variances, of_study, of_tolerance, distinct),
        values={
            "percent_study": 100 * of_study,
            "percent_tolerance": None if of_tolerance is None else 100 * of_tolerance,
            "distinct_categories": distinct,
            "interaction_kept": kept,
            "n": study.readings.size,
            "n_dropped": len(data) - study.readings.size,
        },
        tables={"components": components, "anova": anova.reset_index(names="term")},
        notes=_notes(study, variances, kept),
        headline=["percent_study", "percent_tolerance", "distinct_categories"],
        labels={
            "percent_study": "% of study variation",
            "percent_tolerance": "% of tolerance",
            "interaction_kept": "Operators differ part by part",
            "components": "Sources of variation",
            "anova": "Analysis of variance",
            "statistic": "F",
            **{f"{key}={source}": words for key in ("source", "term") for source, words in _SOURCES.items()},
        },
        draw=lambda: {
            "components": _components_chart(components),
            "parts": _parts_chart(study, column, part, operator),
        },
    )


def _summary(variances: dict[str, float], of_study: float, of_tolerance: float | None, distinct: int | None) -> str:
    if distinct is None:
        return "Every reading of a part was the same, so the gauge is either very good or too coarse to show its error."
    worst = max(of_study, of_tolerance or 0)
    verdict = "acceptable" if worst < 0.1 else "marginal" if worst <= 0.3 else "not acceptable"
    also = "" if of_tolerance is None else f" and {percent(of_tolerance)} of the tolerance"
    repeating = variances["repeatability"] >= variances["reproducibility"]
    cause = "the same operator's repeated readings" if repeating else "differences between operators"
    return (
        f"This way of measuring is {verdict}: it takes {percent(of_study)} of the study's variation{also}. "
        f"Most of that comes from {cause}."
    )


def _notes(study: Study, variances: dict[str, float], interaction_kept: bool) -> list[str]:
    notes = ["Under 10% is usually called acceptable and over 30% not. Shares of standard deviation do not add to 100."]
    if interaction_kept and variances["interaction"]:
        notes.append("Operators disagree more on some parts than on others. The chart by part shows which.")
    if len(study.parts) < 10 or len(study.operators) < 3:
        notes.append("With fewer than 10 parts or 3 operators, these figures are rough.")
    return [*notes, "The share of study variation is fair only if the parts span what the process makes."]


def _components_chart(components: pd.DataFrame) -> Spec:
    shown = components[components["source"].isin(["gauge", "repeatability", "reproducibility", "part"])]
    names = {"percent_study": "Study variation", "percent_tolerance": "Tolerance"}
    bars = shown.melt("source", list(names), var_name="of").dropna()
    bars = bars.assign(source=bars["source"].str.capitalize(), of=bars["of"].map(names), value=bars["value"] / 100)
    of = charts.category("of", "Share of")
    layer = charts.layer(
        "bar", x=charts.share("value", "Share"), y=charts.category("source", "Source"), color=of, yOffset=of
    )
    return charts.chart("Where the variation comes from", layer, data=bars, height=220)


def _parts_chart(study: Study, column: str, part: str, operator: str) -> Spec:
    means = study.readings[:50, : len(charts.PALETTE)].mean(axis=2)
    rows = [
        (level_text(study.parts[i]), level_text(study.operators[j]), mean) for (i, j), mean in np.ndenumerate(means)
    ]
    layer = charts.layer(
        {"type": "line", "point": True, "strokeWidth": 1.5},
        x=charts.category("part", part),
        y=charts.number("mean", f"Mean {column}", scale={"zero": False}),
        color=charts.category("operator", operator),
    )
    cut = "" if means.shape == study.readings.shape[:2] else " (the first ones)"
    return charts.chart(
        f"Each part by operator{cut}", layer, data=pd.DataFrame(rows, columns=["part", "operator", "mean"])
    )
