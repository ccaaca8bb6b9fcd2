"""Least squares in an orthonormal basis, where the equations are well conditioned whatever the columns' units."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.core.model_formula import ModelFormula
from samplestats.core.model_matrix import DesignMatrix

# Cross-products lose twice the digits that a QR decomposition does. Up to this condition number, ten remain.
_WELL_CONDITIONED = 500
ROUNDING = 1e-14
"""Residuals this small beside the outcome are those of an exact fit."""


@dataclass(frozen=True)
class Basis:
    q: Floats
    """Orthonormal columns that span those of the model."""
    back: Floats
    """Takes coefficients of `q` to those of the model's columns, each divided by its entry in `units`."""
    units: Floats

    @classmethod
    def of(cls, model: DesignMatrix) -> "Basis":
        """Refuses a model without full rank."""
        x, ones = model.x, np.ones(model.x.shape[1])
        with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
            products = x.T @ x
            lengths = np.sqrt(np.diagonal(products))
            if 1e-100 < lengths.min() <= lengths.max() < 1e100:
                root = np.linalg.cholesky(products / lengths / lengths[:, None]).T
                if np.linalg.cond(root) < _WELL_CONDITIONED:
                    back = np.linalg.inv(root) / lengths[:, None]
                    return cls((back.T @ x.T).T, back, ones)
        from scipy.linalg import qr

        peaks = np.abs(x).max(axis=0)
        q, root = qr(x / np.where(peaks > 0, peaks, 1), mode="economic", overwrite_a=True, check_finite=False)
        if len(x) < len(peaks) or (np.abs(np.diagonal(root)) <= 1e-9 * np.linalg.norm(root, axis=0)).any():
            model.require_full_rank()
        return cls(q, np.linalg.inv(root), peaks)

    def project(self, y: Floats) -> tuple[Floats, Floats]:
        """The coefficients of `q`, and the residuals."""
        first = y @ self.q
        residuals = y - self.q @ first
        # A second pass restores the digits lost to an outcome that lies far from 0.
        second = residuals @ self.q
        residuals -= self.q @ second
        exact = np.abs(residuals).max() <= ROUNDING * np.abs(y).max()
        return first + second, np.zeros_like(y) if exact else residuals

    def restored(self, coefficients: Floats, covariance: Floats, unit: float = 1) -> tuple[Floats, Floats]:
        """Estimates and standard errors for the model's own columns, with an outcome that was divided by `unit`."""
        se = np.sqrt(np.maximum(((self.back @ covariance) * self.back).sum(axis=1), 0))
        with np.errstate(over="ignore"):
            estimate, se = self.back @ coefficients / self.units * unit, se / self.units * unit
        if not np.isfinite([estimate, se]).all():
            raise InputError("formula", "gives coefficients too large to work with. Rescale its columns.")
        return estimate, se


def triangle_of(x: Floats) -> Floats:
    """The R of a QR decomposition: a few rows with the same cross-products."""
    return np.asarray(np.linalg.qr(x, mode="r"), dtype=np.float64)


def residual_df(model: DesignMatrix) -> int:
    """Refuses a model that leaves nothing to measure its error with."""
    rows, columns = model.x.shape
    if rows < columns:
        model.require_full_rank()
    if rows == columns:
        raise InputError(
            "formula", f"needs more than {columns} complete rows for its coefficients, and has {rows}. Use fewer terms."
        )
    return int(rows - columns)


def require_variation(y: Floats, model: ModelFormula) -> None:
    if y.min() == y.max():
        raise InputError("formula", f'has the outcome "{model.response}", which is the same in every complete row.')
