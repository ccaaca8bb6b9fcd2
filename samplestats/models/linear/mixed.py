"""A linear model with a random intercept, and perhaps a slope, for each group.

The rows are reduced once to a few sums for each group. The likelihood is then profiled down to the random effects'
covariance relative to the residual variance, written as `root @ root.T` so that its boundary is an ordinary point.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samplestats.core.arrays import rescaled
from samplestats.core.columns import Floats, levels
from samplestats.core.errors import InputError
from samplestats.core.model_formula import RandomPart
from samplestats.core.model_matrix import DesignMatrix, Factor, read_predictor
from samplestats.core.progress import report
from samplestats.models.linear.least_squares import Basis, require_variation, residual_df


@dataclass(frozen=True)
class MixedFit:
    estimate: Floats
    se: Floats
    df: Floats
    log_likelihood: float
    parameters: int
    residual_sd: float
    singular: bool
    random_names: list[str]
    random_sd: Floats
    correlation: float
    groups: Factor
    effects: Floats
    """Predicted, groups by random terms."""
    effects_se: Floats
    residuals: Floats
    """From each group's own line."""


@dataclass(frozen=True)
class _Solution:
    deviance: float
    slope: Floats
    """Of the deviance, in the entries of `root`."""
    beta: Floats
    covariance: Floats
    """Of `beta`."""
    variance: float
    scores: Floats
    precision: Floats
    """Z'V⁻¹Z for each group, as `scores` is Z'V⁻¹(residuals)."""


@dataclass(frozen=True)
class _Sums:
    """Each group's random columns are Z = QR. `between` is Q'[X y], and `within` the cross-product of the rest."""

    r: Floats
    between: Floats
    within: Floats
    df: int
    reml: bool

    def solve(self, root: Floats) -> _Solution:
        whitened_r, whitened, log_det = _whiten(self.r @ root, self.r, self.between)
        flat = whitened.reshape(-1, whitened.shape[-1])
        triangle = np.linalg.cholesky(self.within + flat.T @ flat)
        inverse = np.linalg.inv(triangle[:-1, :-1])
        beta, variance = triangle[-1, :-1] @ inverse, float(triangle[-1, -1] ** 2 / self.df)
        deviance = log_det + self.df * (1 + np.log(2 * np.pi * variance))
        crossing = whitened_r.mT @ whitened
        scores, precision = crossing @ np.append(-beta, 1), whitened_r.mT @ whitened_r
        slope = precision.sum(axis=0) - scores.T @ scores / variance
        if self.reml:
            deviance += 2 * np.log(np.diagonal(triangle)[:-1]).sum()
            shared = crossing[:, :, :-1] @ inverse.T
            slope -= np.tensordot(shared, shared, axes=([0, 2], [0, 2]))
        covariance = variance * inverse.T @ inverse
        return _Solution(float(deviance), 2 * slope @ root, beta, covariance, variance, scores, precision)


def _whiten(spread: Floats, r: Floats, between: Floats) -> tuple[Floats, Floats, float]:
    """Both stacks times the inverse Cholesky factor of I + spread spread', and the sum of its log determinants."""
    first = 1 + (spread[:, 0] ** 2).sum(axis=1)
    inverse = np.zeros_like(spread)
    inverse[:, 0, 0], determinant = first**-0.5, first
    if spread.shape[1] == 2:
        area = spread[:, 0, 0] * spread[:, 1, 1] - spread[:, 0, 1] * spread[:, 1, 0]
        determinant = first + (spread[:, 1] ** 2).sum(axis=1) + area**2
        inverse[:, 1, 1] = np.sqrt(first / determinant)
        inverse[:, 1, 0] = -(spread[:, 0] * spread[:, 1]).sum(axis=1) / first * inverse[:, 1, 1]
    return inverse @ r, inverse @ between, float(np.log(determinant).sum())


