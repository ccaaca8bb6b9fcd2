"""One wave's design, and the one design that two waves of a shared sample make together."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from samplestats.surveys.design.calibration import Calibration, calibrate, end_to_end
from samplestats.surveys.design.parameters import TargetNumbers
from samplestats.surveys.design.sample import Design, read_design


@dataclass(frozen=True)
class WaveSample:
    rows: pd.DataFrame
    """The starting `weight`, `stratum`, `unit` (what was drawn first) and a categorical for each of the `targets`."""
    sample: int
    """Waves with the same number share their strata and units. Otherwise equal labels mean nothing."""
    clustered: bool = True
    """False says that no two rows share a unit, which is quicker."""
    targets: TargetNumbers = field(default_factory=dict)
    bounds: list[float] | None = None

    @cached_property
    def design(self) -> Design:
        return _read(self.rows, self.targets, self.bounds, clustered=self.clustered)


def joint_design(before: WaveSample, after: WaveSample) -> Design:
    """Each wave keeps the weights that it has on its own, whatever the other's targets are."""
    pair = (before, after)
    rows = pd.DataFrame(
        {name: np.concatenate([each.rows[name] for each in pair]) for name in ("weight", "stratum", "unit")}, copy=False
    )
    design = _read(rows, {}, None, clustered=True)
    if not (before.targets or after.targets):
        return design
    calibration = end_to_end([each.design.calibration or _as_it_is(each) for each in pair])
    return replace(design, weights=np.concatenate([each.design.weights for each in pair]), calibration=calibration)


def _as_it_is(wave: WaveSample) -> Calibration:
    """A calibration that changes no weight."""
    everyone = pd.DataFrame({"all": np.zeros(len(wave.rows), dtype=np.intp)})
    return calibrate(everyone, wave.design.weights, {"all": {0: 1}}, None, None)


def _read(rows: pd.DataFrame, targets: TargetNumbers, bounds: list[float] | None, *, clustered: bool) -> Design:
    clusters, bounds = ["unit"] if clustered else None, bounds if targets else None
    return read_design(rows, "weight", ["stratum"], clusters, None, "adjust", "linearization", targets, None, bounds)
