"""What one feature says about which of two classes an item belongs to."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.columns import Floats, find_level, levels, numbers
from samplestats.core.errors import InputError
from samplestats.core.kinds import LevelValue
from samplestats.quality.process.track import Flags

_MOST_CATEGORIES = 100


@dataclass(frozen=True)
class Evidence:
    coefficients: Floats
    """For each value, ln(density in the second class / density in the first)."""
    separation: float
    """The Bhattacharyya distance between the classes."""


@dataclass(frozen=True)
class Feature:
    name: str
    values: Floats
    """Readings, or positions among the categories."""
    categories: list[Any] | None

    @classmethod
    def of(cls, data: pd.DataFrame, name: str, used: Flags) -> "Feature":
        series = data[name][used]
        if _is_measured(series):
            return cls(
                name, numbers(data[[name]].where(pd.Series(used, data.index), axis=0), name, "columns")[used], None
            )
        codes, categories = levels(series)
        if len(categories) > _MOST_CATEGORIES:
            raise InputError("columns", f'names "{name}", which has over {_MOST_CATEGORIES} categories. Leave it out.')
        return cls(name, codes.astype(float), categories)

    def read(self, entry: LevelValue) -> float:
        """An observed entry on the scale of `values`."""
        if self.categories is not None:
            return find_level(entry, self.categories, column=self.name, parameter="observation")
        value = float(pd.to_numeric(str(entry), errors="coerce"))
        if not math.isfinite(value):
            raise InputError("observation", f'has "{entry}" for "{self.name}". Give a number.')
        return value

    def evidence(self, first: Flags, second: Flags, values: Floats) -> Evidence | None:
        """Learn from the rows of each class and weigh `values`. `None` if a class's readings do not vary."""
        samples = self.values[first], self.values[second]
        if self.categories is not None:
            # One more of each category, so that one never seen in a class does not count as impossible there.
            a, b = (
                (np.bincount(sample.astype(int), minlength=len(self.categories)) + 1)
                / (len(sample) + len(self.categories))
                for sample in samples
            )
            return Evidence(np.log(b / a)[values.astype(int)], -math.log(np.sqrt(a * b).sum()))
        if any(len(sample) < 2 or np.ptp(sample) == 0 for sample in samples):
            return None
        (mean_a, sd_a), (mean_b, sd_b) = ((sample.mean(), sample.std(ddof=1)) for sample in samples)
        z_a, z_b, ratio = (values - mean_a) / sd_a, (values - mean_b) / sd_b, sd_a / sd_b
        separation = ((mean_b - mean_a) / math.hypot(sd_a, sd_b)) ** 2 / 4 + math.log((ratio + 1 / ratio) / 2) / 2
        return Evidence(math.log(ratio) + (z_a**2 - z_b**2) / 2, separation)


def _is_measured(series: "pd.Series[Any]") -> bool:
    """Text that is mostly numbers is a measurement with a slip in it, which must not pass for categories."""
    if pd.api.types.is_bool_dtype(series) or isinstance(series.dtype, pd.CategoricalDtype):
        return False
    return (
        pd.api.types.is_numeric_dtype(series) or pd.to_numeric(series.astype(str), errors="coerce").notna().mean() > 0.8
    )
