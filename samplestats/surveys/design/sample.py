"""How a sample was drawn, read from the columns that describe it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from samplestats.core.arrays import divide
from samplestats.core.columns import Codes, Floats, level_text, numbers
from samplestats.core.errors import InputError
from samplestats.surveys.design.calibration import Calibration, calibrate
from samplestats.surveys.design.codes import Crossing, Mask, cross, label_codes, refuse_blanks
from samplestats.surveys.design.parameters import TargetNumbers


@dataclass(frozen=True)
class Stage:
    """One stage of sampling. After the first, its strata are the clusters of the stage before."""

    cluster: Codes
    """Each row's cluster."""
    stratum: Codes
    """Each cluster's stratum."""
    sampled: Codes
    """The number of clusters in each stratum."""
    fraction: Floats
    """The share of each stratum's clusters that was sampled; 0 where that is not known."""
    reach: Floats | float
    """The chance that the earlier stages selected each stratum."""

    @cached_property
    def lonely(self) -> Mask:
        return np.equal(self.sampled, 1) & (self.fraction < 1)

    @cached_property
    def coefficient(self) -> Floats:
        """What each stratum's sum of squares is multiplied by; 0 where it has one cluster."""
        return divide(self.reach * (1 - self.fraction) * self.sampled, self.sampled - 1, 0)


@dataclass(frozen=True)
class Design:
    weights: Floats
    """The final weights."""
    stages: list[Stage]
    """The stages that add variance."""
    single_cluster: str
    jackknife: bool
    calibration: Calibration | None
    declared: bool
    """Whether anything at all was said about the design."""

    def notes(self) -> list[str]:
        """What a reader should know about the standard errors."""
        notes = []
        if not self.declared:
            notes.append("No design was given, so the rows are treated as a simple random sample.")
        if lonely := int(self.stages[0].lonely.sum()):
            strata = "1 stratum has" if lonely == 1 else f"{lonely:,} strata have"
            notes.append(f"{strata} only one cluster. {_LONELY_NOTES[self.single_cluster]}")
        if any(stage.lonely.any() for stage in self.stages[1:]):
            notes.append("Clusters with one sampled unit add no error at the later stage.")
        if self.calibration:
            columns = ", ".join(margin.column for margin in self.calibration.margins)
            notes.append(f"Weighted to the targets for {columns}; the standard errors allow for that.")
        return [*notes, "The figures allow for sampling error only, not for bias from who took part or the wording."]


_LONELY_NOTES = {
    "adjust": "Such a cluster is compared with the mean of all clusters, which errs towards wider intervals.",
    "average": "Such a stratum is assumed to vary as much as the others do on average.",
    "certainty": "Such a stratum adds no error, which is right only if its cluster was certain to be chosen.",
}


def read_design(
    data: pd.DataFrame,
    weights: str | None,
    strata: list[str] | None,
    clusters: list[str] | None,
    fpc: list[str] | None,
    single_cluster: str,
    variance: str,
    targets: TargetNumbers | None,
    targets_within: str | None,
    bounds: list[float] | None,
    *,
    among: Mask | None = None,
) -> Design:
    """Only the rows `among` which estimates will be made are calibrated. The others stay in the design."""
    start = starting_weights(data, weights)
    stages = _stages(data, strata or [], clusters or [], fpc or [])
    if fpc and weights is None:
        for stage in stages:
            start = start / stage.fraction[stage.stratum][stage.cluster]
    if variance == "jackknife":
        stages = stages[:1]
    if single_cluster == "error":
        _refuse_lonely(data, stages, strata or [], clusters or [])
    if not targets and (targets_within or bounds):
        raise InputError("bounds" if bounds else "targets_within", "has no effect without targets. Give those too.")
    calibration = None
    if targets and (among is None or among.all()):
        calibration = calibrate(data, start, targets, targets_within, bounds)
    elif targets and among is not None:
        calibration = calibrate(data[among], start[among], targets, targets_within, bounds)
        cell = np.zeros(len(data), dtype=np.intp)
        cell[among] = calibration.cell
        calibration, start = replace(calibration, cell=cell), start * among
    final = start * calibration.multipliers[calibration.cell] if calibration else start
    declared = any([weights, strata, clusters, fpc, targets])
    return Design(final, stages, single_cluster, variance == "jackknife", calibration, declared)


