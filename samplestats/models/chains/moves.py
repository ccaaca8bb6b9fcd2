"""The moves in a panel, and checks that one table of chances describes them all."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.columns import Codes, Floats, level_text, levels, numbers
from samplestats.core.errors import InputError
from samplestats.models.crosstabs.association import pearson

_MOST_STATES, _PERIODS, _FEW = 50, 5, 10


@dataclass(frozen=True)
class Moves:
    states: list[Any]
    origin: Codes
    target: Codes
    wave: Floats
    earlier: Codes
    """The state a wave before the origin, or -1."""
    latest: Codes
    """The states in the last wave that a move ends in."""
    n: int
    n_gaps: int

    def counts(self) -> Floats:
        k = len(self.states)
        return np.bincount(self.origin * k + self.target, minlength=k * k).reshape(k, k).astype(float)

    def remember(self) -> bool:
        return self._depend_on(self.earlier)

    def change_over_time(self) -> bool:
        since = self.wave - self.wave.min()
        return self._depend_on((since * _PERIODS / (since.max() + 1)).astype(np.intp))

    def _depend_on(self, other: Codes) -> bool:
        """Pearson's test at the 1% level, summed over the origins, without the rows and columns too thin for it."""
        from scipy.special import chdtri

        k, width = len(self.states), int(other.max()) + 2
        cells = np.bincount((self.origin * width + other + 1) * k + self.target, minlength=k * width * k)
        statistic, df = 0.0, 0
        for table in cells.reshape(k, width, k)[:, 1:].astype(float):
            table = table[table.sum(axis=1) >= _FEW]
            table = table[:, table.sum(axis=0) * table.sum(axis=1).min(initial=2.0**53) > table.sum()]
            if min((table := table[table.any(axis=1)]).shape) > 1:
                more, more_df = pearson(table)
                statistic, df = statistic + more, df + more_df
        return bool(df and statistic > chdtri(df, 0.01))


def read_moves(data: pd.DataFrame, subject: str, wave: str, column: str) -> Moves:
    waves, (who, names) = numbers(data, wave, "wave"), pd.factorize(data[subject])
    codes, states = levels(data[column])
    rows = np.flatnonzero(~np.isnan(waves) & (who >= 0) & (codes >= 0))
    rows = rows[np.argsort(who[rows] * len(data) + pd.factorize(waves[rows], sort=True)[0], kind="stable")]
    waves, who, codes = waves[rows], who[rows], codes[rows]
    if (wrong := waves != waves.round()).any():
        raise InputError("wave", f"must number the waves 1, 2, 3 and so on, but one is {waves[wrong][0]:g}.")
    same, apart = who[1:] == who[:-1], np.diff(waves)
    if (twice := same & (apart == 0)).any():
        at = int(twice.argmax())
        raise InputError("subject", f'has "{level_text(names[who[at]])}" twice in wave {waves[at]:g}. Keep one row.')
    follows = same & (apart == 1)
    if not len(moved := np.flatnonzero(follows)):
        raise InputError("wave", "never has one subject in two waves in a row. Number the waves 1, 2, 3 and so on.")
    involved = np.bincount(np.append(codes[moved], codes[moved + 1]), minlength=len(states)) > 0
    if involved.sum() > _MOST_STATES:
        raise InputError("column", f"has {involved.sum():,} states, and the limit is {_MOST_STATES}. Merge some.")
    codes = np.where(involved, involved.cumsum() - 1, -1)[codes]
    return Moves(
        states=[state for state, kept in zip(states, involved, strict=True) if kept],
        origin=codes[moved],
        target=codes[moved + 1],
        wave=waves[moved],
        earlier=np.where(np.append(False, follows)[moved], codes[moved - 1], -1),
        latest=codes[(waves == waves[moved].max() + 1) & (codes >= 0)],
        n=len(rows),
        n_gaps=int((same & ~follows).sum()),
    )
