"""A curve with its bands, and its residuals."""

import numpy as np
import pandas as pd

from samplestats.core.charts import ACCENT, MUTED, PALETTE, Spec, chart, layer, number
from samplestats.inference.curves.checks import along_the_curve, fitted_values
from samplestats.inference.curves.model import NOISE, CurveModel
from samplestats.inference.description.marks import UNPADDED, by_part, few
from samplestats.inference.mcmc.posterior import Posterior
from samplestats.inference.mcmc.target import Values

_DOT = {"type": "point", "filled": True, "size": 36, "opacity": 0.9}


def curve_charts(
    curve: CurveModel, posterior: Posterior, asked: list[dict[str, float]], confidence: float, seed: int
) -> dict[str, Spec]:
    with np.errstate(all="ignore"):
        part = along_the_curve(curve, posterior)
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
    centre = fitted_values(curve, posterior)
    scaled = (curve.outcome - centre) / np.median(posterior.draws[NOISE])
    points = pd.DataFrame({"fitted": np.exp(centre) if curve.logged else centre, "residual": scaled})
    y = number("residual", "Residual over the noise")
    return chart(
        "Residuals: they should show no pattern",
        layer({"type": "rule", "color": MUTED}, data=pd.DataFrame({"residual": [0]}), y=y),
        layer(_DOT, data=few(points), x=number("fitted", f"Fitted {curve.response}", scale={"zero": False}), y=y),
        height=200,
    )
