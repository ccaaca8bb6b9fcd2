"""A regression of any family, from its formula to its figures."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samplestats.core.arrays import rescaled
from samplestats.core.columns import Floats, numbers
from samplestats.core.errors import InputError
from samplestats.core.model_formula import ModelFormula
from samplestats.core.model_matrix import DesignMatrix, design_matrix
from samplestats.models.linear.generalized import (
    Counts,
    Logistic,
    information,
    maximise_from_sample,
    maximise_with_theta,
)
from samplestats.models.linear.least_squares import Basis, require_variation, residual_df

COUNTS = ("poisson", "quasi_poisson", "negative_binomial")


@dataclass(frozen=True)
class Fit:
    estimate: Floats
    se: Floats
    df: float
    """Of the coefficients' tests; infinite for z tests."""
    fitted: Floats
    residuals: Floats
    """Pearson's, in units of the standard deviation that the model gives each row."""
    leverage: Floats
    log_likelihood: float
    """NaN where there is none."""
    parameters: int
    values: dict[str, float | bool]
    """What is particular to the family."""


def criteria(log_likelihood: float, parameters: int, n: int) -> dict[str, float]:
    return {
        "log_likelihood": log_likelihood,
        "aic": 2 * parameters - 2 * log_likelihood,
        "bic": float(np.log(n)) * parameters - 2 * log_likelihood,
    }


def exposed_rows(data: pd.DataFrame, exposure: str | None, family: str) -> NDArray[np.bool_] | None:
    """The rows that have an exposure, if one is asked for."""
    if exposure is None:
        return None
    if family not in COUNTS:
        raise InputError("exposure", "applies only to counts. Leave it out, or choose a model for counts.")
    return ~np.isnan(numbers(data, exposure, "exposure"))


def fit_family(
    formula: str | ModelFormula,
    data: pd.DataFrame,
    family: str,
    categorical: list[str] | None,
    exposure: str | None,
    among: NDArray[np.bool_] | None,
) -> tuple[DesignMatrix, Fit]:
    model = design_matrix(formula, data, categorical or (), binary=family == "logistic", among=among)
    if family == "linear":
        return model, fit_linear(model)
    if family == "logistic":
        return model, _fit_logistic(model)
    _require_counts(model, whole=family != "quasi_poisson")
    return model, _fit_counts(model, family, _offset(data, exposure, model.used))


def fit_linear(model: DesignMatrix) -> Fit:
    df, (n, width) = residual_df(model), model.x.shape
    require_variation(model.y, model.formula)
    basis, (y, unit) = Basis.of(model), rescaled(model.y)
    beta, residuals = basis.project(y)
    left = float(residuals @ residuals)
    sd = np.sqrt(left / df)
    intercept = model.formula.intercept
    explained = float(beta[intercept:] @ beta[intercept:])
    r_squared = explained / (explained + left)
    values = {
        "r_squared": r_squared,
        "adjusted_r_squared": 1 - (1 - r_squared) * (n - intercept) / df,
        "residual_sd": sd * unit,
        **_overall_test(explained, width - intercept, left, df),
    }
    log_likelihood = -n / 2 * (np.log(2 * np.pi * left / n) + 2 * np.log(unit) + 1) if left else np.nan
    estimate, se = basis.restored(beta, sd**2 * np.eye(width), unit)
    leverage = np.einsum("ij,ij->i", basis.q, basis.q)
    fitted = model.y - residuals * unit
    return Fit(estimate, se, df, fitted, residuals / (sd or 1), leverage, log_likelihood, width + 1, values)


def _overall_test(explained: float, df: int, left: float, df_left: int) -> dict[str, float]:
    from scipy.special import fdtrc

    statistic = explained / df / (left / df_left) if df and left else np.nan
    return {"statistic": statistic, "p_value": fdtrc(df, df_left, statistic)}


