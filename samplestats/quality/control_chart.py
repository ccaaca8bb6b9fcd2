"""Whether a process is steady."""

from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.charts import Spec
from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Column, Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.quality.process import counted, measured
from samplestats.quality.process.drawing import control_picture, cusum_picture
from samplestats.quality.process.findings import LABELS, baseline_notes, signals_sentence
from samplestats.quality.process.fitted import SPREAD_CHARTS, fit_counts, fit_measurements
from samplestats.quality.process.readings import SUBGROUP_HELP, Readings
from samplestats.quality.process.track import RULES

_CHARTS = {
    "individuals": "Single readings (individuals and moving range)",
    "xbar_r": "Subgroup means and ranges (X-bar and R)",
    "xbar_s": "Subgroup means and standard deviations (X-bar and S)",
    "ewma": "Smoothed readings, for small shifts (EWMA)",
    "cusum": "Cumulative drift, for small shifts (CUSUM)",
    "p": "Share defective (p)",
    "np": "Number defective (np)",
    "laney_p": "Share defective in very large samples (Laney p′)",
    "c": "Defects (c)",
    "u": "Defects per unit (u)",
}
_USED_BY = {
    "subgroup": ("xbar_r", "xbar_s", "ewma", "cusum"),
    "size": ("p", "np", "laney_p", "u"),
    "sigma": (*SPREAD_CHARTS, "ewma", "cusum", "laney_p"),
    "rules": (*SPREAD_CHARTS, *counted.COUNT_CHARTS),
}


def _bores() -> pd.DataFrame:
    hour = np.repeat(np.arange(1, 33), 5)
    bore = np.random.default_rng(2).normal(25 + 0.03 * (hour > 27), 0.02)
    return pd.DataFrame({"hour": hour, "bore_mm": bore.round(3)})


