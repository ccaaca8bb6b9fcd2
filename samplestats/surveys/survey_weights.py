from typing import Annotated, Any

import numpy as np
import pandas as pd

from samplestats.core import charts
from samplestats.core.columns import Floats, level_text
from samplestats.core.display import figure
from samplestats.core.errors import InputError
from samplestats.core.histograms import bars
from samplestats.core.kinds import Column
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.surveys.design import parameters as shared
from samplestats.surveys.design.calibration import Calibration, calibrate, slot_ranges
from samplestats.surveys.design.sample import starting_weights
from samplestats.surveys.estimates.example import simulated_poll

_EXAMPLE_TARGETS = {"age": {"18-34": 0.29, "35-59": 0.42, "60+": 0.29}, "sex": {"Female": 0.51, "Male": 0.49}}
_LARGE_FACTOR = 5
_THIN_LEVEL = 20
_MOST_LEVELS_DRAWN = 40


@method(
    title="Survey weights",
    question="How do I make the sample match the population?",
    example=Example({"targets": _EXAMPLE_TARGETS, "weights": "weight"}, simulated_poll),
)
def survey_weights(
    *,
    data: pd.DataFrame,
    targets: Annotated[shared.TargetNumbers, shared.TARGETS],
    weights: Annotated[
        str | None,
        Column("Starting weights", "The design's weights, if rows had unequal chances of selection.", holds="numbers"),
    ] = None,
    targets_within: shared.TargetsWithin = None,
    bounds: shared.Bounds = None,
) -> Result:
    """Weights that make the sample match the population on chosen questions.

    One question gives post-stratification, and several give raking. Targets that add up to 1 are shares, and keep
    the sum of the starting weights; others are head counts. A row with a blank on a weighting question stays in,
    unadjusted on that question, whose targets then hold among those who answered. For standard errors that allow
    for the weighting, give `survey_estimate` the same targets and starting weights.

    Method: the starting weights are scaled to the total and multiplied by a raking factor, held within `bounds`,
    that Newton's method solves until every margin is met to a relative 1e-10. The effective n is Kish's.

    Returns: values `n`, `n_effective`, `deff`, `weight_sum`, `weight_min`, `weight_max`, `factor_min` and
    `factor_max`; tables `weights` (`row`, `weight`) and `margins` (the `targets_within` column, `column`, `level`,
    `n`, and the shares `before` and `after`).

    Reference: Deville and Särndal (1992), Journal of the American Statistical Association 87.
    """
    if not targets:
        raise InputError("targets", "are empty. Give the population's shares on at least one question.")
    start = starting_weights(data, weights)
    calibration = calibrate(data, start, targets, targets_within, bounds)
    final = start * calibration.multipliers[calibration.cell]
    n, effective = len(final), float(final.sum() ** 2 / (final @ final))
    factors = calibration.factors[calibration.start > 0]
    margins = _margins(calibration, targets_within)
    return Result(
        summary=(
            f"Weighted to the targets for {', '.join(targets)}, the {n:,} rows are worth about {effective:,.0f} of "
            f"equal weight (design effect {figure(n / effective, 3)}). Weights were multiplied by "
            f"{figure(factors.min(), 3)} to {figure(factors.max(), 3)}."
        ),
        values={
            "n": n,
            "n_effective": effective,
            "deff": n / effective,
            "weight_sum": final.sum(),
            "weight_min": final.min(),
            "weight_max": final.max(),
            "factor_min": factors.min(),
            "factor_max": factors.max(),
        },
        tables={"margins": margins, "weights": pd.DataFrame({"row": np.arange(1, n + 1), "weight": final}, copy=False)},
        notes=_notes(calibration, margins, factors, n),
        draw=lambda: {"margins": _margins_chart(margins), "spread": _spread_chart(final)},
        headline=["n", "n_effective", "deff"],
        labels={
            "weight_sum": "Sum of weights",
            "weight_min": "Smallest weight",
            "weight_max": "Largest weight",
            "factor_min": "Smallest adjustment",
            "factor_max": "Largest adjustment",
            "column": "Question",
            "level": "Answer",
            **({f"margins.{targets_within}": targets_within} if targets_within else {}),
        },
        percent=["margins.before", "margins.after"],
        row_level=["weights"],
    )


