"""A classifier trained on a labelled table, and its record on rows that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samplestats.core import progress
from samplestats.core.columns import Codes, find_level, level_text, levels
from samplestats.core.errors import InputError
from samplestats.core.kinds import LevelValue
from samplestats.quality.classifier.features import Feature
from samplestats.quality.classifier.trained import UNDECIDED, Learnt, Trained
from samplestats.quality.plans.wald import log_thresholds
from samplestats.quality.process.track import Flags

_FOLDS, _MOST_FEATURES = 10, 500


@dataclass(frozen=True)
class Classifier:
    trained: Trained
    features: list[Feature]
    second: Flags
    """Which training rows are of the second class."""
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
        learnt = {feature.name: _learn(feature, second) for feature in features}
        if best_first:
            features.sort(key=lambda feature: -learnt[feature.name].separation)
        trained = Trained([learnt[feature.name] for feature in features], names, -fall, rise)
        return cls(trained, features, second, best_first, int((codes < 0).sum() + (wanted & ~used).sum()))

    def classify_training_rows(self) -> tuple[Codes, Codes]:
        pairs = zip(self.trained.features, self.features, strict=True)
        return self.trained.decide(np.column_stack([learnt.weigh(feature.values) for learnt, feature in pairs]))

    def cross_validate(self) -> pd.DataFrame:
        """By class, the shares named wrongly and left undecided. Each class is dealt out over the folds in turn."""
        fold = np.where(self.second, np.cumsum(self.second), np.cumsum(~self.second)) % _FOLDS
        named = np.empty(len(fold), dtype=np.intp)
        for number in np.unique(fold):
            progress.report(number / _FOLDS, "Cross-validating")
            held = fold == number
            found = [(f.learn(~self.second & ~held, self.second & ~held), f.values[held]) for f in self.features]
            if self.best_first:
                found.sort(key=lambda pair: -pair[0].separation if pair[0] else 0)
            weighed = [learnt.weigh(values) if learnt else np.zeros(len(values)) for learnt, values in found]
            named[held] = self.trained.decide(np.column_stack(weighed))[0]
        verdicts = [named[~self.second], named[self.second]]
        return pd.DataFrame(
            {
                "class": pd.Series(self.trained.classes, dtype=object),
                "n": [len(verdict) for verdict in verdicts],
                "undecided": [np.mean(verdict == UNDECIDED) for verdict in verdicts],
                "wrong": [np.mean(verdict == 1 - truth) for truth, verdict in enumerate(verdicts)],
            }
        )


def _learn(feature: Feature, second: Flags) -> Learnt:
    if learnt := feature.learn(~second, second):
        return learnt
    raise InputError(
        "columns", f'names "{feature.name}", which does not vary within a class. Leave it out, or code it as text.'
    )
