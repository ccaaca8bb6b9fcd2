"""The complete rows of some columns, centred and put on the scale to be analysed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.arrays import rescaled
from samplestats.core.columns import Codes, Floats, numbers
from samplestats.core.display import percent
from samplestats.core.errors import InputError
from samplestats.core.kinds import Column, Flag
from samplestats.core.wording import blank_notes

Columns = Annotated[list[str], Column("Measurements", "The columns of numbers to look at together.", holds="numbers")]
Scale = Annotated[bool, Flag("Weigh the columns equally", "Keep this on unless all are in the same unit.")]

_MOST_COLUMNS = 1_000


@dataclass(frozen=True)
class Points:
    columns: list[str]
    rows: Codes
    n_dropped: int
    z: Floats
    """A line for each column, in multiples of `unit`."""
    unit: float
    means: Floats
    steps: Floats
    """What 1 in `z` is in each column's own unit."""

    @property
    def n(self) -> int:
        return len(self.rows)

    @cached_property
    def variances(self) -> Floats:
        variances: Floats = np.einsum("ij,ij->i", self.z, self.z) / (self.n - 1)
        return variances

    def notes(self) -> list[str]:
        widest, notes = int(self.variances.argmax()), blank_notes(self.n_dropped)
        if len(self.columns) > 1 and (share := self.variances[widest] / self.variances.sum()) > 0.8:
            notes.insert(
                0,
                f'"{self.columns[widest]}" has {percent(share, 0)} of the variance, so it dominates the result. '
                "If that is only its unit, weigh the columns equally.",
            )
        return notes

    def principal_axes(self) -> tuple[Floats, Floats]:
        """The variances, largest first, and a line of loadings for each whose largest is positive."""
        variances, axes = np.zeros(1), np.zeros((1, 1))
        if self.n > len(self.z):
            variances, axes = np.linalg.eigh(self.z @ self.z.T / (self.n - 1))
            variances, axes = variances[::-1], axes.T[::-1]
        if variances[-1] <= 1e-7 * variances[0]:  # Squaring the data has cost the small variances their digits.
            _, singular, axes = np.linalg.svd(np.linalg.qr(self.z.T, mode="r"), full_matrices=False)
            variances = singular**2 / (self.n - 1)
        leading = (np.abs(axes) >= np.abs(axes).max(axis=1, keepdims=True) - 1e-10).argmax(axis=1)
        return variances, axes * np.sign(axes[np.arange(len(axes)), leading])[:, None]


def read_points(data: pd.DataFrame, columns: list[str], *, scale: bool) -> Points:
    if len(set(columns)) < len(columns) or len(columns) > _MOST_COLUMNS:
        raise InputError("columns", f"must name each column once, and at most {_MOST_COLUMNS:,} of them.")
    z = np.array([numbers(data, column, "columns") for column in columns])
    rows = np.flatnonzero(~np.isnan(z).any(axis=0))
    if len(rows) < 2:
        raise InputError("columns", "have fewer than two rows with a value in all of them.")
    z = z if len(rows) == len(data) else z.take(rows, axis=1)
    means, spreads = np.empty(len(z)), np.zeros(len(z))
    for at, line in enumerate(z):
        (low, high), unit = rescaled(np.array([line.min(), line.max()]))
        if low == high:
            means[at], line[:] = line[0], 0
            continue
        line /= unit
        line -= (mean := line.mean())
        line /= (sd := np.sqrt(line @ line / (len(rows) - 1)))
        means[at], spreads[at] = mean * unit, sd * unit
    if not (spreads.all() if scale else spreads.any()):
        raise InputError("columns", f'include "{columns[int(spreads.argmin())]}", which is constant. Leave it out.')
    unit = 1 if scale else float(spreads.max())
    if not scale:
        z *= (spreads / unit)[:, None]
    return Points(columns, rows, len(data) - len(rows), z, unit, means, spreads if scale else np.full(len(z), unit))


def simulated_customers() -> pd.DataFrame:
    rng = np.random.default_rng(7)
    kinds = np.repeat([[12, 25, 3, 30], [4, 90, 12, 12], [5, 35, 9, 55]], [70, 50, 30], axis=0)
    values = (kinds + rng.normal(0, [1.4, 9, 1.2, 6], kinds.shape)).round(1).clip(0)
    return pd.DataFrame(rng.permutation(values), columns=["visits", "spend", "distance", "discount"])