def _margins(calibration: Calibration, within: str | None) -> pd.DataFrame:
    cells, ranges, groups = calibration.cells, slot_ranges(calibration.margins), len(calibration.groups)

    def shares(weights: Floats) -> Floats:
        totals = cells.slot_totals(weights)
        return np.hstack([totals[:, at] / totals[:, at].sum(axis=1, keepdims=True) for at in ranges]).ravel()

    counts = cells.slot_totals(np.bincount(calibration.cell).astype(np.float64))
    names = [(margin.column, level) for margin in calibration.margins for level in margin.levels]
    columns: dict[str, Any] = {
        "column": [column for column, _ in names] * groups,
        "level": pd.Series([level for _, level in names] * groups, dtype=object),
        "n": np.hstack([counts[:, at] for at in ranges]).ravel().astype(np.intp),
        "before": shares(calibration.start),
        "after": shares(calibration.start * calibration.multipliers),
    }
    if within in columns:
        raise InputError("targets_within", f'names "{within}", which is also a column of the result. Rename it.')
    return pd.DataFrame(({within: pd.Index(calibration.groups).repeat(len(names))} if within else {}) | columns)


def _notes(calibration: Calibration, margins: pd.DataFrame, factors: Floats, n: int) -> list[str]:
    notes = []
    answered = margins.groupby("column")["n"].sum()
    if blanks := [
        f"{each.column} ({n - answered[each.column]:,})" for each in calibration.margins if answered[each.column] < n
    ]:
        notes.append(f"Rows with a blank stay in, unadjusted on that question: {', '.join(blanks)}.")
    if (thin := margins["n"] < _THIN_LEVEL).any():
        first = margins[thin].iloc[0]
        notes.append(
            f'Some levels, such as "{level_text(first["level"])}" in {first["column"]}, have fewer than {_THIN_LEVEL} '
            "respondents. Merging them gives steadier weights."
        )
    if factors.max() > _LARGE_FACTOR or factors.min() < 1 / _LARGE_FACTOR:
        notes.append(f"Some weights changed more than {_LARGE_FACTOR}-fold. Consider limits on the adjustment.")
    return [*notes, "Weighting removes bias only as far as the weighting questions explain who took part."]


def _margins_chart(margins: pd.DataFrame) -> charts.Spec:
    names = [
        f"{column}: {level_text(level)}" for column, level in zip(margins["column"], margins["level"], strict=True)
    ]
    means = margins[["before", "after"]].groupby(pd.Series(names, name="level"), sort=False).mean()
    ends = means.head(_MOST_LEVELS_DRAWN).reset_index()
    points = ends.rename(columns={"before": "Before", "after": "After"}).melt("level", None, "stage", "share")
    y = charts.category("level", "Answer", ends["level"])
    stage = charts.category("stage", "Weighting", ["Before", "After"])
    return charts.chart(
        "Shares before and after weighting" + (", averaged over groups" if len(means) < len(margins) else ""),
        charts.layer(
            {"type": "rule", "color": charts.MUTED},
            data=ends,
            x=charts.share("before", "Share"),
            x2=charts.share("after", "After weighting"),
            y=y,
        ),
        charts.layer(
            {"type": "point", "filled": True, "size": 80, "opacity": 1},
            data=points,
            x=charts.share("share", "Share"),
            y=y,
            color=stage | {"scale": {"range": [charts.MUTED, charts.ACCENT]}},
        ),
        height=max(26 * len(ends), 80),
    )


def _spread_chart(weights: Floats) -> charts.Spec:
    spread = bars(np.sort(weights) / weights.mean(), title="Weight, as a multiple of the mean", counted="Rows")
    return charts.chart("Spread of the weights", spread)
