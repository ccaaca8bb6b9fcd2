"""Which interval is given, and when none can be trusted."""

from dataclasses import dataclass

import numpy as np

from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.inference.resampling.intervals import Interval, Intervals
from samplestats.inference.resampling.quantiles import Quantile
from samplestats.inference.resampling.request import Sample
from samplestats.inference.resampling.statistic import Replicates

_LARGEST = 1e303
_MOST_UNDEFINED = 0.05
_MOST_OUT_OF_REACH = 0.2
_FEWEST_DF = 3


@dataclass(frozen=True)
class Outcome:
    intervals: Intervals
    interval: Interval
    notes: list[str]


def run(sample: Sample, kind: str, *, by_default: bool, resamples: int, confidence: float, seed: int) -> Outcome:
    """Resample, and give the interval of this kind. A default that fails gives way to one that holds."""
    design, offset, unit = sample.statistic.design, sample.statistic.offset, sample.statistic.unit
    if by_default and design.df < _FEWEST_DF:
        raise InputError(None, f"{design.units} {design.noun} are too few for a bootstrap interval. Collect more data.")
    if not (unit > 0 and abs(offset) + unit < _LARGEST):
        raise InputError(None, f"The {sample.subject} is too large or too small to work with. Change a column's unit.")
    notes = _check_reach(sample, confidence, by_default=by_default)
    drawn = sample.statistic.replicate(resamples, seed, with_errors=kind == "studentized")
    if not (defined := np.isfinite(drawn.values)).all():
        notes.append(_undefined(sample, 1 - defined.mean()))
        drawn = Replicates(
            drawn.estimate, drawn.values[defined], drawn.errors and (drawn.errors[0], drawn.errors[1][defined])
        )
    intervals = Intervals(sample.statistic, drawn, confidence)
    if not intervals.is_usable(percentile := intervals.percentile()):
        raise InputError(
            None,
            f"Nearly every resample gives the same {sample.subject}, because the values are tied or constant within "
            "the design. An interval would look exact without being so. Use more varied data or another statistic.",
        )
    build = {"basic": intervals.basic, "normal": intervals.normal, "bca": intervals.bca}
    interval = percentile if kind == "percentile" else (build | {"studentized": intervals.studentized})[kind]()
    if not intervals.is_usable(interval):
        interval, note = _substitute(intervals, kind, by_default=by_default)
        notes.append(note)
    return Outcome(intervals, interval, notes)


def _substitute(intervals: Intervals, kind: str, *, by_default: bool) -> tuple[Interval, str]:
    cause = (
        "too many resamples have no spread, because values are tied or few, or one dwarfs the rest"
        if kind == "studentized"
        else "the resamples are tied or nearly all on one side of the estimate"
    )
    if not by_default:
        raise InputError("interval", f"cannot be {kind} here: {cause}. Leave it out, or choose percentile.")
    if kind == "studentized" and intervals.is_usable(widened := intervals.bca(widened=True)):
        return widened, f"The usual interval fails: {cause}. This is a BCa interval, widened for the sample's size."
    return intervals.percentile(), f"The usual interval fails: {cause}. This is a percentile interval."


def _undefined(sample: Sample, share: float) -> str:
    finding = f"The {sample.subject} does not exist in {percent(share, 2)} of the resamples"
    if share > _MOST_UNDEFINED:
        raise InputError(
            None,
            f"{finding}: they miss a group, have no variation, or take a denominator to 0 or past it. "
            "Collect more data, and check for a value that dwarfs the rest, such as a code for a blank.",
        )
    return f"{finding}, which are left out."


def _check_reach(sample: Sample, confidence: float, *, by_default: bool) -> list[str]:
    """No resample goes beyond the data, but a quantile of the population may."""
    if not isinstance(sample.statistic, Quantile):
        return []
    level, tail = sample.statistic.level, (1 - confidence) / 2
    if (beyond := max(level, 1 - level) ** sample.n) <= tail:
        return []
    needed = np.ceil(np.log(tail) / np.log1p(-min(level, 1 - level)))
    side = "above the largest" if level >= 0.5 else "below the smallest"
    finding = (
        f"The true {sample.subject} lies {side} of {sample.n:,} values in {percent(beyond, 0)} of samples, where no "
        f"resample can reach. This needs about {figure(needed)} rows, or a fitted distribution."
    )
    if by_default and beyond > _MOST_OUT_OF_REACH:
        raise InputError(None, finding)
    return [finding]