def starting_weights(data: pd.DataFrame, column: str | None) -> Floats:
    if len(data) == 0:
        raise InputError("data", "has no rows.")
    if column is None:
        return np.ones(len(data))
    weights = numbers(data, column, "weights")
    refuse_blanks(np.isnan(weights), column, "weights")
    if weights.min() < 0:
        row = int((weights < 0).argmax())
        raise InputError("weights", f'"{column}" is negative in row {row + 1}. A weight must be 0 or more.')
    if not 1e-100 < weights.max() < 1e100:
        raise InputError("weights", f'"{column}" has {weights.max():g} as its largest value. Give usable weights.')
    return weights


def _nest(data: pd.DataFrame, outer: Codes, size: int, column: str, parameter: str) -> Crossing:
    codes, count = label_codes(data[column])
    refuse_blanks(codes < 0, column, parameter)
    return cross(outer, size, codes, count)


def _stages(data: pd.DataFrame, strata: list[str], clusters: list[str], fpc: list[str]) -> list[Stage]:
    if len(fpc) > max(len(clusters), 1):
        raise InputError("fpc", f"names {len(fpc)} columns. Give at most one for each stage of clusters.")
    stratum, size = np.zeros(len(data), dtype=np.intp), 1
    for column in strata:
        crossing = _nest(data, stratum, size, column, "strata")
        stratum, size = crossing.codes, crossing.size
    stages: list[Stage] = []
    reach: Floats | float = 1.0
    for at in range(max(len(fpc), 1)):
        if clusters:
            cluster, parent, _ = _nest(data, stratum, size, clusters[at], "clusters")
        else:
            cluster, parent = np.arange(len(data)), stratum
        sampled = np.bincount(parent, minlength=size)
        fraction = _fraction(data, fpc[at], stratum, sampled) if fpc else np.zeros(size)
        stages.append(Stage(cluster, parent, sampled, fraction, reach))
        if at + 1 < len(fpc):
            stratum, size, reach = cluster, len(parent), (reach * fraction)[parent]
    return stages


def _fraction(data: pd.DataFrame, column: str, stratum: Codes, sampled: Codes) -> Floats:
    sizes = numbers(data, column, "fpc")
    refuse_blanks(np.isnan(sizes), column, "fpc")
    population = np.empty(len(sampled))
    population[stratum] = sizes
    if (differs := sizes != population[stratum]).any():
        raise InputError(
            "fpc",
            f'"{column}" varies within the stratum of row {differs.argmax() + 1}. '
            "Give every row of a stratum the same population size.",
        )
    if (short := population < sampled).any():
        row = int(short[stratum].argmax())
        raise InputError(
            "fpc",
            f'"{column}" is {sizes[row]:g} in row {row + 1}, but {sampled[stratum[row]]:,} were sampled there. '
            "Give the number in the population, not a fraction.",
        )
    return sampled / population


def _refuse_lonely(data: pd.DataFrame, stages: list[Stage], strata: list[str], clusters: list[str]) -> None:
    for at, stage in enumerate(stages):
        if stage.lonely.any():
            row = int(stage.lonely[stage.stratum][stage.cluster].argmax())
            place = ", ".join(f"{column} {level_text(data[column].iloc[row])}" for column in strata + clusters[:at])
            raise InputError(
                "single_cluster",
                f"needs a rule: {place or 'the sample'} has only one sampled cluster, so its variance is unknown. "
                'Merge it with a similar stratum, or choose "adjust", the cautious rule.',
            )
