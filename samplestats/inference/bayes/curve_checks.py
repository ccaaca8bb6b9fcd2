"""Predictive checks of a curve, and its picture."""

import numpy as np
import pandas as pd

from samplestats.core.charts import ACCENT, MUTED, PALETTE, Spec, chart, layer, number
from samplestats.core.columns import Floats
from samplestats.inference.bayes.checks import REPLICATES, Check, prior_draws
from samplestats.inference.bayes.curve_model import NOISE, CurveModel
from samplestats.inference.bayes.posterior_charts import UNPADDED, by_part, few
from samplestats.inference.mcmc.posterior import Posterior
from samplestats.inference.mcmc.target import Values

_MOST_ROWS = 500
_FEWEST_FOR_PATTERNS = 5
_DOT = {"type": "point", "filled": True, "size": 36, "opacity": 0.9}


def _along_the_curve(curve: CurveModel, posterior: Posterior) -> CurveModel:
    """A bounded number of rows, in the order of the one predictor or else of the fitted values."""
    key = next(iter(curve.predictors.values())) if len(curve.predictors) == 1 else _fitted(curve, posterior)
    order = np.argsort(key, kind="stable")
    return curve.rows(order[np.linspace(0, len(order) - 1, min(len(order), _MOST_ROWS)).round().astype(np.intp)])


def _fitted(curve: CurveModel, posterior: Posterior) -> Floats:
    centre = curve.centre({name: np.array([value]) for name, value in posterior.highest.items()})
    return np.broadcast_to(centre, curve.y.shape)


def curve_checks(curve: CurveModel, posterior: Posterior, rng: np.random.Generator) -> list[Check]:
    part = _along_the_curve(curve, posterior)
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


def curve_charts(
    curve: CurveModel, posterior: Posterior, asked: list[dict[str, float]], confidence: float, seed: int
) -> dict[str, Spec]:
    with np.errstate(all="ignore"):
        part = _along_the_curve(curve, posterior)
        residuals = {"residuals": _residuals(part, posterior)}
        if len(curve.predictors) != 1:
            return residuals
        return {"curve": _bands(part, posterior.thinned(2_000), asked, confidence, seed), **residuals}


def _bands(curve: CurveModel, draws: Values, asked: list[dict[str, float]], confidence: float, seed: int) -> Spec:
    ((name, observed),) = curve.predictors.items()
    reach = np.append(observed, [row[name] for row in asked])
    grid = np.linspace(reach.min(), reach.max(), 100)
    centre = curve.centre(draws, {name: grid})
    defined = np.isfinite(centre).mean(axis=0) > 0.5
    # The same noise at every point keeps the band smooth.
    noise = draws[NOISE] * np.random.default_rng(seed).standard_normal((len(centre), 1))
    levels = [0.5, (1 - confidence) / 2, (1 + confidence) / 2]
    inner, outer = (
        np.nanquantile(np.exp(each) if curve.logged else each, levels, axis=0)
        for each in (centre[:, defined], np.vstack([centre + noise, centre - noise])[:, defined])
    )
    level = f"{confidence * 100:g}%"
    looks = {f"New value, {level}": MUTED, f"Curve, {level}": ACCENT, "Data": PALETTE[1]}
    x, colour = number("x", name, scale=UNPADDED | {"padding": 8}), by_part(looks)
    y = number("y", curve.response, scale={"zero": False})
    layers = [
        layer(
            {"type": "area", "opacity": 0.3},
            data=pd.DataFrame({"x": grid[defined], "y": band[1], "upper": band[2], "part": part}),
            x=x,
            y=y,
            y2=number("upper", "Up to"),
            color=colour,
        )
        for part, band in zip(looks, (outer, inner), strict=False)
    ]
    line = layer({"type": "line", "color": ACCENT}, data=pd.DataFrame({"x": grid[defined], "y": inner[0]}), x=x, y=y)
    dots = layer(_DOT, data=few(pd.DataFrame({"x": observed, "y": curve.y, "part": "Data"})), x=x, y=y, color=colour)
    return chart("The curve and the data", *layers, line, dots)


def _residuals(curve: CurveModel, posterior: Posterior) -> Spec:
    centre = _fitted(curve, posterior)
    scaled = (curve.outcome - centre) / np.median(posterior.draws[NOISE])
    points = pd.DataFrame({"fitted": np.exp(centre) if curve.logged else centre, "residual": scaled})
    y = number("residual", "Residual over the noise")
    return chart(
        "Residuals: they should show no pattern",
        layer({"type": "rule", "color": MUTED}, data=pd.DataFrame({"residual": [0]}), y=y),
        layer(_DOT, data=few(points), x=number("fitted", f"Fitted {curve.response}", scale={"zero": False}), y=y),
        height=200,
    )
