"""The mean, standard deviation, difference, ratio, correlation and slope, each as a function of totals."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from samplestats.core.arrays import unit_of
from samplestats.core.columns import Codes, Floats
from samplestats.core.errors import InputError
from samplestats.inference.resampling.design import Design
from samplestats.inference.resampling.totals import OfTotals, Totals

# A sum of squares that has fallen to this share of the data's is rounding error.
_VANISHED = 1e-12
# What is left of a column is rounding error if it is no more than this share of the column.
_EXPLAINED = 1e-14
_MOST_NUMBERS = 50_000_000


def mean(x: Floats, design: Design) -> OfTotals:
    z, centre, unit = _standardised(x)
    features = design.totals([np.ones_like(z), z])
    return OfTotals(design=design, features=features, formula=lambda t: t[1] / t[0], offset=centre, unit=unit)


def sd(x: Floats, design: Design) -> OfTotals:
    def formula(totals: Totals) -> Totals:
        n, total, squares = totals
        spread = squares - total * total / n
        return np.where(spread.real > vanished, np.sqrt(spread / (n - 1)), 0)

    z, _, unit = _standardised(x)
    vanished = _VANISHED * (z * z).sum() / 100
    return OfTotals(design=design, features=design.totals([np.ones_like(z), z, z * z]), formula=formula, unit=unit)


def difference(x: Floats, group: Codes, design: Design) -> OfTotals:
    """The mean where `group` is 1 less the mean where it is 0."""

    def formula(totals: Totals) -> Totals:
        n_reference, reference, n_other, other = totals
        return np.where(
            np.minimum(n_reference.real, n_other.real) > 0.5, other / n_other - reference / n_reference, np.nan
        )

    z, _, unit = _standardised(x)
    other = group.astype(np.float64)
    features = design.totals([1 - other, z * (1 - other), other, z * other])
    return OfTotals(design=design, features=features, formula=formula, unit=unit)


def ratio(top: Floats, bottom: Floats, design: Design) -> OfTotals:
    def formula(totals: Totals) -> Totals:
        # Past a denominator of 0 the ratio has gone through infinity, and says nothing about its size.
        return np.where(totals[1].real / total > _VANISHED, totals[0] / totals[1], np.nan)

    y, x = top / unit_of(top), bottom / unit_of(bottom)
    if abs(total := x.sum()) <= _EXPLAINED * np.abs(x).sum():
        raise InputError("denominator", "has a mean of 0, so the ratio does not exist.")
    estimate = y.sum() / total
    if _is_rounding(rest := y - estimate * x, of=y):
        raise InputError("column", "is the same multiple of the denominator in every row, so no resample differs.")
    scale, unit = unit_of(top) / unit_of(bottom), unit_of(rest)
    features = design.totals([rest / unit, x])
    return OfTotals(design=design, features=features, formula=formula, offset=estimate * scale, unit=unit * scale)


def correlation(first: Floats, second: Floats, design: Design) -> OfTotals:
    def formula(totals: Totals) -> Totals:
        n, sx, sy, sxx, syy, sxy = totals
        xx, yy = sxx - sx * sx / n, syy - sy * sy / n
        varied = (xx.real > least_xx) & (yy.real > least_yy)
        return np.where(varied, (sxy - sx * sy / n) / np.sqrt(xx * yy), np.nan)

    x, y = _standardised(first)[0], _standardised(second)[0]
    if np.abs(y - _coefficient(y, x) * x).max() < 1e-7:
        raise InputError("columns", "lie on one straight line, so every resample has the same perfect correlation.")
    least_xx, least_yy = _VANISHED * (x * x).sum(), _VANISHED * (y * y).sum()
    return OfTotals(
        design=design, features=design.totals([np.ones_like(x), x, y, x * x, y * y, x * y]), formula=formula
    )


def slope(response: Floats, terms: Sequence[Floats], design: Design) -> OfTotals:
    """The least-squares coefficient of the last of `terms`, none of which follows from the others."""
    size = len(terms)
    if size * (size + 3) // 2 * len(response) > _MOST_NUMBERS:
        raise InputError("formula", f"has {size} coefficients, too many to resample on this many rows. Drop terms.")
    # Making the columns orthogonal leaves the last coefficient as it is, and keeps the totals well conditioned.
    basis: list[Floats] = []
    for term in terms:
        basis.append(_residual(term / unit_of(term), basis))
    y = response / unit_of(response)
    if _is_rounding(rest := _residual(y, basis), of=y):
        raise InputError("formula", "fits every row exactly, so every resample has the same slope.")
    estimate = _coefficient(_residual(y, basis[:-1]), basis[-1])
    scale = unit_of(response) / unit_of(terms[-1])
    unit = unit_of(rest) / unit_of(basis[-1]) * scale
    columns = [column / unit_of(column) for column in (*basis, rest)]
    features = design.totals([columns[i] * columns[j] for i in range(size) for j in range(i, size + 1)])
    formula = partial(_last_coefficient, least=[_VANISHED * (column * column).sum() for column in columns[:-1]])
    return OfTotals(design=design, features=features, formula=formula, offset=estimate * scale, unit=unit)


def _last_coefficient(totals: Totals, least: list[float]) -> Totals:
    """Gaussian elimination on the upper triangle of [X'X, X'y]. A term that a resample lacks is passed over."""
    size = len(least)
    rows = np.split(totals.copy(), np.cumsum(np.arange(size + 1, 2, -1)))
    for at, row in enumerate(rows[:-1]):
        inverse = np.where(row[0].real > least[at], 1 / row[0], 0)
        for ahead, later in enumerate(rows[at + 1 :], 1):
            later -= row[ahead] * inverse * row[ahead:]
    return np.where(rows[-1][0].real > least[-1], rows[-1][1] / rows[-1][0], np.nan)


def _standardised(x: Floats) -> tuple[Floats, float, float]:
    """Values near 1 in size around a mean of 0, with the centre and unit that undo this."""
    outer = unit_of(x)
    z = x / outer
    z -= (centre := float(z.mean()))
    z /= (inner := unit_of(z))
    return z, centre * outer, inner * outer


def _coefficient(y: Floats, x: Floats) -> float:
    return float((x * y).sum() / (x * x).sum())


def _residual(y: Floats, basis: Sequence[Floats]) -> Floats:
    for column in basis:
        y = y - _coefficient(y, column) * column
    return y


def _is_rounding(rest: Floats, *, of: Floats) -> bool:
    return bool(np.abs(rest).max() <= _EXPLAINED * np.abs(of).max())