def fit_mixed(model: DesignMatrix, data: pd.DataFrame, categorical: Collection[str], *, reml: bool) -> MixedFit:
    random, (n, width) = model.formula.random, model.x.shape
    assert random
    df = residual_df(model)
    require_variation(model.y, model.formula)
    groups = Factor(*levels(data[random.group][model.used]))
    names, z, to_original = _random_columns(random, model, data, categorical)
    if len(groups.levels) < 2 or n <= len(groups.levels) * len(names):
        raise InputError(
            "formula",
            f'has {n:,} rows in {len(groups.levels):,} groups of "{random.group}". It needs at least 2 groups, and '
            f"more than {len(names)} {'row' if len(names) == 1 else 'rows'} a group on average.",
        )
    basis, (y, unit) = Basis.of(model), rescaled(model.y)
    ordinary, left = basis.project(y)
    sums = _Sums(*_reduce(groups, z, np.vstack([basis.q.T, left])), df if reml else n, reml)
    _require_identifiable(sums, random)
    solve, best = _maximise(sums)
    root, solution = solve(best)
    deviance = solution.deviance + 2 * sums.df * np.log(unit)
    if reml:  # The restricted likelihood depends on the scale of the model's own columns.
        deviance += 2 * (np.log(basis.units) - np.log(np.abs(np.diagonal(basis.back)))).sum()
    relative, sd = root @ root.T, np.sqrt(solution.variance)
    effects = solution.scores @ relative
    residuals = left - basis.q @ solution.beta - (effects[groups.codes] * z.T).sum(axis=1)
    shift, units = to_original
    loadings = shift @ root
    lengths = np.linalg.norm(loadings, axis=1)
    doubt = np.diagonal(shift @ (relative - relative @ solution.precision @ relative) @ shift.T, axis1=1, axis2=2)
    return MixedFit(
        *basis.restored(ordinary + solution.beta, solution.covariance, unit),
        df=_satterthwaite(solve, best, basis, sums.df),
        log_likelihood=-deviance / 2,
        parameters=width + len(best) + 1,
        residual_sd=sd * unit,
        singular=not np.diagonal(root).all(),
        random_names=names,
        random_sd=lengths * sd / units * unit,
        correlation=loadings[0] @ loadings[1] / lengths.prod() if len(names) == 2 and lengths.all() else np.nan,
        groups=groups,
        effects=effects @ shift.T / units * unit,
        effects_se=np.sqrt(np.maximum(doubt, 0)) * sd / units * unit,
        residuals=residuals * unit,
    )


def _random_columns(
    random: RandomPart, model: DesignMatrix, data: pd.DataFrame, categorical: Collection[str]
) -> tuple[list[str], Floats, tuple[Floats, Floats]]:
    """Their names, their values in rows with the slope's standardised, and the shift and units that undo that."""
    ones = np.ones(len(model.y))
    if random.slope is None:
        return ["Intercept"], ones[None], (np.eye(1), np.ones(1))
    name, value = str(random.slope), read_predictor(random.slope, data, model.used, categorical)
    if isinstance(value, Factor):
        if len(value.levels) > 2:
            raise InputError("formula", f'has a random slope for "{name}", which must be a number or have two levels.')
        name, value = f"{name}[{value.levels[1]}]", value.codes.astype(np.float64)
    x, unit = rescaled(value)
    centre, spread = x.mean(), x.std() or 1
    shift = np.array([[1, -centre / spread], [0, 1]])
    return ["Intercept", name], np.vstack([ones, (x - centre) / spread]), (shift, np.array([1, spread * unit]))


def _reduce(groups: Factor, z: Floats, columns: Floats) -> tuple[Floats, Floats, Floats]:
    """Gram-Schmidt in all groups at once. `z` and `columns` hold a variable in each row."""
    codes, count = groups.codes, len(z)
    rest = np.vstack([z, columns])
    parts = np.zeros((len(groups.levels), count, len(rest)))
    for at in range(count):
        lengths = np.sqrt(np.bincount(codes, rest[at] ** 2))
        direction = rest[at] * np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 1e-9)[codes]
        for column in range(at, len(rest)):
            parts[:, at, column] = np.bincount(codes, direction * rest[column])
            rest[column] -= direction * parts[:, at, column][codes]
    return parts[:, :, :count].copy(), parts[:, :, count:].copy(), rest[count:] @ rest[count:].T


