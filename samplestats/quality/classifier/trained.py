"""A classifier as it is stored and used: what it has learnt, without the rows that it learnt from."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.columns import Codes, Floats, find_level
from samplestats.core.errors import InputError
from samplestats.core.kinds import LevelValue
from samplestats.core.plain import plain

UNDECIDED = -1


@dataclass(frozen=True)
class Learnt:
    """One feature in each of the two classes."""

    name: str
    categories: list[Any] | None
    first: list[float]
    """The mean and standard deviation, or each category's share."""
    second: list[float]

    @property
    def separation(self) -> float:
        """The Bhattacharyya distance between the classes."""
        if self.categories is not None:
            return -math.log(np.sqrt(np.multiply(self.first, self.second)).sum())
        (mean_a, sd_a), (mean_b, sd_b) = self.first, self.second
        apart = (mean_b - mean_a) / math.hypot(sd_a, sd_b)
        return apart**2 / 4 + math.log((sd_a / sd_b + sd_b / sd_a) / 2) / 2

    def weigh(self, values: Floats) -> Floats:
        """For each reading or category's position, ln(density in the second class / density in the first)."""
        if self.categories is not None:
            return np.asarray(np.log(np.divide(self.second, self.first))[values.astype(int)])
        (mean_a, sd_a), (mean_b, sd_b) = self.first, self.second
        return math.log(sd_a / sd_b) + (((values - mean_a) / sd_a) ** 2 - ((values - mean_b) / sd_b) ** 2) / 2

    def weigh_entry(self, entry: LevelValue) -> float:
        if self.categories is not None:
            value = float(find_level(entry, self.categories, column=self.name, parameter="observation"))
        else:
            value = float(pd.to_numeric(str(entry), errors="coerce"))
        with np.errstate(over="ignore", invalid="ignore"):
            coefficient = float(self.weigh(np.array([value]))[0])
        if not math.isfinite(coefficient):
            raise InputError("observation", f'has "{entry}" for "{self.name}". Give a number that it can take.')
        return coefficient


@dataclass(frozen=True)
class Trained:
    features: list[Learnt]
    classes: list[Any]
    lower: float
    upper: float

    def to_dict(self) -> dict[str, Any]:
        stored: dict[str, Any] = asdict(self)
        stored |= {"classes": [plain(name) for name in self.classes]}
        for feature in stored["features"]:
            feature["categories"] = feature["categories"] and [plain(name) for name in feature["categories"]]
        return stored

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Trained":
        return cls([Learnt(**each) for each in stored["features"]], stored["classes"], stored["lower"], stored["upper"])

    def classify(self, observation: Mapping[str, LevelValue | None]) -> tuple[pd.DataFrame, int]:
        """The steps taken and the class named, using features in order for as long as the observation has them."""
        coefficients: list[float] = []
        named = UNDECIDED
        entries = [observation.get(feature.name) for feature in self.features]
        for at, (feature, entry) in enumerate(zip(self.features, entries, strict=True)):
            if entry is None:
                if any(later is not None for later in entries[at:]):
                    raise InputError("observation", f'lacks "{feature.name}", which comes next. Add it.')
                break
            coefficients.append(feature.weigh_entry(entry))
            if (named := int(self.decide(np.array([coefficients]))[0][0])) != UNDECIDED:
                break
        columns = [feature.name for feature in self.features[: len(coefficients)]]
        steps = {"column": columns, "coefficient": coefficients, "log_ratio": np.cumsum(coefficients)}
        return pd.DataFrame(steps), named

    def decide(self, coefficients: Floats) -> tuple[Codes, Codes]:
        """For each row of coefficients, the class named (0, 1 or `UNDECIDED`) and the features used."""
        sums = coefficients.cumsum(axis=1)
        crossed = (sums <= self.lower) | (sums >= self.upper)
        decided, at = crossed.any(axis=1), crossed.argmax(axis=1)
        named = np.where(decided, sums[np.arange(len(sums)), at] > 0, UNDECIDED)
        return named, np.where(decided, at + 1, sums.shape[1])
