"""Penalised cubic regression splines, with their smoothness chosen by restricted maximum likelihood."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from samplestats.core.arrays import rescaled
from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.core.model_formula import Variable
from samplestats.core.progress import report
from samplestats.models.linear.least_squares import triangle_of

_KNOTS = 20
_LOG_PENALTIES = (-42.0, 18.0)


@dataclass(frozen=True)
class Spline:
    """A straight line, then curves whose squared coefficients add up to the integrated squared second derivative."""

    low: float
    high: float
    curves: Callable[[Floats, int], Floats]
    """Their values or derivatives, on a scale that runs from 0 at `low` to 1 at `high`."""
    centre: Floats | float = 0

    @classmethod
    def of(cls, variable: Variable, x: Floats) -> tuple["Spline", Floats]:
        """The spline with knots at the quantiles of the distinct values, and its columns, which have mean 0."""
        from scipy.interpolate import CubicSpline

        low, high = float(x.min()), float(x.max())
        distinct = np.unique(((x - low) / (high - low or 1)).round(9))
        if len(distinct) < 4:
            raise InputError(
                "formula", f"has s({variable}), which needs 4 or more different values. Use {variable} alone."
            )
        knots = np.quantile(distinct, np.linspace(0, 1, min(_KNOTS, len(distinct))))
        gaps = np.diff(knots)
        # If lines through the heights at the knots change slope by d, the natural spline's penalty is d' mass⁻¹ d.
        mass = np.diag((gaps[:-1] + gaps[1:]) / 3) + np.diag(gaps[1:-1] / 6, 1) + np.diag(gaps[1:-1] / 6, -1)
        turns = np.linalg.cholesky(mass)
        slopes = np.vstack([np.zeros(len(turns)), np.cumsum(turns, axis=0)])
        heights = np.vstack([np.zeros(len(turns)), np.cumsum(slopes * gaps[:, None], axis=0)])
        heights -= np.polynomial.polynomial.polyvander(knots, 1) @ np.polynomial.polynomial.polyfit(knots, heights, 1)
        spline = cls(low, high, CubicSpline(knots, heights / np.abs(heights).max(), bc_type="natural"))
        columns = spline.columns(x)
        centre = columns.mean(axis=0)
        return replace(spline, centre=centre), columns - centre

    def columns(self, x: Floats) -> Floats:
        """Beyond the data, the curves go straight on."""
        position = (x - self.low) / (self.high - self.low)
        inside = np.clip(position, 0, 1)
        curves = self.curves(inside, 0)
        if (position != inside).any():
            curves += self.curves(inside, 1) * (position - inside)[:, None]
        return np.column_stack([position, curves]) - self.centre


@dataclass(frozen=True)
class PenalisedFit:
    beta: Floats
    root: Floats
    """Times its transpose, the Bayesian covariance of `beta`. Both are for the outcome divided by `unit`."""
    unit: float
    influence: Floats
    """Its diagonal holds each column's effective degrees of freedom."""
    triangle: Floats
    """Has the cross-products of the columns."""
    df: float
    residuals: Floats
    sd: float

    def at(self, x: Floats, columns: slice = slice(None)) -> tuple[Floats, Floats]:
        """The values and standard errors of these columns' part of the model."""
        with np.errstate(over="ignore"):
            return x @ self.beta[columns] * self.unit, np.hypot.reduce(x @ self.root[columns], axis=1) * self.unit

    def edf(self, columns: slice) -> float:
        return float(np.diagonal(self.influence)[columns].sum())

    def p_value(self, columns: slice) -> float:
        """A Wald test that a smooth is 0, in as many directions as it has degrees of freedom."""
        from scipy.special import fdtrc

        generous = 2 * self.edf(columns) - np.diagonal(self.influence @ self.influence)[columns].sum()
        rank, block = max(int(np.ceil(generous - 0.05)), 1), self.triangle[:, columns]
        axes, sizes, _ = np.linalg.svd(block @ self.root[columns], full_matrices=False)
        scores = (block @ self.beta[columns]) @ axes[:, :rank] / sizes[:rank]
        return float(fdtrc(rank, self.df, scores @ scores / rank))


def fit_penalised(x: Floats, outcome: Floats, smooths: list[slice]) -> PenalisedFit:
    """The first column of each smooth is its straight line, which is not penalised."""
    from scipy.linalg import solve_triangular
    from scipy.optimize import minimize

    (y, unit), (n, width) = rescaled(outcome), x.shape
    reduced = triangle_of(np.column_stack([x, y]))
    owner = np.zeros((len(smooths), width))
    for at, columns in enumerate(smooths):
        owner[at, columns.start + 1 : columns.stop] = 1
    ranks = owner.sum(axis=1)
    df, floor = n - width + ranks.sum(), n * 1e-28

    def solve(log_penalties: Floats) -> tuple[Floats, Floats, float]:
        stacked = np.vstack([reduced, np.eye(width, width + 1) * np.sqrt(n * np.exp(log_penalties) @ owner)[:, None]])
        triangle = triangle_of(stacked)
        inverse = solve_triangular(triangle[:-1, :-1], np.eye(width), check_finite=False)
        return inverse @ triangle[:-1, -1], inverse, triangle[-1, -1] ** 2 + floor

    def criterion(log_penalties: Floats) -> tuple[float, Floats]:
        report(0.5, "Choosing the smoothness")
        beta, inverse, left = solve(log_penalties)
        value = df * np.log(left) - 2 * np.log(np.abs(np.diagonal(inverse))).sum() - ranks @ log_penalties
        return value, n * np.exp(log_penalties) * (owner @ (df * beta**2 / left + (inverse**2).sum(axis=1))) - ranks

    # The criterion is flat towards both ends, so each penalty is first placed on a coarse grid.
    best = np.full(len(smooths), -8.0)
    for at in range(len(smooths)):
        trials = [np.where(np.arange(len(best)) == at, each, best) for each in np.arange(-39, 9, 3)]
        best = min(trials, key=lambda trial: criterion(trial)[0])
    bounds = [_LOG_PENALTIES] * len(best)
    beta, inverse, _ = solve(minimize(criterion, best, jac=True, bounds=bounds, options={"ftol": 1e-13}).x)
    triangle, residuals = reduced[:, :-1], y - x @ beta
    influence = inverse @ (triangle @ inverse).T @ triangle
    df_left = n - float(np.trace(influence))
    if df_left < 1:
        raise InputError("formula", f"has curves that pass through all {n} rows. Use more rows, or fewer terms.")
    sd = np.sqrt((residuals @ residuals + floor) / df_left)
    return PenalisedFit(beta, inverse * sd, unit, influence, triangle, df_left, residuals / sd, sd * unit)