def _fit_logistic(model: DesignMatrix) -> Fit:
    basis, y = Basis.of(model), model.y
    beta, point = maximise_from_sample(Logistic, y, basis.q, np.zeros(len(y)), np.zeros(len(model.names)))
    share = y.mean() if model.formula.intercept else 0.5
    null = y.sum() * np.log(share) + (len(y) - y.sum()) * np.log1p(-share)
    fit = _weighted_fit(basis, beta, y, point.mean, point.curvature, point.curvature)
    values = {"deviance": -2 * point.kernel, "null_deviance": -2 * null, "event_share": y.mean()}
    return replace(fit, log_likelihood=point.kernel, values=values)


def _fit_counts(model: DesignMatrix, family: str, offset: Floats) -> Fit:
    from scipy.special import chdtrc

    basis, y, counts = Basis.of(model), model.y, Counts(model.y)
    df = residual_df(model) if family == "quasi_poisson" else len(y) - len(model.names)
    start = y + y.mean() / 2
    beta = np.linalg.lstsq(information(basis.q, start), (start * (np.log(start) - offset)) @ basis.q)[0]
    beta, point = maximise_from_sample(Counts, y, basis.q, offset, beta)
    if family == "negative_binomial":
        counts, beta, point = maximise_with_theta(counts, basis.q, offset, beta, point)
    mean, excess = point.mean, 1 + point.mean / counts.theta
    fit = _weighted_fit(basis, beta, y, mean, mean * excess, mean / excess)
    fit = replace(fit, log_likelihood=point.kernel + counts.constant())
    if family == "negative_binomial":
        values = {"theta": counts.theta, "deviance": counts.deviance(mean)}
        return replace(fit, parameters=fit.parameters + 1, values=values)
    pearson, sizes = float(fit.residuals @ fit.residuals), np.exp(offset)
    dispersion = pearson / df if df else np.nan
    values = {
        "deviance": counts.deviance(mean),
        "null_deviance": counts.deviance(sizes / sizes.sum() * y.sum() if model.formula.intercept else sizes),
        "dispersion": dispersion,
        "overdispersed": bool(df and chdtrc(df, pearson) < 0.05),
    }
    if family == "poisson":
        return replace(fit, values=values)
    scale = np.sqrt(dispersion)
    residuals = fit.residuals / (scale or 1)
    return replace(fit, se=fit.se * scale, df=df, residuals=residuals, log_likelihood=np.nan, values=values)


def _weighted_fit(basis: Basis, beta: Floats, y: Floats, mean: Floats, variance: Floats, weights: Floats) -> Fit:
    covariance = np.linalg.inv(information(basis.q, weights)).astype(np.float64)
    leverage = weights * np.einsum("ij,ij->j", covariance @ basis.q.T, basis.q.T)
    residuals = (y - mean) / np.sqrt(np.maximum(variance, 1e-100))
    return Fit(*basis.restored(beta, covariance), np.inf, mean, residuals, leverage, np.nan, len(beta), {})


def _require_counts(model: DesignMatrix, *, whole: bool) -> None:
    y, outcome = model.y, model.formula.response
    if (wrong := (y < 0) | (y > 1e15) | (whole & (y != np.floor(y)))).any():
        at = int(wrong.argmax())
        raise InputError(
            "formula",
            f'needs counts as its outcome, but "{outcome}" is {y[at]:g} in row {np.flatnonzero(model.used)[at] + 1}. '
            "Give whole numbers from 0 up; for a rate, give the count and an exposure.",
        )
    if not y.any():
        raise InputError("formula", f'has the outcome "{outcome}", which is 0 in every complete row.')


def _offset(data: pd.DataFrame, exposure: str | None, used: NDArray[np.bool_]) -> Floats:
    if exposure is None:
        return np.zeros(int(used.sum()))
    sizes = numbers(data, exposure, "exposure")
    if (wrong := used & (sizes <= 0)).any():
        row = int(wrong.argmax())
        raise InputError("exposure", f'"{exposure}" must be above 0, but row {row + 1} has {sizes[row]:g}.')
    return np.log(sizes[used])
