"""A classifier trained on a labelled table, and its record on rows that it has not seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core import progress
from samplestats.core.columns import Codes, Floats, find_level, level_text, levels
from samplestats.core.errors import InputError
from samplestats.core.kinds import LevelValue
from samplestats.quality.classifier.features import Evidence, Feature
from samplestats.quality.plans.wald import log_thresholds
from samplestats.quality.process.track import Flags

UNDECIDED = -1
_FOLDS, _MOST_FEATURES = 10, 500


@dataclass(frozen=True)
class Classifier:
    features: list[Feature]
    classes: list[Any]
    second: Flags
    """Which training rows are of the second class."""
    lower: float
    upper: float
    best_first: bool
    n_dropped: int

    @classmethod
    def train(
        cls,
        data: pd.DataFrame,
        columns: list[str],
        by: str,
        classes: Sequence[LevelValue] | None,
        alpha: float,
        beta: float,
        *,
        best_first: bool,
    ) -> "Classifier":
        if by in columns or len(set(columns)) < len(columns) or len(columns) > _MOST_FEATURES:
            raise InputError("columns", f"must name up to {_MOST_FEATURES} different features, and not the class.")
        codes, found = levels(data[by])
        pair = [find_level(name, found, column=by, parameter="classes") for name in classes or found[:3]]
        if len(pair) != 2 or pair[0] == pair[1]:
            raise InputError("classes", f'must name two different classes of "{by}", which has {len(found):,}.')
        wanted = np.isin(codes, pair)
        used = wanted & data[columns].notna().all(axis=1).to_numpy()
        second, names = codes[used] == pair[1], [found[at] for at in pair]
        for name, rows in zip(names, (~second, second), strict=True):
            if rows.sum() < 2:
                raise InputError("by", f'"{by}" has fewer than two complete rows of {level_text(name)} to learn from.')
        features = [Feature.of(data, name, used) for name in columns]
        fall, rise = log_thresholds(alpha, beta)
        trained = cls(features, names, second, -fall, rise, best_first, int((codes < 0).sum() + (wanted & ~used).sum()))
        separations = trained.separations()
        return (
            replace(trained, features=sorted(features, key=lambda f: -separations[f.name])) if best_first else trained
        )

    def separations(self) -> dict[str, float]:
        return {feature.name: self._evidence(feature, np.empty(0)).separation for feature in self.features}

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
            coefficients.append(float(self._evidence(feature, np.array([feature.read(entry)])).coefficients[0]))
            if (named := int(self._decide(np.array([coefficients]))[0][0])) != UNDECIDED:
                break
        columns = [feature.name for feature in self.features[: len(coefficients)]]
        return pd.DataFrame(
            {"column": columns, "coefficient": coefficients, "log_ratio": np.cumsum(coefficients)}
        ), named

    def classify_training_rows(self) -> tuple[Codes, Codes]:
        return self._decide(np.column_stack([self._evidence(f, f.values).coefficients for f in self.features]))

    def cross_validate(self) -> pd.DataFrame:
        """By class, the shares named wrongly and left undecided. Each class is dealt out over the folds in turn."""
        fold = np.where(self.second, np.cumsum(self.second), np.cumsum(~self.second)) % _FOLDS
        named = np.empty(len(fold), dtype=np.intp)
        for number in np.unique(fold):
            progress.report(number / _FOLDS, "Cross-validating")
            held = fold == number
            silent = Evidence(np.zeros(held.sum()), 0)
            found = [
                f.evidence(~self.second & ~held, self.second & ~held, f.values[held]) or silent for f in self.features
            ]
            if self.best_first:
                found.sort(key=lambda evidence: -evidence.separation)
            named[held] = self._decide(np.column_stack([evidence.coefficients for evidence in found]))[0]
        verdicts = [named[~self.second], named[self.second]]
        return pd.DataFrame(
            {
                "class": pd.Series(self.classes, dtype=object),
                "n": [len(verdict) for verdict in verdicts],
                "undecided": [np.mean(verdict == UNDECIDED) for verdict in verdicts],
                "wrong": [np.mean(verdict == 1 - truth) for truth, verdict in enumerate(verdicts)],
            }
        )

    def _evidence(self, feature: Feature, values: Floats) -> Evidence:
        if evidence := feature.evidence(~self.second, self.second, values):
            return evidence
        raise InputError(
            "columns", f'names "{feature.name}", which does not vary within a class. Leave it out, or code it as text.'
        )

    def _decide(self, coefficients: Floats) -> tuple[Codes, Codes]:
        """For each row of coefficients, the class named (0, 1 or `UNDECIDED`) and the features used."""
        sums = coefficients.cumsum(axis=1)
        crossed = (sums <= self.lower) | (sums >= self.upper)
        decided, at = crossed.any(axis=1), crossed.argmax(axis=1)
        return np.where(decided, sums[np.arange(len(sums)), at] > 0, UNDECIDED), np.where(
            decided, at + 1, sums.shape[1]
        )
