"""Whether a process fits within its specification."""

import math
from typing import Annotated

import numpy as np
import pandas as pd
from scipy.special import chdtri, ndtr, ndtri

from samplestats.core import charts
from samplestats.core.charts import Spec
from samplestats.core.columns import Floats
from samplestats.core.display import figure
from samplestats.core.errors import InputError
from samplestats.core.histograms import histogram
from samplestats.core.kinds import Column, Confidence, Number
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.quality.process.measured import mean_track
from samplestats.quality.process.readings import SUBGROUP_HELP, Measured, Readings
from samplestats.quality.process.track import FALSE_ALARMS

_CAPABLE = 1.33


def _shafts() -> pd.DataFrame:
    diameter = np.random.default_rng(5).normal(12.004, 0.009, 125).round(3)
    return pd.DataFrame({"batch": np.repeat(np.arange(1, 26), 5), "diameter_mm": diameter})


@method(
    title="Process capability",
    question="Does the process fit within its specification?",
    example=Example({"column": "diameter_mm", "subgroup": "batch", "lsl": 11.95, "usl": 12.05}, _shafts),
)
def capability(
    *,
    data: pd.DataFrame,
    column: Measured,
    subgroup: Annotated[str | None, Column("Subgroup", SUBGROUP_HELP, holds="categories")] = None,
    lsl: Annotated[float | None, Number("Lower specification limit", "The least that a good item measures.")] = None,
    usl: Annotated[float | None, Number("Upper specification limit", "The most that a good item measures.")] = None,
    target: Annotated[float | None, Number("Target", "Left out, it is midway between the limits.")] = None,
    confidence: Confidence = 0.95,
) -> Result:
    """Capability indices, and the share of items expected outside the specification.

    Use it on readings in time order from a steady process. Cp and Cpk show what it could do with its short-term
    variation alone; Pp and Ppk show what it did. An index of 1.33 is the usual mark of a capable process.

    Method: short-term sigma from subgroup ranges or moving ranges, overall sigma from the sample standard deviation,
    and normal tails. The interval for Pp is chi-square, and that for Ppk is Bissell's.

    Returns: `cp`, `cpk`, `cpm`, `pp`, `ppk`, `ppm_overall`, `mean`, `sigma_within`, `sigma_overall`, `n`, `n_outside`;
    and table `intervals`.

    Reference: Bissell (1990), Applied Statistics 39(3), 331-340.
    """
    low, high = _specification(lsl, usl, target)
    readings = Readings.of(data, column, subgroup)
    values, within = readings.values, readings.sigma()
    if values.min() == values.max():
        raise InputError("column", f'"{column}" never varies. Measure with a finer gauge, or take more readings.')
    n, mean, overall = len(values), readings.center(), float(values.std(ddof=1))
    room, width = min(high - mean, mean - low), high - low
    off_target = mean - (low / 2 + high / 2 if target is None else target)
    pp, ppk = _ratio(width, 6 * overall), room / (3 * overall)
    ppm = 1e6 * float(ndtr((low - mean) / overall) + ndtr((mean - high) / overall))
    tail = (1 - confidence) / 2
    margin = -ndtri(tail) * math.sqrt(1 / (9 * n) + ppk**2 / (2 * (n - 1)))
    pp_ends = (pp or np.nan) * np.sqrt(chdtri(n - 1, [1 - tail, tail]) / (n - 1))
    expected = "Less than 1 item" if ppm < 1 else f"About {figure(ppm, 2)} items"
    return Result(
        summary=f"{_verdict(ppk - margin, ppk + margin)}: Ppk is {ppk:.2f} ({confidence * 100:g}% interval "
        f"{ppk - margin:.2f} to {ppk + margin:.2f}), against the usual mark of {_CAPABLE}. "
        f"{expected} in a million would be out of specification.",
        values={
            "ppk": ppk,
            "pp": pp,
            "cpk": _ratio(room, 3 * within),
            "cp": _ratio(width, 6 * within),
            "cpm": _ratio(width, 6 * math.hypot(within, off_target)),
            "ppm_overall": ppm,
            "mean": mean,
            "sigma_within": within,
            "sigma_overall": overall,
            "n": n,
            "n_outside": int(((values < low) | (values > high)).sum()),
            "n_dropped": len(data) - n,
        },
        tables={
            "intervals": pd.DataFrame(
                [("pp", pp, *pp_ends), ("ppk", ppk, ppk - margin, ppk + margin)],
                columns=["index", "estimate", "lower", "upper"],
            )
        },
        notes=_notes(readings, column, within, overall),
        headline=["ppk", "cpk", "ppm_overall"],
        labels={
            "ppm_overall": "Expected out of specification, per million",
            "sigma_within": "Short-term sigma",
            "sigma_overall": "Overall sigma",
            "n_outside": "Readings out of specification",
            "index=pp": "Pp",
            "index=ppk": "Ppk",
        },
        draw=lambda: {"histogram": _histogram(values, column, mean, overall, [lsl, usl])},
    )


