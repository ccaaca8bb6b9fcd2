"""How far a sample is from a distribution: Kolmogorov-Smirnov, Anderson-Darling and chi-square."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from samplestats.core.columns import Floats
from samplestats.distributions.family import Family, Real, weighted_sum
from samplestats.inference.fitting.fitted import Fitted
from samplestats.inference.fitting.sample import Sample

FEWEST_FOR_CHI_SQUARE = 20
_LEAST_EXPECTED = 5
_MOST_CELL_EDGES = 100_000


@dataclass(frozen=True)
class Distances:
    """NaN where a figure does not apply."""

    ks: float = math.nan
    anderson_darling: float = math.nan
    chi_square: float = math.nan
    chi_square_df: int | None = None

    @property
    def chi_square_p_value(self) -> float:
        return float(special.chdtrc(self.chi_square_df, self.chi_square)) if self.chi_square_df else math.nan


def distances(fitted: Fitted) -> Distances:
    member, sample = fitted.member, fitted.sample
    if sample.censored:
        return Distances()
    if member.discrete:
        return Distances(math.nan, math.nan, *_chi_square(*_count_cells(member, sample), fitted))
    values = sample.values[0]
    cdf = member.cdf(values)
    with np.errstate(all="ignore"):
        log_cdf, log_survival = np.log(cdf), np.log(1 - cdf)
    low, high = np.searchsorted(cdf, [1e-300, 1 - 1e-7])
    if low:
        log_cdf[:low] = member.log_tail(values[:low], upper=False)
    if high < len(values):
        log_survival[high:] = member.log_tail(values[high:], upper=True)
    darling = _anderson_darling(sample, log_cdf, log_survival).item()
    return Distances(
        _kolmogorov_smirnov(sample, cdf).item(),
        darling if math.isfinite(darling) else math.nan,
        *_chi_square(*_equal_cells(cdf, sample), fitted),
    )


def _kolmogorov_smirnov(sample: Sample, cdf: Real) -> Real:
    return (np.abs(cdf - sample.positions) + sample.shares / 2).max(axis=-1)


def ks_at_size(ks: Real, size: int, n: int) -> Real:
    """The distance that is as rare among n values as `ks` is among `size`, by Bol'shev's correction."""
    return ks * math.sqrt(size / n) + (1 / math.sqrt(size * n) - 1 / n) / 6


def mid_step_distance(sample: Sample, cdf: Real) -> Real:
    """The Kolmogorov-Smirnov distance from the middle of each step that tied values make, not from its corners."""
    rises = np.diff(sample.values, prepend=np.nan, append=np.nan) != 0
    before = np.maximum.accumulate(np.where(rises[:, :-1], sample.through - sample.shares, 0), axis=1)
    through = np.minimum.accumulate(np.where(rises[:, 1:], sample.through, 1)[:, ::-1], axis=1)[:, ::-1]
    return np.abs(cdf - (before + through) / 2).max(axis=-1)


def drawn_distances(sample: Sample, cdf: Real) -> Floats:
    """Both distances of each row of a sample whose counts are all 1, in few passes over one working array."""
    work = cdf - sample.positions
    ks = np.abs(work, out=work).max(axis=-1) + 0.5 / sample.n
    # A value from the bottom and its opposite from the top have the same weight, so they share a logarithm.
    np.subtract(1, cdf[:, ::-1], out=work)
    work *= cdf
    with np.errstate(all="ignore"):
        terms = weighted_sum(np.log(work, out=work), sample.positions)
    return np.column_stack([ks, -sample.n - 2 * terms])


def _anderson_darling(sample: Sample, log_cdf: Real, log_survival: Real) -> Real:
    terms = sample.positions * log_cdf + (1 - sample.positions) * log_survival
    return -sample.n * (1 + 2 * sample.mean(terms)[..., 0])


def _chi_square(observed: Floats, expected: Floats, fitted: Fitted) -> tuple[float, int | None]:
    df = len(observed) - len(fitted.model.free) - 1
    if fitted.sample.n < FEWEST_FOR_CHI_SQUARE or df < 1:
        return math.nan, None
    return float(((observed - expected) ** 2 / expected).sum()), df


def _observed(sample: Sample, ends: Real) -> Real:
    """The counts in cells that end before these columns, and in one more for the rest."""
    before = np.where(ends > 0, sample.through[ends - 1], 0)
    return np.rint(np.diff(np.concatenate([[0], before, [1]])) * sample.n)


def _equal_cells(cdf: Floats, sample: Sample) -> tuple[Floats, Floats]:
    k = max(min(math.isqrt(sample.n), sample.n // _LEAST_EXPECTED), 1)
    return _observed(sample, np.searchsorted(cdf, np.arange(1, k) / k)), np.full(k, sample.n / k)


def _count_cells(member: Family, sample: Sample) -> tuple[Floats, Floats]:
    least = _LEAST_EXPECTED / sample.n
    first, last = member.quantile([min(least, 0.5), max(1 - least, 0.5)])
    # Over a vast range of counts, a cell can close only at evenly spaced ones.
    edges = np.arange(first, last + 1, np.ceil((last + 1 - first) / _MOST_CELL_EDGES))
    cdf = member.cdf(edges)
    following = np.searchsorted(cdf, cdf + least).tolist()
    closes, at = [], 0
    while at < len(edges) and 1 - cdf[at] >= least:
        closes.append(at)
        at = following[at]
    observed = _observed(sample, np.searchsorted(sample.values[0], edges[closes], side="right"))
    return observed, np.diff(np.concatenate([[0], cdf[closes], [1]])) * sample.n
