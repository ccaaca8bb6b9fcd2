"""What one feature says about which of two classes an item belongs to."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.columns import Floats, levels, numbers
from samplestats.core.errors import InputError
from samplestats.quality.classifier.trained import Learnt
from samplestats.quality.process.track import Flags

_MOST_CATEGORIES = 100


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

    def learn(self, first: Flags, second: Flags) -> Learnt | None:
        """From the rows of each class. `None` if a class's readings do not vary."""
        samples = self.values[first], self.values[second]
        if self.categories is not None:
            # One more of each category, so that one never seen in a class does not count as impossible there.
            counts = (np.bincount(sample.astype(int), minlength=len(self.categories)) + 1 for sample in samples)
            return Learnt(self.name, self.categories, *((each / each.sum()).tolist() for each in counts))
        if any(len(sample) < 2 or np.ptp(sample) == 0 for sample in samples):
            return None
        return Learnt(self.name, None, *([float(sample.mean()), float(sample.std(ddof=1))] for sample in samples))


def _is_measured(series: "pd.Series[Any]") -> bool:
    """Text that is mostly numbers is a measurement with a slip in it, which must not pass for categories."""
    if pd.api.types.is_bool_dtype(series) or isinstance(series.dtype, pd.CategoricalDtype):
        return False
    return (
        pd.api.types.is_numeric_dtype(series) or pd.to_numeric(series.astype(str), errors="coerce").notna().mean() > 0.8
    )
