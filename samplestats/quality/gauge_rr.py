"""How much of the variation in readings comes from measuring."""

import math
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from samplestats.core import charts
from samplestats.core.charts import Spec
from samplestats.core.columns import Floats, level_text, levels, numbers
from samplestats.core.display import percent
from samplestats.core.errors import InputError
from samplestats.core.kinds import Column, Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.quality.process.readings import Measured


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
    study = _Study.of(data, column, part, operator)
    anova = _anova(study.readings)
    p_value, squares = anova.loc[["interaction"], ["p_value", "sum_of_squares"]].to_numpy()[0]
    # Where repeats agree exactly there is no test, and any interaction at all is real.
    kept = bool(squares if math.isnan(p_value) else p_value <= pool_above)
    variances = _variances(anova, study.readings.shape, kept)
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
        },
        draw=lambda: {
            "components": _components_chart(components),
            "parts": _parts_chart(study, column, part, operator),
        },
    )


@dataclass(frozen=True)
class _Study:
    readings: Floats
    """By part, operator and repeat."""
    parts: list[Any]
    operators: list[Any]

    @classmethod
    def of(cls, data: pd.DataFrame, column: str, part: str, operator: str) -> "_Study":
        if part == operator:
            raise InputError("operator", "names the same column as the part. Choose the column of who measured.")
        values = numbers(data, column)
        used = ~np.isnan(values) & data[[part, operator]].notna().all(axis=1).to_numpy()
        (part_codes, parts), (operator_codes, operators) = levels(data[part][used]), levels(data[operator][used])
        for parameter, name, found in (("part", part, parts), ("operator", operator, operators)):
            if len(found) < 2:
                raise InputError(parameter, f'"{name}" needs at least two {parameter}s with readings.')
        cell = part_codes * len(operators) + operator_codes
        present, sizes = np.unique(cell, return_counts=True)
        repeats = int(np.bincount(sizes).argmax())
        sound = (present == np.arange(len(present))) & (sizes == repeats)
        if (odd := int(np.append(sound, False).argmin())) < len(parts) * len(operators):
            raise InputError(
                "column",
                f'"{column}" is not a balanced study: operator {operators[odd % len(operators)]} has '
                f"{np.count_nonzero(cell == odd)} readings of part {parts[odd // len(operators)]}, where most have "
                f"{repeats}. Every operator must measure every part equally often.",
            )
        if repeats < 2:
            raise InputError(
                "column", f'"{column}" has no repeats. Have each operator measure each part twice or more.'
            )
        if np.ptp(values[used]) == 0:
            raise InputError("column", f'"{column}" never varies. Use a finer gauge, or parts that differ.')
        return cls(values[used][np.argsort(cell)].reshape(len(parts), len(operators), repeats), parts, operators)


def _anova(readings: Floats) -> pd.DataFrame:
    parts, operators, repeats = readings.shape
    centred = readings - readings.flat[0]
    centred -= centred.mean()
    by_cell, by_part, by_operator = (centred.mean(axis=axes, keepdims=True) for axes in ((2,), (1, 2), (0, 2)))
    effects = [by_part, by_operator, by_cell - by_part - by_operator, centred - by_cell]
    squares = np.array([np.mean(effect**2) * readings.size for effect in effects])
    # An effect that is no more than rounding would otherwise be tested against another such.
    squares[squares < readings.size * (1e-14 * np.abs(readings).max()) ** 2] = 0
    df = np.array([parts - 1, operators - 1, (parts - 1) * (operators - 1), parts * operators * (repeats - 1)])
    mean_squares, against = squares / df, [2, 2, 3]
    statistic = mean_squares[:3] / np.where(mean_squares[against] > 0, mean_squares[against], np.nan)
    return pd.DataFrame(
        {
            "df": df,
            "sum_of_squares": squares,
            "mean_square": mean_squares,
            "statistic": [*statistic, np.nan],
            "p_value": [*fdtrc(df[:3], df[against], statistic), np.nan],
        },
        index=["part", "operator", "interaction", "repeatability"],
    )


def _variances(anova: pd.DataFrame, shape: tuple[int, ...], interaction_kept: bool) -> dict[str, float]:
    parts, operators, repeats = shape
    of_parts, of_operators, of_cells, error = anova["mean_square"].tolist()
    if not interaction_kept:
        of_cells = error = float(anova["sum_of_squares"].iloc[2:].sum() / anova["df"].iloc[2:].sum())
    interaction = max(of_cells - error, 0) / repeats
    operator = max(of_operators - of_cells, 0) / (parts * repeats)
    part = max(of_parts - of_cells, 0) / (operators * repeats)
    gauge = error + operator + interaction
    return {
        "gauge": gauge,
        "repeatability": error,
        "reproducibility": operator + interaction,
        "operator": operator,
        **({"interaction": interaction} if interaction_kept else {}),
        "part": part,
        "total": gauge + part,
    }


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


def _notes(study: _Study, variances: dict[str, float], interaction_kept: bool) -> list[str]:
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


def _parts_chart(study: _Study, column: str, part: str, operator: str) -> Spec:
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