@method(
    title="Control chart",
    question="Is the process steady, or has something changed?",
    example=Example({"chart": "xbar_r", "column": "bore_mm", "subgroup": "hour", "baseline": 25}, _bores),
)
def control_chart(
    *,
    data: pd.DataFrame,
    chart: Annotated[str, Choice("Chart", "Choose by what one row holds: a reading or a count.", options=_CHARTS)],
    column: Annotated[str, Column("Readings or counts", "In the order they were taken.", holds="numbers")],
    subgroup: Annotated[
        str | None, Column("Subgroup", SUBGROUP_HELP, holds="categories", when={"chart": _USED_BY["subgroup"]})
    ] = None,
    size: Annotated[
        str | None,
        Column("Amount inspected", "Items or units in each sample.", holds="numbers", when={"chart": _USED_BY["size"]}),
    ] = None,
    baseline: Annotated[
        int | None, Number("Baseline", "Set the limits from this many first points, not from all.", at_least=1)
    ] = None,
    center: Annotated[
        float | None, Number("Known centre", "Replaces the estimate. Give a share as a fraction.", advanced=True)
    ] = None,
    sigma: Annotated[
        float | None,
        Number(
            "Known sigma",
            "Replaces the estimate of one reading's standard deviation, or Laney's factor.",
            above=0,
            advanced=True,
            when={"chart": _USED_BY["sigma"]},
        ),
    ] = None,
    run_length: Annotated[
        int | None,
        Number(
            "Run length",
            "Also signal at this many in a row on one side of the centre, often 8.",
            at_least=2,
            at_most=1000,
        ),
    ] = None,
    rules: Annotated[
        list[str] | None,
        Choice(
            "Further rules",
            "Each catches some changes sooner, and adds false alarms.",
            options={name: label for name, (label, _) in RULES.items()},
            advanced=True,
            when={"chart": _USED_BY["rules"]},
        ),
    ] = None,
    smoothing: Annotated[
        float, Number("Smoothing", "The weight of the newest point.", above=0, at_most=1, when={"chart": ("ewma",)})
    ] = 0.2,
    allowance: Annotated[
        float,
        Number("Allowance", "Half the shift to catch, in standard errors.", at_least=0, when={"chart": ("cusum",)}),
    ] = 0.5,
    threshold: Annotated[
        float, Number("Threshold", "The drift that signals, in standard errors.", above=0, when={"chart": ("cusum",)})
    ] = 5,
) -> Result:
    """Points over time between limits three standard errors from the centre, and the signals among them.

    Use it to tell a real change from everyday variation. Set the limits from a steady stretch with `baseline`, or
    freeze them with `center` and `sigma`. Do not chart the raw rates of lots whose inspection stopped early.

    Method: sigma comes from ranges, standard deviations or moving ranges, with exact d2, d3 and c4. Counts take
    binomial or Poisson limits, which Laney's chart scales by the variation between points.

    Returns: `center`, `sigma` or `sigma_z`, `n_beyond`, and a count for each rule; table `points`; and table `spread`
    for the individuals and X-bar charts.

    Reference: Montgomery, Introduction to Statistical Quality Control; Laney (2002), Quality Engineering 14(4).
    """
    given = {"subgroup": subgroup, "size": size, "sigma": sigma, "rules": rules}
    unused = [name for name, value in given.items() if value and chart not in _USED_BY[name]]
    if chart in counted.COUNT_CHARTS:
        found = fit_counts(counted.Tallies.of(data, chart, column, size), baseline, center, sigma)
    else:
        if subgroup is None and chart in ("xbar_r", "xbar_s"):
            raise InputError("subgroup", "is missing. Name it, or choose the chart for single readings.")
        readings = Readings.of(data, column, None if "subgroup" in unused else subgroup, by_sd=chart == "xbar_s")
        found = fit_measurements(readings, chart, column, baseline, center, sigma, smoothing)
    track = found.track
    if baseline and baseline > len(track.statistic):
        raise InputError("baseline", f"is {baseline:,}, but there are {len(track.statistic):,} points. Give no more.")
    patterns = {"run": track.run(run_length)} if run_length else {}
    patterns |= {rule: RULES[rule][1](track) for rule in rules or [] if "rules" not in unused}
    points = measured.cusum_table(track, allowance, threshold) if chart == "cusum" else track.table()
    points = points.assign(**patterns)
    if found.subgroups is not None:
        points.insert(1, "subgroup", pd.Series(found.subgroups, dtype=object))
    spread = found.spread.table().dropna(subset="statistic") if found.spread else None
    in_percent = chart in counted.SHARE_CHARTS
    notes = [*found.notes, *(f"This kind of chart does not use the {name} given." for name in unused)]
    if center is None or (sigma is None and chart in _USED_BY["sigma"]):
        behind = points[:baseline]
        notes += baseline_notes(
            len(behind), has_signals=bool(behind["beyond"].any()), has_width=bool(track.error.all())
        )

    def draw() -> dict[str, Spec]:
        if chart == "cusum":
            return {"points": cusum_picture(f"Drift in {column}", points, threshold, baseline)}
        signals = ["beyond", *patterns]
        drawn = {
            "points": control_picture(
                "Level", points, signals, axis=track.title, baseline=baseline, in_percent=in_percent
            )
        }
        if found.spread and spread is not None and len(spread):
            drawn["spread"] = control_picture("Spread", spread, ["beyond"], axis=found.spread.title, baseline=baseline)
        return drawn

    level = percent(found.center, 2) if in_percent else figure(found.center, beside=float(track.error.min()))
    return Result(
        summary=f"{signals_sentence(points, spread, list(patterns), run_length)} The centre line is at {level}.",
        values={
            "center": found.center,
            **found.scale,
            **{f"n_{name}": int(points[name].sum()) for name in ("beyond", *patterns)},
            "n": found.rows,
            "n_dropped": len(data) - found.rows,
        },
        tables={"points": points} | ({} if spread is None else {"spread": spread}),
        notes=[*notes, "The limits describe what the process does. They are not the limits that a part must meet."],
        headline=["n_beyond", "center", *found.scale],
        labels={
            **LABELS,
            "points.statistic": track.title,
            **({"spread.statistic": found.spread.title} if found.spread else {}),
        },
        percent=["center", "points.statistic", "points.center", "points.lower", "points.upper"] if in_percent else [],
        row_level=["points", *(["spread"] if found.spread else [])],
        draw=draw,
    )
