"""Predictive checks of a record of extremes, in the data's own terms."""

from dataclasses import replace

import numpy as np

from samplestats.core.arrays import evenly
from samplestats.distributions.family import Family
from samplestats.inference.bayes.checks import REPLICATES, Check, sample_checks
from samplestats.inference.fitting.sample import Sample
from samplestats.inference.tails.record import Record

_MOST_TIMES = 500
_ENDS = {"smallest value": "largest value", "lower quartile": "upper quartile"}
_MIRRORED = _ENDS | {high: low for low, high in _ENDS.items()}


def record_checks(
    source: str, member: Family, record: Record, typical: Family, rng: np.random.Generator
) -> list[Check]:
    """The extremes are checked with the `typical` member's trend taken out, and the trend on its own."""
    found = [
        _in_data_units(each, record)
        for each in sample_checks(source, member, Sample.tallied(record.detrended(typical)), rng)
    ]
    if trend := record.trend:
        rows = np.argsort(trend.times)[evenly(len(trend.times), _MOST_TIMES)]
        offsets = trend.offsets[rows]
        centred = offsets - offsets.mean()
        to_slope = record.sign * centred / (centred @ centred) / trend.span
        simulated = member.draw(rng, (REPLICATES, len(rows))) + member.values()["slope"] * offsets
        slope = record.values[rows] @ to_slope
        found.append(Check(source, "slope", slope, slope, simulated @ to_slope))
    return found


def _in_data_units(check: Check, record: Record) -> Check:
    if check.statistic == "interquartile range":
        return check
    least, most = sorted([record.in_data_units(check.least), record.in_data_units(check.most)])
    name = _MIRRORED.get(check.statistic, check.statistic) if record.sign < 0 else check.statistic
    return replace(check, statistic=name, least=least, most=most, simulated=record.in_data_units(check.simulated))
