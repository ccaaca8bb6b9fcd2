"""Predictive checks of a curve."""

import numpy as np

from samplestats.core.arrays import evenly
from samplestats.core.columns import Floats
from samplestats.inference.bayes.checks import REPLICATES, Check, prior_draws
from samplestats.inference.curves.model import NOISE, CurveModel
from samplestats.inference.mcmc.posterior import Posterior

_MOST_ROWS = 500
_FEWEST_FOR_PATTERNS = 5


def along_the_curve(curve: CurveModel, posterior: Posterior) -> CurveModel:
    """A bounded number of rows, in the order of the one predictor or else of the fitted values."""
    key = next(iter(curve.predictors.values())) if len(curve.predictors) == 1 else fitted_values(curve, posterior)
    order = np.argsort(key, kind="stable")
    return curve.rows(order[evenly(len(order), _MOST_ROWS)])


def fitted_values(curve: CurveModel, posterior: Posterior) -> Floats:
    centre = curve.centre({name: np.array([value]) for name, value in posterior.highest.items()})
    return np.broadcast_to(centre, curve.y.shape)


def curve_checks(curve: CurveModel, posterior: Posterior, rng: np.random.Generator) -> list[Check]:
    part = along_the_curve(curve, posterior)
    before, after = prior_draws(curve.priors, rng), posterior.thinned(REPLICATES)
    simulated = part.member(part.centre(before), before).draw(rng, (REPLICATES, len(part.y)))
    simulated = np.sort(simulated[~np.isnan(simulated).any(axis=1)])
    checks = []
    if len(simulated) >= REPLICATES / 10:
        for name, at in {"smallest value": 0, "median": len(part.y) // 2, "largest value": -1}.items():
            real = np.sort(part.y)[at]
            checks.append(Check("prior", name, real, real, simulated[:, at]))
    residuals = (part.outcome - part.centre(after)) / after[NOISE]
    noise = _patterns(rng.standard_normal(residuals.shape))
    return checks + [Check("posterior", name, real, real, noise[name]) for name, real in _patterns(residuals).items()]


def _patterns(residuals: Floats) -> dict[str, Floats]:
    """Signs of an outlier, of a wrong shape, and of noise that grows or shrinks along the curve."""
    found = {"largest miss of the curve": np.abs(residuals).max(axis=1)}
    if (n := residuals.shape[1]) >= _FEWEST_FOR_PATTERNS:
        squares = np.square(residuals)
        total = squares.sum(axis=1)
        found["tendency of neighbouring points to miss on the same side"] = (residuals[:, 1:] * residuals[:, :-1]).sum(
            axis=1
        ) / total
        found["growth of the misses along the curve"] = (squares * np.linspace(-1, 1, n)).sum(axis=1) / total
    return found