def _specification(lsl: float | None, usl: float | None, target: float | None) -> tuple[float, float]:
    if lsl is None and usl is None:
        raise InputError("lsl", "and usl are both missing. Give at least one specification limit.")
    low, high = -math.inf if lsl is None else lsl, math.inf if usl is None else usl
    if high <= low:
        raise InputError("usl", f"must be above the lower limit (lsl) of {low:g}.")
    if target is not None and not low <= target <= high:
        raise InputError("target", f"is {target:g}, outside the specification. Give a value within the limits.")
    return low, high


def _ratio(allowed: float, spread: float) -> float | None:
    return allowed / spread if math.isfinite(allowed) and spread > 0 else None


def _verdict(lower: float, upper: float) -> str:
    if lower >= _CAPABLE:
        return "The process is capable"
    return "The process is not capable" if upper < _CAPABLE else "These readings do not settle whether it is capable"


def _notes(readings: Readings, column: str, within: float, overall: float) -> list[str]:
    n, mean, notes = len(readings.values), readings.center(), list(readings.notes)
    beyond = np.count_nonzero(mean_track(readings, column, mean, within).side(3))
    by_chance = FALSE_ALARMS * len(readings.means)
    if beyond > by_chance + 2 * math.sqrt(by_chance):
        notes.append(f"The process does not look steady: a control chart signals at {beyond:,} of its points.")
    z = (readings.values - mean) / overall
    # The Jarque-Bera statistic. Its 1% point is near 12 in samples of everyday size.
    if n / 6 * (np.mean(z**3) ** 2 + (np.mean(z**4) - 3) ** 2 / 4) > 12:
        notes.append("The readings do not look normal, so the indices and the expected share can be far off.")
    if n < 30:
        notes.append(f"With {n} readings the indices are rough. A study usually takes 100 or more.")
    return [*notes, "The share out of specification is read from the tails of a normal curve."]


def _histogram(values: Floats, column: str, mean: float, sd: float, limits: list[float | None]) -> Spec:
    bars = histogram(np.sort(values)).rename(columns={"lower": "x", "upper": "to"}).assign(kind="Readings")
    z = np.linspace(-4, 4, 81)
    expected = len(values) * (bars["to"][0] - bars["x"][0]) / sd * np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi)
    curve = pd.DataFrame({"x": mean + z * sd, "count": expected, "kind": "Normal curve"})
    rules = pd.DataFrame({"x": [limit for limit in limits if limit is not None], "kind": "Specification"})
    scale = {
        "domain": ["Readings", "Normal curve", "Specification"],
        "range": [charts.ACCENT, charts.MUTED, charts.BAD],
    }
    color = charts.category("kind", "Shows", scale=scale, legend={"title": None})
    x = charts.number("x", column, scale={"zero": False, "padding": 12}, tip_format=",.7~r")
    y = charts.number("count", "Readings")
    return charts.chart(
        "Readings against the specification",
        charts.layer(
            {"type": "rect", "opacity": 0.75},
            data=bars,
            x=x,
            x2={"field": "to"},
            y=y,
            y2={"datum": 0},
            color=color,
        ),
        charts.layer("line", data=curve, x=x, y=y, color=color),
        charts.layer({"type": "rule", "strokeWidth": 2, "strokeDash": [6, 3]}, data=rules, x=x, color=color),
    )