def _require_identifiable(sums: _Sums, random: RandomPart) -> None:
    if (sums.between[:, 0, :-1] ** 2).sum() > len(sums.r) - 1e-6:
        raise InputError(
            "formula",
            f'has terms that already give each "{random.group}" its own level. Remove them, or the random part.',
        )
    if not sums.r[:, -1, -1].any():
        raise InputError(
            "formula",
            f'has a random slope for "{random.slope}", which never changes within one "{random.group}". '
            f"Use (1 | {random.group}).",
        )
    if _within_variation(sums) <= 1e-14 * (sums.within[-1, -1] + (sums.between[:, :, -1] ** 2).sum()):
        raise InputError(
            "formula",
            f'leaves no variation within the groups of "{random.group}". Use Regression on one row for each group.',
        )


def _within_variation(sums: _Sums) -> float:
    sizes, axes = np.linalg.eigh(sums.within[:-1, :-1])
    kept = sizes > 1e-14
    return float(sums.within[-1, -1] - ((sums.within[-1, :-1] @ axes[:, kept]) ** 2 / sizes[kept]).sum())


Solver = Callable[[Floats], tuple[Floats, _Solution]]
"""From the free entries of the root, in units near their size, to the root and the solution there."""


def _maximise(sums: _Sums) -> tuple[Solver, Floats]:
    from scipy.optimize import minimize

    count = sums.r.shape[1]
    free, weights = np.tril_indices(count), (np.diagonal(sums.r, axis1=1, axis2=2) ** 2).sum(axis=0)
    noise = _within_variation(sums) / max(sums.df - count * len(sums.r), 1)
    guess = np.sqrt(((sums.between[:, :, -1] ** 2).sum(axis=0) / noise + len(sums.r)) / weights)

    def solve(entries: Floats) -> tuple[Floats, _Solution]:
        root = np.zeros((count, count))
        root[free] = entries * guess[free[0]]
        solution = sums.solve(root)
        return root, replace(solution, slope=solution.slope[free] * guess[free[0]])

    def objective(entries: Floats) -> tuple[float, Floats]:
        report(0.5, "Fitting the model")
        solution = solve(entries)[1]
        return solution.deviance / len(sums.r), solution.slope / len(sums.r)

    # With few groups the likelihood can have a second peak, at or near the boundary.
    starts = [size * np.eye(count)[free] for size in ((0.8, 0.1, 3) if len(sums.r) < 200 else (0.8,))]
    found = min(
        (minimize(objective, start, jac=True, options={"gtol": 1e-8}) for start in starts), key=lambda each: each.fun
    )
    best: Floats = found.x
    for simpler in _on_the_boundary(best):
        if (objective(simpler)[0] - found.fun) * len(sums.r) < 1e-7:
            return solve, simpler
    return solve, best


def _on_the_boundary(entries: Floats) -> list[Floats]:
    """The nearest roots with no variance at all, none for one term, or a perfect correlation."""
    if len(entries) == 1:
        return [np.zeros(1)]
    first, shared, own = entries
    slope = np.hypot(shared, own)
    return [np.array(each, dtype=np.float64) for each in ([0, 0, 0], [first, 0, 0], [0, slope, 0], [first, shared, 0])]


def _satterthwaite(solve: Solver, best: Floats, basis: Basis, df: int) -> Floats:
    """2 over the variance of each coefficient's log variance, of which the residual variance adds 2 / df."""
    curvature, slopes = [], []
    for step in 1e-4 * np.eye(len(best)):
        above, below = solve(best + step)[1], solve(best - step)[1]
        curvature.append((above.slope - below.slope) / 2e-4)
        high, low = (((basis.back @ each.covariance) * basis.back).sum(axis=1) for each in (above, below))
        slopes.append(np.log(high / low) / 2e-4)
    sizes, axes = np.linalg.eigh((np.array(curvature) + np.array(curvature).T) / 2)
    kept = sizes > 1e-6
    degrees: Floats = 1 / (1 / df + (1 / sizes[kept]) @ (axes[:, kept].T @ np.array(slopes)) ** 2)
    return degrees
