"""Weighted linear and logistic fits, and their covariance under the design."""

from dataclasses import dataclass

import numpy as np

from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.core.progress import report
from samplestats.surveys.design.domains import Domains
from samplestats.surveys.design.joint import Joint
from samplestats.surveys.design.matrices import Matrix, summing
from samplestats.surveys.design.replicates import Replicates, too_many_replicates
from samplestats.surveys.design.sample import Design

_SINGULAR = 1e-11
_MOST_REFIT_CELLS = 2_000_000_000
_BATCH_FIGURES = 2_000_000


@dataclass(frozen=True)
class Fit:
    estimate: Floats
    se: Floats
    df: int
    """The design's degrees of freedom."""


class _SingularError(ArithmeticError):
    """The data do not pin the coefficients down."""


def fit_model(design: Design, domain: Domains, x: Floats, y: Floats, *, logistic: bool) -> Fit:
    """`x` has full rank, and holds the domain's rows."""
    weights = domain.pick(design.weights)
    weights = weights / weights.sum()
    # In an orthonormal basis the equations are well conditioned whatever the columns' units.
    peaks = np.abs(x).max(axis=0)
    from_basis = np.linalg.inv(np.linalg.qr(x / peaks * np.sqrt(weights)[:, None], mode="r"))
    basis = x / peaks @ from_basis
    try:
        beta = _solve(basis, y, weights, np.zeros(x.shape[1]), logistic=logistic)
    except _SingularError:
        raise InputError(
            "formula",
            "shows separation: some term predicts the outcome perfectly, so its effect has no finite estimate. "
            "Merge levels in which everyone gave the same answer, or drop the term.",
        ) from None
    residuals, information = _working(basis, y, weights, beta, logistic=logistic)
    if np.abs(residuals).max() <= 1e-14 * np.abs(y).max():  # An exact fit, but for rounding.
        residuals = np.zeros_like(residuals)
    joint = Joint(design, domain, basis @ np.linalg.inv(information) * (weights * residuals)[:, None])
    if not design.jackknife:
        covariance = joint.linearized()
    elif logistic or design.calibration:
        covariance = joint.replicated(_refits(design, domain, basis, y, beta, logistic=logistic))
    else:
        covariance = joint.replicated(_linear_replicates(design, domain, basis, weights, residuals))
    variance = np.maximum(np.diagonal(from_basis @ covariance @ from_basis.T), 0)
    return Fit(from_basis @ beta / peaks, np.sqrt(variance) / peaks, joint.df)


def _working(x: Floats, y: Floats, weights: Floats, beta: Floats, *, logistic: bool) -> tuple[Floats, Floats]:
    """The residuals and the information matrix at `beta`."""
    from scipy.special import expit

    predictor = x @ beta
    if not logistic:
        return y - predictor, (x.T * weights) @ x
    event, other = expit(predictor), expit(-predictor)
    return np.where(y == 1, other, -event), (x.T * (weights * event * other)) @ x


def _solve(x: Floats, y: Floats, weights: Floats, beta: Floats, *, logistic: bool) -> Floats:
    def deviance(at: Floats) -> float:
        return float(weights @ np.logaddexp(0, (1 - 2 * y) * (x @ at)))

    for _ in range(100):
        residuals, information = _working(x, y, weights, beta, logistic=logistic)
        if np.linalg.eigvalsh(information)[0] < _SINGULAR:
            break
        step: Floats = np.linalg.solve(information, (weights * residuals) @ x).astype(np.float64)
        if not logistic or np.abs(step).max() < 1e-8:
            return beta + step
        allowed = deviance(beta) + 1e-12
        while deviance(beta + step) > allowed:
            step = step / 2
        beta = beta + step
    raise _SingularError


def _replicate_failed() -> InputError:
    return InputError(
        "variance",
        "cannot be the jackknife here: with one of the clusters left out, the model cannot be fitted. "
        "Merge thin levels, or use linearization.",
    )


def _refits(design: Design, domain: Domains, x: Floats, y: Floats, beta: Floats, *, logistic: bool) -> Floats:
    replicates, total = Replicates(design), domain.pick(design.weights).sum()
    count = len(replicates.dropped)
    if count * len(design.weights) * (x.shape[1] + 10) > _MOST_REFIT_CELLS:
        raise too_many_replicates(count, "fit the model")
    moves = np.empty((count, len(beta)))
    for at in range(count):
        report(at / count, "Fitting each replicate")
        try:
            moves[at] = _solve(x, y, domain.pick(replicates.weights(at)) / total, beta, logistic=logistic) - beta
        except _SingularError:
            raise _replicate_failed() from None
    return moves


def _linear_replicates(design: Design, domain: Domains, x: Floats, weights: Floats, residuals: Floats) -> Floats:
    """Least squares needs no refit: a replicate's normal equations follow from its cluster's and stratum's sums."""
    replicates, stage, width = Replicates(design), design.stages[0], x.shape[1]
    cluster = domain.pick(stage.cluster)
    columns = np.column_stack([x, residuals])

    def moments(groups: Matrix) -> Floats:
        """For each group, x'Wx with x'W(residuals) as a last column."""
        return np.stack([_weighted_rows(groups, x[groups.indices, at]) @ columns for at in range(width)], axis=1)

    by_cluster = summing(cluster, len(stage.stratum), weights)
    by_stratum = summing(stage.stratum[cluster], len(stage.sampled), weights)
    whole, moves = (x.T * weights) @ columns, np.empty((len(replicates.dropped), width))
    order, step = np.argsort(replicates.stratum, kind="stable"), max(_BATCH_FIGURES // width**2, 1)
    strata, stratum_moments = np.empty(0, dtype=np.intp), np.empty((0, width, width + 1))
    for first in range(0, len(order), step):
        report(first / len(order), "Fitting each replicate")
        batch = order[first : first + step]
        needed, own = np.unique(replicates.stratum[batch], return_inverse=True)
        if not np.array_equal(needed, strata):  # A large stratum spans many batches, and is summed once.
            strata, stratum_moments = needed, moments(by_stratum[needed])
        growth = replicates.growth[batch, None, None]
        system = whole + (growth - 1) * stratum_moments[own] - growth * moments(by_cluster[replicates.dropped[batch]])
        try:
            np.linalg.cholesky(system[:, :, :-1] - _SINGULAR * np.eye(width))
        except np.linalg.LinAlgError:
            raise _replicate_failed() from None
        moves[batch] = np.linalg.solve(system[:, :, :-1], system[:, :, -1:])[:, :, 0]
    return moves


def _weighted_rows(groups: Matrix, by: Floats) -> Matrix:
    weighted = groups.copy()
    weighted.data *= by
    return weighted
