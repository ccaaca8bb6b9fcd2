"""A column in a bounded number of classes, for a picture of it."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from samplestats.core.columns import Codes, Floats, level_text

Scale = Literal["number", "time", "category"]

_LONGEST_NAME = 60


@dataclass(frozen=True)
class Binned:
    codes: Codes
    """Each row's class, or -1 for a blank."""
    names: list[str]
    """Empty for numbers and times."""
    edges: Floats
    """Empty for categories."""

    @property
    def size(self) -> int:
        return len(self.names) or max(len(self.edges) - 1, 0)

    def counts(self) -> Codes:
        return np.bincount(self.codes + 1, minlength=self.size + 1)[1:]


def scale_of(column: "pd.Series[Any]") -> Scale:
    return "time" if column.dtype.kind == "M" else "number" if column.dtype.kind in "iuf" else "category"


def positions(column: "pd.Series[Any]") -> Floats:
    """Numbers as they are and times as milliseconds on their own clock. NaN for blanks and infinities."""
    if column.dtype.kind == "M":
        return np.asarray((column.dt.tz_localize(None).to_numpy() - np.datetime64(0, "ms")) / np.timedelta64(1, "ms"))
    values = column.to_numpy(np.float64, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def binned(column: "pd.Series[Any]", most: int) -> Binned:
    return _categories(column, most) if scale_of(column) == "category" else _ranges(column, most)


def _ranges(column: "pd.Series[Any]", most: int) -> Binned:
    values = positions(column)
    if not len(known := values[~np.isnan(values)]):
        return Binned(np.full(len(values), -1), [], np.array([]))
    low, high = known.min(), known.max()
    width = high / most - low / most
    # Classes of whole numbers, or of whole days, each hold equally many, or the bars would make a comb.
    grain = 86_400_000 if scale_of(column) == "time" else 1
    if not width or (known % grain == 0).all():
        width = np.ceil((width + grain / most) / grain) * grain
        low, most = low - grain / 2, min(int((high / 2 - low / 2) // (width / 2)) + 1, most)
    codes = np.nan_to_num(np.clip(np.floor((values / 2 - low / 2) / (width / 2)), 0, most - 1), nan=-1)
    return Binned(codes.astype(np.intp), [], 2 * (low / 2 + width / 2 * np.arange(most + 1)))


def _categories(column: "pd.Series[Any]", most: int) -> Binned:
    """In their own order. If there are too many, the commonest and then all the rest as one."""
    codes, found = pd.factorize(column)
    commonest = np.argsort(-np.bincount(codes + 1)[1:], kind="stable")
    shown = found.argsort() if len(found) <= most else commonest[: most - 1]
    place = np.append(np.full(len(found), len(shown)), -1)
    place[shown] = np.arange(len(shown))
    texts = [
        ("Yes" if each else "No") if isinstance(each, bool) else level_text(each) for each in found[shown].tolist()
    ]
    names = [text[:_LONGEST_NAME] for text in texts]
    names = [f"{name} ({at})" if names.count(name) > 1 else name for at, name in enumerate(names, 1)]
    rest = [f"{len(found) - len(shown):,} others"] if len(shown) < len(found) else []
    return Binned(place[codes], names + rest, np.array([]))
