"""A bootstrap as a `Result`: figures in the data's unit, the sentence, the notes and the chart."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from samplestats.core.charts import Spec, chart
from samplestats.core.columns import Floats
from samplestats.core.display import figure
from samplestats.core.histograms import bars
from samplestats.core.result import Result
from samplestats.core.wording import blank_notes
from samplestats.inference.description.marks import marker_lines
from samplestats.inference.resampling.choice import Outcome
from samplestats.inference.resampling.request import Sample

_FEWEST_BEYOND_A_LIMIT = 10
_FEW_DF = 30
_POSSIBLE = {"correlation": (-1, 1), "sd": (0, np.inf)}
_LABELS = {
    "interval": "Kind of interval",
    "lower_mc_error": "Monte Carlo error of the lower limit",
    "upper_mc_error": "Monte Carlo error of the upper limit",
    "n_clusters": "Clusters",
}


def result_of(sample: Sample, outcome: Outcome, statistic: str) -> Result:
    offset, unit, design = sample.statistic.offset, sample.statistic.unit, sample.statistic.design
    intervals, interval = outcome.intervals, outcome.interval
    values: dict[str, Any] = {
        "interval": interval.name,
        "n": sample.n,
        "n_dropped": sample.n_dropped,
        "n_clusters": design.units if design.clustered else None,
        "estimate": offset + unit * intervals.replicates.estimate,
        "se": unit * intervals.se,
        "bias": unit * (intervals.ordered.mean() - intervals.replicates.estimate),
        "lower": offset + unit * interval.limits[0],
        "upper": offset + unit * interval.limits[1],
        "lower_mc_error": unit * interval.errors[0],
        "upper_mc_error": unit * interval.errors[1],
        "resamples": len(intervals.ordered),
    }
    level = f"{figure(intervals.confidence * 100, 8)}%"
    estimate, lower, upper = (figure(values[name], beside=values["se"]) for name in ("estimate", "lower", "upper"))
    basis = f"{sample.n:,} rows" + (f" in {design.units:,} clusters" if design.clustered else "")
    return Result(
        summary=f"The {sample.subject} is {estimate} ({level} interval {lower} to {upper}), from {basis}.",
        values=values,
        notes=[*sample.notes, *outcome.notes, *_data_notes(sample, values, statistic), *_noise_notes(outcome, values)],
        draw=lambda: {"replicates": _chart(offset + unit * intervals.ordered, values, sample.subject, level)},
        headline=["estimate", "lower", "upper", "se"],
        labels=_LABELS,
    )


def _data_notes(sample: Sample, values: Mapping[str, Any], statistic: str) -> Iterator[str]:
    design = sample.statistic.design
    yield from blank_notes(sample.n_dropped)
    if values["interval"] != "studentized" and design.df < _FEW_DF:
        yield f"With only {design.units} {design.noun}, this kind of interval tends to be too narrow."
    elif values["interval"] != "studentized" and design.df < 0.9 * design.units:
        short = 100 * (1 - (design.df / design.units) ** 0.5)
        yield f"Strata this small make this kind of interval about {short:.0f}% too narrow. Studentized allows for it."
    low, high = _POSSIBLE.get(statistic, (-np.inf, np.inf))
    if values["lower"] < low or values["upper"] > high:
        yield "A limit lies outside the values that are possible. A BCa interval stays within them."


def _noise_notes(outcome: Outcome, values: Mapping[str, Any]) -> Iterator[str]:
    tail, errors = outcome.interval.tail, np.array([values["lower_mc_error"], values["upper_mc_error"]])
    if not np.isfinite(errors).all() or (tail is not None and tail * values["resamples"] < _FEWEST_BEYOND_A_LIMIT):
        yield "A limit rests on the few most extreme resamples, so another seed may move it far. Use more resamples."
    elif errors.any():
        yield (
            f"Another seed would move a limit by about {figure(errors.max(), 2)}. "
            "Four times as many resamples would halve that."
        )


def _chart(ordered: Floats, values: Mapping[str, Any], subject: str, level: str) -> Spec:
    title = subject[0].upper() + subject[1:]
    lines = [("Estimate", values["estimate"]), *((f"{level} interval", values[end]) for end in ("lower", "upper"))]
    return chart(
        f"The estimate in {len(ordered):,} resamples",
        bars(ordered, title=title, counted="Resamples"),
        marker_lines(lines, title=title),
    )
